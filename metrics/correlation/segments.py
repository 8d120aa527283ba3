"""One metric's scores beside human judgements of the same outputs.

Intervals resample segments, or documents if `document` is given.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from metrics.codes import combined, first_rows, mid_ranks
from metrics.correlation.accuracy import Calibrated, Pairs, calibrated, mean_over_segments, ratio
from metrics.correlation.coefficients import (
    centred,
    cosine,
    kendall,
    moments,
    pearson,
    spearman,
    why_undefined,
)
from metrics.correlation.systems import NO_PAIRS, soft_accuracy
from metrics.estimate import Estimate
from metrics.resampling import Codes, Column, Floats, numbers, totals


class PairCounts(NamedTuple):
    """By segment."""

    pairs: Floats
    human_untied: Floats
    metric_untied: Floats
    concordant: Floats
    discordant: Floats
    both_tied: Floats


class Scored(ABC):
    """What ratings and preferences have in common: pairs of outputs within a segment."""

    def __init__(
        self,
        segment: Column,
        human: Column,
        metric: Column,
        document: Column | None,
        system: Column | None = None,
    ) -> None:
        groups = combined(segment if document is None else document)
        segments, human, metric = combined(groups, segment), numbers(human), numbers(metric)
        # Sorted, so that not even rounding depends on the order of the rows.
        rows = np.argsort(combined(segments, *([human, metric] if system is None else [system])))
        self.segment, self.group = segments[rows], groups[rows]
        self.human, self.metric = human[rows], metric[rows]
        self.system = None if system is None else combined(system)[rows]
        self.group_of_segment = self.group[first_rows(self.segment)]

    @abstractmethod
    def pairs(self) -> Iterator[Pairs]: ...

    @property
    @abstractmethod
    def moments(self) -> Floats:
        """By group, of the standardised scores. Only where they are not `undefined`."""

    @property
    @abstractmethod
    def undefined(self) -> str | None:
        """Why there is no correlation."""

    def estimates(self) -> dict[str, Estimate]:
        accuracy = self.calibrated.estimate
        if accuracy.value is not None:
            accuracy = self._share_concordant(self._counts.human_untied)
        return self.correlations() | {
            "segment_accuracy": accuracy,
            "segment_acc_eq": self.calibrated.estimate,
        }

    def correlations(self) -> dict[str, Estimate]:
        n = len(self.human)
        if self.undefined:
            return {"segment_pearson": Estimate.undefined(n, self.undefined)}
        return {"segment_pearson": pearson(self.moments, n)}

    @cached_property
    def calibrated(self) -> Calibrated:
        counts = self._counts
        if not (n := int(np.count_nonzero(counts.pairs))):
            return Calibrated(Estimate.undefined(0, NO_PAIRS))
        if not counts.human_untied.any():
            return Calibrated(Estimate.undefined(n, "The human judgements tie on every pair."))
        if not counts.metric_untied.any():
            return Calibrated(Estimate.undefined(n, "The metric's scores tie on every pair."))
        return calibrated(self.pairs, counts.pairs, self.group_of_segment)

    @property
    def all_ties(self) -> Estimate:
        """The `segment_acc_eq` of a metric that calls every pair a tie."""
        return self._mean_share(self._counts.pairs - self._counts.human_untied)

    @property
    def same_outcome(self) -> Estimate:
        """The `segment_acc_eq` when only equal scores tie."""
        return self._mean_share(self._counts.concordant + self._counts.both_tied)

    @property
    def same_order(self) -> Estimate:
        """The `segment_accuracy` on the pairs that neither side ties."""
        return self._share_concordant(self._counts.concordant + self._counts.discordant)

    def _mean_share(self, some: Floats) -> Estimate:
        if not (pairs := self._counts.pairs).any():
            return Estimate.undefined(0, NO_PAIRS)
        shares = some / np.where(pairs, pairs, np.nan)
        return mean_over_segments(shares, self.group_of_segment, lowest=0)

    def _share_concordant(self, among: Floats) -> Estimate:
        if not among.any():
            return Estimate.undefined(0, NO_PAIRS)
        above, below = (totals(self.group_of_segment, n) for n in (self._counts.concordant, among))
        return ratio(above, below, int(among.sum()), lowest=0)

    @cached_property
    def _counts(self) -> PairCounts:
        counts = np.zeros((len(self.group_of_segment), 9))
        for segment, human, gap in self.pairs():
            cell = 9 * segment + (3 * np.sign(human) + np.sign(gap) + 4).astype(np.intp)
            counts += np.bincount(cell, minlength=counts.size).reshape(-1, 9)
        x, y = np.indices((3, 3)).reshape(2, 9) - 1
        kinds = [x**0, x != 0, y != 0, x * y > 0, x * y < 0, (x == 0) & (y == 0)]
        return PairCounts(*np.array(kinds, float) @ counts.T)


class RatedOutputs(Scored):
    """One row for each rated output. With `system`, there is soft pairwise accuracy too."""

    def __init__(
        self,
        segment: Column,
        human: Column,
        metric: Column,
        *,
        system: Column | None = None,
        document: Column | None = None,
    ) -> None:
        super().__init__(segment, human, metric, document, system)

    def pairs(self) -> Iterator[Pairs]:
        for step, rows in self._pair_rows():
            yield self.segment[rows], *self._gaps(step, rows)

    @cached_property
    def undefined(self) -> str | None:
        return why_undefined(self.human, self.metric, "rated outputs")

    @cached_property
    def moments(self) -> Floats:
        x, y = ((one - one.mean()) / one.std() for one in (self.human, self.metric))
        return moments(self.group, x, y)

    def estimates(self) -> dict[str, Estimate]:
        soft = {} if self.system is None else {"system_soft_accuracy": self.soft_accuracy()}
        return super().estimates() | soft

    def correlations(self) -> dict[str, Estimate]:
        found = super().correlations()
        if self.undefined:
            pooled = by_item = [found["segment_pearson"]] * 3
        else:
            x, y = combined(self.human), combined(self.metric)
            middle = len(x) / 2
            ranked = spearman(self.group, mid_ranks(x) - middle, mid_ranks(y) - middle)
            pooled = [found["segment_pearson"], ranked, kendall(self.group, x, y)]
            by_item = self._by_item(x, y)
        for level, estimates in (("segment", pooled), ("item", by_item)):
            names = (f"{level}_{name}" for name in ("pearson", "spearman", "kendall"))
            found |= dict(zip(names, estimates, strict=True))
        return found

    def soft_accuracy(self) -> Estimate:
        system = self.system
        if system is None:
            raise ValueError("Soft accuracy needs each row's system.")
        gaps = (
            (system[rows], system[step:][rows], *self._gaps(step, rows))
            for step, rows in self._pair_rows()
        )
        return soft_accuracy(gaps, int(system.max(initial=0)) + 1)

    def _by_item(self, x: Codes, y: Codes) -> list[Estimate]:
        """Within each segment, then averaged over those where both sides vary."""
        segment, first = self.segment, first_rows(self.segment)[self.segment]
        ranks = (mid_ranks(combined(segment, one)) for one in (x, y))
        sums = [
            centred(moments(segment, a - a[first], b - b[first]))
            for a, b in ((self.human, self.metric), ranks)
        ]
        counts = self._counts
        signs = np.c_[
            counts.concordant - counts.discordant, counts.human_untied, counts.metric_untied
        ]
        varies = signs[:, 1:].all(axis=1, keepdims=True)
        return [
            mean_over_segments(cosine(np.where(varies, one, np.nan)), self.group_of_segment)
            for one in (*sums, signs)
        ]

    def _pair_rows(self) -> Iterator[tuple[int, Codes]]:
        """Each distance between two rows of one segment, and the rows at which such pairs start."""
        for step in range(1, np.bincount(self.segment).max(initial=0)):
            yield step, np.flatnonzero(self.segment[step:] == self.segment[:-step])

    def _gaps(self, step: int, rows: Codes) -> tuple[Floats, Floats]:
        human, metric = (one[rows] - one[step:][rows] for one in (self.human, self.metric))
        return human, metric


class JudgedPairs(Scored):
    """One row for each judged pair: +1 if the first won, and its metric score less the second's."""

    def __init__(
        self, segment: Column, outcome: Column, gap: Column, *, document: Column | None = None
    ) -> None:
        super().__init__(segment, outcome, gap, document)

    def pairs(self) -> Iterator[Pairs]:
        yield self.segment, self.human, self.metric

    @cached_property
    def undefined(self) -> str | None:
        return why_undefined(*self._both_orders, "judged pairs", copies=2)

    @cached_property
    def moments(self) -> Floats:
        x, y = (one / one.std() for one in self._both_orders)
        return moments(np.tile(self.group, 2), x, y)

    @property
    def _both_orders(self) -> tuple[Floats, Floats]:
        """So that it makes no difference which output of a pair is written first."""
        return np.r_[self.human, -self.human], np.r_[self.metric, -self.metric]


def segment_correlations(
    segment: Column, human: Column, metric: Column, *, system: Column | None = None
) -> dict[str, Estimate]:
    """One row for each rated output of a system."""
    return RatedOutputs(segment, human, metric, system=system).estimates()


def preference_soft_accuracy(
    segment: Column, first: Column, second: Column, outcome: Column, metric_gap: Column
) -> Estimate:
    """One row for each judged pair of systems. A segment's rows of one pair are averaged."""
    systems = combined(np.concatenate([first, second])).reshape(2, -1)
    turn = np.sign(systems[1] - systems[0])
    low, high = np.sort(systems, axis=0)
    cell = combined(segment, low, high)
    row, sizes = first_rows(cell), np.bincount(cell)
    human, metric = (totals(cell, turn * numbers(one)) / sizes for one in (outcome, metric_gap))
    return soft_accuracy([(low[row], high[row], human, metric)], int(systems.max(initial=0)) + 1)
