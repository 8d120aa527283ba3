"""Comparisons laid out by pair of systems, and the shares of them that each system won."""

import numpy as np

from metrics.estimate import Estimate
from metrics.ranking.intervals import Shares
from metrics.ranking.significance import choose_units, units_per_system
from metrics.ranking.table import Match
from metrics.resampling import Codes, Column, Floats, distinct, encode, numbers, totals

LOSS, TIE, WIN = range(3)


class Contests:
    """Every comparison from both sides. Rows alike in unit, systems and result are counted up."""

    def __init__(
        self,
        first: Column,
        second: Column,
        outcome: Column,
        segment: Column,
        document: Column | None,
    ) -> None:
        both = np.r_[first, second] if isinstance(first, np.ndarray) else [*first, *second]
        self.names, system = distinct(both)
        self.size = len(self.names)
        self.resampled, unit = choose_units(
            system,
            np.tile(encode(segment), 2),
            None if document is None else np.tile(encode(document), 2),
        )
        self.units = units_per_system(system, unit)
        self.n: Codes = np.bincount(system)
        sign = np.sign(numbers(outcome)).astype(int)
        columns = (unit, system, np.roll(system, len(sign)), TIE + np.r_[sign, -sign])
        shape = (unit.max() + 1, self.size, self.size, 3)
        rows, self.count = np.unique(np.ravel_multi_index(columns, shape), return_counts=True)
        self.unit, self.system, self.rival, self.result = np.unravel_index(rows, shape)
        self.points = self.result / WIN
        self.pair = self.system * self.size + self.rival
        # How often each system lost to, tied with and beat each rival.
        self.results = totals(3 * self.pair + self.result, self.count, 3 * self.size**2)
        self.results = self.results.reshape(shape[1:])

    def shares_won(self) -> list[Estimate]:
        shares = Shares(self.system, self.unit, self.points, self.count.astype(float), self.size)
        return shares.estimates(self.n, self.resampled, "")

    def expected_wins(self) -> list[Estimate]:
        """Each system's share of decisive comparisons, with every rival weighing the same."""
        decisive = self.count * (self.result != TIE)
        weight = decisive / np.maximum(totals(self.pair, decisive), 1)[self.pair]
        n = self.results[..., [LOSS, WIN]].sum(axis=(1, 2)).astype(int)
        return Shares(self.system, self.unit, self.points, weight, self.size).estimates(
            n, self.resampled, "All its comparisons were ties."
        )

    def head_to_head(self, order: Codes) -> list[Match]:
        decisive = self.count * (self.result != TIE) * 1.0
        n = totals(self.pair, decisive, self.size**2).astype(int)
        shares = Shares(self.pair, self.unit, self.points, decisive, self.size**2).estimates(
            n, self.resampled, "All their comparisons were ties."
        )
        return [
            Match(self.names[i], self.names[j], wins, ties, losses, shares[i * self.size + j])
            for i in order
            for j in order
            for losses, ties, wins in [self.results[i, j].astype(int).tolist()]
            if wins + ties + losses
        ]


def expected_wins(results: Floats) -> Floats:
    """From tables like `Contests.results`, of which there may be a stack."""
    decisive = results[..., WIN] + results[..., LOSS]
    rivals = np.count_nonzero(decisive, axis=-1)
    shares = results[..., WIN] / np.maximum(decisive, 1)
    return shares.sum(axis=-1) / np.where(rivals, rivals, np.nan)
