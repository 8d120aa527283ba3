"""Intervals for a bounded coefficient, from its value without each independent group of rows."""

import numpy as np
from scipy.special import stdtrit

from metrics.estimate import Estimate
from metrics.resampling import FEWEST_UNITS, ROUNDING, Codes, Floats, totals


def jackknife(
    value: float,
    left_out: Floats,
    n: int,
    groups: str,
    *,
    lowest: float = -1,
    informative: int | None = None,
    fewest: int = FEWEST_UNITS,
    headroom: float = 0,
) -> Estimate:
    """Give a coefficient between `lowest` and 1 an interval.

    `groups` names what was left out, and `informative` counts those that bear on the value, if
    not all do. `headroom` raises the upper end: see `bounded`.
    """
    count = informative or len(left_out)
    margin = margin_of(left_out, count)
    return with_margin(float(value), margin, n, count, groups, lowest, fewest, headroom)


def margin_of(left_out: Floats, informative: int | None = None) -> float:
    count = np.array([informative or len(left_out)])
    return margins(np.zeros(len(left_out), np.intp), left_out, count).item()


def margins(subject: Codes, left_out: Floats, count: Codes) -> Floats:
    """The margins of error of many subjects at once, each with `count` informative groups."""

    def mean(values: Floats) -> Floats:
        return totals(subject, values, len(count)) / sizes

    sizes = np.bincount(subject, minlength=len(count))
    with np.errstate(divide="ignore", invalid="ignore"):
        squares = (left_out - mean(left_out)[subject]) ** 2
        error = np.sqrt(mean(squares) * (sizes - 1))
        # Satterthwaite: an error that stems from a few groups is itself uncertain.
        unevenness = np.fmax(mean(squares**2) / mean(squares) ** 2 - 1, 1)
        return stdtrit(np.minimum(count - 1, 2 * sizes / unevenness), 0.975) * error


def with_margin(
    value: float,
    margin: float,
    n: int,
    count: int,
    groups: str,
    lowest: float = -1,
    fewest: int = FEWEST_UNITS,
    headroom: float = 0,
) -> Estimate:
    """An estimate from `count` groups, with an interval if they can support one."""
    if count < fewest:
        return Estimate(value, None, n, f"An interval needs at least {fewest} {groups}.")
    if lowest == 0 and not ROUNDING < value < 1 - ROUNDING:
        # A share of all or none: Clopper and Pearson's interval, with each group as one trial.
        reach = 1 - 0.025 ** (1 / int(count))
        return Estimate(value, (max(value - reach, 0.0), min(value + reach, 1.0)), n)
    if not np.isfinite(margin):
        return Estimate(value, None, n, f"The value rests on just one of the {groups}.")
    if margin < ROUNDING:
        return Estimate(value, None, n, f"The {groups} are all alike, so the error is unknown.")
    return bounded(value, margin, n, lowest, headroom)


def bounded(
    value: float, margin: float, n: int, lowest: float = -1, headroom: float = 0
) -> Estimate:
    """Lay a margin of error around a coefficient on Fisher's z scale, which keeps it in range.

    The upper end allows for `headroom` times as much data again, in perfect agreement.
    """
    middle, radius = (1 + lowest) / 2, (1 - lowest) / 2
    r = (value - middle) / radius
    if abs(r) > 1 - ROUNDING:
        return Estimate(value, None, n, "A value at the end of its range has no interval.")
    reach = margin / radius / (1 - r**2)
    ends = np.arctanh([r, (r + headroom) / (1 + headroom)]) + np.array([-reach, reach])
    low, high = middle + radius * np.tanh(ends)
    return Estimate(value, (float(low), float(high)), n)
