"""What a perfect metric would reach, from how well one half of the annotators follows the other.

A perfect metric gives each output the mean of endlessly many annotators. A figure between the
halves is turned into Pearson's r, as if the scores were jointly normal. That is a half's
reliability. Spearman and Brown's formula gives the full scores', and its root is turned back.
"""

from collections.abc import Callable
from dataclasses import replace
from math import asin, pi, sin, sqrt
from typing import NamedTuple

import numpy as np

from metrics.correlation.coefficients import pearson
from metrics.correlation.segments import RatedOutputs, Scored
from metrics.correlation.systems import FEWEST_SYSTEMS, system_correlations
from metrics.estimate import Estimate
from metrics.resampling import Column

SOFT_ACCURACY = "Soft accuracy has no ceiling, because noise can make a metric score better on it."
NO_OVERLAP = "A ceiling needs outputs that two people judged, with answers that vary."
NO_PAIRS = "A ceiling within segments needs two outputs of one that two people told apart."
FEW_SYSTEMS = f"A ceiling over systems needs {FEWEST_SYSTEMS} that differ on outputs judged twice."


class Scale(NamedTuple):
    to_r: Callable[[float], float]
    from_r: Callable[[float], float]


SCALES = {
    "pearson": Scale(lambda r: r, lambda r: r),
    "spearman": Scale(lambda rho: 2 * sin(pi * rho / 6), lambda r: 6 / pi * asin(r / 2)),
    "kendall": Scale(lambda tau: sin(pi * tau / 2), lambda r: 2 / pi * asin(r)),
    "accuracy": Scale(lambda share: sin(pi * (share - 0.5)), lambda r: 0.5 + asin(r) / pi),
}


def segment_ceilings(halves: Scored, gain: float = 2) -> dict[str, Estimate]:
    """`halves` has one half's mean answers as the human side, and the other's as the metric.

    The full scores have 1 / `gain` of a half's error variance.
    """
    # People tie where a perfect metric would not, so their ties do not count against it.
    between = halves.correlations() | {"segment_accuracy": halves.same_order}
    if isinstance(halves, RatedOutputs) and not halves.undefined:
        between["segment_pearson"] = _allowing_for_skew(halves)
    found = {key: _ceiling(key, one, gain) for key, one in between.items()}
    # If a pair's three outcomes have the chances p, two people agree with the chance sum(p²),
    # and no metric is right more often than max(p), which is at most the root of that.
    found["segment_acc_eq"] = _mapped(halves.same_outcome, sqrt)
    reason = NO_OVERLAP if halves.undefined else NO_PAIRS
    return {key: _explained(one, reason) for key, one in found.items()}


def system_ceilings(one: Column, other: Column, gain: float = 2) -> dict[str, Estimate]:
    """From the systems' scores by each half."""
    lacking = Estimate.undefined(len(one), FEW_SYSTEMS)
    return {
        key: _explained(_ceiling(key, between, gain), FEW_SYSTEMS)
        if len(one) >= FEWEST_SYSTEMS
        else lacking
        for key, between in system_correlations(one, other).items()
    } | {"system_soft_accuracy": Estimate.undefined(0, SOFT_ACCURACY)}


def _allowing_for_skew(halves: RatedOutputs) -> Estimate:
    """As for alpha: a small sample often lacks the few major errors on which everyone agrees."""
    n, both = len(halves.human), np.r_[halves.human, halves.metric]
    skewness = np.mean(((both - both.mean()) / both.std()) ** 3)
    return pearson(halves.moments, n, headroom=float(skewness**2 / n))


def _ceiling(statistic: str, between_halves: Estimate, gain: float) -> Estimate:
    scale = SCALES[statistic.partition("_")[2]]

    def reached(value: float) -> float:
        true = min(max(scale.to_r(value), 0), 1)
        return min(scale.from_r(sqrt(true / (true + (1 - true) / gain))), 1)

    return _mapped(between_halves, reached)


def _mapped(estimate: Estimate, rising: Callable[[float], float]) -> Estimate:
    if estimate.value is None:
        return estimate
    ends = estimate.interval and (rising(estimate.interval[0]), rising(estimate.interval[1]))
    return replace(estimate, value=rising(estimate.value), interval=ends)


def _explained(estimate: Estimate, reason: str) -> Estimate:
    """The figures' own reasons speak of a metric."""
    return replace(estimate, reason=reason) if estimate.value is None else estimate
