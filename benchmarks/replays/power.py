"""Planned power beside the share of replayed studies whose report finds the difference.

The plan has the whole set as its pilot. Each study draws a new test set from the real one, because
the report's tests speak of other texts too, and judges the first items of the order of work.
"""

from dataclasses import astuple, replace
from functools import cache
from itertools import combinations
from operator import attrgetter

import numpy as np

from annotation.protocols.usual import FROM_DOCUMENTS
from benchmarks.replays.data import Ranked, Rated
from metrics.planning import pilot
from metrics.planning.order import balanced_order
from metrics.planning.power import Pilot, Study, Variation, comparison_layout
from metrics.ranking import Ranking, rank_comparisons, rank_ratings
from metrics.resampling import FEWEST_DOCUMENTS, effective_number

POWER = 0.8
BUDGETS = (100, 400)  # items; in a smaller set, half and all
RUNS_OF_TWO, RUNS_OF_ALL = 1000, 300
REVEALS = 5
USUAL = Variation(0, FROM_DOCUMENTS)
UNCERTAIN = (0.5, 0.95)  # real pairs with a planned power outside this are too easy to predict
PILOTS, PILOT_RUNS, PILOTED_ITEMS = (25, 50, 100), 100, 200


class RatingStudies:
    def __init__(self, data: Rated, chance: np.random.Generator) -> None:
        self.data, self.chance = data, chance
        self.size, self.systems = data.scores.shape
        self.sizes = np.bincount(data.documents)
        self.revealed = [data.reveal(chance) for _ in range(REVEALS)]
        self.truth = np.mean(self.revealed, axis=(0, 1))

    def study(self, systems: int, like: tuple[int, ...] = ()) -> Study:
        return Study(self.variation(like), systems, documents=tuple(self.sizes))

    @cache  # noqa: B019
    def variation(self, like: tuple[int, ...] = ()) -> Variation | None:
        """An average over several draws of one rating for each output."""
        pilots = [self._pilot(table, self.data.documents, like) for table in self.revealed]
        if not all(pilots):
            return None
        sd, shared, _, scores, skew, kurtosis, _ = (
            np.mean(one, axis=0)
            for one in zip(*(astuple(one.variation) for one in pilots), strict=True)
        )
        return Variation(float(sd), float(shared), 0, tuple(scores), float(skew), float(kurtosis))

    def piloted(self, items: int) -> Pilot | None:
        return self._pilot(*self._draw(items))

    def gaps(self, systems: int) -> np.ndarray:
        return np.subtract.outer(self.truth, self.truth)

    def report(self, items: int, systems: np.ndarray, shift: np.ndarray | int = 0) -> Ranking:
        table, documents = self._draw(items)
        *rows, document = _rows((table + shift)[:, systems], systems, documents)
        return rank_ratings(*rows, document=document)

    def _pilot(self, table: np.ndarray, documents: np.ndarray, like: tuple = ()) -> Pilot | None:
        rows = _rows(table, np.arange(self.systems), documents)
        return pilot.from_ratings(*rows, usual=USUAL, like=like)

    def _draw(self, items: int) -> tuple[np.ndarray, np.ndarray]:
        chance, sizes = self.chance, self.sizes
        if effective_number(sizes * 1.0) >= FEWEST_DOCUMENTS:
            drawn = chance.integers(len(sizes), size=3 * len(sizes))
            drawn = drawn[: np.searchsorted(sizes[drawn].cumsum(), self.size) + 1]
            rows = np.concatenate([np.flatnonzero(self.data.documents == one) for one in drawn])
            documents = np.repeat(np.arange(len(drawn)), sizes[drawn])
        else:
            rows = chance.integers(self.size, size=self.size)
            documents = self.data.documents[rows]
        lengths = self.data.lengths[rows]
        first = balanced_order(self.data.domains[rows], documents, lengths, chance)[:items]
        return self.revealed[chance.integers(len(self.revealed))][rows[first]], documents[first]


def _rows(table: np.ndarray, systems: np.ndarray, documents: np.ndarray) -> tuple[np.ndarray, ...]:
    segment, column = np.indices(table.shape).reshape(2, -1)
    return systems[column], segment, 0 * segment, table.ravel(), documents[segment]


class PairwiseStudies:
    """Each item pairs the systems off, and each pair reveals one of its recorded comparisons."""

    def __init__(self, data: Ranked, chance: np.random.Generator) -> None:
        self.chance, self.systems, self.size = chance, len(data.systems), max(BUDGETS)
        signs = np.sign(data.ranks[:, None, :] - data.ranks[:, :, None])
        self.met = np.isfinite(signs).sum(axis=0)
        self.signs = np.sort(signs, axis=0)  # the recorded ones first
        first, second = np.array(list(combinations(range(self.systems), 2))).T
        screen, pair = np.nonzero(np.isfinite(signs[:, first, second]))
        rows = first[pair], second[pair], signs[screen, first[pair], second[pair]]
        self.rows = (*rows, data.segments[screen])
        ranking = rank_comparisons(*self.rows, with_trueskill=False)
        self.strength = np.array(
            [one.score for one in sorted(ranking.systems, key=attrgetter("name"))]
        )

    def study(self, systems: int, like: tuple[int, ...] = ()) -> Study:
        return Study(self.variation(like), systems, layout=comparison_layout(systems, 2, 0))

    @cache  # noqa: B019
    def variation(self, like: tuple[int, ...] = ()) -> Variation:
        return pilot.from_comparisons(*self.rows, like=like).variation

    def piloted(self, items: int) -> Pilot | None:
        return pilot.from_comparisons(*self._draw(items, np.arange(self.systems)))

    def gaps(self, systems: int) -> np.ndarray:
        if systems == 2:
            return 100 * np.nanmean(self.signs, axis=0)
        return 100 * np.tanh(np.subtract.outer(self.strength, self.strength) / 2)

    def report(self, items: int, systems: np.ndarray) -> Ranking:
        return rank_comparisons(*self._draw(items, systems), with_trueskill=False)

    def _draw(self, items: int, systems: np.ndarray) -> tuple[np.ndarray, ...]:
        pairs = len(systems) // 2
        shuffled = self.chance.permuted(np.tile(systems, (items, 1)), axis=1)
        first, second = shuffled[:, : 2 * pairs].reshape(-1, 2).T
        outcome = self.signs[self.chance.integers(self.met[first, second]), first, second]
        return first, second, outcome, np.repeat(np.arange(items), pairs)


Studies = RatingStudies | PairwiseStudies


def _found(ranking: Ranking) -> set[tuple[int, int]]:
    return {(one.better, one.worse) for one in ranking.differences if one.significant}


def set_gap(studies: RatingStudies, systems: int, items: int) -> dict:
    """Random pairs, each moved as far apart as the plan says that it can detect."""
    gap, hits = studies.study(systems).gap(items, POWER), []
    for _ in range(RUNS_OF_TWO if systems == 2 else RUNS_OF_ALL):
        chosen = studies.chance.permutation(studies.systems)[:systems]
        better, worse = chosen[: systems // 2 * 2].reshape(2, -1)
        shift = np.zeros(studies.systems)
        shift[better] = studies.truth[worse] + gap - studies.truth[better]
        found = _found(studies.report(items, chosen, shift))
        hits += [pair in found for pair in zip(better, worse, strict=True)]
    return {"gap": gap, "planned": POWER, "simulated": float(np.mean(hits))}


def real_gaps(studies: Studies, systems: int, items: int) -> dict:
    """The pairs whose gap in the whole set gives them an uncertain chance, each planned alone."""
    gaps = studies.gaps(systems)
    pairs = [pair for pair in map(tuple, np.argwhere(gaps > 0).tolist()) if studies.variation(pair)]
    powers = {pair: studies.study(systems, pair).power(gaps[pair], items) for pair in pairs}
    planned = {pair: one for pair, one in powers.items() if UNCERTAIN[0] <= one <= UNCERTAIN[1]}
    if not planned:
        return {}
    if systems == 2:
        runs = range(RUNS_OF_TWO // len(planned) + 1)
        hits = [
            [pair in _found(studies.report(items, np.array(pair))) for _ in runs]
            for pair in planned
        ]
    else:
        found = [_found(studies.report(items, np.arange(systems))) for _ in range(RUNS_OF_ALL)]
        hits = [[pair in one for one in found] for pair in planned]
    pooled = [studies.study(systems).power(gaps[pair], items) for pair in planned]
    expected, simulated = np.array(list(planned.values())), np.mean(hits, axis=1)
    return {
        "pairs": len(planned),
        "planned": float(expected.mean()),
        "simulated": float(simulated.mean()),
        "planned from all systems": float(np.mean(pooled)),
        "miss for one pair": float(np.abs(expected - simulated).mean()),
    }


def small_pilot(studies: Studies, items: int) -> dict:
    """The power, going by the whole set, of studies that a small pilot planned for 80%."""
    study = studies.study(studies.systems)
    gap = study.gap(PILOTED_ITEMS, POWER)
    pilots = filter(None, (studies.piloted(items) for _ in range(PILOT_RUNS)))
    planned = [replace(study, variation=one.variation).items(gap, POWER) for one in pilots]
    if not planned:
        return {}
    ends = np.percentile([study.power(gap, one) for one in planned], [10, 50, 90]).tolist()
    return dict(zip(["lowest tenth", "median", "highest tenth"], ends, strict=True))


def measure(data: Rated | Ranked) -> dict:
    chance, rated = np.random.default_rng(0), isinstance(data, Rated)
    studies = RatingStudies(data, chance) if rated else PairwiseStudies(data, chance)
    if not (variation := studies.variation()) or studies.size < 2 * PILOTS[0]:
        return {}
    figures = {"sd": variation.sd, "share from documents": float(variation.from_documents)}
    for systems in sorted({2, studies.systems}):
        for items in min(BUDGETS[0], studies.size // 2), min(BUDGETS[1], studies.size):
            figures[f"{systems} systems, {items} items"] = {
                **({"set gap": set_gap(studies, systems, items)} if rated else {}),
                "real gaps": real_gaps(studies, systems, items),
            }
    for items in PILOTS:
        if items <= studies.size:
            figures[f"pilot of {items} items"] = small_pilot(studies, items)
    return {"power": figures}
