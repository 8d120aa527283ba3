"""Turns stored judgements into the ratings and comparisons that statistics are made of."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import chain, combinations, pairwise
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet

from annotation.models import Campaign, System
from annotation.protocols.preference import Preference
from annotation.protocols.question import Question, RatingQuestion
from annotation.reports.rows import (
    NONE,
    Codes,
    Comparisons,
    Mask,
    Ratings,
    codes,
    earlier_equals,
    spread,
)
from annotation.reports.scored import ScoredJudgements, numbered
from annotation.reports.segments import Segments, chosen_annotators
from annotation.reports.settings import DEFAULTS, Settings
from annotation.reports.stored_scores import Metric, StoredScore, chosen_metrics, stored_scores
from annotation.reports.ties import counted_ties


class Slot(NamedTuple):
    """One text on a screen, and the systems that produced it."""

    segment: int
    systems: tuple[int, ...]


class Observations:
    """What passes the filters of a campaign's scored judgements, less tutorial and check items.

    Systems and annotators are numbered in the order of their names, and slots in the order of
    segments and systems, so that nothing depends on the database's ids.
    """

    def __init__(
        self,
        campaign: Campaign,
        settings: Settings = DEFAULTS,
        systems: QuerySet[System] | None = None,
        scored: ScoredJudgements | None = None,
    ) -> None:
        self.campaign, self.settings = campaign, settings
        self.segments = Segments(campaign.dataset, settings)
        own = campaign.dataset.contestants if systems is None else systems
        self.systems, self._system_codes = numbered(own)
        self.scored = ScoredJudgements(campaign) if scored is None else scored
        self.annotators = self.scored.annotators
        self.chosen_annotators = chosen_annotators(self.annotators, settings)
        self._output_system = codes(
            self._system_codes.get(pk, NONE) for pk in self.scored.outputs.system_id.tolist()
        )
        self._number_slots()
        self._remembered: dict[tuple[str, str], Any] = {}

    def check_items(self, purpose: str) -> Observations:
        """The same view of the `damaged` or `repeat` copies. Match their systems by name."""
        systems = self.campaign.dataset.systems.filter(purpose=purpose)
        return Observations(self.campaign, self.settings, systems, self.scored)

    @cached_property
    def adjudicated(self) -> set[int]:
        """The tasks whose final answers count. A report on named annotators is theirs alone."""
        counted = np.intersect1d(codes(self.scored.finals), self.counted).tolist()
        return set() if self.settings.annotator else {self.scored.finals[at][0] for at in counted}

    @cached_property
    def final(self) -> Observations:
        """The view that scores systems, in which a final answer stands in for each original.

        So an adjudicated item weighs as much as it did before, and needs no annotator of its own.
        """
        if not self.adjudicated:
            return self
        view = copy(self)
        view.scored, view._remembered, view.final = copy(self.scored), {}, view
        view.scored.answers = list(self.scored.answers)
        for at, (_, answers) in self.scored.finals.items():
            view.scored.answers[at] = answers
        return view

    @cached_property
    def counted(self) -> Codes:
        """The scored judgements of which something is left."""
        return np.unique(self.scored.judgement[self._slot_at != NONE])

    @cached_property
    def judgements(self) -> Codes:
        """How many each annotator has."""
        return np.bincount(self.scored.annotator[self.counted], minlength=len(self.annotators))

    @cached_property
    def is_judged(self) -> Mask:
        """By segment number."""
        return np.bincount(self._slot_segment, minlength=len(self.segments)) > 0

    @property
    def judged_segments(self) -> int:
        return int(self.is_judged.sum())

    @cached_property
    def has_output(self) -> Mask:
        """By system and segment number."""
        found, own = np.zeros((len(self.systems), len(self.segments)), bool), self._output_system
        found[own[own != NONE], self.scored.outputs.segment[own != NONE]] = True
        return found

    def ratings(self, question: RatingQuestion) -> Ratings:
        """The rows are shared by all sections, so leave them unchanged."""
        key = "ratings", question.model_dump_json()
        if key not in self._remembered:
            rows = self._answers(question, keep_none=False)
            texts = self.texts(rows.slot) if question.reads_output else [""] * len(rows)
            # An imported post-edit may lack the output that it would be measured against.
            rows = rows[np.fromiter((text is not None for text in texts), bool)]
            present = (text for text in texts if text is not None)
            values = map(question.rating, rows.answer, present, strict=True)
            self._remembered[key] = replace(rows, value=np.fromiter(values, float))
        return self._remembered[key]

    def ranks(self, question: Preference) -> Ratings:
        """Each slot's rank on its screen: 1 for the best, NaN if it was left unranked."""
        rows = self._answers(question, keep_none=True)
        return replace(rows, value=rows.answer.astype(float))

    def comparisons(self, question: Preference) -> Comparisons:
        """What annotators said. See also `derived_ties`."""
        key = "comparisons", question.name
        if key not in self._remembered:
            self._remembered[key] = self._compare(question)
        return self._remembered[key]

    def derived_ties(self) -> tuple[Codes, Codes, Codes]:
        """Both systems and the segment of each tie between equal outputs, which nobody saw."""
        people = self.scored.annotator_codes.items()
        chosen = [pk for pk, code in people if self.chosen_annotators[code]]
        ties = counted_ties(self.campaign, None if self.chosen_annotators.all() else chosen)
        pairs = (pair for tie in ties for pair in [*combinations(tie.outputs, 2)] * tie.times)
        system, segment, kept = self.placed(pairs)
        return system[0, kept], system[1, kept], segment[kept]

    def placed(self, pairs: Iterable[tuple[int, int]]) -> tuple[Codes, Codes, Mask]:
        """For pairs of outputs' ids: both systems, the segment, and whether it is in this view."""
        outputs = self.scored.outputs.places(codes(chain.from_iterable(pairs))).reshape(-1, 2).T
        system, segment = self._output_system[outputs], self.scored.outputs.segment[outputs[0]]
        return system, segment, (system != NONE).all(axis=0) & self.segments.kept[segment]

    def credited(self, slot: Codes) -> tuple[Codes, Codes]:
        """An entry for each system in each of these slots: its row in `slot`, and the system."""
        row, place = spread(np.diff(self._system_starts)[slot])
        return row, self._slot_systems[self._system_starts[slot[row]] + place]

    def first_system(self, slot: Codes) -> Codes:
        return self._slot_systems[self._system_starts[slot]]

    def system_names(self, slot: int) -> list[str]:
        return [self.systems[system] for system in self.slots[slot].systems]

    def texts(self, slot: Codes) -> list[str | None]:
        return [*map(self.scored.outputs.texts.__getitem__, self._slot_output[slot].tolist())]

    @cached_property
    def outputs(self) -> dict[tuple[int, int], str | None]:
        """By system and segment number."""
        outputs = self.scored.outputs
        places = zip(self._output_system.tolist(), outputs.segment.tolist(), strict=True)
        return {at: text for at, text in zip(places, outputs.texts, strict=True) if at[0] != NONE}

    @cached_property
    def slots(self) -> list[Slot]:
        systems, ends = self._slot_systems.tolist(), pairwise(self._system_starts.tolist())
        return [
            Slot(segment, tuple(systems[start:end]))
            for segment, (start, end) in zip(self._slot_segment.tolist(), ends, strict=True)
        ]

    @cached_property
    def stored_scores(self) -> list[StoredScore]:
        return stored_scores(self.campaign.dataset)

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        return chosen_metrics(
            self.campaign.dataset, self.stored_scores, self.systems, self.segments, self.settings
        )

    def _number_slots(self) -> None:
        """A tutorial or check item, or one that is filtered out, has the slot NONE."""
        scored = self.scored
        system, first = self._output_system[scored.output], scored.output[scored.slot_starts]
        segment = scored.outputs.segment[first]
        kept = np.flatnonzero(
            (self._output_system[first] != NONE)
            & self.segments.kept[segment]
            & self.chosen_annotators[scored.annotator[scored.judgement]]
        )
        starts, sharers = scored.slot_starts[kept], scored.sharers[kept]
        # Each round tells apart the slots that were alike up to that system.
        code = segment[kept]
        for nth in range(sharers.max(initial=1)):
            following = np.where(nth < sharers, system.take(starts + nth, mode="clip") + 1, 0)
            code = code * (len(self.systems) + 1) + following
            _, example, code = np.unique(code, return_index=True, return_inverse=True)
        self._slot_at = np.full(len(first), NONE)
        self._slot_at[kept] = code
        self._slot_segment, self._slot_output = segment[kept[example]], first[kept[example]]
        slot, nth_system = spread(sharers[example])
        self._slot_systems = system[starts[example][slot] + nth_system]
        self._system_starts = np.r_[0, np.cumsum(sharers[example])]

    def _slots_asked(self, question: Question) -> Codes:
        """An answer about a document counts only if all of that document does."""
        if question.per == "segment":
            return self._slot_at
        scored = self.scored
        first_row = (
            scored.starts[scored.judgement] + scored.place % scored.columns[scored.judgement]
        )
        slots = self._slot_at.copy()
        slots[first_row[self._slot_at == NONE]] = NONE
        return slots

    def _answers(self, question: Question, keep_none: bool) -> Ratings:
        # An answer per document has a value for each slot of the first row.
        given = [answers.get(question.name, ()) for answers in self.scored.answers]
        judgement, place = spread(codes(map(len, given)))
        answer = np.fromiter(chain.from_iterable(given), object)
        at = self.scored.starts[judgement] + place
        slot = self._slots_asked(question)[at]
        kept = slot != NONE
        if not keep_none:
            kept &= np.fromiter((value is not None for value in answer), bool)
        judgement, slot = judgement[kept], slot[kept]
        return Ratings(
            judgement=judgement,
            annotator=self.scored.annotator[judgement],
            segment=self._slot_segment[slot],
            repeat=earlier_equals(slot, self.scored.annotator[judgement]),
            slot=slot,
            place=place[kept],
            value=np.full(len(slot), np.nan),
            answer=answer[kept],
            position=self.scored.position[at[kept]],
            columns=self.scored.columns[judgement],
            seconds=(self.scored.seconds / self.scored.sizes)[judgement],
        )

    def _compare(self, question: Preference) -> Comparisons:
        stated = [
            list(question.comparisons(answers[question.name], pairs))
            if question.name in answers
            else ()
            for answers, pairs in zip(self.scored.answers, self.scored.pairs, strict=True)
        ]
        judgement, _ = spread(codes(map(len, stated)))
        found = codes(chain.from_iterable(chain.from_iterable(stated))).reshape(-1, 3).T
        at, outcome = self.scored.starts[judgement] + found[:2], found[2]
        slots = self._slots_asked(question)[at]
        kept = np.flatnonzero((slots != NONE).all(axis=0))
        kept = kept[np.equal(*self._slot_segment[slots[:, kept]])]
        judgement, at, slots = judgement[kept], at[:, kept], slots[:, kept]
        return Comparisons(
            judgement=judgement,
            annotator=self.scored.annotator[judgement],
            segment=self._slot_segment[slots[0]],
            repeat=earlier_equals(*np.sort(slots, axis=0), self.scored.annotator[judgement]),
            first=slots[0],
            second=slots[1],
            outcome=outcome[kept],
            first_position=self.scored.position[at[0]],
            second_position=self.scored.position[at[1]],
        )
