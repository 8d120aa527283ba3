"""Writes Appraise's score CSV: a row for each system's output that got an answer."""

import json
from collections.abc import Iterator
from functools import lru_cache

from annotation.formats.language_pairs import three_letters
from annotation.formats.offsets import Span, inclusive_utf16
from annotation.formats.peers.export import Export, Writer, item_numbering, pick, spans_of
from annotation.formats.records import Criterion, Entry
from annotation.formats.spreadsheet import csv_chunks
from annotation.protocols.measure import Measure
from annotation.protocols.preference import Preference
from annotation.protocols.scale import Scale

ITEM_TYPES = {"": "TGT", "damaged": "BAD", "repeat": "CHK", "reference": "REF"}


def _is_slider(criterion: Criterion, per: str = "segment") -> bool:
    if not isinstance(criterion, Scale | Measure) or criterion.per != per:
        return False
    seen = criterion.whole_numbers if isinstance(criterion, Measure) else None
    low, high = seen if seen and None in criterion.bounds else criterion.bounds
    if low is None or high is None:
        return False
    return criterion.higher_is_better and low >= 0 and high <= 100


def _rows(export: Export) -> Iterator[list[object]]:
    rating = pick(export, _is_slider)
    overall = pick(export, lambda criterion: _is_slider(criterion, "document"))
    marking = spans_of(export.criteria)
    pairwise = not marking and any(isinstance(one, Preference) for one in export.criteria)
    number_of = item_numbering(export)
    languages = [three_letters(tag) for tag in export.languages]
    score_name, spans_name = (question.name if question else "" for question in (rating, marking))
    for serial, judged in enumerate(export.judgements, 1):
        answers = judged.answers
        answered = []
        for at, entry in enumerate(judged.entries):
            value = answers[score_name][at] if score_name in answers else None
            spans = answers[spans_name][at] if spans_name in answers else None
            if value is not None or (spans is not None and not rating):
                answered.append((entry, value, spans, False))
        if overall and overall.name in answers:
            wholes = zip(judged.entries, answers[overall.name], strict=True)
            answered += [(entry, value, None, True) for entry, value in wholes if value is not None]
        # Equal times mean one text, or one pair. So each output gets its own part of the time.
        parts = 1 if pairwise else len(answered)
        seconds = judged.seconds or 0
        step, ended = seconds / (parts or 1), judged.ended_at or serial + seconds
        for at, (entry, value, spans, whole) in enumerate(answered, 1):
            if entry.purpose not in ITEM_TYPES:
                continue
            end = ended if pairwise or at == parts else ended - (parts - at) * max(step, 0.002)
            row = [number_of(entry.item), ITEM_TYPES[entry.purpose], *languages, _plain(value or 0)]
            if marking or overall:
                row += [entry.document or export.name, whole]
            elif pairwise:
                row += ["None", "None"]
            if marking:
                row.append(f"[{','.join([_mark(one, entry) for one in spans or ()])}]")
            row += [_written_time(end - step), _written_time(end)]
            for system in entry.systems:
                yield [judged.annotator, system, *row]


def _written_time(seconds: float) -> str:
    return f"{seconds:.3f}" if seconds > 0 else "0.000"


def _plain(value: float) -> float:
    return int(value) if value % 1 == 0 else value


def _mark(span: Span, entry: Entry) -> str:
    """Appraise marks only the output. Any other error becomes its mark for missing content."""
    ends: tuple[object, object] = ('"missing"', '"missing"')
    if raw := span.get("raw"):
        ends = (raw["first"], raw["last"])
    elif span["side"] == "output" and span["start"] is not None and entry.text is not None:
        ends = inclusive_utf16(span, entry.text, trimmed=True)
    kind = _kind(span["severity"], span["category"])
    return f'{{"start_i":{ends[0]},"end_i":{ends[1]},{kind}}}'


@lru_cache(maxsize=4096)
def _kind(severity: str, category: str) -> str:
    path = category.split("/") if category else None
    return f'"severity":{json.dumps(severity)},"error_type":{json.dumps(path)}'


WRITER = Writer(
    "Appraise scores (CSV)",
    "csv",
    "text/csv",
    fits=lambda criteria: bool(spans_of(criteria)) or any(map(_is_slider, criteria)),
    write=lambda export: csv_chunks(_rows(export)),
)
