"""Which metrics follow people significantly better than which."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, compress

import numpy as np

from metrics.correlation.coefficients import centred, cosine
from metrics.correlation.segments import Scored
from metrics.correlation.systems import correlation_gap, system_correlations, williams
from metrics.estimate import Estimate
from metrics.jackknife import margin_of
from metrics.ranking.significance import Mask, holm
from metrics.resampling import FEWEST_UNITS, ROUNDING, Column, Floats, numbers, totals

Interval = tuple[float, float] | None
# Two metrics' gap on the rows that both scored, its interval and p-value, and how many rows.
Tested = tuple[float, Interval, float | None, int]

LEVEL = 0.05
# Groups are swapped in at most this many bundles. The test stays exact, and its cost stays flat.
BUNDLES = 256
SWAPS_PER_PAIR = 200  # so that Holm's correction leaves the smallest p-value well under LEVEL
FEWEST_SWAPS, MOST_SWAPS = 2000, 20_000


@dataclass(frozen=True)
class Pair:
    """`interval` and the two-sided `p` are before Holm's correction; `significant` is after it."""

    better: str
    worse: str
    gap: float
    interval: Interval
    p: float | None
    n: int
    significant: bool


@dataclass(frozen=True)
class MetricRanking:
    """`ranks` is best first: from 1 + those that beat a metric, to all less those that it beats."""

    test: str
    ranks: dict[str, tuple[int, int]]
    pairs: list[Pair]


def rank_by_systems(human: Column, scores: Mapping[str, Column]) -> MetricRanking:
    """By Pearson's r over systems, with Williams's test. A metric has NaN where it has no score."""
    people, columns = numbers(human), {name: np.asarray(one, float) for name, one in scores.items()}

    @cache
    def correlation(name: str, rows: bytes) -> Estimate:
        kept = np.frombuffer(rows, bool)
        return system_correlations(people[kept], columns[name][kept])["system_pearson"]

    def test(*names: str) -> Tested | None:
        both = ~np.isnan(columns[names[0]] + columns[names[1]])
        first, second = (correlation(name, both.tobytes()).value for name in names)
        if first is None or second is None:
            return None
        scored = people[both], columns[names[0]][both], columns[names[1]][both]
        return first - second, correlation_gap(*scored), williams(*scored), int(both.sum())

    own = {name: correlation(name, (~np.isnan(one)).tobytes()) for name, one in columns.items()}
    return _ranking("williams", own, test)


class SegmentContest:
    """Metrics that scored the same rows, or with NaN where they did not.

    `scored(rows, scores)` sets the scores of the chosen rows beside the human judgements.
    """

    def __init__(
        self, scores: Mapping[str, Column], scored: Callable[[Mask, Floats], Scored], seed: int = 0
    ) -> None:
        self._scores = {name: np.asarray(one, float) for name, one in scores.items()}
        self._known = {name: ~np.isnan(one) for name, one in self._scores.items()}
        self._scored = scored
        self.metrics = {name: self._on(name, known) for name, known in self._known.items()}
        self.estimates = {name: one.estimates() for name, one in self.metrics.items()}
        pairs = len(scores) * (len(scores) - 1) // 2
        swaps = np.clip(SWAPS_PER_PAIR * pairs, FEWEST_SWAPS, MOST_SWAPS) if pairs else 0
        self._swaps = np.random.default_rng(seed).integers(2, size=(swaps, BUNDLES)).astype(float)
        self._shared = cache(self._on_shared_rows)

    def rankings(self) -> dict[str, MetricRanking]:
        """The test swaps two metrics' standardised scores, a segment or document at a time."""
        tests = {"segment_acc_eq": self._test_accuracy, "segment_pearson": self._test_pearson}
        return {
            key: _ranking("permutation", {m: one[key] for m, one in self.estimates.items()}, test)
            for key, test in tests.items()
        }

    def _test_pearson(self, first: str, second: str) -> Tested | None:
        a, b = self._both(first, second)
        if a.undefined or b.undefined:
            return None
        return *self._permuted(a.moments, b.moments, lambda s: cosine(centred(s))), len(a.human)

    def _test_accuracy(self, first: str, second: str) -> Tested | None:
        a, b = self._both(first, second)
        if a.calibrated.shares is None or b.calibrated.shares is None:
            return None
        paired, n = ~np.isnan(a.calibrated.shares), a.calibrated.estimate.n
        groups = a.group_of_segment[paired]
        sums = [
            np.c_[totals(groups, shares[paired]), np.bincount(groups)].astype(float)[
                np.unique(groups)
            ]
            for shares in (a.calibrated.shares, b.calibrated.shares)
        ]
        return *self._permuted(sums[0], sums[1], lambda s: s[..., 0] / s[..., 1]), n

    def _permuted(
        self, a: Floats, b: Floats, statistic: Callable[[Floats], Floats]
    ) -> tuple[float, Interval, float | None]:
        first, second = a.sum(axis=0), b.sum(axis=0)
        gap = float(statistic(first) - statistic(second))
        if len(a) < FEWEST_UNITS:
            return gap, None, None
        bundle = np.arange(len(a)) % BUNDLES
        moved = self._swaps @ np.column_stack([totals(bundle, one, BUNDLES) for one in (b - a).T])
        with np.errstate(divide="ignore", invalid="ignore"):
            gaps = statistic(first + moved) - statistic(second - moved)
            left_out = statistic(first - a) - statistic(second - b)
        margin = margin_of(left_out)
        interval = (gap - margin, gap + margin) if margin > ROUNDING else None
        smaller = np.count_nonzero(np.abs(gaps) < abs(gap) - ROUNDING)
        return gap, interval, 1 - int(smaller) / (len(gaps) + 1)

    def _both(self, first: str, second: str) -> tuple[Scored, Scored]:
        rows = np.packbits(self._known[first] & self._known[second]).tobytes()
        return self._shared(first, rows), self._shared(second, rows)

    def _on_shared_rows(self, name: str, packed: bytes) -> Scored:
        own = self._known[name]
        rows = np.unpackbits(np.frombuffer(packed, np.uint8), count=len(own)).view(bool)
        return self.metrics[name] if (rows == own).all() else self._on(name, rows)

    def _on(self, name: str, rows: Mask) -> Scored:
        return self._scored(rows, self._scores[name][rows])


def _ranking(
    name: str, estimates: Mapping[str, Estimate], test: Callable[[str, str], Tested | None]
) -> MetricRanking:
    values = {metric: one.value for metric, one in estimates.items() if one.value is not None}
    order = sorted(values, key=lambda metric: (-values[metric], metric))
    tested = {pair: found for pair in combinations(order, 2) if (found := test(*pair))}
    p = {pair: p for pair, (_, _, p, _) in tested.items() if p is not None}
    differ = set(compress(p, holm(np.array([*p.values()])) <= LEVEL))
    pairs = [_better_first(Pair(a, b, *one, (a, b) in differ)) for (a, b), one in tested.items()]
    won = [one.better for one in pairs if one.significant]
    lost = [one.worse for one in pairs if one.significant]
    # A metric that scored only a few segments, or only easy ones, must not lead on that account.
    order.sort(key=lambda metric: (lost.count(metric), estimates[metric].interval is None))
    ranks = {metric: (1 + lost.count(metric), len(order) - won.count(metric)) for metric in order}
    return MetricRanking(name, ranks, pairs)


def _better_first(pair: Pair) -> Pair:
    if pair.gap >= 0:
        return pair
    ends = pair.interval and (-pair.interval[1], -pair.interval[0])
    return replace(pair, better=pair.worse, worse=pair.better, gap=-pair.gap, interval=ends)
