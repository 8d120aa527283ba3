"""How well a perfect metric would follow people, judging by how they follow each other."""

from math import isclose
from typing import Any

import numpy as np

from annotation.protocols.preference import Preference
from annotation.protocols.question import RatingQuestion
from annotation.reports.criteria.answers import Answers
from annotation.reports.criteria.resampled import groups
from annotation.reports.observations import Observations
from annotation.reports.rows import Codes, Floats, Mask
from metrics.codes import combined
from metrics.correlation import preference_ceilings, rating_ceilings, system_ceilings
from metrics.correlation.halves import halves
from metrics.correlation.reliability import without_harshness
from metrics.estimate import Estimate


def ceilings(
    question: RatingQuestion | Preference,
    observations: Observations,
    standings: list[dict[str, Any]],
    references: list[str],
    by_document: bool,
) -> dict[str, Estimate]:
    answers, compared = Answers.to(question, observations), isinstance(question, Preference)
    slots, first = answers.slots[:, answers.is_first], answers.is_first
    segment, annotator, value = (
        answers.segment[first],
        answers.annotator[first],
        answers.value[first],
    )
    unit, contestant = combined(*slots), ~np.isin(observations.systems, references)

    scored = [one for one in standings if one["score"] is not None]
    # Harshness does not count against a score that allows for it.
    adjusted = not compared and any(not isclose(one["score"], one["mean"]) for one in scored)
    fair = without_harshness(unit, annotator, value) if adjusted else value
    row, means, sizes = halves(unit, annotator, fair, singly=compared)
    kept = contestant & np.isin(observations.systems, [one["name"] for one in scored])
    splits = [_system_means(observations, slots[:, row], split, kept) for split in means]
    found = system_ceilings(splits, 2 * len(value) / (sizes.sum() or 1))
    if question.per == "document":
        return found

    if compared:
        at = np.flatnonzero(contestant[observations.first_system(slots)].all(axis=0))
        item = unit[at]
    else:
        at, system = observations.credited(slots[0])
        at, system = at[contestant[system]], system[contestant[system]]
        item = combined(unit[at], system)
    return found | (preference_ceilings if compared else rating_ceilings)(
        segment[at], item, annotator[at], value[at], groups(observations, segment[at], by_document)
    )


def _system_means(
    observations: Observations, slots: Codes, split: Floats, kept: Mask
) -> list[Floats]:
    """A preference for a pair's first slot counts against its second."""
    at, system = observations.credited(slots.ravel())
    values = np.hstack([split, -split])[:, at]
    count = np.bincount(system, minlength=len(kept))
    kept = kept & (count > 0)
    return [np.bincount(system, half, len(kept))[kept] / count[kept] for half in values]
