"""Stores metric scores that were computed elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import isclose
from statistics import fmean

from annotation.actions.importing.matching import Matcher
from annotation.actions.importing.store import Store
from annotation.actions.scoring import is_judge
from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.records import Contents, Entry, MetricValues
from annotation.models import MetricScore
from metrics.scores import METRICS


@dataclass
class _Gathered:
    """One system's scores under one metric. Its two levels may come in two files."""

    corpus: float | None = None
    segments: dict[str, float] = field(default_factory=dict)


def store_scores(store: Store, matcher: Matcher, files: Sequence[Contents]) -> None:
    """`matcher` knows the uploaded texts, and `store` also what judgements have added."""
    metrics: dict[str, dict[str, _Gathered]] = {}
    judged = Matcher(store)
    guessed: dict[str, bool] = {}
    given: dict[str, bool] = {}
    for contents in files:
        names = judged.system_names(one.system for one in contents.scores)
        keys = _keys(matcher, contents)
        for values in contents.scores:
            # A name of ours stands for our signature, and signatures never mix.
            is_ours = values.metric.lower() in METRICS or is_judge(values.metric.lower())
            metric = f"{values.metric}-imported" if is_ours else values.metric
            guessed[metric] = guessed.get(metric, True) and values.higher_is_better
            if values.direction_given:
                given[metric] = values.higher_is_better
            systems = metrics.setdefault(metric, {})
            with Place(contents.filename):
                _gather(systems.setdefault(names[values.system], _Gathered()), values, keys)
    for metric, higher_is_better in (guessed | given).items():
        MetricScore.objects.bulk_create(_rows(store, metric, metrics[metric], higher_is_better))


def _keys(matcher: Matcher, contents: Contents) -> dict[tuple[str, str], str]:
    items = dict.fromkeys(item for values in contents.scores for item in values.segments)
    lines = matcher.lines
    if contents.first_item == 1 and items and lines and len(items) != len(lines):
        raise InputError(
            f"{contents.filename} has {len(items):,} scores for each system,"
            f" but the campaign has {len(lines):,} segments."
        )
    keys, note = matcher.segments(contents, [Entry(item, ("",)) for item in items], False, {})
    contents.notes += [note] if note else []
    return keys


def _gather(gathered: _Gathered, values: MetricValues, keys: dict[tuple[str, str], str]) -> None:
    def agreed(earlier: float | None, value: float, where: str = "") -> float:
        if earlier is not None and not isclose(earlier, value):
            raise InputError(
                f"{values.system} has the {values.metric} score {value}{where}, but an earlier"
                f" file gives {earlier}. Take that file out, or give this metric another name."
            )
        return value

    if values.corpus is not None:
        gathered.corpus = agreed(gathered.corpus, values.corpus)
    for item, value in values.segments.items():
        if value is not None:
            key = keys["", item]
            gathered.segments[key] = agreed(gathered.segments.get(key), value, f" for item {item}")


def _rows(
    store: Store, metric: str, systems: dict[str, _Gathered], higher_is_better: bool
) -> list[MetricScore]:
    """System scores are the file's own where it has any, and otherwise means over segments."""
    averaged = all(one.corpus is None for one in systems.values())
    signature = f"{metric}|imported|system:{'mean of segments' if averaged else 'as given'}"
    return [
        MetricScore(
            system=store.system(name),
            metric=metric,
            signature=signature,
            corpus=fmean(one.segments.values()) if averaged else one.corpus,
            segments=[one.segments.get(key) for key in store.segments] if one.segments else None,
            higher_is_better=higher_is_better,
            imported=True,
        )
        for name, one in systems.items()
        if one.segments or one.corpus is not None
    ]
