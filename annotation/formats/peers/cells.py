"""Checks single values of other tools' files."""

import math
import re
from functools import lru_cache
from unicodedata import normalize

from annotation.errors import InputError
from annotation.formats.naming import LONGEST_ANNOTATOR, LONGEST_NAME, is_name
from annotation.writing import storable_text

LATEST_TIME = 2**35  # in Unix seconds; any later one is in another unit
NUMBER = re.compile(r"[-+−]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
RANK = re.compile(r"([1-9][0-9]{0,5}|-1)(?:[.,]0+)?")
WHOLE_NUMBER = re.compile(r"[0-9]{1,18}")
SAVED_WHOLE_NUMBER = re.compile(r"([0-9]{1,18})(?:[.,]00?)?")


@lru_cache(maxsize=4096)
def name(cell: str, what: str = "system", longest: int = LONGEST_NAME) -> str:
    cell = normalize("NFC", cell.strip())
    if not is_name(cell, longest):
        raise InputError(f"the {what} needs 1 to {longest} printable characters: {cell[:40]!r}.")
    return cell


def annotator(cell: str) -> str:
    return name(cell, "annotator", LONGEST_ANNOTATOR)


@lru_cache(maxsize=4096)
def item(cell: str) -> str:
    return whole_number(cell.strip()) or name(cell, "segment id")


@lru_cache(maxsize=4096)
def whole_number(cell: str) -> str:
    """Its digits, also where a spreadsheet wrote `12.0`. Nothing if it is not one."""
    found = SAVED_WHOLE_NUMBER.fullmatch(cell)
    return found[1] if found else ""


def document(cell: str) -> str:
    return name(cell, "document id") if cell.strip() else ""


def systems(cell: str, joiner: str = "+") -> tuple[str, ...]:
    """The systems that gave one text."""
    parts = [part for part in cell.split(joiner) if part.strip()]
    # A sign at either end belongs to the name, as in `chrF++`.
    if len(parts) < 2:
        return (name(cell),)
    return tuple(dict.fromkeys(map(name, parts)))


def number(cell: str, what: str) -> float:
    value = float(cell.replace(",", ".").replace("−", "-")) if NUMBER.fullmatch(cell) else math.nan
    # Past this, sums of squares overflow.
    if not abs(value) < 1e100:
        raise InputError(f"the {what} is not a number: {cell[:40]!r}.")
    return value


def rank(cell: str) -> int:
    """From 1, or 0 for an output that was not ranked."""
    if not (found := RANK.fullmatch(cell.strip())):
        raise InputError(f"{cell[:40]!r} is not a rank. Ranks count from 1, and -1 is skipped.")
    return max(0, int(found[1]))


def remark(text: str) -> str:
    return storable_text(text.strip())
