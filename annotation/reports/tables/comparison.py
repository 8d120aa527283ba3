"""Two campaigns side by side, as tables."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urlencode

from annotation.reports.comparison import Comparison
from annotation.reports.outline import Chapter, Section
from annotation.reports.tables.agreement import DISPUTED
from annotation.reports.tables.correlation import COLUMNS
from annotation.reports.tables.table import Cell, Column, Row, Table

LEVELS = {"system": "Over systems", "segment": "Over all outputs", "item": "Within a segment"}
STATISTICS = [
    Column("pearson", "Pearson r"),
    Column("spearman", "Spearman ρ"),
    Column("kendall", "Kendall τ"),
    COLUMNS["system_accuracy"],
]


class Side(NamedTuple):
    """One campaign's part in a pair of criteria."""

    campaign: str
    explorer: str  # its URL
    criterion: str
    label: str
    higher_is_better: bool

    def link(self, **query: Any) -> str:
        return f"{self.explorer}?{urlencode({'criterion': self.criterion} | query, doseq=True)}"


def chapters(comparison: Comparison, explorers: list[str]) -> Iterator[Chapter]:
    for one in comparison["criteria"]:
        about = one["names"], one["labels"], one["higher_is_better"]
        sides = [*map(Side, comparison["campaigns"], explorers, *about, strict=True)]
        alike = [_correlations(one, sides[0]), _disputed(one["disputed"], sides)]
        yield Chapter(
            "-".join(one["names"]),
            " and ".join(dict.fromkeys(one["labels"])),
            [
                Section("Systems", [_systems(one["systems"], sides)]),
                Section("How far the campaigns agree", [table for table in alike if table.rows]),
                Section("Agreement within each campaign", [_alphas(one["alpha"], sides)]),
            ],
        )


def _systems(systems: dict[str, Any], sides: list[Side]) -> Table:
    columns = [
        Column(f"{key}_{side.campaign}", f"{heading} in {side.campaign}{remark}")
        for side in sides
        for key, heading, remark in [
            ("score", side.label, "" if side.higher_is_better else " (lower is better)"),
            ("rank", "Rank", ""),
        ]
    ]

    def cells(name: str) -> Iterator[Cell]:
        for side, one in zip(sides, systems[name], strict=True):
            link = side.link(system=name)
            yield Cell(one["score"], one["interval"], one["n"], link=link)
            yield Cell(one["rank"] and tuple(one["rank"]), link=link)

    rows = [Row(name, [*cells(name)], sides[0].link(system=name)) for name in systems]
    note = "Scores and ranks are those of each campaign’s own report, over all that it judged."
    return Table("systems", "Systems", "System", columns, rows, note, main=True)


def _correlations(criterion: dict[str, Any], side: Side) -> Table:
    estimates, disputed = criterion["correlation"], criterion["disputed"]
    segments = sorted({one["segments"][0] for one in disputed})

    def row(level: str, name: str) -> Row:
        keys = (f"{level}_{column.key.removeprefix('system_')}" for column in STATISTICS)
        cells = [Cell.of(estimates[key]) if key in estimates else None for key in keys]
        return Row(name, cells, side.link() if level == "system" else side.link(segment=segments))

    rows = [row(level, name) for level, name in LEVELS.items() if f"{level}_pearson" in estimates]
    note = (
        "Higher always means more alike. Below system level, only what both judged counts, and a"
        " figure leads to the segments on which they differ most."
    )
    return Table("correlation", "Correlations", "Level", STATISTICS, rows, note, main=True)


def _disputed(items: list[dict[str, Any]], sides: list[Side]) -> Table:
    def row(item: dict[str, Any]) -> Row:
        links = [
            side.link(segment=number, system=item["systems"])
            for side, number in zip(sides, item["segments"], strict=True)
        ]
        cells = [Cell(item["gap"]), *(Cell("Judgements", link=link) for link in links)]
        return Row(f"Segment {item['id']}: {' against '.join(item['systems'])}", cells, links[0])

    columns = [
        Column("gap", "Gap in rank", 0, percent=True),
        *(Column(side.campaign, f"In {side.campaign}") for side in sides),
    ]
    note = "Each campaign ranks all that both judged. At 100%, one’s best is the other’s worst."
    return Table("disputed", "Where they differ most", "Item", columns, [*map(row, items)], note)


def _alphas(alphas: list[dict[str, Any]], sides: list[Side]) -> Table:
    rows = [
        Row(side.campaign, [Cell.of(alpha)], side.link(**DISPUTED))
        for side, alpha in zip(sides, alphas, strict=True)
    ]
    columns = [Column("alpha", "Krippendorff’s α")]
    return Table("agreement", "Agreement", "Campaign", columns, rows, main=True)
