"""Replaces tests and intervals that assume a fixed sample, where the results chose the sample."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import ndtri

from annotation.models import Campaign, State
from annotation.protocols.goal import Goal
from annotation.protocols.preference import Preference
from annotation.protocols.question import RatingQuestion
from annotation.reports.criteria import ranking_method
from annotation.reports.desk.progress import places_left
from annotation.reports.observations import Observations
from annotation.reports.prose.phrases import joined
from annotation.reports.verdicts.evidence import Evidence, gap_interval
from annotation.reports.verdicts.wording import assumptions, finding
from metrics.planning.verdicts import SIGNATURE, Verdict, critical_value
from metrics.ranking import significance
from metrics.ranking.intervals import Bounds
from metrics.ranking.table import Difference

ORDINARY = float(ndtri(0.975))  # standard errors to the end of an ordinary interval, at the least
TOO_FEW = "Too little has been judged for an interval that allows for stopping early."
NO_WMT = "WMT’s procedures assume a fixed amount of work, so ours is used."
UNEVEN_MIX = "Mean z depends on which systems were still being judged, so go by the score."
UNEVEN_RIVALS = "Only the score allows for how unevenly the pairs were drawn, so go by that."
BOUNDS: dict[str, Bounds] = {
    **dict.fromkeys(["expected_wins", "mean"], (0, 1)),  # of preferences
    **dict.fromkeys(["hter", "j2450", "seconds", "seconds_per_word"], (0, None)),
    "best_worst": (-1, 1),
    "per_word_score": (None, 100),
}


def reason(campaign: Campaign) -> str | None:
    """Why ordinary intervals would not hold, if they would not."""
    if campaign.adapted:
        return "Adaptive mode chose which systems were judged as results came in."
    # To leave a budget as it is, having seen the verdict, is also to stop early.
    if not (campaign.watched_since and (campaign.budget or places_left(campaign))):
        return None
    if campaign.state == State.CLOSED:
        return "The campaign had a goal, and was stopped before all items were judged."
    return "The campaign has had a goal, and may be stopped before all items are judged."


def sequential_section(
    question: RatingQuestion | Preference,
    observations: Observations,
    section: dict[str, Any],
    goal: Goal | None,
) -> dict[str, Any]:
    """The keys of the systems' `section` that change. `goal` is given for its own criterion."""
    evidence = Evidence(question, observations)
    verdict = evidence.verdict(goal) if goal else None
    told = goal and {
        "goal": goal.title,
        "margin": goal.margin_for(question),
        "status": verdict.status if verdict else "not yet",
        "finding": finding(verdict, evidence.systems),
    }
    units = evidence.units_by_name
    for estimate, count, bounds in _estimates(question, section, units):
        widen(estimate, count, bounds)
    notes = [section["note"], *assumptions(observations.campaign, evidence)]
    if observations.campaign.adapted:
        notes.append(UNEVEN_RIVALS if isinstance(question, Preference) else UNEVEN_MIX)
    changed = {
        "verdict": told,
        "method": ranking_method.sequential_method(question, section["signature"], evidence.unit),
        "note": joined(notes) or None,
        "resampled": f"{evidence.unit}s",
        "signature": "|".join([*_model(section["signature"]), SIGNATURE]),
    }
    if (verdict := verdict or evidence.verdict(Goal())) is None:
        return changed
    rises = isinstance(question, Preference) or question.higher_is_better
    return changed | _tests(section["systems"], evidence.systems, verdict, rises)


def _model(signature: str) -> list[str]:
    return [part for part in signature.split("|") if not part.startswith(("tests:", "lopsided:"))]


def _estimates(
    question: RatingQuestion | Preference, section: dict[str, Any], units: dict[str, int]
) -> Iterator[tuple[dict[str, Any], int, Bounds]]:
    """Every estimate about a system, with the units that it rests on and its limits."""
    own = {} if isinstance(question, Preference) else dict.fromkeys(["", "mean"], question.bounds)
    limits = BOUNDS | own
    for system in section["systems"]:
        for key, estimate in [("", system), *system["figures"].items()]:
            yield estimate, units[system["name"]], limits.get(key, (None, None))
    for match in section.get("head_to_head", ()):
        yield match["share"], min(match["share"]["n"], units[match["system"]]), (0, 1)
    for entry in section.get("errors", ()):
        for name, estimate in entry["systems"].items():
            yield estimate, units[name], (0, None)


def widen(estimate: dict[str, Any], units: int, bounds: Bounds) -> None:
    if not estimate["interval"]:
        return
    factor = float(critical_value(units)) / ORDINARY
    if math.isinf(factor):
        estimate.update({"interval": None} | ({"reason": TOO_FEW} if "reason" in estimate else {}))
        return
    value = estimate["value"] if "value" in estimate else estimate["score"]
    below, above = (value - estimate["interval"][0], estimate["interval"][1] - value)
    ends = np.clip([value - factor * below, value + factor * above], *bounds)
    estimate["interval"] = tuple(ends.tolist())


def _tests(
    systems: list[dict[str, Any]], names: list[str], verdict: Verdict, higher_is_better: bool
) -> dict[str, Any]:
    """Systems stay in the order of their scores."""
    order = [names.index(system["name"]) for system in systems]
    tested = significance.Verdict(np.array(order, int), verdict.ranks, verdict.low > 0, verdict.p)
    differences = []
    for better, worse in combinations(order, 2):
        if not verdict.units[better, worse]:
            continue
        if verdict.relation(better, worse) == "worse":
            better, worse = worse, better
        # A verdict says how much better a system is, and a report how much higher its score.
        pair = (better, worse) if higher_is_better else (worse, better)
        difference = Difference(
            names[better],
            names[worse],
            gap=float(verdict.gap[pair]),
            interval=gap_interval(verdict, *pair),
            n=round(verdict.units[better, worse]),
            p=float(verdict.p[better, worse]),
            significant=verdict.relation(better, worse) == "better",
        )
        differences.append(asdict(difference))
    return {
        "systems": [
            system | {"rank": tuple(verdict.ranks[at].tolist()), "cluster": cluster}
            for system, at, cluster in zip(systems, order, tested.clusters().tolist(), strict=True)
        ],
        "differences": differences,
    }
