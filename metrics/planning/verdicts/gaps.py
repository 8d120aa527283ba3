"""All that a verdict needs to know of the judgements: a few sums for each pair of systems."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from metrics.planning.verdicts.sequences import large_deviations, ratio, unseen_squares
from metrics.ranking.intervals import Bounds
from metrics.resampling import ROUNDING, Codes, Column, Floats, encode, totals

SUMS = ("weight", "weight2", "total", "cross", "squares", "links", "pull", "deviations")


@dataclass(frozen=True)
class Gaps:
    """In each square array, [i, j] is about how much better i is than j.

    A unit that has both systems gives a gap d, with a weight w. Units are independent. Leading
    axes, if any, hold separate campaigns, and the sums of different units can be added.
    """

    weight: Floats  # w
    weight2: Floats  # w²
    total: Floats  # w d
    cross: Floats  # w² d
    squares: Floats  # w² d²
    links: Floats  # with `pull`, the equations of `merit`
    pull: Floats
    deviations: Floats
    widest: float  # that a gap can be
    by_pairs: bool  # whether a judgement is of a pair, rather than of one system

    @classmethod
    def of_ratings(
        cls,
        ratings: Floats,
        *,
        higher_is_better: bool = True,
        bounds: Bounds = (None, None),
        sizes: Floats | None = None,
        unit: Column | None = None,
    ) -> Self:
        """`ratings` is rows x systems, NaN where there is none; `bounds` is the scale's range.

        Ratings are paired within a row, which weighs as much as `sizes` says. Each row is a unit,
        unless `unit` joins some, such as two annotators' rows for one segment.
        """
        rated = ~np.isnan(ratings) * 1.0
        values = np.nan_to_num(ratings) * (1 if higher_is_better else -1)
        present = np.maximum(rated.sum(axis=-1, keepdims=True), 1)
        values = (values - values.sum(axis=-1, keepdims=True) / present) * rated
        weighed = rated if sizes is None else sizes[..., None] * rated
        total = values.mT @ weighed
        if unit is None:
            weight2, cross, squares = _second_sums(values, weighed)
        else:
            weight2, cross, squares = _second_sums_by_unit(values, weighed, encode(unit))
        low, high = bounds
        return cls(
            weight=rated.mT @ weighed,
            weight2=weight2,
            total=total - total.mT,
            cross=cross,
            squares=squares,
            links=(rated / present).mT @ weighed,
            pull=np.diagonal(total, axis1=-2, axis2=-1),
            deviations=large_deviations(ratings, bounds),
            widest=np.inf if low is None or high is None else high - low,
            by_pairs=False,
        )

    @classmethod
    def of_preferences(
        cls, first: Codes, second: Codes, outcome: Floats, unit: Codes, systems: int
    ) -> Self:
        """One row for each comparison: +1 if the first system won, 0 for a tie, else -1.

        A gap is the share of wins less the share of losses, so 0.1 is 55 to 45.
        """
        first, second = np.asarray(first, int), np.asarray(second, int)
        pair = np.minimum(first, second) * systems + np.maximum(first, second)
        places, place = np.unique(encode(unit) * systems**2 + pair, return_inverse=True)
        count = np.bincount(place).astype(float)
        net = totals(place, np.sign(second - first) * outcome)

        def by_pair(values: Floats, mirrored: int) -> Floats:
            half = totals(places % systems**2, values, systems**2).reshape(systems, systems)
            return half + mirrored * half.T

        weight, total = by_pair(count, 1), by_pair(net, -1)
        return cls(
            weight=weight,
            weight2=by_pair(count**2, 1),
            total=total,
            cross=by_pair(count * net, -1),
            squares=by_pair(net**2, 1),
            links=weight,
            pull=total.sum(axis=-1),
            deviations=np.ones(2),
            widest=1,
            by_pairs=True,
        )

    def __add__(self, other: Self) -> Self:
        return replace(self, **{name: getattr(self, name) + getattr(other, name) for name in SUMS})

    @property
    def systems(self) -> int:
        return self.weight.shape[-1]

    @property
    def blocks(self) -> Floats:
        """About how many the busiest system was in. A pairwise block has one comparison of each."""
        return (self.weight.sum(axis=-1) if self.by_pairs else self.units.max(axis=-1)).max(axis=-1)

    @cached_property
    def mean(self) -> Floats:
        return ratio(self.total, self.weight)

    @cached_property
    def units(self) -> Floats:
        """As many units of equal weight as would tell as much."""
        return ratio(self.weight**2, self.weight2)

    @cached_property
    def variance(self) -> Floats:
        """Of one unit's gap, as far as it has been seen."""
        squares = self.squares - 2 * self.mean * self.cross + self.mean**2 * self.weight2
        return ratio(np.maximum(squares, 0), self.weight2)

    def error(self, units: Floats) -> Floats:
        """The standard error of each mean, now or after more units like these."""
        unseen = unseen_squares(self.deviations)[..., None, None]
        return np.sqrt(ratio(self.variance * units + unseen, units**2, np.inf))

    @cached_property
    def merit(self) -> Floats:
        """Each system's lead over the average one, by least squares.

        For ratings the model is system + unit, so a system that missed the hard units gains
        nothing by it.
        """
        return (self._inverse @ self.pull[..., None])[..., 0]

    @cached_property
    def merit_error(self) -> Floats:
        """A rough standard error of each gap in merit, as if all pairs varied alike."""

        def overall(values: Floats) -> Floats:
            return (values * ~np.eye(self.systems, dtype=bool)).sum(axis=(-2, -1), keepdims=True)

        pooled = ratio(overall(self.variance * self.units), overall(np.maximum(self.units - 1, 0)))
        pooled *= ratio(overall(self.weight2), overall(self.weight)) / (1 if self.by_pairs else 2)
        own = np.diagonal(self._inverse, axis1=-2, axis2=-1)
        resistance = own[..., None] + own[..., None, :] - 2 * self._inverse
        return np.sqrt(pooled * np.maximum(resistance, 0))

    @cached_property
    def _inverse(self) -> Floats:
        degree = self.links.sum(axis=-1, keepdims=True)
        most = 1 + degree.max(axis=-2, keepdims=True, initial=0)
        # Adding `most` fixes the mean merit at 0, and the ridge that of systems without links.
        return np.linalg.inv(np.eye(self.systems) * (degree + ROUNDING * most) - self.links + most)


def _second_sums(values: Floats, weighed: Floats) -> Floats:
    """`weight2`, `cross` and `squares`, where each row is a unit."""
    scaled = values * weighed
    cross, own = scaled.mT @ weighed, (scaled * values).mT @ weighed
    return np.array([weighed.mT @ weighed, cross - cross.mT, own + own.mT - 2 * scaled.mT @ scaled])


def _second_sums_by_unit(values: Floats, weighed: Floats, unit: Codes) -> Floats:
    alone = np.bincount(unit)[unit] == 1
    sums = _second_sums(values[alone], weighed[alone])
    values, weighed, unit = values[~alone], weighed[~alone], encode(unit[~alone])
    rows = np.arange(len(unit))
    for system in range(values.shape[1]):
        by_unit = csr_array((weighed[:, system] > 0, (unit, rows)), (len(unit) // 2, len(unit)))
        weight = by_unit @ weighed
        total = by_unit @ (weighed * (values[:, system, None] - values))
        products = [(weight, weight), (weight, total), (total, total)]
        sums[:, system] += [np.einsum("ij,ij->j", *pair) for pair in products]
    return sums
