"""How well a perfect metric would follow people, judging by how they follow each other."""

from typing import NamedTuple

import numpy as np

from annotation.protocols.preference import Preference
from annotation.protocols.question import RatingQuestion
from annotation.reports.criteria.answers import DECIMALS, Answers
from annotation.reports.criteria.resampled import groups
from annotation.reports.observations import Observations
from annotation.reports.rows import Codes, Floats, Mask, spread
from metrics.codes import combined
from metrics.correlation import JudgedPairs, RatedOutputs, segment_ceilings, system_ceilings
from metrics.estimate import Estimate


class Halves(NamedTuple):
    """For each item that several people judged: every other one of them, and the rest."""

    row: Codes  # one of its answers
    means: Floats  # a row for each half
    sizes: Codes  # likewise


def ceilings(
    question: RatingQuestion | Preference,
    observations: Observations,
    references: list[str],
    by_document: bool,
) -> dict[str, Estimate]:
    answers, compared = Answers.to(question, observations), isinstance(question, Preference)
    # Metrics are set against single preferences, but against means of ratings.
    halves = _halves(answers, singly=compared)
    scored = ~np.isin(observations.systems, references)
    slots, segment = answers.slots[:, halves.row], answers.segment[halves.row]
    one, other = _system_means(observations, slots, halves.means, scored)
    found = system_ceilings(one, other, 2 * answers.is_first.sum() / (halves.sizes.sum() or 1))
    if question.per == "document":
        return found
    if compared:
        at = np.flatnonzero(scored[observations.first_system(slots)].all(axis=0))
    else:
        at, system = observations.credited(slots[0])
        at = at[scored[system]]
    one, other = halves.means[:, at]
    pairs = (JudgedPairs if compared else RatedOutputs)(
        segment[at], one, other, document=groups(observations, segment[at], by_document)
    )
    people = np.bincount(combined(answers.unit[answers.is_first]))
    gain = 1 if compared or not len(at) else np.mean(1 / halves.sizes) / np.mean(1 / people)
    return found | segment_ceilings(pairs, float(gain))


def _halves(answers: Answers, singly: bool) -> Halves:
    unit = answers.unit
    rows = np.lexsort((answers.annotator, unit))
    rows = rows[answers.is_first[rows]]
    people = np.bincount(combined(unit[rows]))
    owner, place = spread(people)
    used = (people[owner] > 1) & ((place < 2) | (not singly))
    rows, place = rows[used], place[used]
    half = 2 * combined(owner[used]) + place % 2
    sizes = np.bincount(half)
    means = (np.bincount(half, answers.value[rows]) / sizes).round(DECIMALS)
    return Halves(rows[place == 0], means.reshape(-1, 2).T, sizes.reshape(-1, 2).T)


def _system_means(observations: Observations, slots: Codes, halves: Floats, scored: Mask) -> Floats:
    """A preference for a pair's first slot counts against its second."""
    at, system = observations.credited(slots.ravel())
    values = np.hstack([halves, -halves])[:, at]
    count = np.bincount(system, minlength=len(scored))
    kept = scored & (count > 0)
    return np.array([np.bincount(system, half, len(scored))[kept] / count[kept] for half in values])
