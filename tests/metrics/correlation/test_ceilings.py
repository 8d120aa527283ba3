import numpy as np
import pytest

from metrics.correlation import RatedOutputs, segment_ceilings, system_ceilings
from tests.metrics.ceiling_simulations import CEILINGS, excess

EXACT = {"segment_pearson", "system_pearson", "system_spearman", "system_kendall"}


@pytest.mark.parametrize("name", CEILINGS)
def test_a_perfect_metric_comes_near_each_ceiling(name):
    for key, above in excess(CEILINGS[name][0]).items():
        assert abs(above) < 0.015 if key in EXACT else -0.07 < above < 0.13, key


def test_on_normal_scores_the_pooled_ceilings_are_exact():
    rng, segment = np.random.default_rng(0), np.arange(30_000) // 6
    quality = rng.normal(size=30_000)
    given = quality + rng.normal(0, 1.5, (3, 30_000))
    found = segment_ceilings(RatedOutputs(segment, *given[:2]), gain=3)
    reached = RatedOutputs(segment, given.mean(axis=0), quality).estimates()
    for key in ("segment_pearson", "segment_spearman", "segment_kendall", "segment_accuracy"):
        assert found[key].value == pytest.approx(reached[key].value, abs=0.01)


@pytest.mark.parametrize(
    ("one", "other"), [([], []), ([3] * 6, [3] * 6), ([1, 2] * 3, [3] * 6), ([1, 2], [2, 1])]
)
def test_a_missing_ceiling_has_a_reason_that_speaks_of_no_metric(one, other):
    found = segment_ceilings(RatedOutputs(range(len(one)), one, other))
    for estimate in (found | system_ceilings(one, other)).values():
        assert estimate.interval is None
        assert estimate.value is not None or "ceiling" in estimate.reason
