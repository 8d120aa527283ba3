"""How Appraise names an item and marks its errors, alike in batches and in score exports."""

import re
from typing import Literal

from pydantic import TypeAdapter

from annotation.errors import InputError
from annotation.formats.offsets import Span, missing_span, raw_span
from annotation.formats.peers import cells, criteria
from annotation.formats.records import Entry, Purpose
from annotation.formats.trees import Shape

PURPOSES: dict[str, Purpose] = {
    "TGT": "",
    "BAD": "damaged",
    "CHK": "repeat",
    "REF": "reference",
    "SRC": "filler",
}
FILLER = re.compile(r"dup(?:licate)?\d*|incomplete\d*")
DAMAGED = re.compile(r"bad\d*")


class Mark(Shape):
    start_i: int | Literal["missing"]
    end_i: int | Literal["missing"]
    severity: str = "undecided"
    error_type: list[str] | str | None = None

    def span(self) -> Span:
        path = self.error_type or ""
        category = criteria.category(path if isinstance(path, str) else "/".join(path))
        severity = criteria.severity(self.severity)
        if isinstance(self.start_i, str) or isinstance(self.end_i, str):
            return missing_span(severity, category)
        return raw_span(self.start_i, self.end_i, True, severity, category)


MARKS = TypeAdapter(list[Mark])


def spans(marks: object) -> list[Span]:
    """From a list of marks, or from a tutorial that holds one."""
    listed = marks.get("payload") if isinstance(marks, dict) else marks
    return [mark.span() for mark in MARKS.validate_python(listed or [])]


def item_type(written: str) -> str:
    """`BAD.2` is a kind of `BAD`."""
    return written.upper().partition(".")[0]


def entry(item: str, written_type: str, systems: tuple[str, ...], document: str) -> Entry:
    kind = item_type(written_type)
    if kind not in PURPOSES:
        raise InputError(f"{written_type[:20]!r} is not an item type: {', '.join(PURPOSES)}.")
    purpose = PURPOSES[kind]
    plain, *suffixes = cells.document(document).split("#")
    for suffix in suffixes:
        if FILLER.fullmatch(suffix):
            purpose = purpose or "filler"
        elif not DAMAGED.fullmatch(suffix) and not _names_system(suffix, systems):
            plain += f"#{suffix}"
    # Either name alone could be a real document's or a real system's.
    if "tutorial" in document.lower() and "tutorial" in systems[0].lower():
        purpose = "tutorial"
    origin = "\t".join([document, item, kind, *sorted(systems)])
    return Entry(cells.item(item), systems, plain, purpose=purpose, origin=origin)


def _names_system(suffix: str, systems: tuple[str, ...]) -> bool:
    return any(
        system == suffix or system.endswith(f".{suffix}")
        for system in (*systems, "+".join(systems))
    )
