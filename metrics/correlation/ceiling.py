"""What a perfect metric would reach, from how well one half of the annotators follows the other.

A perfect metric gives each output the mean of endlessly many annotators. A figure between the
halves is turned into Pearson's r, as if the scores were jointly normal. That is a half's
reliability. Spearman and Brown's formula gives the full scores', and its root is turned back.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import asin, atanh, pi, sin, sqrt, tanh
from typing import NamedTuple

import numpy as np

from metrics.codes import combined
from metrics.correlation.coefficients import pearson
from metrics.correlation.halves import halves
from metrics.correlation.reliability import centred_within, reliability
from metrics.correlation.segments import JudgedPairs, RatedOutputs, Scored
from metrics.correlation.systems import FEWEST_SYSTEMS, system_correlations
from metrics.estimate import Estimate
from metrics.resampling import ROUNDING, Codes, Column, Floats

SOFT_ACCURACY = "Soft accuracy has no ceiling, because noise can make a metric score better on it."
NO_OVERLAP = "A ceiling needs outputs that two people judged, with answers that vary for both."
NO_PAIRS = "A ceiling within segments needs two outputs of one that two people told apart."
NO_AGREEMENT = "People agree no more than by chance here, so there is no ceiling."
FEW_SYSTEMS = (
    f"A ceiling over systems needs {FEWEST_SYSTEMS} that have a human score, and that two people"
    " told apart on the same outputs."
)


class Scale(NamedTuple):
    to_r: Callable[[float], float]
    from_r: Callable[[float], float]


SCALES = {
    "pearson": Scale(lambda r: r, lambda r: r),
    "spearman": Scale(lambda rho: 2 * sin(pi * rho / 6), lambda r: 6 / pi * asin(r / 2)),
    "kendall": Scale(lambda tau: sin(pi * tau / 2), lambda r: 2 / pi * asin(r)),
    "accuracy": Scale(lambda share: sin(pi * (share - 0.5)), lambda r: 0.5 + asin(r) / pi),
}


def rating_ceilings(
    segment: Codes, item: Codes, annotator: Codes, value: Floats, document: Codes | None = None
) -> dict[str, Estimate]:
    """One row for each annotator of each output."""
    item = combined(item)
    row, means, sizes = halves(item, annotator, value)
    group = None if document is None else document[row]
    splits = [RatedOutputs(segment[row], one, other, document=group) for one, other in means]
    gain = float(np.mean(1 / sizes) / np.mean(1 / np.bincount(item))) if len(row) else 1

    def shift(within: Codes) -> float:
        """Halves meet harshness otherwise than the full scores do, and are only some of the
        splits. This takes their r to the one that the full scores' reliability implies."""
        gaps = ([centred_within(combined(within[row]), half) for half in one] for one in means)
        between = [
            x @ y / scale
            for x, y in gaps
            if (scale := np.sqrt((x @ x) * (y @ y))) > ROUNDING * (x @ x + y @ y)
        ]
        if not between or not (full := reliability(item, annotator, value, within)):
            return -np.inf
        return _z(_lengthened(full, 1 / gain)) - _z(float(np.mean(between)))

    return _segment_ceilings(splits, gain, shift(0 * segment), shift(segment))


def preference_ceilings(
    segment: Codes, pair: Codes, annotator: Codes, outcome: Floats, document: Codes | None = None
) -> dict[str, Estimate]:
    """One row for each annotator of each pair. Metrics are set against single preferences."""
    row, means, _ = halves(combined(pair), annotator, outcome, singly=True)
    group = None if document is None else document[row]
    splits = [JudgedPairs(segment[row], one, other, document=group) for one, other in means]
    return _segment_ceilings(splits, gain=1, pooled_shift=0, item_shift=0)


def system_ceilings(splits: Sequence[Sequence[Column]], gain: float = 2) -> dict[str, Estimate]:
    """From the systems' scores by both halves of each split.

    The full scores have 1 / `gain` of a half's error variance.
    """
    between = _averaged([system_correlations(one, other) for one, other in splits])
    return {
        key: _ceiling(key, one, gain, 0)
        if one.value is not None and one.n >= FEWEST_SYSTEMS
        else Estimate.undefined(one.n, FEW_SYSTEMS)
        for key, one in between.items()
    } | {"system_soft_accuracy": Estimate.undefined(0, SOFT_ACCURACY)}


def _segment_ceilings(
    splits: Sequence[Scored], gain: float, pooled_shift: float, item_shift: float
) -> dict[str, Estimate]:
    """A split has one half's mean answers as the human side, and the other's as the metric."""
    between = _averaged([*map(_between, splits)])
    same_outcome = between.pop("segment_acc_eq")
    reason = NO_OVERLAP if all(one.undefined for one in splits) else NO_PAIRS
    found = {}
    for key, one in between.items():
        by_item = key.startswith("item") or key == "segment_accuracy"
        found[key] = (
            Estimate.undefined(one.n, reason)
            if one.value is None
            else _ceiling(key, one, gain, item_shift if by_item else pooled_shift)
        )
    # If a pair's three outcomes have the chances p, two people agree with the chance sum(p²),
    # and no metric is right more often than max(p), which is at most the root of that. This takes
    # people to be alike, which they are not unless they order some pairs alike.
    order = found["segment_accuracy"]
    return found | {"segment_acc_eq": order if order.value is None else _mapped(same_outcome, sqrt)}


def _between(split: Scored) -> dict[str, Estimate]:
    # People tie where a perfect metric would not, so their ties do not count against it.
    shares = {"segment_accuracy": split.same_order, "segment_acc_eq": split.same_outcome}
    between = split.correlations() | shares
    if isinstance(split, RatedOutputs) and not split.undefined:
        between["segment_pearson"] = _allowing_for_skew(split)
    return between


def _averaged(splits: list[dict[str, Estimate]]) -> dict[str, Estimate]:
    def mean(estimates: list[Estimate]) -> Estimate:
        if not (known := [one for one in estimates if one.value is not None]):
            return estimates[0]
        value = float(np.mean([one.value or 0 for one in known]))
        if not (ends := [one.interval for one in known if one.interval]):
            return replace(known[0], value=value)
        low, high = np.mean(ends, axis=0).tolist()
        return Estimate(value, (min(low, value), max(high, value)), max(one.n for one in known))

    return {key: mean([one[key] for one in splits]) for key in splits[0]}


def _allowing_for_skew(split: RatedOutputs) -> Estimate:
    """As for alpha: a small sample often lacks the few major errors on which everyone agrees."""
    n, both = len(split.human), np.r_[split.human, split.metric]
    skewness = np.mean(((both - both.mean()) / both.std()) ** 3)
    return pearson(split.moments, n, headroom=float(skewness**2 / n))


def _ceiling(statistic: str, between_halves: Estimate, gain: float, shift: float) -> Estimate:
    scale = SCALES[statistic.partition("_")[2]]

    def true_share(value: float) -> float:
        return max(tanh(_z(scale.to_r(value)) + shift), 0)

    def reached(value: float) -> float:
        return min(scale.from_r(sqrt(_lengthened(true_share(value), gain))), 1)

    if true_share(between_halves.value or 0) < ROUNDING:
        return Estimate.undefined(between_halves.n, NO_AGREEMENT)
    return _mapped(between_halves, reached)


def _lengthened(true_share: float, gain: float) -> float:
    """Spearman and Brown's formula."""
    return true_share / (true_share + (1 - true_share) / gain)


def _z(r: float) -> float:
    """Fisher's z. A perfect r, with or without rounding error, has one that turns back to 1."""
    return atanh(r) if abs(r) < 1 - ROUNDING else 20 * np.sign(r)


def _mapped(estimate: Estimate, rising: Callable[[float], float]) -> Estimate:
    if estimate.value is None:
        return estimate
    ends = estimate.interval and (rising(estimate.interval[0]), rising(estimate.interval[1]))
    return replace(estimate, value=rising(estimate.value), interval=ends)
