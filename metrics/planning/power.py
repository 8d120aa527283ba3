"""The chance that a study shows a gap, under the tests of `metrics.ranking`.

An item is a segment with all its systems. Ratings have gaps in their own points. Preferences have
them in wins less losses for each 100 comparisons, so that a win rate of 55% is a gap of 10.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from metrics.resampling import FEWEST_DOCUMENTS, FEWEST_UNITS, LEVEL, Floats, effective_number

MOST_ITEMS = 10**9
HOLM_STEPS = 8  # enough for the count of other differences to settle


@dataclass(frozen=True)
class Variation:
    """How the gap between two systems varies from item to item, each judged once."""

    sd: float
    from_documents: float = 0  # the share of the variance that a document's segments have in common
    from_annotators: float = 0  # the share that more judgements of an item would average out
    scores: tuple[float, ...] = ()  # of systems as far apart as the study's will be, if known
    # The rest is known only for particular systems.
    skew: float = 0  # of the better one's lead; above 0 if the worse one has the rare large errors
    kurtosis: float = 0  # beyond the normal distribution's
    field: float = 1  # for preferences, the variance of all pairs over that of these


@dataclass(frozen=True)
class Pilot:
    variation: Variation
    segments: int
    error: float  # the standard error of the variance, as a share of it


def sd_of_preferences(ties: float) -> float:
    """For two systems that are nearly level, which is when a study has to be large."""
    return 100 * math.sqrt(1 - ties)


def comparison_layout(systems: int, outputs: int, ties: float, best_worst: bool = False) -> float:
    """The variance of a gap for each item, as a multiple of that of a direct comparison.

    Each system is on one screen of an item, and Bradley-Terry also compares two systems through
    all the others.
    """
    through_others = 2 * (systems - 1) / systems
    if outputs == 2:
        return through_others * systems / (systems - systems % 2)  # an odd one sits out
    size = systems / math.ceil(systems / outputs)
    if best_worst:
        return through_others * 2 * size * (size - 1) ** 2 / (4 * size - 6) ** 2
    alike = min((1 + ties) / 3, 1 / 2)  # the correlation of two comparisons that share an output
    return through_others * (1 + (size - 2) * alike) / (size - 1)


@dataclass(frozen=True)
class Study:
    variation: Variation
    systems: int = 2
    level: float = LEVEL  # two-sided, for all pairs together
    documents: tuple[int, ...] = ()  # the segments in each of the test set's documents
    whole_documents: bool = False  # an item is then a document, with each segment judged
    judgements: float = 1  # for each item, as a harmonic mean
    layout: float = 1  # for preferences, from `comparison_layout`

    def power(self, gap: float, items: int) -> float:
        """The chance that a pair with this true gap is found to differ, the right way round."""
        error, units = self._error(items)
        if units < FEWEST_UNITS:
            return 0.0
        centre, width = self._threshold(items)
        return float(ndtr((gap / error - centre) / width))

    def items(self, gap: float, power: float = 0.8) -> int | None:
        """The fewest that give this power, or None if no feasible number does."""
        found = bisect_left(range(MOST_ITEMS), power, 1, key=lambda items: self.power(gap, items))
        return found if found < MOST_ITEMS else None

    def gap(self, items: int, power: float = 0.8) -> float | None:
        """The smallest that is found with this power, or None if the items allow no test."""
        error, units = self._error(items)
        if units < FEWEST_UNITS:
            return None
        centre, width = self._threshold(items)
        return error * (centre + width * float(ndtri(power)))

    def curve(self, gap: float, most: int, points: int = 40) -> list[tuple[int, float]]:
        steps = sorted({math.ceil(most * step / points) for step in range(1, points + 1)})
        return [(items, self.power(gap, items)) for items in steps]

    def _error(self, items: int) -> tuple[float, float]:
        """The standard error of a gap, and the independent units behind it."""
        sd, shared, noise = (
            self.variation.sd,
            self.variation.from_documents,
            self.variation.from_annotators,
        )
        segments, units = self._segments(items), self._units(items)
        # A pair's own meetings give 2 / systems of the evidence, and the other pairs' the rest.
        sd *= math.sqrt(1 + (self.variation.field - 1) * (1 - 2 / self.systems))
        own = max(self.layout * (1 - noise + noise / self.judgements) - shared, 0)
        return sd * math.sqrt(own / segments + shared / units), units

    def _threshold(self, items: int) -> tuple[float, float]:
        error, units = self._error(items)
        skew, kurtosis = self.variation.skew, self.variation.kurtosis
        # The correction is for samples that are large enough to meet the rare values.
        size = max(self._segments(items) * self.judgements, kurtosis)
        return _threshold(self._critical(error, units), units, skew / size**0.5, kurtosis / size)

    def _segments(self, items: int) -> float:
        return items * float(self._sizes.mean()) if self.whole_documents else items

    def _units(self, items: int) -> float:
        """Documents by their effective number. A larger test set would have more of the same."""
        sizes = self._sizes
        in_all = effective_number(sizes)
        if self.whole_documents:
            return items * in_all / len(sizes)
        if in_all < FEWEST_DOCUMENTS:
            return items
        if (share := items / float(sizes.sum())) >= 1:
            return in_all * share
        # Each document gives its share of the items, rounded up or down at random.
        due = share * sizes
        return round(items**2 / float((due**2 + due % 1 * (1 - due % 1)).sum()), 6)

    def _critical(self, error: float, units: float) -> float:
        """Holm's correction is Bonferroni's, less the pairs that have been found to differ."""
        pairs, found = math.comb(self.systems, 2), 0.0
        for _ in range(HOLM_STEPS):
            critical = -float(stdtrit(units - 1, self.level / (pairs - found) / 2))
            if not len(self._other_gaps):
                break
            found = (pairs - 1) * float(_power(self._other_gaps / error, critical, units).mean())
        return critical

    @cached_property
    def _sizes(self) -> Floats:
        return np.array(self.documents or [1], float)

    @cached_property
    def _other_gaps(self) -> Floats:
        scores = np.array(self.variation.scores)
        return np.abs(np.subtract.outer(scores, scores))[np.triu_indices(len(scores), 1)]


def _power(shift: Floats, critical: float, units: float) -> Floats:
    centre, width = _threshold(critical, units)
    return ndtr((shift - centre) / width)


def _threshold(
    critical: float, units: float, skew: float = 0, kurtosis: float = 0
) -> tuple[float, float]:
    """The normal approximation to the noncentral t, which unlike SciPy's can be solved for a gap.

    The standard error is itself estimated, so what a gap has to exceed has a centre and a width.
    `skew` and `kurtosis` are the mean's. With skew, a sample whose gap is small by chance has a
    small standard error too, so it passes more often.
    """
    wobble = 1 / (2 * (units - 1)) + kurtosis / 4  # the standard error's relative variance
    return critical * (1 - wobble / 2), math.sqrt(1 - critical * skew + critical**2 * wobble)
