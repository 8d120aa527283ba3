"""Writes the MQM table of WMT and Marot: a row for each error."""

import json
from collections.abc import Iterator
from typing import Any

from annotation.formats.offsets import Span
from annotation.formats.peers import criteria
from annotation.formats.peers.export import Export, Writer, in_chunks, item_numbering, spans_of
from annotation.formats.peers.mqm_tsv import HEADER, safe_cell
from annotation.formats.records import Entry, Judged
from annotation.formats.separated import QUOTED_CELL


def _lines(export: Export) -> Iterator[str]:
    yield "\t".join(HEADER) + "\n"
    question = spans_of(export.criteria)
    number_of = item_numbering(export)
    for judged in export.judgements:
        answer = judged.answers.get(question.name if question else "", ())
        for entry, spans in zip(judged.entries, answer, strict=False):
            if spans is None or entry.purpose:
                continue
            number = number_of(entry.item)
            where = f"{safe_cell(entry.document or export.name)}\t{number}\t{number}"
            for rest in _errors(judged, entry, spans):
                for system in entry.systems:
                    yield f"{safe_cell(system)}\t{where}\t{safe_cell(judged.annotator)}\t{rest}\n"


def _errors(judged: Judged, entry: Entry, spans: list[Span]) -> Iterator[str]:
    """The columns from the source on."""
    source, target = safe_cell(entry.source or ""), safe_cell(entry.text or "")
    exact: dict[str, Any] = {}
    # Quotation marks in the metadata show a reader that a text's own are no spreadsheet's.
    if source != (entry.source or "") or entry.source == "" or QUOTED_CELL.fullmatch(source):
        exact["source"] = entry.source
    if target != entry.text or QUOTED_CELL.fullmatch(target):
        exact["target"] = entry.text
    if not spans:
        yield f"{source}\t{target}\tNo-error\tNo-error\t{_metadata(judged, exact)}"
    for span in spans:
        severity = span["severity"]
        columns = (
            _marked(source, span) if span["side"] == "source" else source,
            _marked(target, span) if span["side"] == "output" else target,
            safe_cell(span["category"]),
            severity.capitalize() if severity in criteria.SEVERITIES else safe_cell(severity),
            _metadata(judged, exact | {"missing": True} if span["side"] == "missing" else exact),
        )
        yield "\t".join(columns)


def _marked(text: str, span: Span) -> str:
    start, end = span["start"], span["end"]
    return text if start is None else f"{text[:start]}<v>{text[start:end]}</v>{text[end:]}"


def _metadata(judged: Judged, exact: dict[str, Any]) -> str:
    fields = [f'"timestamp":{round(judged.ended_at * 1000)}'] if judged.ended_at else []
    if judged.comment:
        fields.append(f'"note":{json.dumps(judged.comment)}')
    if exact:
        fields.append(f'"evalsite":{json.dumps(exact)}')
    return f"{{{','.join(fields)}}}"


WRITER = Writer(
    "MQM errors for Marot (TSV)",
    "tsv",
    "text/tab-separated-values",
    fits=lambda criteria: bool(spans_of(criteria)),
    write=lambda export: in_chunks(_lines(export)),
)
