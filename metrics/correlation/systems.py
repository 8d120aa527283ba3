"""Correlations over systems. Their intervals describe other systems like these."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from metrics.codes import combined, mid_ranks
from metrics.correlation.coefficients import cosine, pair_counts, why_undefined
from metrics.estimate import Estimate
from metrics.jackknife import bounded, jackknife
from metrics.resampling import ROUNDING, Codes, Column, Floats, in_order, numbers

NO_PAIRS = "No segment has two judged outputs to compare."
FEWEST_SYSTEMS = 5  # for an interval


def system_correlations(human: Column, metric: Column) -> dict[str, Estimate]:
    """One row for each system."""
    x, y = in_order(numbers(human), numbers(metric))
    n, first, second = len(x), *np.triu_indices(len(x), 1)
    names = [f"system_{name}" for name in ("pearson", "spearman", "kendall", "accuracy")]
    if reason := why_undefined(x, y, "systems"):
        return dict.fromkeys(names, Estimate.undefined(n, reason))
    # Scores that differ only by rounding are tied.
    ranks = [combined(np.round(one / np.abs(one).max(), 12)) for one in (x, y)]
    rho = float(np.corrcoef(mid_ranks(ranks[0]), mid_ranks(ranks[1]))[0, 1])
    tau = float(cosine(pair_counts(*ranks).sum(axis=0)))
    right = float(np.equal(*(np.sign(one[first] - one[second]) for one in ranks)).mean())
    pearson = _pearson(float(np.corrcoef(x, y)[0, 1]), n)
    if n < FEWEST_SYSTEMS:
        estimates = [replace(pearson, value=one) for one in (rho, tau, right)]
    else:
        # Near 1, rho over a few systems is biased low and tau is not. So rho takes tau's interval,
        # through the relation that the two have on any scores that can be made jointly normal.
        ends = _kendall_interval(tau, n)
        estimates = [
            _holding(rho, 6 / np.pi * np.arcsin(np.sin(np.pi / 2 * ends) / 2), n),
            _holding(tau, ends, n),
            _holding(right, (1 + _kendall_interval(2 * right - 1, n)) / 2, n),
        ]
    return dict(zip(names, [pearson, *estimates], strict=True))


def soft_accuracy(gaps: Iterable[tuple[Codes, Codes, Floats, Floats]], systems: int) -> Estimate:
    """Soft pairwise accuracy (Thompson et al. 2024): 1 - the mean gap between two p-values.

    `gaps` gives, in batches, two systems (the lower code first) with their human and metric gap
    on one segment. The p-value of flipping signs comes from its normal limit, without draws.
    """
    sums = np.zeros((5, systems * systems))
    for first, second, human, metric in gaps:
        pair = first * systems + second
        for total, term in zip(sums[:4], (human, metric, human**2, metric**2), strict=True):
            np.add.at(total, pair, term)
        sums[4, pair] = True
    met = np.flatnonzero(sums[4])
    gap, squares = sums[:2, met], sums[2:4, met]
    ends = combined(np.concatenate(np.divmod(met, systems)))
    n = int(ends.max(initial=-1)) + 1
    if not n:
        return Estimate.undefined(0, NO_PAIRS)
    for spread, source in zip(squares, ("human judgements", "metric's scores"), strict=True):
        if not spread.any():
            return Estimate.undefined(n, f"The {source} tie on every pair.")
    human_p, metric_p = ndtr(gap / np.sqrt(np.where(squares, squares, 1)))
    close = 1 - np.abs(human_p - metric_p)
    others = np.maximum(len(close) - np.bincount(ends), 1)
    left_out = (close.sum() - np.bincount(ends, np.tile(close, 2))) / others
    return jackknife(close.mean(), left_out, n, "systems", lowest=0, fewest=FEWEST_SYSTEMS)


def williams(human: Column, first: Column, second: Column) -> float | None:
    """The two-sided p-value that two metrics' Pearson correlations with people are equal."""
    x, y, z = numbers(human), numbers(first), numbers(second)
    if (n := len(x)) < 4 or why_undefined(x, y, "") or why_undefined(x, z, ""):
        return None
    a, b, c = (np.corrcoef(*pair)[0, 1] for pair in ((x, y), (x, z), (y, z)))
    determinant = max(1 - a * a - b * b - c * c + 2 * a * b * c, 0)
    variance = 2 * determinant * (n - 1) / (n - 3) + ((a + b) / 2) ** 2 * (1 - c) ** 3
    if abs(a - b) < ROUNDING or c < ROUNDING - 1:
        return 1.0 if abs(a - b) < ROUNDING else None
    t = (a - b) * np.sqrt((n - 1) * (1 + c) / max(variance, ROUNDING**2))
    return float(2 * stdtr(n - 3, -abs(t)))


def correlation_gap(human: Floats, first: Floats, second: Floats) -> tuple[float, float] | None:
    """An interval for one metric's Pearson r with people less another's (Zou 2007)."""
    a, b, c = np.asarray(np.corrcoef([human, first, second]))[[0, 0, 1], [1, 2, 2]]
    ends = [_pearson(float(r), len(human)).interval for r in (a, b)]
    if ends[0] is None or ends[1] is None or c > 1 - ROUNDING:
        return None
    together = ((c - a * b / 2) * (1 - a * a - b * b - c * c) + c**3) / (1 - a * a) / (1 - b * b)
    x, y = np.abs(a - np.array(ends[0])), np.abs(b - np.array(ends[1][::-1]))
    below, above = np.sqrt(np.maximum(x * x + y * y - 2 * together * x * y, 0))
    return float(a - b - below), float(a - b + above)


def family_bias(human: Column, metric: Column, member: Column) -> Estimate:
    """How much worse people rate the members than other systems with the same metric score."""
    x, y, inside = in_order(numbers(metric), numbers(human), np.asarray(member, bool))
    n = int(inside.sum())
    if not 0 < n < len(x) or len(x) < 4:
        return Estimate.undefined(n, "This needs 4 scored systems, in the family and outside it.")
    if reason := why_undefined(y, x, "systems"):
        return Estimate.undefined(n, reason)
    design = np.column_stack([inside, (x - x.mean()) / x.std(), np.ones(len(x))])
    effects, squares, rank, _ = np.linalg.lstsq(design, y, rcond=ROUNDING)
    if rank < 3:
        return Estimate.undefined(n, "The metric varies only between this family and the rest.")
    value, freedom = float(-effects[0]), len(x) - 3
    error = np.sqrt(squares[0] / freedom * np.linalg.inv(design.T @ design)[0, 0])
    if error < ROUNDING * np.ptp(y):
        return Estimate(value, None, n, "The systems lie on a line, so the error is unknown.")
    margin = float(stdtrit(freedom, 0.975) * error)
    return Estimate(value, (value - margin, value + margin), n)


def _pearson(r: float, n: int) -> Estimate:
    if n < FEWEST_SYSTEMS:
        return Estimate(r, None, n, f"An interval needs at least {FEWEST_SYSTEMS} systems.")
    return bounded(r, ndtri(0.975) * (1 - r**2) / np.sqrt(n - 3), n)


def _kendall_interval(observed: float, n: int) -> Floats:
    """As in Wilson's interval for a share: every true tau that is within 1.96 of its own standard
    errors. Those are exact for scores that can be made jointly normal."""
    tau = np.linspace(-1, 1, 2001)
    shared = 1 / 9 - (2 / np.pi * np.arcsin(np.sin(np.pi / 2 * tau) / 2)) ** 2
    variance = np.maximum(1 - tau**2 + 2 * (n - 2) * shared, 0) * 2 / (n * (n - 1))
    highest = np.maximum.accumulate(tau + ndtri(0.975) * np.sqrt(variance))
    return np.interp([observed, -observed], highest, tau) * [1, -1]


def _holding(value: float, ends: Floats, n: int) -> Estimate:
    low, high = ends.clip(-1, 1).tolist()
    return Estimate(value, (min(low, value), max(high, value)), n)
