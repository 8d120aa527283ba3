"""People's answers on one criterion, in the forms that agreement and correlation need."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotation.protocols.preference import Preference
from annotation.protocols.question import RatingQuestion
from annotation.reports.criteria.repeats import rows_for
from annotation.reports.criteria.resampled import enough_documents
from annotation.reports.observations import Observations
from annotation.reports.rows import Codes, Comparisons, Floats, Mask, Ratings
from metrics.codes import combined, first_rows, sizes_of
from metrics.resampling import DECIMALS


@dataclass(frozen=True)
class Answers:
    """Ratings, or preferences with the two slots of each pair in one fixed order."""

    slots: Codes  # one row of them for ratings, two for preferences
    annotator: Codes
    segment: Codes
    value: Floats
    is_first: Mask  # this annotator's first word on it

    @classmethod
    def to(cls, question: RatingQuestion | Preference, observations: Observations) -> Answers:
        return cls.of(rows_for(question, observations))

    @classmethod
    def of(cls, judged: Ratings | Comparisons) -> Answers:
        if isinstance(judged, Ratings):
            slots, value = judged.slot[None], judged.value.round(DECIMALS)
            return cls(slots, judged.annotator, judged.segment, value, judged.repeat == 0)
        slots = np.sort([judged.first, judged.second], axis=0)
        value = np.where(slots[0] == judged.first, judged.outcome, -judged.outcome).astype(float)
        return cls(slots, judged.annotator, judged.segment, value, judged.repeat == 0)

    @property
    def unit(self) -> Codes:
        return combined(*self.slots)

    def by_document(self, observations: Observations) -> bool:
        shared = sizes_of(self.unit[self.is_first]) > 1
        return enough_documents(observations, self.segment[self.is_first][shared])


class RatedCells(NamedTuple):
    """Each rated output's mean, in which every annotator weighs the same. Higher is better."""

    system: Codes
    segment: Codes
    human: Floats


def rated_cells(question: RatingQuestion, observations: Observations) -> RatedCells:
    ratings = observations.final.ratings(question)
    rows, system = observations.credited(ratings.slot)
    segment = ratings.segment[rows]
    cell = combined(segment, system)
    person = combined(cell, ratings.annotator[rows])
    own = np.bincount(person, ratings.value[rows]) / np.bincount(person)
    annotators = np.bincount(cell[first_rows(person)])
    human = np.bincount(cell[first_rows(person)], own) / annotators
    # A file's own number is left as it is, as the tools that published correlations leave it.
    computed = (np.bincount(cell) > 1) | (question.kind != "measure")
    human = np.where(computed, human.round(DECIMALS), human)
    first, direction = first_rows(cell), 1 if question.higher_is_better else -1
    return RatedCells(system[first], segment[first], direction * human)
