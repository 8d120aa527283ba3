"""Automatic metrics' scores in a table, for each segment or for whole systems."""

import re

from annotation.errors import InputError
from annotation.formats.hints import said_about
from annotation.formats.records import Hints, MetricValues
from annotation.formats.tables.headings import (
    ERROR_METRICS,
    LONGEST_HEADING,
    LOWER_IS_BETTER,
    spaced,
)
from annotation.formats.tables.numbers import read_numbers
from annotation.formats.tables.places import Places
from annotation.formats.tables.roles import RATINGS, Roles
from annotation.formats.tables.table import Table


def table_scores(table: Table, roles: Roles, places: Places, hints: Hints) -> list[MetricValues]:
    by_segment = not roles.one("system") or roles.all("item", "document", "source", "output")
    if roles.one("system-rating") or len(roles.all("output")) > 1:
        raise InputError(f"{table.filename} does not say which system its metrics score.")
    scores: dict[tuple[str, str], MetricValues] = {}
    columns = read_numbers(table, roles.all("metric"))
    # One column of scores may have each row's metric beside it.
    naming = roles.one("criterion") if len(columns) == 1 and not roles.all(*RATINGS) else None
    for heading, values in columns.items():
        labels = table.names(naming, LONGEST_HEADING) if naming else [heading] * len(values)
        metrics = {label: re.sub(r"\s+", "_", label.lower()) for label in set(labels)}
        for index, (system, key) in enumerate(zip(places.systems, places.keys, strict=True)):
            if (value := values[index]) is None:
                continue
            metric = metrics[labels[index]]
            if (metric, system) not in scores:
                scores[metric, system] = _no_values_yet(metric, system, labels[index], hints)
            if not by_segment and scores[metric, system].corpus is not None:
                raise table.fault(index, f"{system} has two {metric} scores, and no segment id.")
            if not by_segment:
                scores[metric, system].corpus = value
            elif scores[metric, system].segments.setdefault(key, value) != value:
                raise table.fault(index, f"{system} has two {metric} scores for segment {key}.")
    if not scores and not roles.all(*RATINGS):
        raise InputError(f"{table.filename} has columns for scores, but they are empty.")
    return list(scores.values())


def _no_values_yet(metric: str, system: str, label: str, hints: Hints) -> MetricValues:
    said, name = said_about(hints, label).lower_is_better, spaced(label)
    is_lower = ERROR_METRICS.search(name) or LOWER_IS_BETTER.search(name) if said is None else said
    return MetricValues(
        metric, system, higher_is_better=not is_lower, direction_given=said is not None
    )
