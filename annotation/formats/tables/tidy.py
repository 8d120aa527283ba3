"""Our own export of judgements, read back: one row for each system's output on each screen."""

import contextlib
from collections.abc import Sequence
from datetime import datetime
from itertools import combinations
from typing import get_args

from annotation.formats.naming import LONGEST_ANNOTATOR, LONGEST_NAME
from annotation.formats.records import Contents, Entry, Hints, Judged, Purpose
from annotation.formats.spreadsheet import unguarded
from annotation.formats.tables.numbers import read_numbers
from annotation.formats.tables.table import ABSENT, Table
from annotation.formats.tables.tidy_answers import read_answers

COLUMNS = {
    *("judgement", "status", "revision", "annotator", "task", "position", "segment", "document"),
    *("system", "source", "output", "flag", "comment", "active_seconds", "submitted_at"),
}
# Answers that mean nothing without an expected one, and checks that do not count.
LEFT_OUT = ("gold", "training", "superseded test", "flagged test", "surplus test")
TIE = "derived tie"
PURPOSES: dict[str, Purpose] = {purpose: purpose for purpose in get_args(Purpose) if purpose}
SET_ASIDE = ("superseded", "surplus", "excluded", "withdrawn", "adjudicated")


def is_tidy(table: Table) -> bool:
    return table.columns.keys() >= COLUMNS


def read_tidy(table: Table, hints: Hints) -> Contents:
    if table.format in ("CSV", "TSV"):
        table.columns = {key: list(map(unguarded, cells)) for key, cells in table.columns.items()}
    rows = len(table.row_numbers)
    table.keep([status not in LEFT_OUT for status in table.labels("status")])
    statuses = table.labels("status")
    known = {"scored", "flagged", TIE, *SET_ASIDE, *PURPOSES}
    if (odd := next((at for at, one in enumerate(statuses) if one not in known), None)) is not None:
        raise table.fault(odd, f"the status is not one of {', '.join(sorted(known))}.")
    annotators = table.names("annotator", LONGEST_ANNOTATOR, [one != TIE for one in statuses])
    items, systems = (table.names(heading, LONGEST_NAME) for heading in ("segment", "system"))
    documents, flags, comments = map(table.texts, ("document", "flag", "comment"))
    sources, outputs = _texts(table, "source", [""] * len(items)), _texts(table, "output", systems)
    seconds = read_numbers(table, ["active_seconds"])["active_seconds"]

    screens = _screens(table, items, systems)
    answered = [
        slots for slots in screens if statuses[slots[0][0]] != "flagged" and not flags[slots[0][0]]
    ]
    criteria, answers = read_answers(table, answered, hints)
    preferences = [one.name for one in criteria if one.kind == "preference"]
    judgements = []
    for slots in screens:
        row, firsts = slots[0][0], [rows[0] for rows in slots]
        entries = [
            Entry(
                items[rows[0]],
                tuple(systems[at] for at in rows),
                str(documents[rows[0]]),
                sources[rows[0]],
                outputs[rows[0]],
                PURPOSES.get(statuses[rows[0]], ""),
            )
            for rows in slots
        ]
        flag = flags[row] or ("flagged" if statuses[row] == "flagged" else "")
        given = {} if flag else {name: [one[at] for at in firsts] for name, one in answers.items()}
        judged = Judged(annotators[row], entries, given, table.row_numbers[row], flag=flag)
        if preferences and len({entry.item for entry in entries}) > 1:
            judged.pairs = _pairs(entries)
        judged.comment, judged.seconds = str(comments[row]), seconds[row]
        judged.ended_at = _time(table.columns["submitted_at"][row])
        judged.superseded = statuses[row] in SET_ASIDE
        judgements.append(judged)
    contents = Contents(table.filename, f"Evalsite {table.format}", judgements=judgements)
    contents.criteria, contents.groups_tie = criteria, False  # ties have rows of their own
    contents.first_item = hints.first_item if hints.first_item is not None or "0" in items else 1
    for status in (one for one in SET_ASIDE[1:] if one in statuses):
        contents.notes.append(
            f"{status.title()} answers are kept as superseded, and so are not scored."
        )
    if len(statuses) < rows:
        contents.notes.append("Gold items and void checks are left out. An archive keeps them.")
    if any(cell.lower() == "true" for cell in set(table.columns.get("simulated", []))):
        contents.notes.append("Some of these judgements were simulated, not made by people.")
    return contents


def _texts(table: Table, heading: str, owners: Sequence[str]) -> list[str | None]:
    """Only JSON tells an absent text from an empty one. Elsewhere, all blank means absent."""
    cells = table.texts(heading)
    present = {owner for owner, cell in zip(owners, cells, strict=True) if cell}
    is_exact = table.format.startswith("JSON")
    return [
        cell if cell is not ABSENT and (is_exact or owner in present) else None
        for owner, cell in zip(owners, cells, strict=True)
    ]


def _screens(table: Table, items: list[str], systems: list[str]) -> list[list[list[int]]]:
    """For each judgement its slots, and for each slot its rows, one for each system."""
    screens: dict[tuple[str, str, str], dict[tuple[str, str], list[int]]] = {}
    ids = table.names("judgement", LONGEST_NAME), table.labels("task"), table.labels("annotator")
    slots = zip(items, table.labels("position"), strict=True)
    for row, (screen, slot) in enumerate(zip(zip(*ids, strict=True), slots, strict=True)):
        screens.setdefault(screen, {}).setdefault(slot, []).append(row)
    # Annotators saw a task in different orders, but agreement needs its pairs in one order.
    order: dict[tuple[str, str, str], int] = {}
    for row, output in enumerate(zip(ids[1], items, systems, strict=True)):
        order.setdefault(output, row)
    return [
        sorted(screen.values(), key=lambda rows: order[task, items[rows[0]], systems[rows[0]]])
        for (_, task, _), screen in screens.items()
    ]


def _pairs(entries: list[Entry]) -> list[tuple[int, int]]:
    """On a document's screen, only outputs for the same segment are compared."""
    by_item: dict[str, list[int]] = {}
    for index, entry in enumerate(entries):
        by_item.setdefault(entry.item, []).append(index)
    return [pair for slots in by_item.values() for pair in combinations(slots, 2)]


def _time(cell: str) -> float | None:
    with contextlib.suppress(ValueError, OverflowError):
        return datetime.fromisoformat(cell).timestamp()
    return None
