"""How a stored corpus score follows from its segments, so that it can be had on any of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby, product
from math import isclose, isfinite
from typing import NamedTuple

import numpy as np

from annotation.models import Dataset, MetricScore
from annotation.reports.rows import Codes, Floats
from metrics.scores.base import mean_score

SCALES = 1, 0.01, 100  # tools write a score as a share or as a percentage
# A file rounds its scores, and a match on fewer digits than in 23.4 could be chance.
COARSEST_ROUNDING = 0.05
# Far below what a report prints, such as a byte order mark that another tool scored as text.
NEGLIGIBLE = 1e-4


class StoredScore(NamedTuple):
    imported: bool
    metric: str
    system: str
    signature: str
    higher_is_better: bool
    corpus: float | None
    notes: list[str]
    segments: Floats  # from the first segment on


@dataclass(frozen=True)
class Recipe:
    segments: Floats  # their own scores, from the first on
    statistics_on: Callable[[Codes], Floats]  # [statistic, place among these segment numbers]
    unscaled: Callable[[Floats], Floats]
    scale: float = 1

    def formula(self, sums: Floats) -> Floats:
        return self.scale * self.unscaled(sums)

    def scores_of(self, numbers: Codes) -> Floats:
        return self.scale * _taken(self.segments, numbers)

    def corpus_on(self, numbers: Codes) -> float | None:
        if not (statistics := self.statistics_on(numbers)).any():
            return None
        score = self.formula(statistics.sum(axis=1, keepdims=True)).item()
        return score if isfinite(score) else None


def recipes(dataset: Dataset, stored: list[StoredScore]) -> dict[str, dict[str, Recipe]]:
    """By metric and system. An imported score has one if it is the mean of its segment scores, or
    if our own metric of that name gives the same."""
    rows = MetricScore.objects.filter(system__in=dataset.contestants, statistics__isnull=False)
    own = {
        (one.metric, one.system.name): one for one in rows.select_related("system").defer("spans")
    }
    found: dict[str, dict[str, Recipe]] = {}
    computed: dict[str, dict[str, float]] = {}
    for name, group in groupby(stored, lambda one: one.metric):  # our own come first
        scores = [one for one in group if one.corpus is not None]
        corpus = {one.system: one.corpus or 0 for one in scores}
        found[name] = {
            one.system: Recipe(one.segments, row.statistics_on, formula)
            for one in scores
            if (row := own.get((name, one.system))) and (formula := row.formula())
        }
        if found[name]:
            computed[name] = {system: corpus[system] for system in found[name]}
        else:
            found[name] = _means(scores) or _reproduced(name, corpus, computed, found)
    return found


def _means(scores: list[StoredScore]) -> dict[str, Recipe]:
    """Files round their scores, so the mean need not be exact."""

    def recipe(segments: Floats) -> Recipe:
        def statistics_on(numbers: Codes) -> Floats:
            each = _taken(segments, numbers)
            return np.array([np.nan_to_num(each), ~np.isnan(each)])

        return Recipe(segments, statistics_on, mean_score)

    known = [one for one in scores if not np.isnan(one.segments).all()]
    if all(isclose(one.corpus or 0, np.nanmean(one.segments), rel_tol=NEGLIGIBLE) for one in known):
        return {one.system: recipe(one.segments) for one in known}
    return {}


def _reproduced(
    name: str,
    imported: dict[str, float],
    computed: dict[str, dict[str, float]],
    known: dict[str, dict[str, Recipe]],
) -> dict[str, Recipe]:
    """The recipes of our metric that matches on every system that both scored."""
    namesakes = [one for one in computed if one in name.casefold()]
    for metric, scale in product(namesakes, SCALES):
        ours = computed[metric]
        if not (both := [system for system in imported if system in ours]):
            continue
        rounding = min(_rounding(imported.values()), COARSEST_ROUNDING * min(scale, 1))
        if all(
            isclose(imported[one], scale * ours[one], rel_tol=NEGLIGIBLE, abs_tol=rounding)
            for one in both
        ):
            return {one: replace(known[metric][one], scale=scale) for one in both}
    return {}


def _rounding(written: Iterable[float]) -> float:
    """Half of the last decimal place that any of them has."""
    return 0.5 * 10.0 ** min(int(Decimal(repr(one)).as_tuple().exponent) for one in written)


def _taken(segments: Floats, numbers: Codes) -> Floats:
    return np.append(segments, np.nan).take(numbers - 1, mode="clip")
