"""What adaptive allocation saves for each goal, and whether verdicts can be trusted."""

from copy import copy

import numpy as np
from scipy.optimize import isotonic_regression

from benchmarks.replays.data import Ranked, Rated
from benchmarks.replays.races import (
    BATCH,
    SMALL_BATCH,
    Comparisons,
    Design,
    Null,
    Ratings,
    one_run,
    play,
)
from metrics.planning.verdicts import Goal, critical_value, verdict
from metrics.planning.verdicts.sequences import ratio
from metrics.ranking import rank_ratings

Source = Ratings | Comparisons

MARGIN = 0.1  # standard deviations of one judgement
RELIABILITY = 0.95
RUNS = 1000
# Near 95% the share of right answers rises slowly, so with fewer runs its cost is off by a tenth.
RUNS_FOR_BEST = 8000
LONG_RUNS = 200
REPORTS = 40
MOST_BLOCKS = 1_000_000
NULL_BLOCKS = 500
FORECAST_AT = 100  # blocks


def measure(data: Rated | Ranked) -> dict:
    chance = np.random.default_rng(0)
    source = Ratings(data, chance) if isinstance(data, Rated) else Comparisons(data, chance)
    if source.systems < 2 or not source.spread:
        return {}
    margin, middle = MARGIN * source.spread, int(np.argsort(source.scores)[source.systems // 2])
    goals = [Goal("best", margin), Goal("rank", margin), Goal("baseline", margin, middle)]
    right_answer = {goal.aim: to_right_answer(source, goal) for goal in goals}
    right_answer["best, small team"] = to_right_answer(source, goals[0], SMALL_BATCH)
    right_answer["best, half the margin"] = to_right_answer(source, Goal("best", margin / 2))
    return {
        "verdicts": {
            "margin": margin,
            "cost of a right answer": right_answer,
            "cost of a verdict": {goal.aim: to_verdict(source, goal) for goal in goals},
            "false winners": {null: false_winners(source, null) for null in source.nulls},
        }
    }


def compared(costs: dict[Design, np.ndarray]) -> dict:
    """Each design's judgements, and how many times fewer the adaptive one takes."""
    figures = {"judgements": {design: round(cost[0]) for design, cost in costs.items()}}
    ours = costs["adaptive"]
    for column, name in enumerate(["savings", "savings in words"]):
        if ours[column]:
            others = {design: cost for design, cost in costs.items() if design != "adaptive"}
            figures[name] = {
                one: float(cost[column] / ours[column]) for one, cost in others.items()
            }
    return figures


def to_right_answer(source: Source, goal: Goal, batch: int = BATCH) -> dict:
    """The mean cost at which the estimates, proven or not, are right in 95% of runs."""
    curves = {design: reliability(source, design, goal, batch) for design in source.designs}
    level = min(RELIABILITY, *(right[-1] for right, _ in curves.values()))
    costs = {}
    for design, (right, cost) in curves.items():
        end = np.argmax(right >= level) + 1
        costs[design] = np.array([np.interp(level, right[:end], one[:end]) for one in cost.T])
    return {"reliability": float(level), **compared(costs)}


def reliability(
    source: Source, design: Design, goal: Goal, batch: int
) -> tuple[np.ndarray, np.ndarray]:
    """At each look, the share of runs that put no system above one that is better by the margin."""
    better = source.scores[:, None] - source.scores > goal.margin
    right, cost = [], []
    runs = RUNS_FOR_BEST if goal.aim == "best" else RUNS
    for look in play(source, design, goal, runs, source.size, endless=False, batch=batch):
        gaps = look.race.gaps
        plain = ratio(gaps.pull, gaps.links.sum(axis=-1))
        score = gaps.merit if design == "adaptive" else plain
        asked = goal.questions(score.argmax(axis=-1), source.systems)
        wrong = (asked | asked.mT) & better & (score[:, :, None] <= score[:, None, :])
        right.append(1 - wrong.any(axis=(1, 2)).mean())
        cost.append(look.cost.mean(axis=0))
        if right[-1] > RELIABILITY + 0.01:
            break
    return isotonic_regression(right).x, np.array(cost)


def to_verdict(source: Source, goal: Goal) -> dict:
    """The mean cost until the campaign closes itself, with the same verdict for each design."""
    costs = {}
    for design in [design for design in source.designs if design != "adaptive"]:
        for look in play(source, design, goal, LONG_RUNS // 4, MOST_BLOCKS):
            costs[design] = look.cost.mean(axis=0)

    early, tables = None, []
    for look in play(source, "adaptive", goal, LONG_RUNS, MOST_BLOCKS):
        if early is None or early.blocks < FORECAST_AT:
            early = look
        if isinstance(source, Ratings):
            tables.append(source.latest[:REPORTS].copy())
    costs["adaptive"] = look.cost.mean(axis=0)
    figures = compared(costs) | {"runs closed": float(look.race.done.mean())}

    truth = source.truth("adaptive")
    last = [verdict(one_run(look.race.gaps, run), goal) for run in range(LONG_RUNS)]
    covered = [((one.low <= truth) & (truth <= one.high)).all() for one in last]
    figures["runs with every gap covered"] = float(np.mean(covered))
    if goal.aim == "best":
        missed = [truth[one.order[0]].min() < -goal.margin for one in last]
        figures["wrong verdicts"] = float(np.mean(missed))
    if isinstance(source, Ratings):
        runs = (np.concatenate([one[run] for one in tables]) for run in range(REPORTS))
        covered = [scores_covered(ratings, source.means("adaptive")) for ratings in runs]
        figures["system scores covered"] = float(np.mean(covered))

    going = np.flatnonzero(~early.race.done)
    told = np.array(
        [verdict(one_run(early.race.gaps, run), goal).remaining for run in going], float
    )
    off = (told / (look.cost - early.cost)[going, 2])[np.isfinite(told)]
    if len(off):
        figures["forecast"] = {
            "given": len(off) / len(going),
            "median over actual": float(np.median(off)),
            "within a factor of 2": float(np.mean((off > 0.5) & (off < 2))),
        }
    return figures


def scores_covered(ratings: np.ndarray, means: np.ndarray) -> float:
    """The report's intervals, widened as they are for a campaign that adapted."""
    unit, system = np.nonzero(~np.isnan(ratings))
    covered = []
    for one in rank_ratings(system, unit, np.zeros_like(unit), ratings[unit, system]).systems:
        if one.interval:
            low, high = (np.array(one.interval) - one.score) * critical_value(one.n) / 1.96
            covered.append(low <= means[one.name] - one.score <= high)
    return float(np.mean(covered))


def false_winners(source: Source, null: Null) -> dict:
    """With no true gap and a look every few blocks, the share of runs that ever find one."""
    goals = {"best": Goal("best"), "rank": Goal("rank"), "baseline": Goal("baseline", 0, 0)}
    cases = {name: (source, goal, True) for name, goal in goals.items()}
    two = copy(source).keep_extremes()
    cases["two systems, in the order of work"] = (two, Goal("rank"), False)
    cases["two systems"] = (two, Goal("rank"), True)
    figures = {}
    for name, (systems, goal, endless) in cases.items():
        found, naive = np.zeros((2, RUNS), bool)
        blocks = NULL_BLOCKS if endless else min(NULL_BLOCKS, source.size)
        looks = play(
            systems,
            "adaptive",
            goal,
            RUNS,
            blocks,
            endless=endless,
            null=null,
            batch=SMALL_BATCH,
            growth=0,
        )
        for look in looks:
            race, gaps = look.race, look.race.gaps
            some_pair = (race.questions & race.decided).any(axis=(1, 2))
            found |= race.done if goal.aim == "best" else some_pair
            naive |= (gaps.mean**2 * (gaps.units - 1) > 1.96**2 * gaps.variance)[:, 0, 1]
        figures[name] = float(found.mean())
    return figures | {"two systems, ordinary interval": float(naive.mean())}
