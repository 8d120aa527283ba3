"""Each system's corpus scores, with their n and interval."""

from typing import Any

import numpy as np

from annotation.reports.criteria.resampled import enough_documents, groups
from annotation.reports.observations import Observations
from annotation.reports.recipes import Recipe, recipes
from annotation.reports.rows import Codes
from metrics.codes import combined
from metrics.estimate import Estimate
from metrics.jackknife import margin_of
from metrics.resampling import FEWEST_UNITS, ROUNDING, totals

NO_RECIPE = (
    "An imported score has an interval only if it is the mean of its segment scores, or if"
    " Evalsite’s own metric of that name gives the same scores."
)


def corpus_scores(observations: Observations) -> dict[str, Any]:
    """The document's keys `scores`, `score_estimates` and `scores_resampled`."""
    numbers, dataset = np.flatnonzero(observations.segments.kept), observations.campaign.dataset
    by_document = enough_documents(observations, numbers)
    unit = groups(observations, numbers, by_document)
    known = recipes(dataset, observations.stored_scores)
    found: dict[str, dict[str, Estimate]] = {
        system: {} for system in dataset.contestants.values_list("name", flat=True)
    }
    for name, metric in observations.metrics.items():
        for system, value in metric.corpus.items():
            if recipe := known[name].get(system):
                found[system][name] = _jackknifed(value, recipe, numbers, unit)
            else:
                scored = ~np.isnan(metric.segments[observations.systems.index(system)])
                found[system][name] = Estimate(value, None, int(scored.sum()), NO_RECIPE)
    return {
        "scores": {
            system: {name: one.value for name, one in row.items() if one.value is not None}
            for system, row in found.items()
        },
        "score_estimates": {
            system: {name: vars(one) | {"n": one.n or None} for name, one in row.items()}
            for system, row in found.items()
        },
        "scores_resampled": "documents" if by_document else "segments",
    }


def _jackknifed(value: float, recipe: Recipe, numbers: Codes, unit: Codes) -> Estimate:
    """The range of the segments' own scores keeps the interval on the metric's scale."""
    each, statistics, formula = (
        recipe.scores_of(numbers),
        recipe.statistics_on(numbers),
        recipe.formula,
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        counted = ~np.isnan(formula(statistics) + each)
        n, unit = int(counted.sum()), combined(unit[counted])
        sums = np.array([totals(unit, one) for one in statistics[:, counted]])
        if sums.shape[1] < FEWEST_UNITS:
            reason = f"An interval needs at least {FEWEST_UNITS} segments or documents."
            return Estimate(value, None, n, reason)
        without = formula(statistics.sum(axis=1, keepdims=True) - sums)
    margin = margin_of(without)
    if not margin > ROUNDING:
        return Estimate(value, None, n, "The scores vary too little to show their error.")
    reach = np.append(each[counted], value)
    low, high = np.clip([value - margin, value + margin], reach.min(), reach.max()).tolist()
    return Estimate(value, (low, high), n)
