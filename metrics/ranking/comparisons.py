"""Rank systems by pairwise preferences."""

from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import ndtri

from metrics.ranking import bradley_terry, trueskill, wmt
from metrics.ranking.contests import TIE, WIN, Contests
from metrics.ranking.intervals import estimates
from metrics.ranking.significance import TESTS, Mask, corrected_tests, largest_group
from metrics.ranking.table import Difference, Ranking, differences, listed, standings, too_few
from metrics.resampling import FEWEST_UNITS, ROUNDING, Column

METHOD = f"model:bradley-terry|tie:half|prior:{bradley_terry.PRIOR}|lopsided:sign|{TESTS}"


def rank_comparisons(
    first: Column,
    second: Column,
    outcome: Column,
    segment: Column,
    *,
    document: Column | None = None,
    procedure: str | None = None,
    with_trueskill: bool = True,
    seed: int = 0,
) -> Ranking:
    """One row for each comparison of two systems: +1 if the first won, 0 for a tie, else -1.

    `procedure` names a year of WMT, whose score and rank ranges then replace ours.
    """
    official = None if procedure is None else wmt.FOR_COMPARISONS[procedure].score
    if not len(outcome):
        return Ranking([], "segments", "Nothing has been compared yet.", METHOD)
    contests = Contests(first, second, outcome, segment, document)
    names, resampled = contests.names, contests.resampled
    earned = contests.results[..., WIN] + contests.results[..., TIE]
    linked = largest_group(connected_components(earned, connection="weak")[1])
    # Only the prior limits the strength of those who never lost, or never won, against the rest.
    finite = largest_group(connected_components(earned, connection="strong")[1])
    units = contests.units * linked
    reason = _caveat(contests, linked, finite)

    fit = bradley_terry.fit(contests, linked)
    score = np.where(linked, fit.strength, np.nan)
    margin = np.where(finite, fit.margin, np.nan)
    limits = np.column_stack([score - margin, score + margin])
    scores = estimates(score, limits, contests.n, units, resampled, reason or "")
    measures = {
        "bradley_terry": scores,
        "expected_wins": contests.expected_wins(),
        "mean": contests.shares_won(),
    }
    share = np.array([one.value for one in measures["mean"]])
    order = np.lexsort((-share, np.round(-score / ROUNDING)))
    by_signs = bradley_terry.lopsided_tests(contests, fit.strength)
    verdict = corrected_tests(order, fit.strength, fit.gap_variance, units, by_signs)
    method = METHOD

    rng = np.random.default_rng(seed)
    if with_trueskill or official == "trueskill":
        runs = wmt.RUNS if official == "trueskill" else trueskill.affordable_runs(len(names))
        played = trueskill.play(contests, score, runs, rng)
        measures["trueskill"], samples = trueskill.summarise(contests, played), played.mu
    if official == "expected_wins":
        samples = wmt.resampled_expected_wins(contests, rng)
    if official:
        method = f"procedure:{procedure}"
        # Expected Wins exists within any group, but means nothing across groups that never met.
        scores = [
            own if is_linked else unknown
            for own, unknown, is_linked in zip(measures[official], scores, linked, strict=True)
        ]
        verdict = wmt.from_samples(scores, np.where(linked, samples, np.nan))
    return Ranking(
        standings(names, verdict, scores, measures),
        resampled,
        reason,
        f"{method}|interval:t|units:{resampled}|seed:{seed}",
        [*map(_in_line_with_its_test, differences(names, verdict, scores))],
        contests.head_to_head(verdict.order),
    )


def _in_line_with_its_test(pair: Difference) -> Difference:
    """Where only the sign test separates a pair, its p sets the lower end (Miettinen 1976)."""
    if not (pair.significant and pair.interval and pair.interval[0] <= 0):
        return pair
    low = pair.gap * float(1 - ndtri(0.025) / ndtri(pair.p / 2))
    return replace(pair, interval=(low, pair.interval[1]))


def _caveat(contests: Contests, linked: Mask, finite: Mask) -> str | None:
    if not linked.all():
        return "The systems fall into groups that were never compared with each other."
    if (few := contests.units < FEWEST_UNITS).any():
        return too_few(contests.names, few, contests.resampled)
    if not finite.all():
        return (
            f"Results between {listed(contests.names, ~finite)} and other systems went one way "
            "only, so the size of the gap is unknown."
        )
    if (contests.result == TIE).all():
        return "Every comparison was a tie."
    return None
