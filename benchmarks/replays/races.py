"""Many campaigns at once, played batch by batch with the code that real ones use."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from benchmarks.replays.data import Ranked, Rated
from metrics.planning.verdicts import Gaps, Goal, Race
from metrics.planning.verdicts.gaps import SUMS
from metrics.planning.verdicts.race import members

# independent: each system on its own segments. paired: all on the same. shared: and in balanced
# order, with equal outputs judged once. adaptive: and only the systems or pairs that are wanted.
Design = Literal["independent", "paired", "shared", "adaptive"]
# No true gap. shuffled: the systems swap places at random in each block. centred: each system
# loses its own mean, which leaves the gaps as skewed as they were.
Null = Literal["shuffled", "centred"]
SHARING = ("shared", "adaptive")
# Blocks. Between one and two batches are on lease at any time, as with that many annotators.
BATCH, SMALL_BATCH = 10, 4
REVEALS = 200
ORDERS = 2000


class Ratings:
    """Recorded ratings. An `endless` run draws with replacement, as from a wider population."""

    designs: tuple[Design, ...] = ("independent", "paired", "shared", "adaptive")
    nulls: tuple[Null, ...] = ("shuffled", "centred")

    def __init__(self, data: Rated, chance: np.random.Generator) -> None:
        self.chance, self.size = chance, len(data.sources)
        apart, shared = (
            np.array([data.reveal(chance, shared=sharing) for _ in range(REVEALS)])
            for sharing in (False, True)
        )
        self.values = {design: shared if design in SHARING else apart for design in self.designs}
        self.words, self.text = data.words, data.equal
        self.scores, self.spread = data.truth, float(np.nanstd(data.ratings))
        self.systems = len(self.scores)
        self.orders = np.array([data.order(chance) for _ in range(ORDERS)])

    def keep_extremes(self) -> Self:
        """The best and the worst system alone, whose gaps are the most skewed."""
        kept = np.argsort(self.scores)[[0, -1]]
        self.values = {design: values[..., kept] for design, values in self.values.items()}
        self.words, self.text = self.words[:, kept], self.text[:, kept]
        self.scores, self.systems = self.scores[kept], 2
        return self

    def means(self, design: Design) -> np.ndarray:
        """Of the endless population. Sharing moves them a little from `scores`."""
        return self.values[design].mean(axis=(0, 1))

    def truth(self, design: Design) -> np.ndarray:
        means = self.means(design)
        return means[:, None] - means

    def start(self, design: Design, runs: int, endless: bool, null: Null | None) -> None:
        self.design, self.endless, self.null = design, endless, null
        self.width = self.systems if design == "independent" else 1
        if endless:
            return
        if design in SHARING:
            self.order = self.orders[np.arange(runs) % ORDERS, :, None]
        else:
            segments = np.arange(self.size, dtype=np.int32)[:, None]
            self.order = self.chance.permuted(np.tile(segments, (runs, 1, self.width)), axis=1)

    def draw(self, wanted: np.ndarray, blocks: int) -> tuple[Gaps, np.ndarray]:
        """The next blocks' gaps, and each run's cost in judgements and in words."""
        runs, system = len(wanted), np.arange(self.systems)
        if self.endless:
            segment = self.chance.integers(self.size, size=(runs, blocks, self.width))
        else:
            segment, self.order = np.split(self.order, [blocks], axis=1)
        reveal = self.chance.integers(REVEALS, size=segment.shape)
        ratings = self.values[self.design][reveal, segment, system]
        if self.null == "shuffled":
            ratings = self.chance.permuted(ratings, axis=-1)
        elif self.null == "centred":
            ratings -= self.means(self.design) - self.scores.mean()
        shown = np.broadcast_to(members(wanted)[:, None], ratings.shape)
        paid = shown
        if self.design in SHARING:
            paid = shown & _first_of_each(self.text[segment[..., 0]], shown)
        self.latest = np.where(shown, ratings, np.nan)
        cost = np.array([paid, paid * self.words[segment, system], shown]).sum(axis=(2, 3))
        return Gaps.of_ratings(self.latest), cost.T


def _first_of_each(text: np.ndarray, shown: np.ndarray) -> np.ndarray:
    earlier = np.tri(text.shape[-1], k=-1, dtype=bool)
    return ~((text[..., None] == text[..., None, :]) & shown[..., None, :] & earlier).any(axis=-1)


class Comparisons:
    """Recorded comparisons, drawn with replacement. A block shows each system about once."""

    designs: tuple[Design, ...] = ("independent", "shared", "adaptive")
    nulls: tuple[Null, ...] = ("shuffled",)

    def __init__(self, data: Ranked, chance: np.random.Generator) -> None:
        lead = data.ranks[:, None, :] - data.ranks[:, :, None]
        same = data.slots[:, None, :] == data.slots[:, :, None]
        kinds = [lead > 0, lead < 0, (lead == 0) & ~same, (lead == 0) & same]
        counts = np.stack(kinds, axis=-1).sum(axis=0)
        self.shares = counts / counts.sum(axis=-1, keepdims=True)  # won, lost, tied, equal texts
        self.chance, self.systems = chance, len(data.systems)
        self.size = len(data.ranks)
        self.scores = self.truth("independent").mean(axis=1)
        self.spread = float(
            np.sqrt(self.shares[np.triu_indices(self.systems, 1)][:, :2].mean() * 2)
        )

    def keep_extremes(self) -> Self:
        kept = np.argsort(self.scores)[[0, -1]]
        self.shares, self.scores = self.shares[np.ix_(kept, kept)], self.scores[kept]
        self.systems = 2
        return self

    def truth(self, design: Design) -> np.ndarray:
        return self.shares[..., 0] - self.shares[..., 1]

    def start(self, design: Design, runs: int, endless: bool, null: Null | None) -> None:
        self.design, self.odds = design, self.shares.copy()
        if null:
            self.odds[..., :2] = self.shares[..., :2].mean(axis=-1, keepdims=True)

    def draw(self, wanted: np.ndarray, blocks: int) -> tuple[Gaps, np.ndarray]:
        first, second = np.triu_indices(self.systems, 1)
        asked = (wanted | wanted.mT)[:, first, second]
        # Evenly over the pairs, and what is left over to some of them at random.
        each, over = np.divmod(blocks * (self.systems // 2), asked.sum(axis=1).clip(1)[:, None])
        turn = np.where(asked, self.chance.random(asked.shape), 1).argsort().argsort()
        drawn = self.chance.multinomial(asked * (each + (turn < over)), self.odds[first, second])
        results = np.zeros((*wanted.shape, 4))
        results[:, first, second], results[:, second, first] = drawn, drawn[..., [1, 0, 2, 3]]
        count, won, lost = results.sum(axis=-1), results[..., 0], results[..., 1]
        net, unit = won - lost, np.ones((len(wanted), 2))
        gaps = Gaps(count, count, net, net, won + lost, count, net.sum(axis=-1), unit, 1, True)
        paid = drawn if self.design == "independent" else drawn[..., :3]
        return gaps, np.column_stack(
            [paid.sum(axis=(1, 2)), np.zeros(len(drawn)), drawn.sum(axis=(1, 2))]
        )


@dataclass(frozen=True)
class Look:
    race: Race
    cost: np.ndarray  # runs x (judgements, words, judgements if equal outputs were not shared)
    blocks: int


def play(
    source: Ratings | Comparisons,
    design: Design,
    goal: Goal,
    runs: int,
    most_blocks: int,
    *,
    endless: bool = True,
    null: Null | None = None,
    batch: int = BATCH,
    growth: float = 0.05,
) -> Iterator[Look]:
    """A look after each batch. A run closes at its first verdict, and then costs nothing more.

    Each batch is chosen before the one ahead of it is answered, as when blocks are on lease.
    Batches grow with the campaign, which keeps long ones quick to replay.
    """
    source.start(design, runs, endless, null)
    everything = np.broadcast_to(~np.eye(source.systems, dtype=bool), (runs, *[source.systems] * 2))
    running, plans = np.ones(runs, bool), [everything, everything]
    gaps, cost, blocks = None, 0, 0
    while blocks < most_blocks and running.any():
        size = min(max(batch, round(growth * blocks)), most_blocks - blocks)
        more, spent = source.draw(plans.pop(0) & running[:, None, None], size)
        gaps, cost, blocks = gaps + more if gaps else more, cost + spent, blocks + size
        race = Race(gaps, goal)
        yield Look(race, cost, blocks)
        running &= ~race.done
        plans.append(race.wanted if design == "adaptive" else everything)


def one_run(gaps: Gaps, run: int) -> Gaps:
    return replace(gaps, **{name: getattr(gaps, name)[run] for name in SUMS})
