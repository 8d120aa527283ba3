"""What pairing, sharing, the order of work and sharpening save at a fifth of the full budget.

A design's savings are the judgements that independent sampling per system, without replacement,
needs for the same mean squared error of system gaps, divided by the design's.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from annotation.errors import InputError
from benchmarks.replays.data import Ranked, Rated
from metrics.estimate import Estimate
from metrics.planning.control_variates import ControlVariates
from metrics.planning.predictors import text_predictors
from metrics.planning.sharpening import CannotSharpenError, sharpen

RUNS = 5000
COVERED_SHARE = 1 / 10  # of the runs, in which intervals are computed too
BUDGET = 1 / 5
# A large file gets fewer runs, so that no design draws more ratings than this.
MOST_RATINGS = 7_000_000


class Draw(NamedTuple):
    segments: np.ndarray
    ratings: np.ndarray  # [drawn segment, system]
    judgements: int
    words: int


class Outcome(NamedTuple):
    error: float  # half the mean squared error of a gap
    judgements: float
    words: float


def measure(data: Rated | Ranked) -> dict:
    if isinstance(data, Ranked):
        return {"precision": _of_rankings(data)}
    if not np.ptp(data.scores - data.scores[:, :1], axis=0).any():
        raise InputError(f"The gaps in {data.name} never vary, so there is nothing to save.")
    trials = trial_predictors(data)
    predictors = trials["real predictors"]
    texts = predictors[: len(predictors) - len(data.metrics)]
    runs = int(np.clip(MOST_RATINGS / (BUDGET * data.scores.size), 200, RUNS))

    def shuffled(chance: np.random.Generator) -> np.ndarray:
        return chance.permutation(len(data.scores))

    balanced = list(_draws(data, data.order, runs))
    outcomes = {
        "same segments": _outcome(data, list(_draws(data, shuffled, runs, shared=False))),
        "equal outputs once": _outcome(data, list(_draws(data, shuffled, runs))),
        "balanced order": _outcome(data, balanced),
        "sharpened by texts": _outcome(data, balanced, ControlVariates(texts, data.lengths)),
    }
    if data.metrics:
        variates = ControlVariates(predictors, data.lengths)
        outcomes["and by metrics"] = _outcome(data, balanced, variates)
    paired, *_, best = designs = [_savings(data, outcome) for outcome in outcomes.values()]
    return {
        "savings": best["judgements"],
        "precision": {
            "systems": len(data.systems),
            "segments": len(data.scores),
            "incomplete segments left out": data.left_out,
            "runs": runs,
            "against independent sampling": dict(zip(outcomes, designs, strict=True)),
            "against the same segments": {cost: best[cost] / paired[cost] for cost in best},
            "limits": _limits(data, predictors, [*outcomes.values()][-1]),
            "coverage": {name: _coverage(data, some, balanced) for name, some in trials.items()},
        },
    }


def trial_predictors(data: Rated) -> dict[str, list[np.ndarray]]:
    """The real ones, with those from texts first, and two that should do no harm."""
    texts = text_predictors(data.outputs, data.references).values()
    flattering = data.scores.T.copy()
    flattering[data.truth.argmin()] += 3 * data.scores.std()
    noise = np.random.default_rng(0).normal(0, data.scores.std(), flattering.shape)
    return {
        "real predictors": [*texts, *(scores.T for scores in data.metrics.values())],
        "a metric that favours the worst": [flattering + noise],
        "a useless metric": [noise],
    }


def _draws(data: Rated, order: Callable, runs: int, shared: bool = True) -> Iterator[Draw]:
    """As many blocks as the budget pays for."""
    chance = np.random.default_rng(0)
    paid = data.distinct | (not shared)
    judgements, words = paid.sum(axis=1), (paid * data.words).sum(axis=1)
    for _ in range(runs):
        turns = order(chance)
        blocks = np.searchsorted(judgements[turns].cumsum(), BUDGET * paid.size, "right")
        drawn = turns[: max(blocks, 1)]
        ratings = data.reveal(chance, shared=shared, segments=drawn)
        yield Draw(drawn, ratings, judgements[drawn].sum(), words[drawn].sum())


def _rows(draw: Draw) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    block, system = np.indices(draw.ratings.shape).reshape(2, -1)
    return system, draw.segments[block], draw.ratings.ravel()


def _outcome(data: Rated, draws: list[Draw], variates: ControlVariates | None = None) -> Outcome:
    """In whole blocks, the report's scores are plain means."""

    def means(draw: Draw) -> np.ndarray:
        system, segment, value = _rows(draw)
        if variates:
            value = value - variates.luck(system, segment, value, np.ones(len(value)), segment).rows
        return value.reshape(draw.ratings.shape).mean(axis=0)

    errors = [np.var(means(draw) - data.truth, ddof=1) for draw in draws]
    judgements, words = np.mean([(draw.judgements, draw.words) for draw in draws], axis=0)
    return Outcome(np.mean(errors), judgements, words)


def _savings(data: Rated, outcome: Outcome) -> dict[str, float]:
    """With n of N segments each, independent sampling's error is (S² + raters') / n - S² / N."""
    segments, systems = data.scores.shape
    between = data.scores.var(axis=0, ddof=1).mean()
    raters = np.nanvar(data.ratings, axis=2).mean()
    needed = systems * (between + raters) / (outcome.error + between / segments)
    return {
        "judgements": float(needed / outcome.judgements),
        "words": float(needed * data.words.mean() / outcome.words),
    }


def _limits(data: Rated, predictors: list[np.ndarray], best: Outcome) -> dict[str, float]:
    """Shares that say why no more was saved. Predictors are fitted to all the data here."""
    chance = np.random.default_rng(0)
    errors = [np.var(data.reveal(chance).mean(axis=0) - data.truth, ddof=1) for _ in range(200)]
    cells = np.dstack([data.scores.T, ControlVariates(predictors, data.lengths).of_outputs])
    cells -= cells.mean(axis=0) + cells.mean(axis=1, keepdims=True) - cells.mean(axis=(0, 1))
    apart, columns = np.split(cells.reshape(data.scores.size, -1), [1], axis=1)
    fitted = columns @ np.linalg.lstsq(columns, apart)[0]
    return {
        "error left with every segment judged": float(np.mean(errors) / best.error),
        "variance of gaps that predictors explain": float(fitted.var() / apart.var()),
    }


def _coverage(data: Rated, predictors: list[np.ndarray], draws: list[Draw]) -> dict:
    """How often the report's sharpened intervals hold the figures from all the data."""
    variates, scores, gaps = ControlVariates(predictors, data.lengths), [], []
    tried = draws[: int(COVERED_SHARE * len(draws))]
    for draw in tried:
        system, segment, value = _rows(draw)
        with suppress(CannotSharpenError):
            found = sharpen(variates, system, segment, 0 * system, value, documents=data.documents)
            scores.append([holds(one, data.truth[at]) for at, one in found.scores.items()])
            gaps += [
                holds(one, data.truth[a] - data.truth[b]) for (a, b), one in found.gaps.items()
            ]
    figures = {"withheld": 1 - len(scores) / len(tried)}
    if scores:
        figures["scores"] = float(np.mean(scores))
        figures["worst system"] = float(np.mean(scores, axis=0)[data.truth.argmin()])
        figures["gaps"] = float(np.mean(gaps))
    return figures


def holds(estimate: Estimate, truth: float) -> bool:
    return bool(estimate.interval and estimate.interval[0] <= truth <= estimate.interval[1])


def _of_rankings(data: Ranked) -> dict:
    """Without texts or documents, only screens and their shared outputs can save anything.

    A system's rating on a screen is its share of wins there. Independent sampling pays for each
    rating alone, and a screen pays for each of its distinct outputs.
    """
    shown = np.isfinite(data.ranks)
    lead = np.sign(data.ranks[:, None, :] - data.ranks[:, :, None])
    shares = shown * np.nansum(lead, axis=2) / np.maximum(shown.sum(axis=1, keepdims=True) - 1, 1)
    counts = shown.sum(axis=0)
    truth = shares.sum(axis=0) / counts
    variance = ((shares - truth) ** 2 * shown).sum(axis=0) / (counts - 1)
    chance = np.random.default_rng(0)

    def savings(cost: np.ndarray) -> dict[str, float]:
        errors, spent = [], []
        for _ in range(RUNS):
            turns = chance.permutation(len(shown))
            drawn = turns[cost[turns].cumsum() <= BUDGET * shown.sum()]
            means = shares[drawn].sum(axis=0) / shown[drawn].sum(axis=0)
            errors.append(np.var(means - truth, ddof=1))
            spent.append(cost[drawn].sum())
        needed = variance.sum() / (np.mean(errors) + (variance / counts).mean())
        return {"judgements": float(needed / np.mean(spent))}

    designs = {
        "same segments": savings(shown.sum(axis=1)),
        "equal outputs once": savings(data.slots.max(axis=1) + 1),
    }
    return {"against independent sampling": designs}
