"""The MQM table of WMT and Marot: a row for each error, marked `<v>like this</v>` in its text."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.offsets import Span, missing_span
from annotation.formats.peers import cells, criteria
from annotation.formats.peers.delimited import Row, Table, check_width, find_table, headings
from annotation.formats.records import Contents, Entry, Hints, Judged
from annotation.formats.separated import was_quoted
from annotation.formats.trees import Shape, Storable, parse_json
from annotation.formats.upload import Upload
from annotation.writing import storable_text

HEADER = [
    *("system", "doc", "docSegId", "globalSegId", "rater"),
    *("source", "target", "category", "severity", "metadata"),
]
LAYOUT = headings(HEADER)
OLDER_HEADINGS = {"docid": "docsegid", "segid": "globalsegid", "comment": "metadata"}
NEEDED = {"system", "doc", "globalsegid", "rater", "source", "target", "category", "severity"}
NO_ERROR = ("no-error", "no error")
MARKER = re.compile("</?v>")
TIMESTAMP = re.compile(r'"timestamp":\s*([0-9]{1,13})\b')
# What cannot stand in a cell. Each stand-in is as long as what it replaces, so offsets hold.
UNSAFE = re.compile("</?v>|[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
STAND_INS = {"<v>": "‹v›", "</v>": "‹/v›"}
# A dash that opens a line of dialogue, or a handle, calls nothing and can stay.
FORMULA = re.compile(r"=|[-+@](?:[^ ]*\(|.*\|.*!)")
FULL_WIDTH = {"=": "＝", "-": "－", "+": "＋", "@": "＠"}


class Exact(Shape):
    """What we add to the metadata where the columns alone would lose something."""

    source: Storable | None = None
    target: Storable | None = None
    missing: bool = False


class Metadata(Shape):
    note: Storable | None = None
    evalsite: Exact = Exact()


NO_METADATA = Metadata()


@dataclass(slots=True)
class Line:
    row: int
    key: tuple[str, str, str]  # document, segment, system
    rater: str
    source: str | None
    target: str | None
    span: Span | None
    note: str
    time: float


def read(upload: Upload, hints: Hints) -> Contents | None:
    table = find_table(upload.text(), lambda row: _by_heading(row) or _is_data(row))
    if not table:
        return None
    with Place(upload.filename) as place:
        lines = [_line(cell, place.number) for cell in _cells(table, place) if _is_rating(cell)]
        place.number = 0
        judgements, differing = _gather(lines)
    notes = criteria.weightless_notes(judgements, criteria.MQM)
    if differing:
        notes.append(
            f"{differing:,} rows differ from the first text of their output, which stands."
        )
    return Contents(
        upload.filename, "MQM TSV", criteria=[criteria.MQM], judgements=judgements, notes=notes
    )


def _by_heading(row: Row) -> Row:
    layout = [OLDER_HEADINGS.get(heading, heading) for heading in headings(row)]
    return layout if set(layout) >= NEEDED else []


def _is_data(row: Row) -> bool:
    return len(row) in (9, 10) and all(map(cells.whole_number, row[2:4])) and _is_severity(row[8])


def _is_severity(cell: str) -> bool:
    return criteria.folded(cell) in (*criteria.SEVERITIES, *NO_ERROR)


def _cells(table: Table, place: Place) -> Iterator[dict[str, str]]:
    layout = _by_heading(table.first) or LAYOUT
    needed = 1 + max(map(layout.index, NEEDED))
    for row in table.rows(place, quoting=table.separator != "\t" or was_quoted(table.text)):
        while len(row) > needed and not row[-1].strip():
            row.pop()
        check_width(row, needed, max(len(layout), len(LAYOUT)))
        cell = dict(zip(layout, row, strict=False))
        if _is_severity(cell.get("metadata", "")[:20]) and not _is_severity(cell["severity"]):
            raise InputError("its severity is one column too far right. Look for a tab in a text.")
        if cell["severity"].strip().lower() != "severity":
            yield cell


def _is_rating(cell: dict[str, str]) -> bool:
    """Other rows only carry a metric's score or a reference."""
    return any(cell[column].strip() for column in ("rater", "category", "severity"))


def _line(cell: dict[str, str], row: int) -> Line:
    extra = cell.get("metadata", "").strip()
    metadata, note, stamp = NO_METADATA, extra, None
    if extra.startswith("{"):
        # Anthea logs every click here. Most rows have nothing else, and need no parsing.
        if '"note"' in extra or '"evalsite"' in extra:
            metadata = Metadata.model_validate(parse_json(extra))
        note, stamp = metadata.note or "", TIMESTAMP.search(extra)
    source, target = (storable_text(MARKER.sub("", cell[side])) for side in ("source", "target"))
    exact = metadata.evalsite
    texts = {
        "source": _restored(source, exact, "source") if source else exact.source,
        "output": _restored(target, exact, "target"),
    }
    return Line(
        row,
        (
            cells.document(cell["doc"]),
            cells.item(cell["globalsegid"]),
            cells.name(_rearmed(cell["system"])),
        ),
        cells.annotator(_rearmed(cell["rater"])),
        texts["source"],
        texts["output"],
        _span(cell, texts, exact.missing),
        cells.remark(note),
        int(stamp[1]) / 1000 if stamp else 0,
    )


def _rearmed(name: str) -> str:
    """Undo `safe_cell`'s guard against formulas."""
    plain = unicodedata.normalize("NFKC", name[:1]) + name[1:]
    return plain if FORMULA.match(plain) else name


def _restored(text: str, exact: Exact, column: str) -> str | None:
    """The exact text, unless someone has since edited the column."""
    original = getattr(exact, column)
    return (
        original if column in exact.model_fields_set and safe_cell(original or "") == text else text
    )


def _span(cell: dict[str, str], texts: dict[str, str | None], missing: bool) -> Span | None:
    if (
        criteria.folded(cell["severity"]) in NO_ERROR
        or criteria.folded(cell["category"]) in NO_ERROR
    ):
        return None
    severity, category = criteria.severity(cell["severity"]), criteria.category(cell["category"])
    span = missing_span(severity, category)
    if missing:
        return span
    for side, column in (("output", "target"), ("source", "source")):
        before, opened, rest = cell[column].partition("<v>")
        # A mark that is never closed runs to the end.
        inside = MARKER.sub("", rest.rpartition("</v>")[0] if "</v>" in rest else rest)
        start = len(MARKER.sub("", before))
        if opened and (quoted := (texts[side] or "")[start : start + len(inside)]):
            return span | {"side": side, "start": start, "end": start + len(quoted), "text": quoted}
    return span | {"side": "output", "start": None, "end": None}


def _gather(lines: list[Line]) -> tuple[list[Judged], int]:
    sources: dict[tuple[str, str], str | None] = {}
    targets: dict[tuple[str, str, str], str | None] = {}
    # Rows that test the rater, which have severities of their own, may show an altered text.
    for line in sorted(lines, key=_tests_rater):
        sources.setdefault(line.key[:2], line.source)
        targets.setdefault(line.key, line.target)
    judgements: dict[tuple[tuple[str, str, str], str], Judged] = {}
    notes: dict[tuple[tuple[str, str, str], str], dict[str, None]] = {}
    differing = 0
    for line in lines:
        document, item, system = line.key
        source, target = sources[document, item], targets[line.key]
        if (key := (line.key, line.rater)) not in judgements:
            entry = Entry(item, (system,), document, source, target)
            judgements[key] = Judged(line.rater, [entry], {criteria.MQM.name: [[]]}, line.row)
        judged = judgements[key]
        judged.ended_at = max(judged.ended_at or 0, line.time) or None
        if line.note:
            notes.setdefault(key, {})[line.note] = None
        if span := line.span:
            own, kept = (line.source, source) if span["side"] == "source" else (line.target, target)
            judged.answers[criteria.MQM.name][0].append(_moved(span, own or "", kept or ""))
        differing += (
            not _tests_rater(line) and (line.target or "").strip() != (target or "").strip()
        )
    for key, said in notes.items():
        judgements[key].comment = storable_text("\n".join(said))
    return list(judgements.values()), differing


def _tests_rater(line: Line) -> bool:
    return line.span is not None and line.span["severity"] not in criteria.SEVERITIES


def _moved(span: Span, own: str, kept: str) -> Span:
    """Carry a span from its row's text to the one that is kept."""
    if own == kept or not span["text"]:
        return span
    quoted = span["text"].strip()
    start = span["start"] + span["text"].index(quoted)
    start += (len(kept) - len(kept.lstrip())) - (len(own) - len(own.lstrip()))
    if own.strip() != kept.strip():
        start = kept.find(quoted) if kept.count(quoted) == 1 else -1
    if not quoted or start < 0:
        return span | {"start": None, "end": None}
    return span | {"start": start, "end": start + len(quoted), "text": quoted}


def safe_cell(text: str) -> str:
    """A text as we write it, so that it can neither break the table nor run as a formula."""
    if FORMULA.match(text):
        text = FULL_WIDTH[text[0]] + text[1:]
    if text.isprintable() and "v>" not in text:
        return text
    return UNSAFE.sub(lambda found: STAND_INS.get(found[0], " "), text)
