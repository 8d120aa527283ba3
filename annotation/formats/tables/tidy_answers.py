"""The answers in our own export. It names the questions, and their kinds show in the values."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from annotation.errors import InputError
from annotation.formats.hints import said_about
from annotation.formats.records import Criterion, Hints
from annotation.formats.tables.headings import is_numeric
from annotation.formats.tables.numbers import Numbers, read_numbers
from annotation.formats.tables.ratings import check_ranges, measure
from annotation.formats.tables.table import ABSENT, Table
from annotation.protocols import catalogue
from annotation.protocols.preference import Preference
from annotation.protocols.protocol import presets
from annotation.protocols.spans import Severity, Spans, named_weights
from annotation.protocols.text import Text
from annotation.protocols.typology import Weights
from annotation.writing import storable_text

Screens = Sequence[Sequence[Sequence[int]]]  # judgements, their slots, and the slots' rows
Marks = list[list[dict[str, Any]] | None]
ENOUGH_RANKINGS = 20


def read_answers(
    table: Table, screens: Screens, hints: Hints
) -> tuple[list[Criterion], dict[str, Sequence[Any]]]:
    """The criteria, and for each its value in every row."""
    headings = _answer_headings(table)
    usual = {one.name: one for protocol in presets() for one in protocol.questions}
    criteria: list[Criterion] = []
    answers: dict[str, Sequence[Any]] = {}
    for name, heading in headings.items():
        if not re.fullmatch(r"\w{1,80}", name) or not any(cells := table.texts(heading)):
            continue
        known = usual.get(name)
        common: dict[str, Any] = {"name": name, "label": known.label if known else name}
        if f"{name}.penalty" in headings:
            answers[name] = marks = [_spans(table, at, cell) for at, cell in enumerate(cells)]
            (penalties,) = read_numbers(table, [headings[f"{name}.penalty"]]).values()
            criteria.append(_marking(table, common, known, marks, penalties))
        elif isinstance(known, Text) or not all(is_numeric(cell) for cell in set(cells) if cell):
            answers[name] = [None if cell is ABSENT else cell for cell in cells]
            criteria.append(Text(**common, post_edit=isinstance(known, Text) and known.post_edit))
        else:
            answers[name] = values = read_numbers(table, [heading])[heading]
            ranks = [[values[rows[0]] for rows in slots] for slots in screens]
            if isinstance(known, Preference) or (not known and _are_ranks(ranks)):
                criteria.append(_preference(table, common, screens, values))
            else:
                said = said_about(hints, name)
                if said.lower_is_better is None and (
                    stated := headings.get(f"{name}.lower_is_better")
                ):
                    is_lower = "true" in {cell.lower() for cell in table.columns[stated]}
                    said = replace(said, lower_is_better=is_lower)
                rated = measure(name, said).model_copy(update=common)
                check_ranges(table, {name: rated}, [name] * len(values), values)
                criteria.append(rated)
    return criteria, answers


def _answer_headings(table: Table) -> dict[str, str]:
    every = list(table.columns)
    if table.format.startswith("JSON"):
        return {one.removeprefix("answers."): one for one in every if one.startswith("answers.")}
    between = every[every.index("output") + 1 : every.index("flag")]
    return {heading.removeprefix("answer."): heading for heading in between}


def _are_ranks(screens: list[Numbers]) -> bool:
    """Ratings, unlike ranks, would not have a 1 on every one of many screens."""
    given = [(len(ranks), set(filter(None, ranks))) for ranks in screens]
    return sum(size > 1 for size, _ in given) >= ENOUGH_RANKINGS and all(
        1 in ranks and max(ranks) <= size for size, ranks in given
    )


def _preference(
    table: Table, common: dict[str, Any], screens: Screens, ranks: Numbers
) -> Preference:
    for index, rank in enumerate(ranks):
        if rank is not None and not isinstance(rank, int):
            raise table.fault(index, "a rank must be a whole number.")
    items = table.columns["segment"]
    gaps = [(slots[0][0], rows[0]) for slots in screens for rows in slots if ranks[rows[0]] is None]
    # Best-worst leaves outputs unranked; a question per document, all the later segments.
    best_worst = any(items[first] == items[row] for first, row in gaps)
    return Preference(**common, best_worst=best_worst)


def _spans(table: Table, index: int, cell: str) -> list[dict[str, Any]] | None:
    try:
        return [_span(span) for span in json.loads(cell)] if cell else None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise table.fault(index, "this is not a list of spans as Evalsite writes them.") from error


def _span(given: dict[str, Any]) -> dict[str, Any]:
    span: dict[str, Any] = {key: storable_text(given[key]) for key in ("text", "severity")}
    span |= {"side": given["side"], "category": storable_text(given.get("category", ""))}
    span |= {end: None if given[end] is None else _offset(given[end]) for end in ("start", "end")}
    if raw := given.get("raw"):
        span["raw"] = {end: _offset(raw[end]) for end in ("first", "last")}
        span["raw"]["trimmed"] = bool(raw["trimmed"])
    if span["side"] not in ("output", "source", "missing"):
        raise ValueError(span["side"])
    return span


def _offset(value: object) -> int:
    if not isinstance(value, int):
        raise TypeError(value)
    return value


def _marking(
    table: Table, common: dict[str, Any], known: object, marks: Marks, penalties: Numbers
) -> Spans:
    """The export does not name its weights, so find those that give its penalties."""
    rows = [
        (spans, cost)
        for spans, cost in zip(marks, penalties, strict=True)
        if spans and cost is not None
    ]
    model = known if isinstance(known, Spans) else None
    used = dict.fromkeys(span["severity"].casefold() for spans, _ in rows for span in spans)
    for weights in _candidates(model, rows):
        if all(math.isclose(cost, _penalty(weights, spans), abs_tol=1e-6) for spans, cost in rows):
            weighed = [name for name in used if name in weights.folded_rules and name.isalnum()]
            names = sorted(weighed, key=weights.folded_rules.__getitem__)[:9] or ["minor"]
            return Spans(
                **common,
                typology=model and model.typology,
                severities=[Severity(name=name) for name in names],
                weights=weights,
                missing_marker=True,
            )
    raise InputError(
        f"{table.filename}: no weights that we know give the penalties of {common['name']}."
        " Export the campaign as an archive, which holds its weights."
    )


def _candidates(
    model: Spans | None, rows: list[tuple[list[dict[str, Any]], float]]
) -> Iterator[Weights]:
    if model:
        yield model.weights
    yield from map(named_weights, catalogue.names("weights"))
    # An output with a single error shows what that error costs.
    costs = [(spans[0], cost) for spans, cost in rows if len(spans) == 1 and cost >= 0]
    rules = {"minor": 1.0} | {span["severity"].casefold(): cost for span, cost in costs}
    exact = {
        f"{span['severity']}/{span['category']}": cost for span, cost in costs if span["category"]
    }
    yield Weights(rules=rules | exact)


def _penalty(weights: Weights, spans: list[dict[str, Any]]) -> float:
    return sum(weights.penalty(span["severity"], span["category"]) for span in spans)
