"""Cuts text into rows and cells, with or without the quoting of CSV."""

import csv
import re
from collections.abc import Iterator

LINE = re.compile(".+\n?|\n")
QUOTED_CELL = re.compile(r'"[^"]*+(?:""[^"]*+)*+"')


def with_line_feeds(text: str) -> str:
    """A lone CR ends lines only in a file that has no LF; elsewhere it is a stray character."""
    if "\n" not in text:
        return text.replace("\r", "\n")
    # Python 2 on Windows ended rows with two carriage returns.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n")


def raw_rows(text: str, separator: str) -> Iterator[list[str]]:
    """Quotation marks are part of the text, as in most TSV."""
    return (line[0].removesuffix("\n").split(separator) for line in LINE.finditer(text))


def quoted_rows(
    text: str, separator: str, *, is_spaced: bool = False, strict: bool = True
) -> Iterator[list[str]]:
    """Unless `strict`, a stray quotation mark swallows the rows after it without a word."""
    lines = (line[0] for line in LINE.finditer(text))
    return csv.reader(lines, delimiter=separator, skipinitialspace=is_spaced, strict=strict)


def was_quoted(tsv: str) -> bool:
    """Whether a program, such as a spreadsheet, put the quotation marks there."""

    def cells_with(character: str) -> Iterator[str]:
        return (cell for row in raw_rows(tsv, "\t") for cell in row if character in cell)

    if '"' not in tsv or not all(map(QUOTED_CELL.fullmatch, cells_with('"'))):
        return False
    marked, first_row = list(cells_with('"')), tsv.lstrip().partition("\n")[0]
    if '"' in first_row or any('"' in cell[1:-1] for cell in marked):
        return True
    # Excel quotes exactly those cells that have a comma.
    return len(marked) > 1 and marked == list(cells_with(","))
