"""Cells under headings, whichever kind of file they came from."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, pairwise
from unicodedata import normalize

from annotation.errors import InputError
from annotation.formats.naming import is_name
from annotation.formats.records import Hints
from annotation.formats.tables.headings import count_known, is_numeric
from annotation.writing import LONGEST_TEXT, UNSTORABLE, storable_text

MOST_COLUMNS = 2000
MOST_CELLS = 50_000_000
MOST_TITLE_ROWS = 20
WHOLE_WITH_POINT = re.compile(r"\d+\.0")
Row = tuple[int, list[str]]  # with its number in the file


class _Absent(str):
    """Reads as a blank cell, but is JSON's null: no text, which is not an empty text."""


ABSENT = _Absent()


@dataclass
class Table:
    filename: str
    format: str
    columns: dict[str, Sequence[str]]
    row_numbers: Sequence[int]
    name: str = ""  # of its sheet, where a workbook has several
    decimal_point: bool = True  # false where a point might group thousands

    def fault(self, index: int, cause: object) -> InputError:
        return InputError(f"{self.filename}, row {self.row_numbers[index]}: {cause}")

    def keep(self, wanted: Sequence[bool]) -> None:
        self.row_numbers = list(compress(self.row_numbers, wanted))
        self.columns = {key: list(compress(cells, wanted)) for key, cells in self.columns.items()}

    def texts(self, heading: str | None) -> Sequence[str]:
        """A column's cells, checked to be storable. No column gives absent ones."""
        if heading is None:
            return [ABSENT] * len(self.row_numbers)
        cells = self.columns[heading]
        if max(map(len, cells), default=0) > LONGEST_TEXT or UNSTORABLE.search("".join(set(cells))):
            for index, cell in enumerate(cells):
                try:
                    storable_text(cell)
                except InputError as error:
                    raise self.fault(index, error) from error
        return cells

    def labels(self, heading: str | None) -> list[str]:
        return [normalize("NFC", cell.strip()) for cell in self.texts(heading)]

    def names(self, heading: str, longest: int, needed: Sequence[bool] | None = None) -> list[str]:
        """A column of ids or names, which may be blank only in rows where it is not needed."""
        names = self.labels(heading)
        if all(WHOLE_WITH_POINT.fullmatch(name) for name in names):  # as data frames write ids
            names = [name[:-2] for name in names]
        if faulty := {name for name in set(names) if not is_name(name, longest)}:
            for index, name in enumerate(names):
                if name in faulty and (name or needed is None or needed[index]):
                    cause = f"needs 1 to {longest} printable characters" if name else "is empty"
                    raise self.fault(index, f"“{heading}” {cause}.")
        return names

    def typed_names(self, heading: str, longest: int) -> list[str]:
        """Of systems or annotators, where `Kim` and `KIM` would silently count as two."""
        names, spellings = self.names(heading, longest), dict[str, str]()
        for name in dict.fromkeys(names):
            if (first := spellings.setdefault(name.lower(), name)) != name:
                cause = (
                    f"“{name}” and “{first}” differ only in case. Spell them alike, or rename one."
                )
                raise self.fault(names.index(name), cause)
        return names


def filled(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if "".join(row[1]).strip()]


def width(cells: Sequence[str]) -> int:
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1].strip()), 0)


def header_index(rows: Sequence[Row], hints: Hints) -> int:
    """Skip titles: take the row with most known headings, or else the first of full width."""
    top = [cells for _, cells in rows[:MOST_TITLE_ROWS]]
    known = [count_known(cells, hints) for cells in top]
    if max(known) >= 2:
        return known.index(max(known))
    usual = Counter(width(cells) for cells in top[::-1]).most_common(1)[0][0]
    return next(index for index, cells in enumerate(top) if width(cells) >= usual)


def looks_like_header(cells: Sequence[str]) -> bool:
    return all(
        len(cell) <= 60 and not is_numeric(cell) and not cell.rstrip().endswith((".", "。", "!"))
        for cell in cells
    )


def from_rows(filename: str, format: str, rows: Sequence[Row], hints: Hints) -> Table:
    """`rows` are filled ones. Columns that have no heading are called `column 1` and so on."""
    start = header_index(rows, hints)
    header = rows[start][1]
    if count_known(header, hints) or looks_like_header(header):
        # Files that were joined end to end repeat their header.
        body = [row for row in rows[start + 1 :] if row[1] != header]
    else:
        # A short row at the top is no title if it has numbers.
        above = [row for row in rows[:start] if any(map(is_numeric, row[1]))]
        body, header = [*above, *rows[start:]], [""] * len(header)
    size = len(header)
    check_size(filename, len(body), size)
    _make_even(filename, body, size)
    columns: dict[str, Sequence[str]] = {}
    by_column = zip(*(cells for _, cells in body), strict=True)
    for number, (given, column) in enumerate(zip(header, by_column, strict=False), 1):
        heading = normalize("NFC", " ".join(given.split())) or f"column {number}"
        if heading in columns:
            raise InputError(f"{filename}, row {rows[start][0]}: two columns are “{heading[:80]}”.")
        if given.strip() or any(column):
            columns[heading] = column
    return Table(filename, format, columns, [number for number, _ in body])


def _make_even(filename: str, body: Sequence[Row], size: int) -> None:
    """Programs add and drop empty cells at the end of a row. Any other difference is a fault."""
    for (_, above), (number, cells) in pairwise(body):
        is_rest = size > max(len(cells), 2) and len(above) + len(cells) == size + 1
        if is_rest and not (is_numeric(above[-1]) or is_numeric(cells[0])):
            raise InputError(
                f"{filename}, row {number}: it looks like the rest of the row above."
                " Put a cell in quotation marks if it has a line break in it."
            )
    for number, cells in body:
        if len(cells) != size:
            if width(cells) > size:
                raise InputError(
                    f"{filename}, row {number}: it has {width(cells)} cells, but there are"
                    f" {size} columns. Put a cell in quotation marks if it has the separator in it."
                )
            cells[:] = (cells + [""] * size)[:size]


def check_size(filename: str, rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise InputError(
            f"{filename} has more than the limit of {MOST_COLUMNS:,} columns"
            f" or {MOST_CELLS:,} cells."
        )
