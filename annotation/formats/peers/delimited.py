"""Finds a known table in a file, whichever separator it was saved with."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.separated import quoted_rows, raw_rows, with_line_feeds
from annotation.formats.spreadsheet import unguarded

HEAD = 2**16
ROWS_SEARCHED = 12
MOST_TITLE_CELLS = 3
Row = list[str]


@dataclass(frozen=True)
class Table:
    text: str
    separator: str
    first: Row  # the row by which it was recognised

    def rows(self, place: Place, quoting: bool = True) -> Iterator[Row]:
        """Every row below any title that is not empty, with `place` following along."""
        started = False
        rows = (quoted_rows if quoting else raw_rows)(self.text, self.separator)
        for place.number, row in enumerate(rows, 1):
            started = started or sum(map(bool, row)) > MOST_TITLE_CELLS
            if started and any(cell.strip() for cell in row):
                yield row


def find_table(text: str, recognises: Callable[[Row], object]) -> Table | None:
    text = with_line_feeds(text)
    head = text[:HEAD]
    cuts = [(separator, quoted_rows(head, separator, strict=False)) for separator in "\t,;"]
    for separator, rows in [*cuts, ("\t", raw_rows(head, "\t"))]:
        with suppress(csv.Error):
            for row in map(trimmed, islice(filter(any, rows), ROWS_SEARCHED)):
                if len(row) > MOST_TITLE_CELLS and recognises(row):
                    return Table(text, separator, row)
    return None


def trimmed(row: Row) -> Row:
    """Less the spaces and empty columns that spreadsheets add, and our guard against formulas."""
    cells = [unguarded(cell.strip()) for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def headings(row: Row) -> Row:
    return [re.sub(r"[\W_]", "", cell[:100]).casefold() for cell in row]


def check_width(row: Row, least: int, most: int) -> None:
    if not least <= len(row) <= most:
        raise InputError(f"it has {len(row)} columns, where {most} are expected.")
