"""Two campaigns on one dataset, side by side, as one plain document."""

from collections import defaultdict
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from annotation.errors import InputError
from annotation.models import Campaign
from annotation.protocols.preference import Preference
from annotation.protocols.question import RatingQuestion
from annotation.reports.common_ground import CommonGround, Place, common_ground
from annotation.reports.criteria import analysed
from annotation.reports.criteria.agreement import overall_alpha, usual_level
from annotation.reports.criteria.answers import rated_cells
from annotation.reports.criteria.resampled import enough_documents, groups
from annotation.reports.criteria.systems import systems_section
from annotation.reports.observations import Observations
from annotation.reports.rows import Floats, codes
from annotation.reports.settings import DEFAULTS
from annotation.reports.snapshot import snapshot
from metrics.codes import combined, mid_ranks
from metrics.correlation import JudgedPairs, RatedOutputs, system_correlations
from metrics.estimate import Estimate, plain
from metrics.resampling import DECIMALS

Comparison = dict[str, Any]
STANDING = "score", "interval", "rank", "n"
MOST_DISPUTED = 20


class BySegment(NamedTuple):
    correlations: dict[str, Estimate]
    disputed: list[dict[str, Any]]


@snapshot()
def compare_campaigns(campaign: Campaign, other: Campaign) -> Comparison:
    """Criteria of the same name are paired, or else each of one with each of the other."""
    if campaign == other:
        raise InputError("Choose another campaign to compare this one with.")
    ours, theirs = Observations(campaign), Observations(other)
    for observations in (ours, theirs):
        if not observations.judgements.any():
            raise InputError(f"{observations.campaign.name} has no judgements yet.")
    common = common_ground(ours, theirs)
    questions = analysed(campaign, DEFAULTS), analysed(other, DEFAULTS)
    first, second = (
        {one.name: _part(one, observations) for one in asked}
        for asked, observations in zip(questions, (ours, theirs), strict=True)
    )
    pairs = list(product(*questions))
    return {
        "campaigns": [campaign.name, other.name],
        "simulated": any(
            one.judgements.scored().filter(assignment__annotator__simulated=True).exists()
            for one in (campaign, other)
        ),
        "segments": common.segments,
        "matched_by": common.matched_by,
        "systems": common.systems,
        "differing_systems": common.differing_systems,
        "criteria": [
            {"names": [a.name, b.name]}
            | _compared(
                [first[a.name], second[b.name]], common, _by_segment(a, b, ours, theirs, common)
            )
            for a, b in [(a, b) for a, b in pairs if a.name == b.name] or pairs
        ],
    }


def _part(question: RatingQuestion | Preference, observations: Observations) -> dict[str, Any]:
    """As much of the campaign's own report as is shown here."""
    return {
        "label": question.label,
        "higher_is_better": isinstance(question, Preference) or question.higher_is_better,
        "systems": systems_section(question, observations, DEFAULTS)["systems"],
    } | plain({"alpha": overall_alpha(question, observations, usual_level(question))})


def _compared(
    parts: list[dict[str, Any]], common: CommonGround, by_segment: BySegment
) -> dict[str, Any]:
    first, second = (
        {one["name"]: one for one in part["systems"] if one["score"] is not None} for part in parts
    )
    names = [name for name in first if name in second and name in common.systems]
    merits = (
        [scored[name]["score"] * (1 if part["higher_is_better"] else -1) for name in names]
        for scored, part in zip((first, second), parts, strict=True)
    )
    return {
        "labels": [part["label"] for part in parts],
        "higher_is_better": [part["higher_is_better"] for part in parts],
        "alpha": [part["alpha"] for part in parts],
        "systems": {
            name: [{key: scored[name][key] for key in STANDING} for scored in (first, second)]
            for name in names
        },
        "correlation": plain(system_correlations(*merits) | by_segment.correlations),
        "disputed": by_segment.disputed,
    }


def _by_segment(
    question: RatingQuestion | Preference,
    other: RatingQuestion | Preference,
    ours: Observations,
    theirs: Observations,
    common: CommonGround,
) -> BySegment:
    """Ratings are compared output by output; with a preference on either side, pair by pair."""
    if "document" in (question.per, other.per):
        return BySegment({}, [])
    back = {to: at for at, to in common.places.items()}
    sides = _judged(question, ours, {at: at for at in common.places}), _judged(other, theirs, back)
    asked = zip((question, other), sides, strict=True)
    pairs = [side for one, side in asked if isinstance(one, Preference)]
    judged = {
        places: values
        for places in (pairs or sides)[0]
        if None not in (values := [_value(side, places) for side in sides])
    }
    segment = codes(places[0][1] for places in judged)
    first, second = np.array([*judged.values()], float).reshape(-1, 2).T
    document = groups(ours, segment, enough_documents(ours, segment))
    scored = (JudgedPairs if pairs else RatedOutputs)(segment, first, second, document=document)
    items, gaps = list(judged), _rank_gaps(first, second, are_pairs=bool(pairs))
    disputed = [
        {
            "id": ours.segments.keys[segment[at]],
            "segments": [items[at][0][1], common.places[items[at][0]][1]],
            "systems": [ours.systems[system] for system, _ in items[at]],
            "gap": float(gaps[at]),
        }
        for at in np.argsort(-gaps, kind="stable")[:MOST_DISPUTED]
        if gaps[at]
    ]
    # No accuracies, which would take one campaign for the truth.
    return BySegment(scored.correlations(), disputed)


def _rank_gaps(first: Floats, second: Floats, are_pairs: bool) -> Floats:
    """As shares of all ranks. Pairs are ranked in both orders, so that neither is favoured."""
    columns = [np.r_[one, -one] if are_pairs else one for one in (first, second)]
    ours, theirs = (mid_ranks(combined(one))[: len(first)] / max(len(one), 1) for one in columns)
    return np.abs(ours - theirs).round(DECIMALS)


def _judged(
    question: RatingQuestion | Preference, observations: Observations, places: dict[Place, Place]
) -> dict[tuple[Place, ...], float]:
    """The mean rating of each common output, or the mean outcome of each pair of them."""
    if isinstance(question, RatingQuestion):
        system, segment, human = (one.tolist() for one in rated_cells(question, observations))
        cells = zip(zip(system, segment, strict=True), human, strict=True)
        return {(places[at],): value for at, value in cells if at in places}
    judged, outcomes = observations.final.comparisons(question), defaultdict(list)
    for first, second, outcome in np.c_[judged.first, judged.second, judged.outcome].tolist():
        slots = observations.slots[first], observations.slots[second]
        shown = ([places.get((one, slot.segment)) for one in slot.systems] for slot in slots)
        for a, b in product(*shown):
            if a and b:
                outcomes[min(a, b), max(a, b)].append(outcome if a < b else -outcome)
    return {pair: fmean(given) for pair, given in outcomes.items()}


def _value(judged: dict[tuple[Place, ...], float], places: tuple[Place, ...]) -> float | None:
    """For a pair of outputs that were rated one by one, the gap between their ratings."""
    if places in judged or len(places) == 1:
        return judged.get(places)
    first, second = (judged.get((place,)) for place in places)
    return None if first is None or second is None else first - second
