"""Streams a campaign's judgements with their texts, a chunk at a time, for every export."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from itertools import batched
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q

from annotation.models import Adjudication, Campaign, Judgement, Output, Segment
from annotation.models.pipelining import one_ahead
from annotation.reports.loading import CHUNK, column_chunks, from_judgement
from annotation.reports.ties import Tie, counted_ties
from annotation.task_ids import shown_ids


class StoredSegment(NamedTuple):
    key: str
    document: str
    source: str | None


class StoredOutput(NamedTuple):
    segment: StoredSegment
    system: str
    purpose: str
    text: str | None


class Batch(NamedTuple):
    """Some judgements, column by column: an object for each would double an export's time."""

    pk: Sequence[int]
    status: Sequence[str]
    superseded: Sequence[bool]
    revision: Sequence[int]
    flag: Sequence[str]
    comment: Sequence[str]
    active_seconds: Sequence[float | None]
    idle_seconds: Sequence[float | None]
    created_at: Sequence[datetime | None]
    protocol_version: Sequence[int | None]
    annotator: Sequence[int]
    task: Sequence[int]
    purpose: Sequence[str]
    columns: Sequence[int]
    pairs: Sequence[list[list[int]] | None]
    suggestions: Sequence[list[list[dict[str, Any]]] | None]
    answers: Sequence[dict[str, list[Any]]]
    screen_order: Sequence[list[int]]
    slots: Sequence[list[list[StoredOutput]]]

    def taken(self, rows: Sequence[int]) -> Batch:
        return Batch._make([column[row] for row in rows] for column in self)


def stored_batches(campaign: Campaign, only: Q | None = None) -> Iterator[Batch]:
    """Every revision, oldest first. Call it inside `snapshot`."""
    judgements = campaign.judgements.filter(only or Q()).order_by("pk")
    fields = from_judgement([*Batch._fields, "texts"])
    read_outputs = _output_reader(campaign)
    chunks: Iterator[tuple[Any, ...]] = (
        (*columns, slots, typed, read_outputs(_output_ids(slots)))
        for *columns, slots, typed in column_chunks(judgements, *fields)
    )
    for *columns, all_slots, all_typed, outputs in one_ahead(chunks):
        shown = [
            _typed_slots(texts) if texts else [[outputs[pk] for pk in slot] for slot in slots]
            for slots, texts in zip(all_slots, all_typed, strict=True)
        ]
        yield Batch._make([*columns, shown])


def _output_ids(all_slots: Sequence[list[list[int]]]) -> set[int]:
    return {pk for slots in all_slots for slot in slots for pk in slot}


def _typed_slots(texts: dict[str, Any]) -> list[list[StoredOutput]]:
    """A gold item's own texts belong to no segment or system."""
    segment = StoredSegment("", "", texts["source"])
    return [[StoredOutput(segment, "", "", text)] for text in texts["outputs"]]


def final_batches(campaign: Campaign) -> Iterator[Batch]:
    """The final answers that count, in the shape of judgements that have no annotator."""
    judged = Judgement.objects.scoring(OuterRef("task"))
    finals = Adjudication.objects.filter(Exists(judged), task__campaign=campaign).order_by("pk")
    of_task = ("purpose", "columns", "pairs", "suggestions", "slots")
    paths = {name: f"task__{name}" for name in of_task} | {"comment": "note"}
    paths |= {name: name for name in ("task", "answers", "created_at")}
    read_outputs = _output_reader(campaign)
    for chunk in column_chunks(finals, *paths.values()):
        own = dict(zip(paths, chunk, strict=True))
        outputs = read_outputs(_output_ids(own["slots"]))
        own["slots"] = [[[outputs[pk] for pk in slot] for slot in slots] for slots in own["slots"]]
        own["screen_order"] = [range(len(slots)) for slots in own["slots"]]
        own["pk"] = [f"final-{task}" for task in shown_ids(campaign.seed, own["task"])]
        same = {"status": "adjudicated", "superseded": False, "revision": 1, "flag": ""}
        yield Batch._make(
            own.get(name, [same.get(name)] * len(own["pk"])) for name in Batch._fields
        )


def stored_ties(campaign: Campaign) -> Iterator[tuple[Tie, list[StoredOutput]]]:
    read_outputs = _output_reader(campaign)
    for chunk in batched(counted_ties(campaign), CHUNK):
        outputs = read_outputs({pk for tie in chunk for pk in tie.outputs})
        yield from ((tie, [outputs[pk] for pk in tie.outputs]) for tie in chunk)


def _output_reader(campaign: Campaign) -> Callable[[set[int]], dict[int, StoredOutput]]:
    systems = {one.pk: (one.name, one.role) for one in campaign.dataset.systems.all()}

    texts = Output.objects.values_list("pk", "segment", "system", "text")
    sources = Segment.objects.values_list("pk", *StoredSegment._fields)

    def read(ids: set[int]) -> dict[int, StoredOutput]:
        # Not a join, which would send each source once for every system.
        outputs = list(texts.filter(pk__among=ids))
        rows = sources.filter(pk__among={segment for _, segment, _, _ in outputs})
        segments = {pk: StoredSegment(*rest) for pk, *rest in rows}
        return {
            pk: StoredOutput(segments[segment], *systems[system], text)
            for pk, segment, system, text in outputs
        }

    return read
