"""Whether sharpened intervals, widened as for a campaign with a goal, hold at every look."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.special import ndtri

from benchmarks.replays.data import Ranked, Rated
from benchmarks.replays.precision import holds, trial_predictors
from metrics.estimate import Estimate
from metrics.planning.control_variates import ControlVariates
from metrics.planning.sharpening import FEWEST_SEGMENTS, CannotSharpenError, sharpen
from metrics.planning.verdicts import critical_value

RUNS, LOOK_EVERY = 200, 10


def measure(data: Rated | Ranked) -> dict:
    if isinstance(data, Ranked):
        return {}
    return {
        "sharpening with a goal": {
            name: _watched(data, ControlVariates(predictors, data.lengths))
            for name, predictors in trial_predictors(data).items()
        }
    }


def _watched(data: Rated, variates: ControlVariates) -> dict:
    """How many widened intervals hold at every look up to half the test set, wherever one stops."""
    chance, systems = np.random.default_rng(0), len(data.systems)
    missed_scores, missed_gaps = [], []
    for run in range(RUNS):
        order, ratings = data.order(chance), data.reveal(chance)
        for size in range(FEWEST_SEGMENTS, len(order) // 2, LOOK_EVERY):
            segment, system = np.repeat(order[:size], systems), np.tile(np.arange(systems), size)
            rows = system, segment, 0 * system, ratings[segment, system]
            with suppress(CannotSharpenError):
                found = sharpen(variates, *rows, documents=data.documents)
                missed_scores += [
                    (run, at)
                    for at, one in found.scores.items()
                    if not holds(_widened(one, size), data.truth[at])
                ]
                missed_gaps += [
                    (run, a, b)
                    for (a, b), one in found.gaps.items()
                    if not holds(_widened(one, size), data.truth[a] - data.truth[b])
                ]
    return {
        "scores covered": 1 - len(set(missed_scores)) / RUNS / systems,
        "gaps covered": 1 - len(set(missed_gaps)) / RUNS / systems / (systems - 1),
    }


def _widened(estimate: Estimate, units: int) -> Estimate:
    """As in a report. An interval that is left out claims nothing."""
    ends = np.array(estimate.interval or (-np.inf, np.inf)) - estimate.value
    return replace(estimate, interval=tuple(estimate.value + _widening(units) * ends))


@cache
def _widening(units: int) -> float:
    return float(critical_value(units) / ndtri(0.975))
