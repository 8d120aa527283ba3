"""Rows grouped into the units that vary independently."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = Sequence[Any] | NDArray[Any]
Floats = NDArray[np.float64]
Codes = NDArray[np.intp]

FEWEST_UNITS = 8
FEWEST_DOCUMENTS = 10  # with fewer, segments are the units
# The t distribution only approximates discrete ratings; this margin keeps false splits under 5%.
LEVEL = 0.04
# Anything smaller, relative to the size of the values, is rounding error.
ROUNDING = 1e-9
DECIMALS = 9  # to round to before comparing, for equal means can differ in the last bit


def encode(labels: Column) -> Codes:
    """Number the distinct labels from 0, in sorted order."""
    return distinct(labels)[1]


def distinct(labels: Column) -> tuple[list[Any], Codes]:
    """The distinct labels in sorted order, and each row's place among them."""
    if isinstance(labels, np.ndarray) and labels.dtype != object:
        names, codes = np.unique(labels, return_inverse=True)
        return names.tolist(), codes
    # Hashing strings is several times quicker than sorting them all.
    place = {label: code for code, label in enumerate(sorted(set(labels)))}
    return list(place), np.fromiter(map(place.__getitem__, labels), np.intp, len(labels))


def numbers(values: Column) -> Floats:
    array = np.asarray(values, dtype=float)
    if not np.isfinite(array).all():
        raise ValueError("Values must be finite numbers; leave out rows whose value is missing.")
    return array


def in_order(*columns: NDArray[Any]) -> list[NDArray[Any]]:
    """Sort rows by each column in turn, so that not even rounding depends on their order."""
    order = np.lexsort(columns[::-1])
    return [column[order] for column in columns]


def totals(group: Codes, values: NDArray[Any], groups: int = 0) -> Floats:
    return np.bincount(group, values, groups).astype(float, copy=False)


def effective_number(sizes: Floats) -> float:
    """How many units of equal size these are worth (Kish)."""
    return round(float(sizes.sum() ** 2 / (sizes @ sizes)), 6) if sizes.any() else 0.0
