"""JSON and JSON Lines whose records are the rows of a table."""

import json
import re
from collections.abc import Sequence
from typing import Any

from annotation.errors import InputError
from annotation.formats.plain_text import read_lines
from annotation.formats.tables.headings import usual_role
from annotation.formats.tables.table import ABSENT, Table, check_size
from annotation.formats.upload import UnknownFormatError, Upload
from annotation.formats.wmt_layout import has_role

RECORDS_START = re.compile(r'\s*(\[\s*)?\{\s*"')
# Objects whose keys name systems or criteria, and so are headings as they stand.
GROUPS = {"outputs", "translations", "hypotheses", "systems", "scores", "ratings", "metrics"}


def is_json(upload: Upload) -> bool:
    if upload.suffix in (".json", ".jsonl"):
        return True
    # A system's outputs may themselves be JSON.
    return not has_role(upload) and bool(RECORDS_START.match(upload.text()))


def read_json(upload: Upload) -> Table | None:
    """None for JSON Lines that give just a text each, as a file of plain lines does."""
    if upload.suffix == ".jsonl" and not RECORDS_START.match(upload.text()):
        return None
    numbered = _values(upload)
    records = _records(numbered[0][1]) if len(numbered) == 1 else [one for _, one in numbered]
    if not records or not all(isinstance(record, dict) for record in records):
        if upload.suffix == ".jsonl":
            return None
        raise UnknownFormatError(f"{upload.filename} is JSON, but not a list of records.")
    is_lines = upload.suffix == ".jsonl" and "text" in records[0]
    if is_lines and {usual_role(key) for key in records[0]} <= {"", "item"}:
        return None
    columns: dict[str, Sequence[str]] = {}
    _add_columns(upload.filename, columns, records, None)
    numbers = [number for number, _ in numbered] if numbered[1:] else range(1, len(records) + 1)
    return Table(upload.filename, "JSON Lines" if numbered[1:] else "JSON", columns, numbers)


def _values(upload: Upload) -> list[tuple[int, Any]]:
    """The file's one value, or else one from each line."""
    number = 0
    try:
        try:
            return [(1, json.loads(upload.text()))]
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
        values = []
        for number, line in enumerate(read_lines(upload), 1):
            if line.strip():
                values.append((number, json.loads(line)))
        return values
    except json.JSONDecodeError as error:
        where = f"{upload.filename}, line {number or error.lineno}"
        raise UnknownFormatError(f"{where}: this is not valid JSON ({error.msg}).") from error
    except (RecursionError, ValueError) as error:
        raise InputError(
            f"{upload.filename} has too deep a nesting or too long a number."
        ) from error


def _records(value: Any) -> list[Any]:
    """A list of records may stand alone, under one key, or turned into lists by column."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else []
    lists = [one for one in value.values() if isinstance(one, list)]
    of_records = [one for one in lists if one and isinstance(one[0], dict)]
    if len(of_records) == 1 and sum(bool(usual_role(key)) for key in value) < 2:
        return of_records[0]
    if len(lists) == len(value) and len(set(map(len, lists))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    return [value]


def _add_columns(
    filename: str, columns: dict[str, Sequence[str]], records: list[Any], prefix: str | None
) -> None:
    """An object inside the records, or a list of references, adds columns of its own."""
    keys = dict.fromkeys(key for record in records for key in record)
    check_size(filename, len(records), len(columns) + len(keys))
    for key in keys:
        values = [record.get(key) for record in records]
        kinds = set(map(type, values)) - {type(None)}
        if prefix is None and kinds == {list} and usual_role(key) == "reference":
            inner = [{str(at): text for at, text in enumerate(one or [], 1)} for one in values]
            _add_columns(filename, columns, inner, "ref")
        elif prefix is None and kinds == {dict}:
            inner = [value or {} for value in values]
            _add_columns(filename, columns, inner, "" if key in GROUPS else f"{key}.")
        elif (heading := f"{prefix or ''}{key}") in columns:
            raise InputError(f"{filename} has two fields called {heading[:80]!r}.")
        else:
            columns[heading] = [one if type(one) is str else _cell(one) for one in values]


def _cell(value: object) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    # Python writes a data frame's missing value as NaN, which alone differs from itself.
    return ABSENT if value is None or value != value else str(value)
