"""The JSON of an Appraise campaign: a manifest, and batches of items in the order shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AliasChoices, Field, TypeAdapter

from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.language_pairs import Pair
from annotation.formats.offsets import Span
from annotation.formats.peers import appraise_items, cells
from annotation.formats.records import Entry
from annotation.formats.trees import Shape, Storable, has_keys, parse_json, storable_json
from annotation.formats.upload import Upload

TASK_TYPES = ("Direct", "DocLevelDA", "Document", "Pairwise", "PairwiseDocument", "Data")
# Appraise's exporter does not split these two WMT systems at their plus signs.
NOT_JOINED = ("Transformer+R2L", "R2L+Back")
Redundancy = Annotated[int, Field(ge=1, le=100)]


class Manifest(Shape):
    TASKS_TO_ANNOTATORS: list[tuple[str, str, str, int, int]] = Field(min_length=1)
    REDUNDANCY: Redundancy = 1
    TASK_TYPE: str = "Direct"
    TASK_OPTIONS: str = ""

    @property
    def pairs(self) -> list[Pair]:
        return [row[:2] for row in self.TASKS_TO_ANNOTATORS]


class Target(Shape):
    targetID: str
    targetText: Storable


class Tutorial(Shape):
    instruction: Storable = ""
    score_target: float | None = None
    mqm_target: list[appraise_items.Mark] | None = None


class Item(Shape):
    itemID: int
    itemType: str
    source: Storable = Field(validation_alias=AliasChoices("sourceText", "segmentText"))
    targets: list[Target] = Field(min_length=1)
    documentID: str = ""
    isCompleteDocument: bool = False
    mqm: list[Any] | dict[str, Any] | None = None


class Task(Shape):
    requiredAnnotations: Redundancy = 1
    sourceLanguage: str = ""
    targetLanguage: str = ""


class Batch(Shape):
    task: Task
    items: list[dict[str, Any]] = Field(min_length=1)


BATCHES = TypeAdapter(Annotated[list[Batch], Field(min_length=1)])


@dataclass
class Segment:
    """One item, which becomes a row of a screen."""

    entries: list[Entry]
    ends_document: bool
    marks: list[Span] | None  # None where the batch has no place for them
    tutorial: Tutorial | None


@dataclass
class Block:
    """One batch, which goes to one annotator."""

    filename: str
    task: Task
    pair: Pair
    segments: list[Segment]


def is_manifest(text: str) -> bool:
    return has_keys(text, "TASKS_TO_ANNOTATORS")


def is_batches(text: str) -> bool:
    return has_keys(text, "itemType", "itemID", "items", "task")


def read_manifest(upload: Upload) -> Manifest:
    with Place(upload.filename):
        manifest = Manifest.model_validate(parse_json(upload.text()))
        if manifest.TASK_TYPE not in TASK_TYPES:
            known = ", ".join(TASK_TYPES)
            raise InputError(f"{manifest.TASK_TYPE[:40]!r} is not a task type we read: {known}.")
    return manifest


def read_blocks(upload: Upload, pairs: list[Pair], by_order: Pair) -> Iterator[Block]:
    """`pairs` are the manifest's, and `by_order` is the one in the same position as this file."""
    with Place(upload.filename):
        batches = BATCHES.validate_python(parse_json(upload.text()))
    for number, batch in enumerate(batches, 1):
        segments = []
        with Place(upload.filename, f"batch {number}, item") as place:
            for place.number, given in enumerate(batch.items, 1):
                segments.append(_segment(Item.model_validate({"targets": [given]} | given)))
        own = (batch.task.sourceLanguage, batch.task.targetLanguage)
        # The manifest decides. A batch's own languages only tell its several pairs apart.
        pair = pairs[0] if len(set(pairs)) == 1 else own if all(own) else by_order
        yield Block(upload.filename, batch.task, pair, segments)


def _segment(item: Item) -> Segment:
    given = item.mqm.get("tutorial") if isinstance(item.mqm, dict) else None
    tutorial = Tutorial.model_validate(storable_json(given)) if given else None
    entries = []
    for target in item.targets[:2]:
        joined = target.targetID
        for name in NOT_JOINED:
            joined = joined.replace(name, name.replace("+", "_"))
        systems = cells.systems(joined)
        entry = appraise_items.entry(str(item.itemID), item.itemType, systems, item.documentID)
        entry.source, entry.text = item.source, target.targetText
        entry.purpose = "tutorial" if tutorial else entry.purpose
        entries.append(entry)
    marks = None if item.mqm is None else appraise_items.spans(item.mqm)
    return Segment(entries, item.isCompleteDocument, marks, tutorial)
