"""Figures that depend on which outputs stood together on a screen, and in which order."""

from typing import Any

import numpy as np

from metrics.estimate import Estimate
from metrics.ranking.intervals import Shares, estimates
from metrics.ranking.significance import choose_units
from metrics.resampling import Column, distinct, encode, in_order, numbers, totals


def best_worst_scores(
    system: Column, vote: Column, segment: Column, *, document: Column | None = None
) -> dict[Any, Estimate]:
    """One row for each time that a system was shown: +1 if it was best, -1 if worst, else 0."""
    if not len(vote):
        return {}
    names, systems = distinct(system)
    documents = None if document is None else encode(document)
    resampled, unit = choose_units(systems, encode(segment), documents)
    shares = Shares(systems, unit, (1 + numbers(vote)) / 2, np.ones(len(unit)), len(names))
    value, limits = 2 * shares.value - 1, 2 * shares.limits() - 1
    found = estimates(value, limits, np.bincount(systems), shares.units, resampled, "")
    return dict(zip(names, found, strict=True))


def position_bias(
    earlier: Column,
    later: Column,
    outcome: Column,
    segment: Column,
    *,
    document: Column | None = None,
) -> Estimate:
    """The share of decisive comparisons won by the output that was shown earlier; 0.5 is no bias.

    Both orders of each pair of systems weigh the same, so that a good system which mostly stood
    first does not pass for a bias.
    """
    lacking = "No pair of systems has had a decisive result in both orders."
    decisive = numbers(outcome) != 0
    if not decisive.any():
        return Estimate.undefined(0, lacking)
    first, second = encode(np.r_[earlier, later]).reshape(2, -1)[:, decisive]
    size = max(first.max(), second.max()) + 1
    one_group = np.zeros_like(first)
    documents = None if document is None else encode(document)[decisive]
    resampled, unit = choose_units(one_group, encode(segment)[decisive], documents)
    unit, first, second, won = in_order(unit, first, second, numbers(outcome)[decisive] > 0)
    cell, opposite = first * size + second, second * size + first
    shown = np.maximum(np.bincount(cell, minlength=size**2), 1)
    weight = np.isin(opposite, cell) * shown[opposite] / (shown[cell] + shown[opposite])
    shares = Shares(one_group, unit, won * 1.0, weight, 1)
    # Which system is better cancels out of the value, so it must not add to the error either.
    rate = totals(cell, won, size**2) / shown
    surprise = won - (rate[cell] - rate[opposite]) / 2 - np.nan_to_num(shares.value)
    left_by_fitting = 1 - 0.75 / shown[cell] + 0.25 / shown[opposite]
    errors = Shares(one_group, unit, surprise / left_by_fitting**0.5, weight, 1)
    shares.variance = errors.sample_variance
    return shares.estimates(np.array([np.count_nonzero(weight)]), resampled, lacking)[0]
