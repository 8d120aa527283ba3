"""Predicts the luck of a sample: how far its segments and outputs stray from the test set's.

Every predictor is centred on each system's mean over all segments. A prediction therefore averages
0 over the test set whatever its slopes are, and taking it from a rating leaves the expected mean as
it was, however much a metric likes a system.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from metrics.resampling import ROUNDING, Codes, Floats, encode, totals

FOLDS = 20
# The ridge penalty, in rows for each predictor: a prior that together they explain about a seventh.
RIDGE = 6
# In standard deviations, or times the mean length. No one odd segment may steer an estimate.
FARTHEST = 5
# A metric that scored only the judged segments would pass for knowing the others too.
LEAST_SCORED = 0.95


class Luck(NamedTuple):
    rows: Floats  # for each rating, by slopes that were fitted without its unit
    cells: Floats  # [system, segment], for the whole test set


class ControlVariates:
    """`predictors` are indexed [system, segment]. They and `lengths` are NaN where unknown."""

    def __init__(self, predictors: Iterable[Floats], lengths: Floats) -> None:
        known = lengths[np.isfinite(lengths)]
        relative = lengths / known.mean() if known.any() else np.ones(len(lengths))
        self.size = np.nan_to_num(relative, nan=1).clip(1 / FARTHEST, FARTHEST)
        apart, level = (
            np.stack(part, axis=-1) for part in zip(*map(_split, predictors), strict=True)
        )
        # Penalties add up over a text, while ratings on a scale do not. The data picks.
        size = self.size[:, None]
        self.of_outputs = _standardised(np.concatenate([apart, apart * size], axis=-1))
        self.of_segments = _standardised(np.column_stack([level, level * size, size])[None])[0]

    def luck(
        self, system: Codes, segment: Codes, value: Floats, weight: Floats, unit: Codes
    ) -> Luck:
        """One row for each rating. The ratings of a `unit` were sampled together."""
        judged, first, group = np.unique(segment, return_index=True, return_inverse=True)
        fold = encode(unit) % FOLDS
        outputs, segments = self.of_outputs[system, segment], self.of_segments[judged]

        own = encode(system)
        rows = np.column_stack([value - _means(own, value, weight)[own], outputs])
        means = np.column_stack([_means(group, column, weight) for column in rows.T])
        rows -= means[group]
        # Long segments vary more, and would otherwise set the slopes alone.
        within = _fold_slopes(rows[:, 1:], rows[:, 0], weight / self.size[segment], fold)
        between = _fold_slopes(segments, means[:, 0], 1 / self.size[judged], fold[first])
        return Luck(
            (outputs * within[fold]).sum(axis=1)
            + (segments * between[fold[first]]).sum(axis=1)[group],
            self.of_outputs @ within.mean(axis=0) + self.of_segments @ between.mean(axis=0),
        )


def _split(predictor: Floats) -> tuple[Floats, Floats]:
    """How far each output is from its segment's level, and that level. 0 where unknown."""
    known = np.isfinite(predictor)
    known &= known.mean(axis=1, keepdims=True) >= LEAST_SCORED
    values = np.where(known, predictor, 0)
    values /= np.abs(values).max() or 1
    values -= known * values.sum() / max(int(known.sum()), 1)
    level = values.sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    return known * (values - level), level


def _standardised(table: Floats) -> Floats:
    """[system, segment, column], with outliers pulled in and a mean of 0 over the segments."""
    table = table - table.mean(axis=1, keepdims=True)
    spread = np.sqrt(np.einsum("ijk,ijk->k", table, table) / table[..., 0].size)
    table /= np.where(spread > ROUNDING, spread, np.inf)
    table.clip(-FARTHEST, FARTHEST, out=table)
    table -= table.mean(axis=1, keepdims=True)
    return table


def _means(group: Codes, values: Floats, weight: Floats) -> Floats:
    return totals(group, weight * values) / totals(group, weight)


def _fold_slopes(x: Floats, y: Floats, weight: Floats, fold: Codes) -> Floats:
    """For each fold, the ridge regression on all the others."""
    rows = np.column_stack([x, y]) * np.sqrt(weight)[:, None]
    products = np.array([part.T @ part for part in (rows[fold == one] for one in range(FOLDS))])
    others, width = products.sum(axis=0) - products, x.shape[1]
    penalised = others[:, :-1, :-1] + RIDGE * width * np.eye(width)
    return np.linalg.solve(penalised, others[:, :-1, -1:])[..., 0]
