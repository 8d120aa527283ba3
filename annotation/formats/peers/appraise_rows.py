"""The rows of Appraise's score CSV, whose columns differ from one task type to the next."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.language_pairs import Pair
from annotation.formats.offsets import Span
from annotation.formats.peers import appraise_items, cells
from annotation.formats.peers.delimited import (
    Row,
    Table,
    check_width,
    headings,
    trimmed,
)
from annotation.formats.trees import parse_json

ITEM = ["item", "type", "from", "into", "score"]
COMMON = ["user", "system", *ITEM]
TIMES = ["start", "end"]
BATCH_INFO = ["batch", "id", "side"]
# The export has no header, but published copies often add one.
HEADINGS = {
    heading: column
    for column, spellings in {
        "user": "user username userid annotator annotatorid",
        "system": "system systemid targetid",
        "item": "itemid segmentid segid",
        "type": "itemtype",
        "from": "src srclang sourcelang sourcelanguage",
        "into": "tgt trglang tgtlang targetlang targetlanguage",
        "score": "score",
        "document": "docid documentid",
        "whole": "isdocscore iscompletedocument",
        "spans": "spans errorspans mqm",
        "errors": "errors",
        "source_errors": "sourceerrors",
        "start": "start timestart starttime",
        "end": "end timeend endtime",
        "side": "side",
    }.items()
    for heading in spellings.split()
}
ABSENT = ("", "None")


@dataclass(slots=True)
class Score:
    row: int
    user: str
    systems: tuple[str, ...]
    item: str
    type: str
    pair: Pair
    value: float
    document: str
    whole: bool  # it is for the whole document
    spans: list[Span]
    start: float | None
    end: float | None
    side: str
    remarks: str


def layout_of(row: Row) -> Row:
    """The name of each column, or nothing if this row is not Appraise's."""
    return _by_heading(row) or _by_content(row)


def _by_heading(row: Row) -> Row:
    layout = [HEADINGS.get(heading, "") for heading in headings(row)]
    return layout if {*COMMON, *TIMES} <= set(layout) else []


def _by_content(row: Row) -> Row:
    """Three layouts have eleven columns, so what the columns hold has to tell them apart."""
    if len(row) >= 12 and _is_item(row[4:9]):
        layout = ["user", "domain", "url", "system", *ITEM, "rank", *TIMES]
    elif len(row) < 9 or not _is_item(row[2:7]):
        return []
    elif len(row) > 10 and row[8].lower() in ("true", "false"):
        spans = [] if cells.NUMBER.fullmatch(row[9]) or len(row) == 11 else ["spans"]
        layout = [*COMMON, "document", "whole", *spans, *TIMES]
    elif len(row) == 9 or cells.NUMBER.fullmatch(row[7]):
        layout = [*COMMON, *TIMES]
    else:
        layout = [*COMMON, "errors", "source_errors", *TIMES]
    return [*layout, *BATCH_INFO][: len(row)] if len(row) - len(layout) in (0, 2, 3) else []


def _is_item(five: Row) -> bool:
    item, kind, source, target, score = five
    return bool(
        cells.whole_number(item)
        and appraise_items.item_type(kind) in appraise_items.PURPOSES
        and source[:2].isalpha()
        and target[:2].isalpha()
        and cells.NUMBER.fullmatch(score)
    )


def read_scores(table: Table, layout: Row, place: Place) -> Iterator[Score]:
    needed = 1 + max(layout.index(column) for column in [*COMMON, *TIMES])
    for row in map(trimmed, table.rows(place)):
        check_width(row, needed, len(layout))
        cell = defaultdict(str, zip(layout, row, strict=False))
        if not cells.whole_number(cell["item"]):
            if not any(map(cells.NUMBER.fullmatch, row)):
                continue  # a header
            raise InputError(f"the item id is not a whole number: {cell['item'][:40]!r}.")
        if cell["system"] in ABSENT and cell["score"] in ABSENT:
            continue  # the other side of a pairwise item with one output
        if cell["whole"].lower() not in ("true", "false", ""):
            raise InputError(f"{cell['whole'][:40]!r} should be True or False.")
        start, end = (None if cell[at] in ABSENT else _time(cell[at]) for at in TIMES)
        flags = (cell["errors"], cell["source_errors"])
        yield Score(
            row=place.number,
            user=cells.annotator(cell["user"]),
            # Every other layout has been split at “+” already.
            systems=cells.systems(cell["system"]) if cell["url"] else (cells.name(cell["system"]),),
            item=cells.item(cell["item"]),
            type=cell["type"],
            pair=(cell["from"], cell["into"]),
            value=_score(cell["score"]),
            document=cell["document"],
            whole=cell["whole"].lower() == "true",
            spans=[]
            if cell["spans"] in ABSENT
            else appraise_items.spans(parse_json(cell["spans"])),
            start=start,
            end=end,
            side=cell["side"],
            remarks=cells.remark(" ".join(flag for flag in flags if flag not in ABSENT)),
        )


def _score(cell: str) -> float:
    if not 0 <= (score := cells.number(cell, "score")) <= 100:
        raise InputError(f"the score {score:g} is outside Appraise's range of 0 to 100.")
    return score


def _time(cell: str) -> float:
    if not 0 <= (seconds := cells.number(cell, "time")) <= cells.LATEST_TIME:
        raise InputError(f"{cell[:40]!r} is not a time in seconds since 1970.")
    return seconds
