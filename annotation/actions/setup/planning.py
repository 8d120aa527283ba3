"""What a design would make of a campaign's texts: its tasks, and how much work they are."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial, reduce
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef

from annotation.actions import apart
from annotation.errors import InputError
from annotation.models import Campaign, Dataset, Output
from annotation.protocols.checks import checks_beside
from annotation.protocols.design import Design
from annotation.protocols.effort import Effort, Material
from annotation.protocols.layout import PlannedTask, Stratum, plan_tasks
from annotation.protocols.protocol import Protocol
from annotation.writing import words

LONGEST_DOCUMENT = 300  # segments on one screen


@dataclass(frozen=True)
class Workload:
    items: int  # segments, or whole documents
    items_available: int
    segments: int
    systems: int
    screens: int
    screens_judged_twice: int  # or more often
    judgements: int
    checks: int  # hidden ones, beside the judgements
    equal_outputs: int  # outputs that repeat another system's, and are not shown again
    hours: float  # a rough figure, from the protocol's seconds per word
    annotators: int
    annotators_needed: int

    @property
    def hours_each(self) -> float:
        return self.hours / max(self.annotators, 1)


class TaskRow(NamedTuple):
    block: int
    slots: list[list[int]]
    columns: int
    wanted: int
    vacancies: int
    derived_tie: bool
    reserve: bool
    suggestions: list[list[dict[str, Any]]] | None = None


def check_texts_allow(dataset: Dataset, protocol: Protocol) -> None:
    segments = dataset.segments.filter(tutorial=False)
    with_text = Output.objects.filter(system=OuterRef("pk"), text__isnull=False)
    systems = dataset.contestants.filter(Exists(with_text)).count()
    if not systems:
        raise InputError("There are no system outputs to judge. Import some first.")
    if protocol.compares and systems < 2:
        raise InputError(f"{protocol.title} needs at least two systems.")
    if protocol.shows_source and not segments.filter(source__isnull=False).exists():
        raise InputError("Annotators cannot be shown the source, because none was uploaded.")
    if protocol.shows_reference and not dataset.has_references:
        raise InputError("Annotators cannot be shown a reference, because none was uploaded.")
    if protocol.unit == "document" and not segments.exclude(document="").exists():
        raise InputError("Whole-document screens need document ids, and none were uploaded.")


def copied_choices(draft: Campaign) -> dict[str, Any]:
    """The design's defaults, unless the draft was copied from a campaign that chose others."""
    return {
        "judgements_per_item": draft.judgements_per_item,
        "overlap": draft.overlap,
        "budget": draft.budget,
        "check_rate": draft.check_rate or None,
        "lease_minutes": draft.lease / timedelta(minutes=1),
    }


@apart.if_large
def workload(campaign: Campaign, design: Design) -> Workload:
    return Plan(campaign, design).workload()


class Plan:
    """The campaign's seed fixes the layout, so a preview is exactly what starting will make."""

    def __init__(self, campaign: Campaign, design: Design) -> None:
        self.campaign = campaign
        self.design = design = Design.checked(
            copied_choices(campaign)
            | {name: getattr(design, name) for name in design.model_fields_set}
        )
        self.protocol = design.adjusted_protocol()
        check_texts_allow(campaign.dataset, self.protocol)
        self.systems = list(campaign.dataset.contestants.values_list("pk", flat=True))
        self.ids, texts = self._outputs_by_segment()
        self.units = dict(enumerate(self._units(texts)))
        # For each unit and system, its text in every segment of the unit, or None if it lacks one.
        self.texts = {
            unit: [
                None if None in column else column
                for column in zip(*(texts[segment] for segment in segments), strict=True)
            ]
            for unit, segments in self.units.items()
        }
        self.planned = partial(
            plan_tasks, self.texts, self.protocol, design, campaign.seed, self._strata()
        )
        if all(task.derived_tie for task in self.planned() if design.affords(task.block)):
            raise InputError("There is nothing to compare: the systems' outputs are the same.")

    @property
    def budget(self) -> int | None:
        """None if it covers every item."""
        return None if self.design.affords(len(self.units) - 1) else self.design.budget

    @property
    def systems_with_text(self) -> list[int]:
        by_system = zip(self.systems, zip(*self.ids.values(), strict=True), strict=True)
        return [system for system, ids in by_system if any(ids)]

    def _outputs_by_segment(self) -> tuple[dict[int, list[int]], dict[int, list[Any]]]:
        column = {pk: index for index, pk in enumerate(self.systems)}
        ids: dict[int, list[int]] = defaultdict(lambda: [0] * len(column))
        texts: dict[int, list[str | None]] = defaultdict(lambda: [None] * len(column))
        rows = Output.objects.filter(system__in=self.systems, text__isnull=False)
        for segment, system, pk, text in rows.values_list(
            "segment", "system", "pk", "text"
        ).iterator():
            ids[segment][column[system]], texts[segment][column[system]] = pk, text
        return ids, texts

    def _units(self, texts: dict[int, list[Any]]) -> list[list[int]]:
        rows = self.campaign.dataset.segments.order_by("number")
        segments = [
            (pk, key, document)
            for pk, key, document, source in rows.values_list("pk", "key", "document", "source")
            # A line that is blank in every file only separates documents.
            if pk in texts and any(text and text.strip() for text in (source, *texts[pk]))
        ]
        if self.protocol.unit == "segment":
            return [[pk] for pk, _, _ in segments]
        if unplaced := [key for _, key, document in segments if not document]:
            raise InputError(
                f"Whole-document screens need document ids, and segment {unplaced[0]} has none."
            )
        documents = [list(run) for _, run in groupby(segments, lambda row: row[2])]
        if len(longest := max(documents, key=len, default=[])) > LONGEST_DOCUMENT:
            raise InputError(
                f"The document {longest[0][2]} has {len(longest)} segments,"
                f" and a screen holds at most {LONGEST_DOCUMENT}."
            )
        return [[pk for pk, _, _ in document] for document in documents]

    def _strata(self) -> dict[int, Stratum]:
        rows = self.campaign.dataset.segments.values_list("pk", "domain", "document")
        places = {pk: place for pk, *place in rows}
        strata = {}
        for unit, texts in self.texts.items():
            lengths = [sum(map(len, column)) for column in texts if column]
            domain, document = places[self.units[unit][0]]
            strata[unit] = Stratum(domain, document, sum(lengths) // max(len(lengths), 1))
        return strata

    def tasks(self) -> Iterator[TaskRow]:
        for task in self.planned():
            slots = [
                [self.ids[segment][system] for system in column]
                for segment in self.units[task.unit]
                for column in task.columns
            ]
            reserve = not self.design.affords(task.block)
            wanted = 0 if reserve else task.wanted
            vacancies = 0 if task.derived_tie else wanted
            yield TaskRow(
                task.block, slots, len(task.columns), wanted, vacancies, task.derived_tie, reserve
            )

    def material(self) -> Material:
        """What every block would cost, whatever the budget."""
        blocks = [Effort()] * len(self.units)
        for task in self.planned():
            blocks[task.block] = blocks[task.block].plus(self._effort(task), task.wanted)
        document = dict(self.campaign.dataset.segments.values_list("pk", "document"))
        sizes = Counter(document[pk] or pk for unit in self.units.values() for pk in unit)
        whole = reduce(Effort.plus, blocks)
        systems, length = len(self.systems_with_text), whole.words / whole.outputs
        return Material(systems, blocks, length, len(blocks), tuple(sizes.values()))

    def _effort(self, task: PlannedTask) -> Effort:
        """Of judging it once."""
        if task.derived_tie:
            return Effort()
        texts = [text for column in task.columns for text in self.texts[task.unit][column[0]] or ()]
        return Effort(1, len(texts), len(words(" ".join(texts))))

    def workload(self) -> Workload:
        afforded = [task for task in self.planned() if self.design.affords(task.block)]
        shown = [task for task in afforded if not task.derived_tie]
        units = {task.unit for task in afforded} if self.budget else set(self.units)
        words_read = sum(task.wanted * self._effort(task).words for task in shown)
        judgements = sum(task.wanted for task in shown)
        checks = checks_beside(judgements, self.design.rate_of_checks())
        return Workload(
            items=self.budget or len(self.units),
            items_available=len(self.units),
            segments=sum(len(self.units[unit]) for unit in units),
            systems=len(self.systems),
            screens=len(shown),
            screens_judged_twice=sum(task.wanted > 1 for task in shown),
            judgements=judgements,
            checks=checks,
            equal_outputs=sum(
                len(present) - len(set(present))
                for present in (list(filter(None, self.texts[unit])) for unit in units)
            ),
            hours=words_read * (1 + checks / judgements) * self.protocol.seconds_per_word / 3600,
            annotators=self.design.links,
            annotators_needed=self.design.annotators_needed,
        )
