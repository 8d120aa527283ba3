"""Ratings with a row for each system that produced the rated text."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotation.reports.observations import Observations
from annotation.reports.rows import Codes, Comparisons, Floats, Mask, Ratings
from metrics.estimate import Estimate
from metrics.ranking import Cells
from metrics.ranking.intervals import Bounds

Figures = dict[str, dict[str, Estimate]]  # by figure, then by system


@dataclass(frozen=True)
class Credits:
    observations: Observations
    rows: Ratings
    system: NDArray[Any]  # names

    @classmethod
    def of(cls, ratings: Ratings, observations: Observations) -> Self:
        rows, system = observations.credited(ratings.slot)
        return cls(observations, ratings[rows], np.array(observations.systems, object)[system])

    def where(self, kept: Mask) -> Self:
        return self if kept.all() else replace(self, rows=self.rows[kept], system=self.system[kept])

    @property
    def places(self) -> tuple[NDArray[Any], Codes, Codes]:
        return self.system, self.rows.segment, self.rows.annotator

    @property
    def document(self) -> Codes | None:
        return self.observations.segments.documents_of(self.rows.segment)

    @cached_property
    def cells(self) -> Cells:
        return Cells(*self.places, self.document)

    def per_source_word(self, amount: Floats, bounds: Bounds = (0, None)) -> dict[str, Estimate]:
        """Segments without a source are left out."""
        words = self.observations.segments.lengths[self.rows.segment]
        kept = words > 0
        return self.where(kept).cells.rates(amount[kept], words[kept], bounds) if kept.any() else {}


def credited_pairs(judged: Comparisons, observations: Observations) -> tuple[Codes, Codes, Codes]:
    """An entry for each two systems that a comparison's texts came from: its row, and both."""
    rows, first = observations.credited(judged.first)
    again, second = observations.credited(judged.second[rows])
    return rows[again], first[again], second
