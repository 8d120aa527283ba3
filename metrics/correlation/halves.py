"""Splits each item's annotators in two, in ways that do not depend on what they are called."""

from typing import NamedTuple

import numpy as np

from metrics.codes import combined, first_rows, sizes_of
from metrics.resampling import DECIMALS, Codes, Floats, totals

SPLITS = 3  # all that three annotators allow


class Halves(NamedTuple):
    """For the items that several people judged."""

    row: Codes  # one of each item's answers
    means: Floats  # [split, half, item]
    sizes: Codes  # [half, item]


def halves(item: Codes, annotator: Codes, value: Floats, singly: bool = False) -> Halves:
    """Every other annotator against the rest or, `singly`, one against the next."""
    rows = np.lexsort((_unnamed(item, combined(annotator), value), item))
    rows = rows[sizes_of(item)[rows] > 1]
    owner = combined(item[rows])
    people, first = sizes_of(owner), first_rows(owner)
    means, sizes = [], np.zeros(0, np.intp)
    for turn in range(SPLITS if people.max(initial=0) > 2 else 1):
        place = (np.arange(len(rows)) - first[owner] + turn) % people
        used = (place < 2) | (not singly)
        half = (2 * owner + place % 2)[used]
        sizes = np.bincount(half)
        means.append((totals(half, value[rows[used]]) / sizes).reshape(-1, 2).T)
    return Halves(rows[first], np.round(means, DECIMALS), sizes.reshape(-1, 2).T)


def _unnamed(item: Codes, annotator: Codes, value: Floats) -> Codes:
    """Numbers annotators by the size of their answers, and then by a checksum of them."""
    size = totals(annotator, np.abs(value)) / np.bincount(annotator)
    checksum = totals(annotator, np.sin(item + np.sqrt(2) * value))
    return combined(size.round(DECIMALS), checksum.round(DECIMALS))[annotator]
