"""Several people's answers to one screen, as rows for a table with a column for each person."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from string import ascii_uppercase
from typing import Any

from annotation.protocols.preference import Preference
from annotation.protocols.protocol import Protocol
from annotation.protocols.scale import Scale
from annotation.protocols.spans import Spans
from annotation.protocols.text import Text
from annotation.reports.explorer.marking import Piece, pieces
from annotation.writing import WORD

Cell = dict[str, Any]


def side_by_side(
    protocol: Protocol, screen: dict[str, Any], answers: list[dict[str, list[Any]]]
) -> list[dict[str, Any]]:
    texts = [output["text"] or "" for output in screen["outputs"]]
    columns = len(texts) // len(screen["segments"])
    rows = []
    for slot, text in enumerate(texts):
        row, column = divmod(slot, columns)
        for question in protocol.questions:
            if question.per == "document" and row:
                continue
            given = [one[question.name] for one in answers]
            cells = [_cell(question, values, slot, text) for values in given]
            place = [f"segment {row + 1}"] * (len(texts) > columns and question.per == "segment")
            place += [f"output {ascii_uppercase[column]}"] * (columns > 1)
            rows.append(
                {
                    "label": question.label,
                    "place": ", ".join(place),
                    "cells": cells,
                    "differs": any(cell != cells[0] for cell in cells),
                }
            )
    return rows


def _cell(question: Any, values: list[Any], slot: int, output: str) -> Cell:
    value = values[slot]
    match question:
        case Scale():
            labels = (point.label for point in question.points if point.value == value)
            return {"value": str(value), "meaning": next(labels, "")}
        case Preference():
            return {"value": _standing(question, values, value)}
        case Spans():
            errors = [
                one | {"grave": one["severity"] != question.severities[0].name, "title": ""}
                for one in value
            ]
            in_output = [one for one in errors if one["side"] == "output"]
            marked = pieces(output, None, in_output)
            return {"pieces": marked, "errors": errors} if errors else {"value": "No errors"}
        case Text(post_edit=True):
            return {"pieces": list(_edits(output, value))}
    return {"pieces": [Piece(value, "", "")]}


def _standing(question: Preference, ranks: list[Any], rank: int | None) -> str:
    if question.best_worst:
        return {None: "Between", 1: "Best"}.get(rank, "Worst")
    if len(ranks) == 2:
        return "Equal" if ranks[0] == ranks[1] else "Better" if rank == min(ranks) else "Worse"
    return f"Rank {rank}"


def _edits(output: str, edited: str) -> Iterator[Piece]:
    before, after = _tokens(output), _tokens(edited)
    for change, *ends in SequenceMatcher(None, before, after).get_opcodes():
        old, new = "".join(before[ends[0] : ends[1]]), "".join(after[ends[2] : ends[3]])
        if change == "equal":
            yield Piece(new, "", "")
        else:
            yield from (Piece(old, "removed", ""), Piece(new, "added", ""))


def _tokens(text: str) -> list[str]:
    """Words, each with the space that follows it."""
    starts = [0, *(word.start() for word in WORD.finditer(text) if word.start())]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]
