import gzip
import json
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from metrics.correlation import (
    JudgedPairs,
    family_bias,
    preference_soft_accuracy,
    segment_correlations,
    system_correlations,
)

NAMES = "pearson", "spearman", "kendall"


def read_scores(path):
    scores = {}
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        for system, score in map(str.split, file):
            if system not in ("refA", "synthetic_ref"):
                scores.setdefault(system, []).append(np.nan if score == "None" else float(score))
    return np.array([scores[system] for system in sorted(scores)])


@pytest.mark.parametrize(
    "name", ["BLEU-refA", "chrF-refA", "COMET-refA", "GEMBA-MQM-src", "XCOMET-Ensemble-refA"]
)
def test_wmt23(reference_data, name):
    folder = reference_data / "meta-eval-wmt23-en-de"
    check = json.loads((folder / "expected.json").read_text())["checks"]["correlations"]
    human = read_scores(folder / "human-scores/en-de.mqm.seg.score")
    metric = read_scores(folder / f"metric-scores/en-de/{name}.seg.score.gz")
    corpus = read_scores(folder / f"metric-scores/en-de/{name}.sys.score")[:, 0]
    rated = ~np.isnan(human)
    found = system_correlations(np.nanmean(human, axis=1), corpus)
    found |= segment_correlations(np.nonzero(rated)[1], human[rated], metric[rated])
    found["segment_acc_t"] = found["segment_acc_eq"]
    for key, published in check["values"][name].items():
        assert found[key].value == pytest.approx(published, abs=check["tolerance"])


def cells(seed):
    rng = np.random.default_rng(seed)
    human = rng.integers(2 + 3 * seed, size=80)
    return rng.integers(15, size=80), human, np.round(human + rng.normal(size=80), 1)


@pytest.mark.parametrize("seed", range(4))
def test_equals_scipy(seed):
    segment, human, metric = cells(seed)
    found = system_correlations(human, metric) | segment_correlations(segment, human, metric)
    pearson, kendall = stats.pearsonr(human, metric), stats.kendalltau(human, metric)
    for level in ("system", "segment"):
        assert found[f"{level}_pearson"].value == pytest.approx(pearson.statistic)
        assert found[f"{level}_kendall"].value == pytest.approx(kendall.statistic)
    assert found["system_pearson"].interval == pytest.approx(pearson.confidence_interval())


@pytest.mark.parametrize("seed", range(4))
def test_accuracy_is_the_best_over_all_thresholds(seed):
    segment, human, metric = cells(seed)
    a, b = np.array([p for p in combinations(range(80), 2) if segment[p[0]] == segment[p[1]]]).T
    outcome, gap = np.sign(human[a] - human[b]), metric[a] - metric[b]

    def accuracy(threshold):
        right = np.where(np.abs(gap) <= threshold, 0, np.sign(gap)) == outcome
        return np.mean([right[segment[a] == each].mean() for each in set(segment[a])])

    best = pytest.approx(max(map(accuracy, [0, *np.abs(gap)])))
    assert segment_correlations(segment, human, metric)["segment_acc_eq"].value == best
    assert JudgedPairs(segment[a], outcome, gap).estimates()["segment_acc_eq"].value == best


def test_preferences_ignore_which_system_is_written_first():
    segment, human, metric = cells(1)
    outcome, gap = np.sign(human - 1), metric - 1
    flip = np.where(np.arange(80) % 3, 1, -1)
    found = JudgedPairs(segment, outcome, gap).estimates()
    for key, other in JudgedPairs(segment, outcome * flip, gap * flip).estimates().items():
        assert (other.value, *other.interval) == pytest.approx(
            (found[key].value, *found[key].interval)
        )
    both_ways = stats.pearsonr([*outcome, *-outcome], [*gap, *-gap]).statistic
    assert found["segment_pearson"].value == pytest.approx(both_ways)


def test_row_order_changes_nothing():
    rows = cells(2)
    assert segment_correlations(*rows) == segment_correlations(*(row[::-1] for row in rows))


@pytest.mark.parametrize(
    ("human", "metric"), [([], []), ([0] * 20, range(20)), ([1, -1] * 10, [0.0] * 20)]
)
def test_undefined_without_variety(human, metric):
    segment = np.arange(len(human)) // 2
    for estimate in (
        *system_correlations(human, metric).values(),
        *segment_correlations(segment, human, metric).values(),
        *JudgedPairs(segment, human, metric).estimates().values(),
    ):
        assert (estimate.value, estimate.interval) == (None, None)
        assert estimate.reason


def test_many_rows_from_few_segments_give_no_interval():
    segment, human, metric = cells(1)
    for estimate in segment_correlations(segment % 5, human, metric).values():
        assert estimate.value > 0
        assert estimate.interval is None
        assert "segments" in estimate.reason


@pytest.mark.parametrize("seed", range(4))
def test_ranks_and_figures_by_item_equal_scipy(seed):
    segment, human, metric = cells(seed)
    found = system_correlations(human, metric) | segment_correlations(segment, human, metric)
    for level in ("system", "segment"):
        assert found[f"{level}_spearman"].value == pytest.approx(stats.spearmanr(human, metric)[0])
    items = [(human[segment == one], metric[segment == one]) for one in set(segment)]
    items = [item for item in items if all(map(np.ptp, item))]
    for name, peer in zip(NAMES, (stats.pearsonr, stats.spearmanr, stats.kendalltau), strict=True):
        mean = np.mean([peer(*item).statistic for item in items])
        assert (found[f"item_{name}"].value, found[f"item_{name}"].n) == (
            pytest.approx(mean),
            len(items),
        )


def test_accuracy_without_ties_counts_a_metrics_tie_as_wrong():
    found = segment_correlations([1] * 4, [1, 1, 2, 3], [5, 0, 5, 9])["segment_accuracy"]
    assert (found.value, found.n) == (0.8, 5)


def test_soft_accuracy_equals_that_of_flipping_signs(reference_data):
    folder = reference_data / "meta-eval-wmt23-en-de"
    human = read_scores(folder / "human-scores/en-de.mqm.seg.score")
    rated = ~np.isnan(human[0])
    metric = read_scores(folder / "metric-scores/en-de/chrF-refA.seg.score.gz")[:, rated]
    flips = np.random.default_rng(0).choice([-1.0, 1.0], (rated.sum(), 10_000))
    a, b = np.triu_indices(12, 1)
    gaps = [table[a] - table[b] for table in (human[:, rated], metric)]
    p = [(gap @ flips >= gap.sum(axis=1, keepdims=True)).mean(axis=1) for gap in gaps]
    expected = pytest.approx(1 - np.abs(p[0] - p[1]).mean(), abs=0.002)

    system, segment = np.indices(metric.shape).reshape(2, -1)
    found = segment_correlations(segment, human[:, rated].ravel(), metric.ravel(), system=system)
    assert found["system_soft_accuracy"].value == expected
    pair, segment = np.indices(gaps[0].shape).reshape(2, -1)
    as_pairs = preference_soft_accuracy(segment, b[pair], a[pair], *(-gap.ravel() for gap in gaps))
    assert as_pairs.value == pytest.approx(found["system_soft_accuracy"].value)


def test_a_perfect_order_of_few_systems_still_has_an_interval():
    found = system_correlations(range(6), [1, 2, 4, 8, 16, 32])
    for key in ("system_spearman", "system_kendall", "system_accuracy"):
        assert found[key].interval[0] < 0.9 < found[key].interval[1] == pytest.approx(1)


@pytest.mark.parametrize(("systems", "r"), [(10, 0.5), (25, 0.98), (40, 0.99)])
def test_the_interval_of_tau_covers_however_strong_the_link(systems, r):
    rng = np.random.default_rng(0)
    samples = rng.multivariate_normal([0, 0], [[1, r], [r, 1]], (1500, systems))
    found = (system_correlations(*one.T)["system_kendall"].interval for one in samples)
    assert 0.935 < np.mean([low <= 2 / np.pi * np.arcsin(r) <= high for low, high in found]) < 0.97


def test_a_family_that_the_metric_punishes_is_underrated():
    metric, rule_based = np.array([10, 14, 20, 25, 30, 35.0]), [1, 1, 0, 0, 0, 0]
    human = metric / 10 + np.array([1, 1, 0.01, -0.01, -0.01, 0.01])
    found = family_bias(human, metric, rule_based)
    assert (found.value, found.n) == (pytest.approx(-1), 2)
    assert found.interval[1] < 0
    assert family_bias(human, metric, [1] * 6).reason
