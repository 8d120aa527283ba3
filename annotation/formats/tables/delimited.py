"""CSV, TSV and columns set off by spaces, and how to tell them from lines of text."""

import csv
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import dropwhile

from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.records import Hints
from annotation.formats.separated import quoted_rows, raw_rows, was_quoted, with_line_feeds
from annotation.formats.tables.headings import count_known, is_missing, is_numeric
from annotation.formats.tables.table import (
    Row,
    Table,
    check_size,
    filled,
    from_rows,
    header_index,
    looks_like_header,
)
from annotation.formats.upload import Upload
from annotation.formats.wmt_layout import has_role

FORMATS = {"\t": "TSV", ",": "CSV", ";": "CSV", "|": "CSV", " ": "table"}
SUFFIXES = {".csv", ".tsv", ".tab"}
SAMPLE_LINES, SAMPLE_CHARACTERS = 60, 300_000
WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')


@dataclass
class Sample:
    """The top of a file, as one separator would cut it."""

    separator: str
    header: list[str]
    body: list[list[str]]
    known: int  # how many headings we recognise

    @property
    def evenness(self) -> float:
        return sum(len(cells) == len(self.header) for cells in self.body) / (len(self.body) or 1)

    def is_table(self, named_so: bool) -> bool:
        """Sentences have commas and tabs too, so a table must show more than separators."""
        if len(self.header) < 2:
            return named_so and self.known == 1 and self.separator == ","
        if self.separator == " ":
            return self.evenness >= 0.8 and self._has_numbers and looks_like_header(self.header)
        is_tight = not any(cell.startswith(" ") for cell in self.header)
        if self.known >= 2 and (named_so or self.evenness >= 0.8 or (is_tight and self.known > 2)):
            return True
        if named_so:
            return self.evenness >= 0.6 or (self.known == 1 and is_tight)
        if self.evenness < 1 or not self.body or not is_tight:
            return False
        if not looks_like_header(self.header):
            return self._has_numbers and (self.separator == "\t" or len(self.header) > 2)
        if len(self.body) < 2:
            return self._has_numbers and self.separator == "\t"
        lengths = sorted(len("".join(cells)) for cells in self.body)
        return self._has_numbers or lengths[len(lengths) // 2] > 2 * len("".join(self.header))

    @property
    def _has_numbers(self) -> bool:
        even = [cells for cells in self.body if len(cells) == len(self.header)]
        return any(
            any(map(is_numeric, column)) and all(is_numeric(c) or is_missing(c) for c in column)
            for column in zip(*even, strict=True)
        )


def read_delimited(upload: Upload, hints: Hints) -> Table | None:
    """None for a file of plain lines."""
    text = upload.text()
    top = with_line_feeds(text[:SAMPLE_CHARACTERS]).lstrip("\n").split("\n")
    if len(text) > SAMPLE_CHARACTERS:
        top.pop()
    samples = [_sample("\n".join(top[:SAMPLE_LINES]), separator, hints) for separator in FORMATS]
    tables = [one for one in samples if one and one.is_table(upload.suffix in SUFFIXES)]
    if has_role(upload) and upload.suffix not in SUFFIXES:  # only headings outweigh that
        tables = [one for one in tables if one.known >= 2]
    if not tables:
        return None
    best = max(tables, key=lambda one: (one.known >= 2, one.evenness >= 0.6, one.known))
    text, size = with_line_feeds(text), len(best.header)
    # Before any row is made. A cell may hold line breaks or separators, but hardly both throughout.
    check_size(upload.filename, min(text.count("\n"), text.count(best.separator) // size) - 1, size)
    rows = _rows(upload.filename, text, best)
    table = from_rows(upload.filename, FORMATS[best.separator], rows, hints)
    table.decimal_point = best.separator != ";"
    return table


def _sample(top: str, separator: str, hints: Hints) -> Sample | None:
    """With quoting or without, whichever gives the more even rows."""
    cuts = [_split(top, separator)]
    if separator != " ":
        with suppress(csv.Error):
            cuts.insert(0, _numbered(quoted_rows(top, separator, strict=False)))
    samples = []
    for rows in filter(None, cuts):
        header, *body = (cells for _, cells in rows[header_index(rows, hints) :])
        samples.append(Sample(separator, header, body, count_known(header, hints)))
    return max(samples, key=lambda one: one.evenness, default=None)


def _rows(filename: str, text: str, sample: Sample) -> list[Row]:
    size = len(sample.header)
    if sample.separator == "\t":
        return _tabbed_rows(text, size)
    with Place(filename) as place:
        if sample.separator == " ":
            rows = _split(text, " ")
            for place.number, cells in dropwhile(lambda row: row[1] != sample.header, rows):
                if len(cells) < size:  # no separator marks which of its cells is empty
                    raise InputError(f"it has fewer cells than the {size} columns.")
            return rows
        is_spaced = size > 1 and all(cell.startswith(" ") for cell in sample.header[1:])
        parsed, rows = quoted_rows(text, sample.separator, is_spaced=is_spaced), []
        for place.number, cells in enumerate(parsed, 1):
            rows.append((place.number, cells))
        return filled(rows)


def _tabbed_rows(text: str, size: int) -> list[Row]:
    """Quotation marks are text, unless the rows fit better without them or a program added them."""
    raw = _split(text, "\t")
    try:
        parsed = _numbered(quoted_rows(text, "\t")) if '"' in text else raw
    except csv.Error:
        return raw
    uneven = [sum(len(cells) != size for _, cells in rows) for rows in (parsed, raw)]
    is_quoted = uneven[0] < uneven[1] or (uneven[0] == uneven[1] and was_quoted(text))
    return parsed if is_quoted else raw


def _split(text: str, separator: str) -> list[Row]:
    return _numbered(
        map(_words, text.split("\n")) if separator == " " else raw_rows(text, separator)
    )


def _numbered(rows: Iterable[list[str]]) -> list[Row]:
    return filled(list(enumerate(rows, 1)))


def _words(line: str) -> list[str]:
    return [quoted or bare for quoted, bare in WORD.findall(line)] if '"' in line else line.split()
