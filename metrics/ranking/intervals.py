"""Intervals for means and shares whose rows hang together in units."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

from metrics.estimate import Estimate
from metrics.resampling import FEWEST_UNITS, ROUNDING, Codes, Floats, totals

Bounds = tuple[float | None, float | None]

# Skew is hard to see in few units, so each system borrows this many units' worth from them all.
BORROWED_UNITS = 30


def critical_value(units: Floats, estimated: NDArray[np.bool_] | bool = True) -> Floats:
    """Standard errors to the end of an interval: Student's t for an estimated variance, else z."""
    t = np.where(estimated, stdtrit(np.maximum(units, 2) - 1, 0.975), ndtri(0.975))
    return np.where(units >= FEWEST_UNITS, t, np.nan)


def skewed_margins(influence: Floats, units: Floats, noise: float) -> Floats:
    """From each system's mean to both ends of its interval; NaN where there is none.

    A sample that misses the rare bad outputs has both a better mean and a smaller variance than
    the truth. So, as in Wilson's interval for a share, the variance is that at the interval's
    end, and the skew says how fast it grows on the way.
    """
    margins = np.full((len(units), 2), np.nan)
    enough = units >= FEWEST_UNITS
    influence, units = influence[enough], units[enough]
    if np.abs(influence).sum() <= noise:
        return margins
    # Moments of one unit's deviation, on the scale of the ratings.
    second = np.einsum("ij,ij->i", influence, influence) * units
    third = np.einsum("ij,ij,ij->i", *[influence] * 3) * units**2
    slope = (units * third + BORROWED_UNITS * third.mean()) / (
        units * second + BORROWED_UNITS * second.mean()
    )
    # A system whose ratings never varied is taken to have had one typical deviation.
    variance = np.maximum(second, second.mean() / units) / (units - 1)
    t = critical_value(units)
    shift = t**2 * slope / units / 2
    reach = np.sqrt(shift**2 + t**2 * variance)
    margins[enough] = np.column_stack([shift - reach, shift + reach])
    return margins


class Shares:
    """For each group of rows, the weighted mean of points from 0 to 1."""

    def __init__(
        self, group: Codes, unit: Codes, points: Floats, weight: Floats, groups: int
    ) -> None:
        width = unit.max(initial=0) + 1
        parts, part = np.unique(group * width + unit, return_inverse=True)
        owner, size, earned = parts // width, totals(part, weight), totals(part, weight * points)
        whole = totals(owner, size, groups)
        whole[whole == 0] = np.nan
        self.value = totals(owner, earned, groups) / whole
        squares = totals(owner, (earned - self.value[owner] * size) ** 2, groups)
        self.variance = squares / whole**2
        self.units = np.nan_to_num(whole**2 / totals(owner, size**2, groups)).round(6)

    @property
    def sample_variance(self) -> Floats:
        """Allowing for the mean having been fitted to the same units."""
        return self.variance * self.units / np.maximum(self.units - 1, 1)

    def limits(self) -> Floats:
        """Wilson's interval, for as many independent trials as would give the same variance."""
        share, varies = self.value, self.variance > ROUNDING**2
        trials = np.divide(share * (1 - share), self.variance, self.units.copy(), where=varies)
        # One all-or-nothing trial to a unit is the worst case, and needs no estimate of variance.
        t = critical_value(self.units, trials > self.units + 1e-5)
        reach = t * np.sqrt(trials * share * (1 - share) + t**2 / 4)
        ends = (trials * share + t**2 / 2 + np.array([-reach, reach])) / (trials + t**2)
        return np.column_stack([ends[0].clip(0, share), ends[1].clip(share, 1)])

    def estimates(self, n: Codes, resampled: str, lacking: str) -> list[Estimate]:
        return estimates(self.value, self.limits(), n, self.units, resampled, lacking)


def estimates(
    value: Floats, limits: Floats, n: Codes, units: Floats, resampled: str, lacking: str
) -> list[Estimate]:
    """Set out arrays in which NaN stands for undefined. `lacking` explains a missing value."""

    def one(value: float, low: float, high: float, n: int, units: float) -> Estimate:
        if np.isnan(value):
            return Estimate.undefined(n, lacking)
        if low < high:
            return Estimate(value, (low, high), n)
        if units < FEWEST_UNITS:
            reason = f"An interval needs the evidence of at least {FEWEST_UNITS} {resampled}."
            return Estimate(value, None, n, reason)
        return Estimate(value, None, n, "The results vary too little to show their error.")

    columns = (value, limits[:, 0], limits[:, 1], n, units)
    return list(map(one, *(column.tolist() for column in columns), strict=True))
