import numpy as np
import pytest

from metrics.planning.control_variates import ControlVariates
from metrics.planning.sharpening import CannotSharpenError, sharpen
from metrics.ranking import rank_ratings

MERIT = np.array([0, 0.3, 0.6, 0.9])
SIZE = 600
DOCUMENTS = np.arange(SIZE) // 6
LENGTHS = np.ones(SIZE)


def world(chance, favour=0.0):
    """Ratings, and a metric that sees most of what they stray by, but not the systems' merit."""
    by_document = chance.normal(0, 0.5, (4, SIZE // 6))[:, DOCUMENTS]
    seen = chance.normal(size=(4, SIZE)) + chance.normal(size=SIZE) + by_document
    ratings = MERIT[:, None] + seen + chance.normal(0, 0.6, seen.shape)
    return ratings, seen + favour * (MERIT == 0)[:, None]


def rows(ratings, segments):
    system, segment = (
        np.repeat(np.arange(len(ratings)), len(segments)),
        np.tile(segments, len(ratings)),
    )
    return system, segment, np.zeros_like(system), ratings[system, segment]


def some_segments(chance, ratings):
    return rows(ratings, chance.choice(SIZE, 100, replace=False))


def whole_documents(chance, ratings):
    return rows(ratings, np.flatnonzero(np.isin(DOCUMENTS, chance.choice(100, 25, replace=False))))


def uneven_and_harsh(chance, ratings):
    """The worst system has half the ratings, and the best mostly meets the harsh annotator."""
    system, segment, _, value = some_segments(chance, ratings)
    harsh = chance.random(len(value)) < np.where(system == 3, 0.8, 0.2)
    kept = (system > 0) | (chance.random(len(value)) < 0.5)
    value = value - 2 * (harsh - harsh[kept].mean())
    return system[kept], segment[kept], harsh[kept] * 1, value[kept]


def sharpened(predictor, sample, **more):
    return sharpen(ControlVariates([predictor], LENGTHS), *sample, **more)


def values(found):
    return np.array([one.value for one in found.scores.values()])


@pytest.mark.parametrize("draw", [some_segments, whole_documents, uneven_and_harsh])
def test_a_metric_that_favours_the_worst_narrows_intervals_that_still_cover(draw):
    chance, errors, held, gaps_held, gains = np.random.default_rng(0), [], [], [], []
    for _ in range(150):
        ratings, metric = world(chance, favour=3)
        found = sharpened(metric, draw(chance, ratings), documents=DOCUMENTS)
        errors.append(values(found) - MERIT)
        for system, one in found.scores.items():
            held.append(one.interval[0] < MERIT[system] < one.interval[1])
        for (a, b), one in found.gaps.items():
            gaps_held.append(one.interval[0] < MERIT[a] - MERIT[b] < one.interval[1])
        gains.append(found.gap_gain)

    assert (np.abs(np.mean(errors, axis=0)) < 3 * np.std(errors, axis=0) / 150**0.5).all()
    assert 0.93 <= np.mean(held) < 0.985
    assert 0.93 <= np.mean(gaps_held) < 0.985
    assert np.mean(gains) > 1.8


def test_the_gain_is_that_of_the_textbook():
    """With n of N rated, the variance falls by the squared correlation times 1 - n / N."""
    chance, gains = np.random.default_rng(1), []
    for _ in range(20):
        ratings, metric = world(chance)
        gains.append(sharpened(metric, some_segments(chance, ratings)).gap_gain)

    assert np.mean(gains) == pytest.approx(1 / (1 - 1.25 / 1.61 * 5 / 6), rel=0.1)


def test_a_metrics_bias_scale_and_direction_change_nothing():
    chance = np.random.default_rng(2)
    ratings, metric = world(chance)
    sample = some_segments(chance, ratings)

    other = 1e6 - 40 * (metric - 5 * MERIT[:, None])

    assert values(sharpened(other, sample)) == pytest.approx(values(sharpened(metric, sample)))


def test_many_useless_metrics_claim_no_gain():
    chance, gains = np.random.default_rng(3), []
    for _ in range(20):
        variates = ControlVariates(chance.standard_cauchy((10, 4, SIZE)), LENGTHS)
        gains.append(sharpen(variates, *some_segments(chance, world(chance)[0])).gap_gain)

    assert 0.9 < np.mean(gains) <= 1


def test_a_metric_known_only_where_people_judged_is_not_used():
    chance = np.random.default_rng(4)
    ratings, metric = world(chance)
    sample = some_segments(chance, ratings)
    metric[:, ~np.isin(np.arange(SIZE), sample[1])] = np.nan

    found = sharpened(metric, sample)

    plain = {one.name: one for one in rank_ratings(*sample).systems}
    assert found.gap_gain == pytest.approx(1)
    for system, one in found.scores.items():
        assert one.value == pytest.approx(plain[system].score)
        assert one.interval == pytest.approx(plain[system].interval)


def test_with_everything_judged_nothing_is_gained():
    ratings, metric = world(np.random.default_rng(5))

    found = sharpened(metric, rows(ratings, np.arange(SIZE)))

    assert values(found) == pytest.approx(ratings.mean(axis=1), abs=0.005)
    assert found.gap_gain == pytest.approx(1, abs=0.01)


def test_one_system_has_no_gaps():
    chance = np.random.default_rng(6)
    ratings, metric = world(chance)

    found = sharpened(metric[:1], some_segments(chance, ratings[:1]))

    assert (found.gaps, found.gap_gain) == ({}, None)
    assert found.score_gain > 2


@pytest.mark.parametrize(
    ("chosen", "documents", "reason"),
    [
        (lambda metric: np.arange(0, SIZE, 40), None, "at least 20"),
        (lambda metric: np.arange(100), None, "not a random sample"),
        (lambda metric: metric.mean(axis=0).argsort()[:100], None, "not a random sample"),
        (lambda metric: np.flatnonzero(DOCUMENTS % 20 == 7), DOCUMENTS, "too few of them"),
    ],
)
def test_a_sample_that_cannot_bear_it_is_refused(chosen, documents, reason):
    ratings, metric = world(np.random.default_rng(7))

    with pytest.raises(CannotSharpenError, match=reason):
        sharpened(metric, rows(ratings, chosen(metric)), documents=documents)
