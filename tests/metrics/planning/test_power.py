"""Planned power against published tables, SciPy, and the report's own tests on simulated data."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from metrics.planning import pilot
from metrics.planning.power import Study, Variation, comparison_layout, sd_of_preferences
from metrics.ranking import rank_comparisons, rank_ratings

TEXTBOOK = Study(Variation(1), level=0.05)


@pytest.mark.parametrize(("effect", "items"), [(0.1, 787), (0.2, 199), (0.5, 34), (0.8, 15)])
def test_items_are_those_of_the_paired_t_test(effect, items):
    assert TEXTBOOK.items(effect) == items
    critical = stats.t.ppf(0.975, [items - 2, items - 1])
    fewer, enough = stats.nct.sf(
        critical, [items - 2, items - 1], effect * np.sqrt([items - 1, items])
    )
    assert fewer < 0.8 <= enough


@pytest.mark.parametrize("items", [8, 20, 300])
@pytest.mark.parametrize("systems", [2, 10])
@pytest.mark.parametrize("power", [0.3, 0.8, 0.95])
def test_the_detectable_gap_has_its_power_under_the_noncentral_t(items, systems, power):
    study = Study(Variation(20), systems)
    gap = study.gap(items, power)
    critical = stats.t.isf(0.04 / (systems * (systems - 1)), items - 1)
    exact = stats.nct.sf(critical, items - 1, gap / 20 * items**0.5)
    assert exact == pytest.approx(power, abs=0.01)
    assert study.power(gap, items) == pytest.approx(power)
    assert study.items(gap * 1.0001, power) == items


def test_too_few_units_allow_no_test():
    assert (TEXTBOOK.power(100, 7), TEXTBOOK.gap(7), TEXTBOOK.items(100)) == (0, None, 8)
    assert TEXTBOOK.items(1e-6) is None


def test_documents_have_kishs_design_effect_where_the_report_resamples_them():
    variation = Variation(1, from_documents=0.2)
    alone = Study(variation).gap(6000)
    assert Study(variation, documents=(6,) * 1000).gap(6000) == pytest.approx(alone * 2**0.5, 0.01)
    assert Study(variation, documents=(6,) * 6000).gap(6000) == pytest.approx(alone)
    assert Study(variation, documents=(1200,) * 5).gap(6000) == pytest.approx(alone)
    whole = Study(variation, documents=(6,) * 2000, whole_documents=True)
    assert whole.gap(1000) == pytest.approx(alone * 2**0.5, 0.01)


def test_more_judgements_average_out_only_the_annotators():
    study = Study(Variation(1, from_annotators=0.6))
    assert replace(study, judgements=3).gap(500) == pytest.approx(study.gap(500) * 0.6**0.5)


def ratings(chance, scores, documents=40, length=5, judgements=1):
    """Gaps have a variance of 8: a quarter from documents, and half from annotators."""
    shape = documents, length, len(scores), judgements
    document, place, system, turn = np.indices(shape).reshape(4, -1)
    segment = document * length + place
    annotator = (segment + turn) % 4
    value = (
        np.array(scores)[system]
        + 9 * chance.normal(size=(documents * length, 4))[segment, annotator]
        + chance.normal(size=(documents, len(scores)))[document, system]
        + chance.normal(size=(documents * length, len(scores)))[segment, system]
        + 2**0.5 * chance.normal(size=len(system))
    )
    return system, segment, annotator, value, document


def finds(ranking):
    return any(one.significant and (one.better, one.worse) == (1, 0) for one in ranking.differences)


@pytest.mark.parametrize("others", [[], [0.1, 0.2, 0.3, 0.4], [9, 18, 27, 36]])
def test_the_report_finds_a_gap_in_ratings_as_often_as_planned(others):
    chance, field = np.random.default_rng(0), (0, 1, *others)
    study = Study(Variation(8**0.5, 0.25, scores=field), len(field), documents=(5,) * 40)
    gap = study.gap(200, 0.6)
    drawn = (ratings(chance, [0, gap, *others]) for _ in range(300))
    found = [finds(rank_ratings(*rows, document=document)) for *rows, document in drawn]
    assert np.mean(found) == pytest.approx(0.6, abs=0.08)


def comparisons(chance, strengths, outputs, items, best_worst=False):
    """Each item deals the systems out to screens. Returns the rows of `rank_comparisons`."""
    systems = len(strengths)
    dealt = chance.permuted(np.tile(np.arange(systems), (items, 1)), axis=1)
    screens = dealt[:, : systems // outputs * outputs].reshape(-1, outputs)
    seen = np.array(strengths)[screens] + chance.normal(size=screens.shape)
    if best_worst:
        seen = 1 * (seen == seen.max(1, keepdims=True)) - (seen == seen.min(1, keepdims=True))
    one, other = np.array(list(combinations(range(outputs), 2))).T
    outcome = np.sign(np.round(seen[:, one]) - np.round(seen[:, other]))
    segment = np.broadcast_to(
        np.arange(len(screens))[:, None] // (systems // outputs), outcome.shape
    )
    kept = (outcome != 0) | (not best_worst)
    return screens[:, one][kept], screens[:, other][kept], outcome[kept], segment[kept]


@pytest.mark.parametrize(
    ("systems", "outputs", "best_worst"),
    [(2, 2, False), (5, 2, False), (4, 4, False), (10, 5, False), (8, 4, True)],
)
def test_a_layout_of_comparisons_has_the_error_that_the_report_gives(systems, outputs, best_worst):
    rows = comparisons(np.random.default_rng(0), [0] * systems, outputs, 4000, best_worst)
    gaps = rank_comparisons(*rows, with_trueskill=False).differences
    error = 50 * np.mean([one.interval[1] - one.gap for one in gaps]) / 1.96
    ties = np.mean(rows[2] == 0)
    planned = sd_of_preferences(ties) * comparison_layout(systems, outputs, ties, best_worst) ** 0.5
    assert planned / 4000**0.5 == pytest.approx(error, 0.04)


def test_a_pilot_shows_where_the_variance_comes_from():
    rows = ratings(np.random.default_rng(0), [0, 1, 5], documents=600, judgements=2)
    found = pilot.from_ratings(*rows)
    assert found.segments == 3000
    assert found.variation.sd == pytest.approx(8**0.5, 0.03)
    assert found.variation.from_documents == pytest.approx(0.25, abs=0.04)
    assert found.variation.from_annotators == pytest.approx(0.5, abs=0.04)
    assert found.variation.scores == pytest.approx((-2, -1, 3), abs=0.2)


def test_a_pilots_sd_is_that_of_its_paired_gaps_whatever_their_mean():
    system, segment, annotator, value, _ = ratings(np.random.default_rng(0), [0, 0, 0])
    gaps = value[system == 0] - value[system == 2]
    for shift in (0, 50):
        moved = value + shift * system
        found = pilot.from_ratings(system, segment, annotator, moved, like=[0, 2])
        assert found.variation.sd == pytest.approx(gaps.std(ddof=1))
        assert len(found.variation.scores) == 3


def test_a_pilots_stated_error_is_how_much_pilots_differ():
    chance = np.random.default_rng(0)
    found = [pilot.from_ratings(*ratings(chance, [0, 1, 2], 60, 1)) for _ in range(100)]
    spread = np.std([one.variation.sd**2 / 8 for one in found])
    assert np.mean([one.error for one in found]) == pytest.approx(spread, 0.2)


def test_a_pilot_of_preferences_shows_its_ties_and_keeps_what_it_cannot_know():
    rows = comparisons(np.random.default_rng(0), [0, 0.3], 2, 500)
    variation = pilot.from_comparisons(*rows, usual=Variation(0, 0.1, 0.7)).variation
    assert variation.sd == pytest.approx(100 * np.mean(rows[2] != 0) ** 0.5)
    assert (variation.from_documents, variation.from_annotators) == (0.1, 0.7)


def test_a_pilot_without_varying_gaps_says_nothing():
    system, segment, annotator, value, _ = ratings(np.random.default_rng(0), [0, 1])
    assert pilot.from_ratings([], [], [], []) is None
    assert pilot.from_ratings(system, segment, annotator, 0 * value) is None
    assert pilot.from_ratings(system, segment, annotator, system + segment / 3) is None
    assert pilot.from_ratings(0 * system, segment, annotator, value) is None
    assert pilot.from_ratings(system, segment % 7, annotator, value) is None
    assert pilot.from_ratings(system, 2 * segment + system, annotator, value) is None
    assert pilot.from_comparisons([], [], [], []) is None
    assert pilot.from_comparisons(system, 1 - system, 0 * system, segment) is None


@pytest.mark.parametrize("direction", [1, -1])
def test_a_plan_for_named_systems_allows_for_which_of_them_has_the_rare_large_errors(direction):
    chance, items, critical = np.random.default_rng(0), 100, stats.t.isf(0.0005, 99)
    gaps = 0.42 + direction * (chance.exponential(size=(4000, items)) - 1)
    simulated = np.mean(gaps.mean(axis=1) / stats.sem(gaps, axis=1) > critical)
    system, segment = np.indices((2, gaps[:100].size)).reshape(2, -1)
    value = system * gaps[:100].ravel()[segment]

    def planned(**like):
        variation = pilot.from_ratings(system, segment, 0 * system, value, **like).variation
        return Study(replace(variation, sd=1), level=0.001).power(0.42, items)

    assert planned(like=[0, 1]) == pytest.approx(simulated, abs=0.02)
    assert abs(planned() - simulated) > 0.03


def test_a_pairs_own_ties_matter_less_among_many_systems():
    first, second, outcome, segment = comparisons(np.random.default_rng(0), [0] * 10, 2, 3000)
    outcome[(first + second == 1) & (segment % 2 == 0)] = 0
    named, whole = (
        pilot.from_comparisons(first, second, outcome, segment, like=like).variation
        for like in ([0, 1], [])
    )

    def ratio(systems):
        return Study(named, systems).gap(500) / Study(whole, systems).gap(500)

    assert ratio(2) == pytest.approx(0.5**0.5, 0.1)
    assert ratio(10) == pytest.approx(0.9**0.5, 0.03)
