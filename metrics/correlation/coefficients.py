"""Pearson's r and Kendall's tau-b, as sums to which each independent group of rows adds."""

import numpy as np

from metrics.codes import combined, sizes_of
from metrics.estimate import Estimate
from metrics.jackknife import jackknife
from metrics.resampling import ROUNDING, Codes, Floats, totals

FEWEST_ROWS = 3


def why_undefined(human: Floats, metric: Floats, rows: str, copies: int = 1) -> str | None:
    if len(human) < FEWEST_ROWS * copies:
        return f"A correlation needs at least {FEWEST_ROWS} {rows}."
    for values, source in ((human, "human judgements"), (metric, "metric's scores")):
        if np.ptp(values) <= ROUNDING * np.abs(values).max():
            return f"The {source} do not vary, so there is nothing to correlate."
    return None


def moments(group: Codes, x: Floats, y: Floats) -> Floats:
    """For each group, the sums from which `centred` gives Pearson's r."""
    return np.column_stack([totals(group, term) for term in (x * y, x * x, y * y, x, y, x**0)])


def centred(sums: Floats) -> Floats:
    xy, xx, yy, x, y, rows = sums.T
    rows = np.maximum(rows, 1)
    return np.array([xy - x * y / rows, xx - x * x / rows, yy - y * y / rows]).T


def cosine(sums: Floats) -> Floats:
    xy, xx, yy = sums.T
    return np.clip(xy / np.sqrt(xx * yy), -1, 1)


def pearson(sums: Floats, n: int, headroom: float = 0) -> Estimate:
    """From the `moments` of each group. For `headroom`, see `bounded`."""
    whole = sums.sum(axis=0)
    return _over_groups(centred(whole), centred(whole - sums), n, headroom)


def spearman(group: Codes, x: Floats, y: Floats) -> Estimate:
    """From mid-ranks that are centred on 0."""
    sums, (xy, xx, yy) = moments(group, x, y)[:, :3], (x @ y, x @ x, y @ y)
    # Without a row, every row above it moves down a rank, which changes the other rows' products.
    shift = _above_less_below(x, y) + _above_less_below(y, x)
    own = _above_less_below(x, x), _above_less_below(y, y)
    moved = np.column_stack([totals(group, term) for term in (shift / 2, *own)])
    whole = np.array([xy, xx, yy])
    return _over_groups(whole, whole - sums - moved, len(x))


def kendall(group: Codes, x: Codes, y: Codes) -> Estimate:
    sums = np.column_stack([totals(group, term) for term in pair_counts(x, y).T])
    whole = sums.sum(axis=0)
    # The sums count each pair from both of its ends, so a group takes twice its own with it.
    return _over_groups(whole, whole - 2 * sums, len(x))


def pair_counts(x: Codes, y: Codes) -> Floats:
    """For each row: concordant less discordant partners, and those untied on either side."""
    if x.max() > y.max():
        return pair_counts(y, x)[:, [0, 2, 1]]
    n, both = len(x), combined(y, x)
    order = np.argsort(both)
    ranks, discordant = x[order].astype(np.min_scalar_type(x.max())), np.zeros(n)
    # Sorting by one more bit of x moves each row past just the discordant rows that it decides.
    for bit in reversed(range(int(x.max()).bit_length())):
        moved = np.argsort(ranks >> bit, kind="stable")
        order, ranks = order[moved], ranks[moved]
        discordant = discordant[moved] + np.abs(moved - np.arange(n))
    balance = (n - sizes_of(x) - sizes_of(y) + sizes_of(both)).astype(float)
    balance[order] -= 2 * discordant
    return np.column_stack([balance, n - sizes_of(x), n - sizes_of(y)])


def _above_less_below(rank: Floats, values: Floats) -> Floats:
    """For each row, the values of the rows that rank above it, less those of the rows below."""
    place = np.rint(2 * (rank - rank.min())).astype(np.intp)
    at = totals(place, values)
    return (values.sum() - 2 * np.cumsum(at) + at)[place]


def _over_groups(whole: Floats, left_out: Floats, n: int, headroom: float = 0) -> Estimate:
    varies = (left_out[:, 1:] > ROUNDING * whole[1:]).all(axis=1, keepdims=True)
    values = cosine(np.where(varies, left_out, np.nan))
    return jackknife(float(cosine(whole)), values, n, "segments", headroom=headroom)
