"""Tables that are safe to open in a spreadsheet: text never becomes a formula."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import batched
from types import NoneType
from typing import Any

from pydantic_core import to_json

from annotation.errors import InputError

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
ROWS_PER_CHUNK = 500
EXCEL_ROWS, EXCEL_CHARACTERS = 1_048_576, 32_767


def csv_chunks(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    for chunk in batched(rows, ROWS_PER_CHUNK):
        yield csv_lines(zip(*chunk, strict=True))


def csv_lines(columns: Iterable[Sequence[object]]) -> str:
    """A column at a time, which is five times as fast as `csv.writer`."""
    return "\r\n".join([*map(",".join, zip(*map(_cells, columns), strict=True)), ""])


def _cells(column: Sequence[Any]) -> Iterable[str]:
    kinds = set(map(type, column))
    if kinds <= {int, float, NoneType}:
        return to_json(column)[1:-1].decode().replace("null", "").split(",")
    if kinds == {str}:
        return map(_text_cell, column)
    return (
        "" if one is None else _text_cell(one) if isinstance(one, str) else str(one)
        for one in column
    )


@lru_cache(maxsize=256)
def _text_cell(text: str) -> str:
    if text.startswith(FORMULA_STARTS):
        text = f"'{text}"
    if "," in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def unguarded(cell: str) -> str:
    """A cell of our own CSV, less the apostrophe that kept it from being a formula."""
    return cell[1:] if cell[:1] == "'" and cell.startswith(FORMULA_STARTS, 1) else cell


def xlsx_chunks(rows: Iterable[Sequence[Any]]) -> Iterator[bytes]:
    """Rows go to disk at once, so that a refusal comes before anything is sent."""
    import xlsxwriter

    file = tempfile.TemporaryFile()  # noqa: SIM115  (it goes when the chunks do)
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            if number == EXCEL_ROWS:
                raise InputError(f"Excel holds at most {EXCEL_ROWS:,} rows. Export CSV.")
            for column, cell in enumerate(row):
                if isinstance(cell, str) and len(cell) > EXCEL_CHARACTERS:
                    raise InputError(f"Row {number + 1} has a text too long for Excel. Export CSV.")
                # `write` would take some strings for formulas or links.
                write = sheet.write_string if cell and isinstance(cell, str) else sheet.write
                write(number, column, cell)
    file.seek(0)
    return iter(lambda: file.read(2**16), b"")
