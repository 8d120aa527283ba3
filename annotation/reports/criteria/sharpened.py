"""Scores of a partly judged test set, narrowed by what metrics and texts say of all of it."""

from dataclasses import asdict
from functools import cached_property, lru_cache
from itertools import compress, pairwise
from typing import Any

import numpy as np
from django.db.models import Avg
from django.db.models.functions import Length, Trim

from annotation.models import Output
from annotation.models.texts import texts_of
from annotation.protocols.preference import Preference
from annotation.protocols.question import RatingQuestion
from annotation.reports.criteria.sequential import widen
from annotation.reports.observations import Observations
from annotation.reports.rows import Codes, Floats, Mask, Ratings
from annotation.reports.verdicts.evidence import drawn_units
from metrics.planning.control_variates import LEAST_SCORED, ControlVariates
from metrics.planning.predictors import text_predictors
from metrics.planning.sharpening import CannotSharpenError, Sharpened, sharpen
from metrics.ranking.intervals import Bounds

# With more of the outputs rated, there is next to nothing left to predict.
MOSTLY_RATED = 0.9
# Comparing more outputs than this would hold a report up, so only stored scores are used.
MOST_COMPARED = 50_000
LEAST_GAIN = 1.05

ADAPTED = "That needs a random sample for each system, and here the results chose what was judged."
PROCEDURE = "WMT’s procedures have their own scores."
NO_PREDICTORS = "It needs a metric’s scores for every segment."
UNEVEN = "Some systems have no output for a part of the test set."
NO_GAIN = "The metrics and texts predict too little of these judgements."
NOT_OUR_SAMPLE = (
    "These segments were chosen in another tool. Use the sharpened scores only if they were"
    " drawn at random."
)

# A running campaign is reported on again and again, with the same texts.
_kept_text_predictors = lru_cache(maxsize=1)(text_predictors)


class Sharpener:
    """Holds what all of a report's criteria share. Segments are numbered by their place in it."""

    def __init__(self, observations: Observations, is_random: bool) -> None:
        self.observations, self.is_random = observations.final, is_random

    def section(
        self, question: RatingQuestion | Preference, part: dict[str, Any]
    ) -> dict[str, Any] | None:
        """None where it does not apply. Otherwise it has either `systems` or a `reason`."""
        if isinstance(question, Preference) or question.per != "segment" or not part["systems"]:
            return None
        ratings = self.observations.ratings(question)
        rows, system = self.observations.credited(ratings.slot)
        rated = np.zeros_like(self._has_output)
        rated[system, ratings.segment[rows]] = True
        share = rated.sum() / self._has_output[rated.any(axis=1)][:, self._numbers].sum()
        if share > MOSTLY_RATED:
            return None
        try:
            found = self._sharpened(ratings[rows], system, question.bounds, part["procedure"])
        except CannotSharpenError as error:
            return {"systems": [], "reason": str(error)}
        systems = self._systems(found, [one["name"] for one in part["systems"]])
        if part["sequential"]:
            self._widen(systems, ratings.segment, question.bounds)
        judgements = len(np.unique(ratings.judgement))
        gains = {"scores": found.score_gain, "gaps": found.gap_gain}
        return {
            "systems": systems,
            "reason": None,
            "caution": None if self.is_random else NOT_OUR_SAMPLE,
            "predictors": list(self._predictors),
            "judgements": judgements,
            "gain": gains,
            "judgements_saved": {
                key: gain and round(judgements * (np.clip(gain, 1, 1 / share) - 1))
                for key, gain in gains.items()
            },
        }

    def _sharpened(
        self, rows: Ratings, system: Codes, bounds: Bounds, procedure: str | None
    ) -> Sharpened:
        if self.observations.campaign.adapted:
            raise CannotSharpenError(ADAPTED)
        if procedure:
            raise CannotSharpenError(PROCEDURE)
        if not self._predictors:
            raise CannotSharpenError(NO_PREDICTORS)
        if not _is_complete(self._has_output[:, self._numbers])[system].all():
            raise CannotSharpenError(UNEVEN)
        found = sharpen(
            self._variates,
            system,
            np.searchsorted(self._numbers, rows.segment),
            rows.annotator,
            rows.value,
            documents=self.observations.segments.documents_of(self._numbers),
            bounds=bounds,
        )
        if max(found.score_gain, found.gap_gain or 1) < LEAST_GAIN:
            raise CannotSharpenError(NO_GAIN)
        return found

    def _widen(self, systems: list[dict[str, Any]], judged: Codes, bounds: Bounds) -> None:
        """Like the plain intervals, for the work may stop at any look."""
        units = len(np.unique(drawn_units(self.observations, judged)))
        for one in systems:
            widen(one["score"], units, bounds)
        for one in systems[:-1]:
            widen(one["gap_to_next"], units, (None, None))

    def _systems(self, found: Sharpened, names: list[str]) -> list[dict[str, Any]]:
        codes = [*map(self.observations.systems.index, names)]
        gaps = [asdict(found.gaps[pair]) for pair in pairwise(codes)]
        return [
            {"name": name, "score": asdict(found.scores[code]), "gap_to_next": gap}
            for name, code, gap in zip(names, codes, [*gaps, None], strict=True)
        ]

    @cached_property
    def _has_output(self) -> Mask:
        """By system and segment number. An imported score tells of an output that we lack."""
        found = self.observations.has_output.copy()
        for metric in self.observations.metrics.values():
            found |= np.isfinite(metric.segments)
        return found

    @cached_property
    def _lengths(self) -> Floats:
        """The characters of each segment's average output; NaN without texts."""
        found = self.observations.has_output[:, self.observations.segments.kept]
        complete = compress(self.observations.systems, _is_complete(found[:, found.any(axis=0)]))
        systems = self.observations.campaign.dataset.contestants.filter(name__in=[*complete])
        rows = Output.objects.filter(system__in=systems).values_list("segment__number")
        averaged = rows.annotate(mean=Avg(Length(Trim("text")))).order_by()
        numbers, means = np.array([*averaged], float).reshape(-1, 2).T
        lengths = np.full(len(self.observations.segments), np.nan)
        lengths[numbers.astype(int)] = means
        return lengths

    @cached_property
    def _numbers(self) -> Codes:
        """The segments that could be judged. Blank lines only separate documents."""
        segments = self.observations.segments
        kept = segments.kept & self._has_output.any(axis=0)
        if (unjudged := kept & ~self.observations.is_judged).any():
            for number in np.flatnonzero(unjudged & (self._lengths == 0)):
                kept[number] = bool((segments.sources[number] or "").strip())
        return np.flatnonzero(kept)

    @cached_property
    def _predictors(self) -> dict[str, Floats]:
        metrics = self.observations.metrics.items()
        found = self._from_texts() | {name: one.segments[:, self._numbers] for name, one in metrics}
        return {
            name: scores
            for name, scores in found.items()
            if _is_complete(np.isfinite(scores)).any()
        }

    def _from_texts(self) -> dict[str, Floats]:
        observations, numbers = self.observations, self._numbers.tolist()
        if len(numbers) * len(observations.systems) > MOST_COMPARED:
            return {}
        dataset = observations.campaign.dataset
        systems = {one.name: one for one in dataset.contestants}
        outputs = texts_of(systems[name] for name in observations.systems)
        references = texts_of(dataset.systems.filter(is_reference=True))
        return _kept_text_predictors(
            tuple(_column(texts, numbers) for texts in outputs),
            tuple(_column(texts, numbers) for texts in references),
        )

    @cached_property
    def _variates(self) -> ControlVariates:
        return ControlVariates(self._predictors.values(), self._lengths[self._numbers])


def _is_complete(known: Mask) -> Mask:
    return known.sum(axis=-1) >= LEAST_SCORED * known.shape[-1]


def _column(texts: dict[int, str], numbers: list[int]) -> tuple[str | None, ...]:
    """Texts that came with the judgements would make judged segments look unlike the others."""
    column = tuple(map(texts.get, numbers))
    is_known = np.array([text is not None for text in column])
    return column if _is_complete(is_known) else (None,) * len(column)
