"""Reads what a user types about their files, in any of the three interfaces."""

import math
import re
from collections.abc import Iterable

from annotation.errors import InputError
from annotation.formats.naming import criterion_name
from annotation.formats.records import COLUMN_ROLES, Hints, Rating
from annotation.languages import split_pair

RANGE = re.compile(r"(-?[\d.]+?)\s*(?:\.\.|-|to)\s*(-?[\d.]+)")


def typed_hints(
    lang: str = "",
    *,
    columns: Iterable[str] = (),
    ranges: Iterable[str] = (),
    lower_is_better: Iterable[str] = (),
    higher_is_better: Iterable[str] = (),
    system: str = "",
    criterion: str = "",
    first_item: int | None = None,
) -> Hints:
    """`columns` are HEADING=ROLE, and `ranges` are NAME=LOW..HIGH."""
    roles = dict(_assignment(one, "HEADING=ROLE") for one in columns)
    if unknown := [role for role in roles.values() if role not in COLUMN_ROLES]:
        raise InputError(f"“{unknown[0]}” is not a role for a column: {', '.join(COLUMN_ROLES)}.")
    bounds: dict[str, tuple[float | None, float | None]] = {
        name: _range(text) for name, text in (_assignment(one, "NAME=LOW..HIGH") for one in ranges)
    }
    lower = dict.fromkeys(higher_is_better, False) | dict.fromkeys(lower_is_better, True)
    if first_item not in (None, 0, 1):
        raise InputError("Items count from 0 or from 1.")
    return Hints(
        languages=split_pair(lang),
        columns=roles,
        ratings={
            name: Rating(*bounds.get(name, (None, None)), lower.get(name))
            for name in bounds | lower
        },
        system=system.strip(),
        criterion=criterion.strip(),
        first_item=first_item,  # type: ignore[arg-type]
    )


def said_about(hints: Hints, *names: str) -> Rating:
    """What the user said of a rating or metric, under the first of its names that they used."""
    said = {criterion_name(name): rating for name, rating in hints.ratings.items()}
    return next(filter(None, (said.get(criterion_name(name)) for name in names)), Rating())


def _assignment(text: str, form: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise InputError(f"Write “{text}” as {form}.")
    return name.strip(), value.strip().lower()


def _range(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, found.groups() if (found := RANGE.fullmatch(text)) else ())
    except ValueError:
        low, high = 0, 0
    if not (low < high and math.isfinite(high - low)):
        raise InputError(f"“{text}” is not a range. Write it like 1..5, the lower end first.")
    return low, high
