"""The tidy export: one record for each system's output in each revision of each answer."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import batched, chain
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from annotation.formats.spreadsheet import ROWS_PER_CHUNK
from annotation.models import Campaign
from annotation.models.quality import DAMAGED_HERE
from annotation.models.work import TRAINING
from annotation.protocols.checks import Kind
from annotation.protocols.measure import Measure
from annotation.protocols.spans import Spans, removed_suggestions
from annotation.reports.exports.stored import final_batches, stored_batches, stored_ties
from annotation.reports.snapshot import snapshot
from annotation.task_ids import shown_id, shown_ids
from annotation.writing import is_number

Record = dict[str, Any]
COLUMNS = [
    *("judgement", "status", "revision", "annotator", "simulated", "task", "position"),
    *("segment", "document", "system", "source", "output", "answers"),
    *("flag", "comment", "active_seconds", "idle_seconds", "submitted_at", "protocol_version"),
]
ANSWERS = COLUMNS.index("answers")


def records(campaign: Campaign, names: bool = False) -> Iterator[Record]:
    for columns in _chunks(campaign, names):
        yield from [dict(zip(COLUMNS, row, strict=True)) for row in zip(*columns, strict=True)]


def json_lines(campaign: Campaign, names: bool) -> Iterator[bytes]:
    """In ASCII, so that no reader takes a Unicode line separator for the end of a record."""
    lines = (to_json(record, ensure_ascii=True) for record in records(campaign, names))
    for chunk in batched(lines, ROWS_PER_CHUNK):
        yield b"\n".join([*chunk, b""])


def table_chunks(campaign: Campaign, names: bool) -> Iterator[list[Sequence[Any]]]:
    """Some rows at a time, as columns, the headings first. Each answer has its own column."""
    criteria = campaign.criteria
    keys = [criterion.name for criterion in criteria]
    keys += [
        f"{one.name}.{part}"
        for one in criteria
        if one.kind == "spans"
        for part in ("penalty", "removed")
    ]
    keys += _directions(campaign)
    headings = [f"answer.{key}" if key in COLUMNS else key for key in keys]
    yield [[heading] for heading in (*COLUMNS[:ANSWERS], *headings, *COLUMNS[ANSWERS + 1 :])]
    for columns in _chunks(campaign, names):
        values = ([answers.get(key) for answers in columns[ANSWERS]] for key in keys)
        columns[ANSWERS : ANSWERS + 1] = [
            [to_json(one).decode() if type(one) is list else one for one in column]
            for column in values
        ]
        yield columns


def table_rows(campaign: Campaign, names: bool) -> Iterator[Sequence[Any]]:
    for columns in table_chunks(campaign, names):
        yield from zip(*columns, strict=True)


def annotator_names(campaign: Campaign, names: bool) -> dict[int, str]:
    """Pseudonyms, unless `names` asks for what the organiser typed or a file gave."""
    return {one.pk: (names and one.label) or one.name for one in campaign.annotators}


def _chunks(campaign: Campaign, names: bool) -> Iterator[list[Sequence[Any]]]:
    """Some records at a time, as columns in the order of COLUMNS."""
    with snapshot():
        yield from _judgement_chunks(campaign, names)
        for ties in batched(_tie_rows(campaign), ROWS_PER_CHUNK):
            yield [*zip(*ties, strict=True)]


def _judgement_chunks(campaign: Campaign, names: bool) -> Iterator[list[Sequence[Any]]]:
    marking = [criterion for criterion in campaign.criteria if isinstance(criterion, Spans)]
    annotators, directions = annotator_names(campaign, names), _directions(campaign)
    simulated = set(campaign.annotators.filter(simulated=True).values_list("pk", flat=True))
    for batch in chain(stored_batches(campaign), final_batches(campaign)):
        shown = [
            (at, position, slot, *output)
            for at, (order, slots) in enumerate(zip(batch.screen_order, batch.slots, strict=True))
            for position, slot in enumerate(order)
            for output in slots[slot]
        ]
        judged, positions, slots, segments, systems, purposes, texts = zip(*shown, strict=True)
        keys, documents, sources = zip(*segments, strict=True)
        # A judgement's own values stand on each of its records.
        each = batch if len(shown) == len(batch.pk) else batch.taken(judged)
        # An answer per document stands on the document's first segment only.
        answers = [
            {name: values[slot] for name, values in given.items() if slot < len(values)}
            for given, slot in zip(each.answers, slots, strict=True)
        ]
        for question in marking:
            for answer, slot, suggested in zip(answers, slots, each.suggestions, strict=True):
                if (spans := answer.get(question.name)) is not None:
                    answer |= _span_answers(question, spans, suggested[slot] if suggested else [])
        yield [
            each.pk,
            list(map(_fate, each.status, each.superseded, each.purpose, purposes, strict=True)),
            each.revision,
            [annotators.get(one, "adjudicator") for one in each.annotator],
            [one in simulated for one in each.annotator],
            shown_ids(campaign.seed, each.task),
            [at % columns + 1 for at, columns in zip(positions, each.columns, strict=True)],
            list(map(_id, keys)),
            *(documents, systems, sources, texts),
            [answer | directions for answer in answers] if directions else answers,
            *(each.flag, each.comment, each.active_seconds, each.idle_seconds),
            to_jsonable_python(each.created_at),
            each.protocol_version,
        ]


def _fate(status: str, superseded: bool, task_purpose: str, purpose: str) -> str:
    fate = "superseded" if superseded else status
    if not task_purpose:
        return purpose if purpose and fate == "scored" else fate
    if fate != "test":
        return f"{fate} test"
    if task_purpose in TRAINING:
        return "training"
    # On the screen of a check, a system's own output is only being shown again.
    shown_as = {DAMAGED_HERE: "damaged", "": "repeat"}.get(purpose, purpose)
    return "gold" if task_purpose == Kind.GOLD else shown_as


def _directions(campaign: Campaign) -> dict[str, bool]:
    """An imported rating's name does not always tell which way it runs."""
    measures = (one for one in campaign.criteria if isinstance(one, Measure))
    return {
        f"{one.name}.lower_is_better": one.lower_is_better
        for one in measures
        if one.direction_given
    }


def _span_answers(question: Spans, spans: list[Record], suggestions: list[Record]) -> Record:
    if typology := question.typology:
        spans = [one | typology.standard_types(one["category"], one["severity"]) for one in spans]
    return {
        question.name: spans,
        f"{question.name}.penalty": question.rating(spans, ""),
        f"{question.name}.removed": removed_suggestions(spans, suggestions),
    }


def _tie_rows(campaign: Campaign) -> Iterator[list[Any]]:
    answers = {one.name: 1 for one in campaign.criteria if one.kind == "preference"}
    for (pk, _, times, *_), outputs in stored_ties(campaign):
        task = shown_id(campaign.seed, pk)
        for repeat in range(1, times + 1):
            tie = {"judgement": f"tie-{task}-{repeat}", "status": "derived tie", "task": task}
            for one in outputs:
                record = tie | one.segment._asdict() | {"segment": _id(one.segment.key)}
                record |= {"system": one.system, "output": one.text, "answers": answers}
                yield [record.get(column) for column in COLUMNS]


@lru_cache(maxsize=4096)
def _id(key: str) -> int | str:
    return int(key) if is_number(key) else key
