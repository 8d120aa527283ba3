"""Seeded campaigns whose truth is known: do intervals cover it, and do equal systems stay level?

Prints the tables of docs/statistics.md. The tests run the same campaigns fewer times.

    python benchmarks/ranking_coverage.py [RUNS]
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from scipy.stats import binom

from metrics.ranking import (
    Cells,
    best_worst_scores,
    position_bias,
    rank_comparisons,
    rank_ratings,
    trueskill,
)
from metrics.ranking.contests import Contests

# TrueSkill is slow, so it is played in one campaign out of this many.
TRUESKILL_EVERY = 2


class Case(NamedTuple):
    answers: str
    design: str
    systems: int
    segments: int

    def __str__(self) -> str:
        return f"{self.answers}, {self.design}, {self.systems} x {self.segments}"


CASES = [
    Case("1-5 scale", "complete", 2, 10),
    Case("1-5 scale", "complete", 6, 10),
    Case("1-5 scale", "complete", 12, 200),
    Case("1-5 scale", "shared outputs", 6, 20),
    Case("1-5 scale", "half finished", 6, 60),
    Case("1-5 scale", "in documents", 6, 120),
    Case("1-5 scale", "no shared segment", 4, 20),
    Case("0-100 scale", "complete", 2, 30),
    Case("0-100 scale", "half finished", 8, 300),
    Case("MQM", "complete", 6, 10),
    Case("MQM", "complete", 2, 30),
    Case("MQM", "complete", 12, 200),
    Case("MQM", "shared outputs", 6, 30),
    Case("MQM", "half finished", 6, 100),
    Case("MQM", "in documents", 6, 120),
    Case("preferences", "pairs", 2, 30),
    Case("preferences", "pairs with ties", 2, 15),
    Case("preferences", "pairs with ties", 6, 60),
    Case("preferences", "pairs with ties", 12, 200),
    Case("preferences", "rankings", 5, 15),
    Case("preferences", "rankings in documents", 5, 120),
]


def five_points(rng, ease):
    return np.clip(np.rint(3 + 0.7 * ease + rng.normal(0, 0.8, ease.shape)), 1, 5)


def hundred_points(rng, ease):
    """Most lie near the top, as in direct assessment."""
    return np.rint(100 * expit(1.5 + 0.8 * ease + rng.normal(size=ease.shape)))


def penalties(rng, ease):
    """About half are 0, and a few are large."""
    rate = np.exp(-0.7 * ease - 0.7**2 / 2)
    return rng.poisson(0.55 * rate) + 5.0 * rng.poisson(0.15 * rate)


DRAWS = {"1-5 scale": five_points, "0-100 scale": hundred_points, "MQM": penalties}


@cache
def true_mean(draw: Callable) -> float:
    rng = np.random.default_rng(0)
    return draw(rng, rng.normal(size=4_000_000)).mean()


def rated(rng, case: Case) -> tuple[bool, dict]:
    """A campaign of equal systems: was it split, and each figure's intervals with their truth."""
    draw, truth = DRAWS[case.answers], true_mean(DRAWS[case.answers])
    system, segment = np.indices((case.systems, case.segments)).reshape(2, -1)
    ease, annotator, document = rng.normal(size=case.segments)[segment], segment % 3, None
    if case.design == "in documents":
        document = np.sort(rng.integers(case.segments // 8, size=case.segments))[segment]
        ease = 0.8 * ease + 0.6 * rng.normal(size=(case.systems, case.segments))[system, document]
    if case.design == "no shared segment":
        ease, segment = rng.normal(size=len(system)), np.arange(len(system))
    value = draw(rng, ease)
    if case.design == "shared outputs":
        value = np.where(rng.random(len(value)) < 0.6, draw(rng, ease)[segment], value)
    if case.design == "half finished":
        kept = rng.random(len(value)) < np.linspace(0.4, 0.9, case.systems)[system]
        system, segment, value = system[kept], segment[kept], value[kept]
        annotator = rng.integers(8, size=len(value))
        harshness = rng.normal(size=8)[annotator]
        if draw is penalties:
            value = value * np.exp(harshness / 3) / np.exp(harshness / 3).mean()
        else:
            value = value + truth / 4 * (harshness - harshness.mean())

    bounds = (0, None) if draw is penalties else (None, None)
    table = rank_ratings(system, segment, annotator, value, document=document, bounds=bounds)
    found = {
        "score": [(one.interval, truth) for one in table.systems],
        "mean": [(one.measures["mean"].interval, truth) for one in table.systems],
        "z": [(one.measures["z"].interval, 0) for one in table.systems],
        "gap": [(one.interval, 0) for one in table.differences],
    }
    if draw is penalties:
        words = rng.integers(5, 36, case.segments)[segment]
        rates = Cells(system, segment, annotator, document).rates(value, words, bounds)
        found["per word"] = [(one.interval, truth / 20) for one in rates.values()]
    return any(one.significant for one in table.differences), found


def preferences(rng, case: Case, strength, segments: int) -> tuple[tuple, dict, tuple]:
    """Comparisons, their documents, and best-worst votes. Gumbel noise gives Bradley-Terry."""
    noise, documents = rng.gumbel(size=(segments, case.systems)), None
    if case.design == "rankings in documents":
        # A third of the segments repeat the order of their document's first.
        documents = np.arange(segments) // 8
        noise = np.where(rng.random((segments, 1)) < 1 / 3, noise[documents * 8], noise)
    quality, shown = strength + noise, rng.random(noise.shape).argsort(axis=1)
    if case.design.startswith("rankings"):
        pairs = shown[:, np.transpose(np.triu_indices(case.systems, 1))].reshape(-1, 2)
    else:
        pairs = shown.reshape(-1, 2)
    (first, second), segment = pairs.T, np.repeat(np.arange(segments), len(pairs) // segments)
    outcome = np.sign(quality[segment, first] - quality[segment, second])
    if case.design == "pairs with ties":
        luck = expit(strength[first] - strength[second]) - rng.random(len(first))
        outcome = np.sign(luck) * (np.abs(luck) > 0.15)
    votes = np.r_[first, second], np.r_[outcome, -outcome], np.tile(segment, 2)
    if case.design.startswith("rankings"):
        best, worst = (quality == end(quality, axis=1)[:, None] for end in (np.max, np.min))
        screen, system = np.indices(quality.shape).reshape(2, -1)
        votes = system, (1 * best - worst).ravel(), screen
    return (first, second, outcome, segment), documents, votes


def strengths(case: Case) -> np.ndarray:
    return np.linspace(-0.4, 0.4, case.systems)


def preference_figures(rng, case: Case, segments: int, with_trueskill: bool) -> dict:
    rows, documents, votes = preferences(rng, case, strengths(case), segments)
    document, voted = (None if documents is None else documents[at] for at in (rows[3], votes[2]))
    table = rank_comparisons(*rows, document=document, with_trueskill=with_trueskill)
    found = defaultdict(dict)
    for one in table.systems:
        for key, estimate in one.measures.items():
            found["score" if key == "bradley_terry" else key.replace("_", " ")][one.name] = estimate
    return found | {
        "head to head": {(one.system, one.rival): one.share for one in table.head_to_head},
        "best-worst": best_worst_scores(*votes, document=voted),
        "position": {"": position_bias(*rows, document=document)},
    }


@cache
def preference_truths(case: Case) -> dict:
    """The values in a far larger campaign."""
    rng = np.random.default_rng(0)
    large = preference_figures(rng, case, 800_000 // case.systems**2, with_trueskill=False)
    return {key: {name: one.value for name, one in found.items()} for key, found in large.items()}


@cache
def trueskill_truths(case: Case) -> dict:
    """Its scale moves with the campaign's size, so the large one's results are scaled down."""
    rng, segments = np.random.default_rng(0), 800_000 // case.systems**2
    large = Contests(*preferences(rng, case, strengths(case), segments)[0], None)
    large.results = large.results * case.segments / segments
    runs = trueskill.play(large, strengths(case), 5000, rng)
    return dict(enumerate(runs.mu.mean(axis=0)))


def compared(rng, case: Case, with_trueskill: bool) -> tuple[bool, dict]:
    truths = preference_truths(case)
    if with_trueskill:
        truths = truths | {"trueskill": trueskill_truths(case)}
    found = {
        key: [(one.interval, truths[key][name]) for name, one in estimates.items()]
        for key, estimates in preference_figures(rng, case, case.segments, with_trueskill).items()
    }
    rows, documents, _ = preferences(rng, case, np.zeros(case.systems), case.segments)
    document = None if documents is None else documents[rows[3]]
    equal = rank_comparisons(*rows, document=document, with_trueskill=False)
    return any(one.significant for one in equal.differences), found


def exact_coverage(comparisons: int) -> np.ndarray:
    """Of two systems' scores, over every possible count of wins, for gaps from 0 to 1.6."""
    strength, wins = np.linspace(0, 0.8, 81)[:, None], np.arange(1, comparisons)
    pair, ends = np.indices((2, comparisons))[0], []
    for won in wins:
        outcome = np.where(np.arange(comparisons) < won, 1, -1)
        table = rank_comparisons(*pair, outcome, range(comparisons), with_trueskill=False)
        ends += [one.interval for one in table.systems if one.name == 0]
    chance, (low, high) = binom.pmf(wins, comparisons, expit(2 * strength)), np.transpose(ends)
    return np.average((low <= strength) & (strength <= high), axis=1, weights=chance)


def simulate(case: Case, runs: int, with_trueskill: bool = False) -> tuple[float, dict]:
    """The share of campaigns split, and by figure and run the intervals that hit and missed."""
    rng, splits, counts = np.random.default_rng(1), [], defaultdict(list)
    for run in range(runs):
        if case.answers in DRAWS:
            split, found = rated(rng, case)
        else:
            split, found = compared(rng, case, with_trueskill and run % TRUESKILL_EVERY == 0)
        splits.append(split)
        for key, pairs in found.items():
            hits = [ends[0] <= truth <= ends[1] for ends, truth in pairs if ends]
            counts[key].append((sum(hits), len(hits) - sum(hits)))
    return float(np.mean(splits)), {key: np.array(one) for key, one in counts.items()}


def unfair_ratings(rng, answers: str, cause: str, segments: int) -> tuple[bool, bool]:
    """Whether the worse of two systems comes first by score, and by mean."""
    system, segment = np.indices((2, segments)).reshape(2, -1)
    place, annotator = segment / segments, 0 * system
    ease, kept = system + rng.normal(size=segments)[segment], segment >= 0
    if cause == "harder segments":
        ease, kept = ease + 2.5 - 6 * place, np.where(system, place >= 0.3, place < 0.7)
    else:
        annotator = 1 * np.where(system, place >= 0.2, place >= 0.8)
        ease = ease + 1 - 2.5 * annotator
    rows = (column[kept] for column in (system, segment, annotator, DRAWS[answers](rng, ease)))
    first, second = rank_ratings(*rows, higher_is_better=answers != "MQM").systems
    ahead = first.measures["mean"].value > second.measures["mean"].value
    return first.name == 0, (first.name == 0) == (ahead == (answers != "MQM"))


def unfair_preferences(rng, cause: str, segments: int) -> tuple[bool, bool]:
    """System 1 is better than 0, but meets a strong rival or an annotator who mostly says tie."""
    strength, first = np.array([0, 1, 2.5, -1.5]), rng.integers(2, size=3 * segments)
    unlucky = rng.random(len(first)) < np.where(first, 0.8, 0.2)
    second = np.where(rng.random(len(first)) < 0.3, 1 - first, 3)
    if cause == "stronger rivals":
        second[unlucky & (second == 3)] = 2
    outcome = np.sign(expit(strength[first] - strength[second]) - rng.random(len(first)))
    if cause != "stronger rivals":
        outcome[unlucky & (rng.random(len(first)) < 0.5)] = 0
    table = rank_comparisons(first, second, outcome, range(len(first)), with_trueskill=False)
    found = {one.name: one for one in table.systems}
    means = [found[name].measures["mean"].value for name in (0, 1)]
    return found[0].score > found[1].score, means[0] > means[1]


UNFAIR = [
    *((answers, cause) for answers in DRAWS for cause in ("harder segments", "a harsh annotator")),
    ("preferences", "stronger rivals"),
    ("preferences", "an annotator who ties"),
]


def reversals(answers: str, cause: str, segments: int, runs: int) -> np.ndarray:
    """The shares of campaigns in which the score, and the mean, put the worse system first."""
    rng = np.random.default_rng(2)
    if answers in DRAWS:
        return np.mean([unfair_ratings(rng, answers, cause, segments) for _ in range(runs)], axis=0)
    return np.mean([unfair_preferences(rng, cause, segments) for _ in range(runs)], axis=0)


def tables(runs: int) -> Iterator[str]:
    for are_rated in (True, False):
        cases = [case for case in CASES if (case.answers in DRAWS) == are_rated]
        with ProcessPoolExecutor(2) as pool:
            found = pool.map(partial(simulate, runs=runs, with_trueskill=True), cases)
        results = dict(zip(cases, found, strict=True))
        keys = list(dict.fromkeys(key for _, counts in results.values() for key in counts))
        yield f"\n| Campaign | split | {' | '.join(keys)} |\n|{'---|' * (len(keys) + 2)}"
        for case, (split, counts) in results.items():
            sums = (counts[key].sum(axis=0) if key in counts else [0] for key in keys)
            shares = (f"{100 * one[0] / sum(one):.1f}" if sum(one) else "" for one in sums)
            yield f"| {case} | {100 * split:.1f} | {' | '.join(shares)} |"
    yield "\n| Comparisons of two systems | lowest | mean | highest |\n|---|---|---|---|"
    for size in (15, 30, 60):
        covered = 100 * exact_coverage(size)
        yield f"| {size} | {covered.min():.1f} | {covered.mean():.1f} | {covered.max():.1f} |"
    yield "\n| The better system has | 60 segments | 600 segments |\n|---|---|---|"
    for answers, cause in UNFAIR:
        found = (100 * reversals(answers, cause, size, runs // 4) for size in (60, 600))
        shares = (f"{score:.1f} ({mean:.0f})" for score, mean in found)
        yield f"| {answers}, {cause} | {' | '.join(shares)} |"


if __name__ == "__main__":
    for line in tables(int(sys.argv[1]) if sys.argv[1:] else 1000):
        print(line, flush=True)
