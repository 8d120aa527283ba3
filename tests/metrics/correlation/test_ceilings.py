import numpy as np
import pytest

from metrics.correlation import RatedOutputs, rating_ceilings, system_ceilings
from tests.metrics.ceiling_simulations import CEILINGS, ceilings_or_reached, excess

EXACT = {"segment_pearson", "system_pearson", "system_spearman", "system_kendall"}


@pytest.mark.parametrize("name", CEILINGS)
def test_a_perfect_metric_comes_near_each_ceiling(name):
    for key, above in excess(CEILINGS[name][0]).items():
        assert abs(above) < 0.015 if key in EXACT else -0.07 < above < 0.13, key


def test_on_normal_scores_the_pooled_ceilings_are_exact():
    rng, segment = np.random.default_rng(0), np.arange(30_000) // 6
    quality = rng.normal(size=30_000)
    given = quality + rng.normal(0, 1.5, (3, 30_000))
    found = ceilings_or_reached(segment, given, np.ones(given.shape, bool))
    reached = RatedOutputs(segment, given.mean(axis=0), quality).estimates()
    for key in ("segment_pearson", "segment_spearman", "segment_kendall", "segment_accuracy"):
        assert found[key].value == pytest.approx(reached[key].value, abs=0.01)


@pytest.mark.parametrize(
    ("one", "other"), [([], []), ([3] * 6, [3] * 6), ([1, 2] * 3, [3] * 6), ([1, 2], [2, 1])]
)
def test_a_missing_ceiling_has_a_reason_that_speaks_of_no_metric(one, other):
    annotator, item = np.indices((2, len(one))).reshape(2, -1)
    found = rating_ceilings(item, item, annotator, np.array(one + other, float))
    for estimate in (found | system_ceilings([(one, other)])).values():
        assert estimate.interval is None
        assert estimate.value is not None or "ceiling" in estimate.reason


@pytest.mark.parametrize(("pool", "people"), [(3, 2), (8, 3), (3000, 2)])
@pytest.mark.parametrize("whole_segments", [True, False])
def test_harshness_counts_as_far_as_it_does_against_a_metric(pool, people, whole_segments):
    rng, (item, turn) = np.random.default_rng(0), np.indices((45_000, people))
    segment, quality = item // 3, rng.normal(size=45_000)
    step = rng.integers(1, (pool - 1) // (people - 1) + 1, 45_000)
    lot = segment if whole_segments else item
    annotator = (rng.integers(pool, size=45_000)[lot] + turn * step[lot]) % pool
    given = quality[item] + np.linspace(-2, 2, pool)[annotator] + rng.normal(size=item.shape)
    found = rating_ceilings(*(one.ravel() for one in (segment, item, annotator, given)))
    reached = RatedOutputs(segment[:, 0], given.mean(axis=1), quality).estimates()
    for key in ("segment_pearson", "segment_accuracy"):
        assert found[key].value == pytest.approx(reached[key].value, abs=0.015)
