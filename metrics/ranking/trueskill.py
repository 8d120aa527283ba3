"""TrueSkill as WMT ran it (Sakaguchi et al. 2014), with all the random runs side by side.

A run plays one match more than there are comparisons. Each match takes the least certain system,
a rival with weight exp(-|gap|), and one of their comparisons at random. WMT's beta grows with the
number of matches, so in a long run one match moves a system very little, and many can be played
at once.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtr, ndtri

from metrics.estimate import Estimate
from metrics.ranking.contests import Contests
from metrics.ranking.intervals import Shares, critical_value, estimates
from metrics.resampling import ROUNDING, Codes, Floats

SIGMA = 0.5
DRAW_PROBABILITY = 0.25
MOST_SYSTEMS = 100
BORROWED_RUNS = 30


def affordable_runs(systems: int) -> int:
    """A run's cost grows with the square of the systems."""
    return int(np.clip(50_000 // systems**2, 20, 500))


class Runs(NamedTuple):
    mu: Floats  # runs x systems, with NaN for those that are not linked
    luck: Floats  # likewise: the points drawn, less those to be expected against the same rivals
    matches: Floats  # systems x rivals, in the mean run


def play(contests: Contests, strength: Floats, runs: int, rng: np.random.Generator) -> Runs:
    """`strength` is Bradley-Terry's, NaN where a system is not linked. It bears only on `luck`."""
    linked = ~np.isnan(strength)
    mu, luck = np.full((2, runs, contests.size), np.nan)
    matches, among = np.zeros((contests.size, contests.size)), np.ix_(linked, linked)
    if 2 <= linked.sum() <= MOST_SYSTEMS:
        found = _play(contests.results[among], strength[linked], runs, rng)
        mu[:, linked], luck[:, linked], matches[among] = found
    return Runs(mu, luck, matches)


def summarise(contests: Contests, runs: Runs) -> list[Estimate]:
    """The mean of the runs, with the error of the points that a system earns in one.

    The runs show how far mu follows those points. The rest of their spread comes from the order of
    the matches, and averages out.
    """
    mean, met = runs.mu.mean(axis=0), contests.results.sum(axis=2)
    times_drawn = contests.count * (runs.matches / np.where(met, met, 1)).ravel()[contests.pair]
    shares = Shares(contests.system, contests.unit, contests.points, times_drawn, contests.size)
    error = _per_point(runs) * runs.matches.sum(axis=1) * np.sqrt(shares.sample_variance)
    left_by_runs = runs.mu.std(axis=0) / np.sqrt(len(runs.mu))
    margin = critical_value(shares.units) * np.hypot(error, left_by_runs)
    lacking = f"TrueSkill needs a linked group of 2 to {MOST_SYSTEMS} systems."
    limits = np.column_stack([mean - margin, mean + margin])
    return estimates(mean, limits, contests.n, shares.units, contests.resampled, lacking)


def _per_point(runs: Runs) -> Floats:
    """The slope of mu on luck. Few runs show it poorly, so each system borrows from them all."""
    luck = runs.luck - runs.luck.mean(axis=0)
    sums = np.array([luck * runs.mu, luck**2]).sum(axis=1)
    pooled = np.nansum(sums, axis=1, keepdims=True) / max(np.isfinite(sums[1]).sum(), 1)
    products, squares = sums + pooled * BORROWED_RUNS / len(luck)
    return products / np.where(squares > ROUNDING, squares, np.nan)


def _play(results: Floats, strength: Floats, runs: int, rng: np.random.Generator) -> Runs:
    matches = round(results.sum() / 2) + 1
    beta = SIGMA * matches / 40
    draw_margin = ndtri((DRAW_PROBABILITY + 1) / 2) * np.sqrt(2) * beta
    met = results.sum(axis=2)
    chances = results / np.where(met, met, 1)[..., None]
    points, expected = np.array([0, 0.5, 1]), expit(strength[:, None] - strength)
    mu, luck = np.zeros((2, runs, len(results)))
    variance = np.full_like(mu, SIGMA**2)
    run, played = np.arange(runs), np.zeros_like(met)
    for batch in _batches(matches, len(results)):
        # Equally uncertain systems, as at the start, are taken in random order.
        chosen = (variance * (1 + 1e-14 * rng.random(mu.shape))).argmax(axis=1)
        gap, own = mu[run, chosen, None] - mu, variance[run, chosen, None]
        appeal = np.exp(-np.abs(gap)) * (met[chosen] > 0)
        odds = chances[chosen] * (appeal / appeal.sum(axis=1, keepdims=True))[..., None]
        drawn = rng.multinomial(batch, odds.reshape(runs, -1)).reshape(odds.shape)
        surprise = drawn @ points - drawn.sum(axis=2) * expected[chosen]
        np.add.at(played, chosen, drawn.sum(axis=2) / runs)
        luck -= surprise
        luck[run, chosen] += surprise.sum(axis=1)
        c = np.sqrt(2 * beta**2 + own + variance)
        v, w = _corrections(gap / c, draw_margin / c, drawn)
        mu -= variance * v / c
        mu[run, chosen] += (own * v / c).sum(axis=1)
        variance *= 1 - variance * w / c**2
        variance[run, chosen] *= (1 - own * w / c**2).prod(axis=1)
    return Runs(mu, luck, played + played.T)


def _batches(matches: int, systems: int) -> Codes:
    """Single matches if there are few. Batches shrink, so that all systems end equally certain."""
    steps = 80 + 6 * systems
    if matches <= 2 * steps:
        return np.ones(matches, dtype=int)
    left = np.rint(matches * np.linspace(1, 0, steps + 1) ** 2).astype(int)
    return -np.diff(np.unique(left)[::-1])


def _corrections(t: Floats, e: Floats, drawn: Codes) -> tuple[Floats, Floats]:
    """Herbrich's v and w for the chosen system, summed over its losses, ties and wins."""
    losses, ties, wins = np.moveaxis(drawn, -1, 0)
    low, high = -e - t, e - t
    at_low, at_high = (np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi) for x in (low, high))
    lose, win = ndtr(low), ndtr(-high)
    tie = 1 - lose - win
    v_lose, v_tie, v_win = -at_low / lose, (at_low - at_high) / tie, at_high / win
    w_tie = v_tie**2 + (high * at_high - low * at_low) / tie
    return (
        losses * v_lose + ties * v_tie + wins * v_win,
        losses * v_lose * (v_lose - low) + ties * w_tie + wins * v_win * (v_win - high),
    )
