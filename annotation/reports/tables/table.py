"""What a table of the report is made of."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from annotation.reports.figures import figure

MOST_COLUMNS = 7

# The explorer's query for the segments behind a figure, less the criterion and the filters.
# Where a table is about several campaigns, it is the whole URL.
Link = Mapping[str, str | int | Sequence[str]] | str
# An `int` is a count and a `float` a figure. A pair is a range of ranks.
Value = str | int | float | tuple[int, int] | None


@dataclass(frozen=True)
class Cell:
    """A value with what is known about it. `reason` says why it, or its interval, is missing."""

    value: Value
    interval: Sequence[float] | None = None
    n: int | None = None
    reason: str | None = None
    link: Link | None = None
    strong: bool = False

    @classmethod
    def of(cls, estimate: Mapping[str, Any], **more: Any) -> Cell:
        """From an estimate in the document."""
        known: dict[str, Any] = {key: estimate.get(key) for key in ("interval", "n", "reason")}
        return cls(estimate["value"], **(known | more))


@dataclass(frozen=True)
class Column:
    """`key` names the statistic in CSV. A `percent` column holds shares of one."""

    key: str
    heading: str
    places: int = 2
    percent: bool = False

    def write(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        if isinstance(value, tuple):
            return "–".join(map(str, dict.fromkeys(value)))
        if self.key == "p" and value is not None and value < (least := 10**-self.places):
            return f"< {figure(least, self.places)}"
        if self.percent and value is not None:
            return f"{figure(100 * value, min(self.places, 1))}%"
        return figure(value, 0 if isinstance(value, int) else self.places)


@dataclass(frozen=True)
class Row:
    """A heavy line is drawn wherever `group` changes, as between clusters."""

    name: str
    values: Sequence[Cell | Value]
    link: Link | None = None
    group: int | str | None = None

    @cached_property
    def cells(self) -> list[Cell]:
        return [one if isinstance(one, Cell) else Cell(one) for one in self.values]


@dataclass(frozen=True)
class Table:
    """`subject` heads the rows' names. All but `main` tables are folded away on the page."""

    key: str
    title: str
    subject: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    note: str = ""
    main: bool = False

    @property
    def reasons(self) -> list[str]:
        reasons = (cell.reason for row in self.rows for cell in row.cells)
        return [reason for reason in dict.fromkeys(reasons) if reason]

    @cached_property
    def shared_counts(self) -> list[int | None]:
        """For each column, the n that all its cells have, which then stands in its heading."""
        columns = zip(*(row.cells for row in self.rows), strict=True)
        counts = [{cell.n for cell in cells if cell.value is not None} for cells in columns]
        return [ns.pop() if len(ns) == 1 and len(self.rows) > 1 else None for ns in counts]

    def side_by_side(self) -> Iterator[Table]:
        """Parts of about equal width, each of which fits a page."""
        parts = math.ceil(len(self.columns) / MOST_COLUMNS)
        width = math.ceil(len(self.columns) / parts)
        for first in range(0, len(self.columns), width):
            across = slice(first, first + width)
            rows = [replace(row, values=row.values[across]) for row in self.rows]
            yield replace(self, columns=self.columns[across], rows=rows)

    @property
    def is_prose(self) -> bool:
        """Whether it gives one text for each name."""
        return all([type(cell.value) for cell in row.cells] == [str] for row in self.rows)
