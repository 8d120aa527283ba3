"""The metric scores that a report uses."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from annotation.models import Dataset, MetricScore
from annotation.reports.loading import columns
from annotation.reports.recipes import StoredScore, recipes
from annotation.reports.rows import Codes, Floats
from annotation.reports.segments import Segments
from annotation.reports.settings import Settings


@dataclass(frozen=True)
class Metric:
    """A metric's scores on the segments that pass the filters."""

    signature: str
    higher_is_better: bool
    imported: bool
    corpus: dict[str, float]  # by system name; a system may have none
    segments: Floats  # indexed [system code, segment number]; NaN where there is none
    notes: list[str]  # from the run that scored it, such as a judge's failed calls

    @property
    def direction(self) -> int:
        return 1 if self.higher_is_better else -1

    def at(self, system: Codes, segment: Codes) -> Floats:
        """Turned so that higher is better."""
        return self.direction * self.segments[system, segment]


def stored_scores(dataset: Dataset) -> list[StoredScore]:
    scores = MetricScore.objects.filter(system__in=dataset.contestants)
    fields = "imported", "metric", "system__name", "signature", "higher_is_better", "corpus"
    rows = zip(*columns(scores, *fields, "notes", "segments"), strict=True)
    # Sorted here, because the databases' collations differ.
    return [
        StoredScore(bool(imported), name, system, signature, bool(up), corpus, notes, _floats(each))
        for imported, name, system, signature, up, corpus, notes, each in sorted(rows)
    ]


def reference_of(metric: str) -> str | None:
    """WMT names a metric after the reference that it used: BLEU-refA."""
    return metric.rpartition("-")[2] if "-ref" in metric else None


def chosen_metrics(
    dataset: Dataset,
    stored: list[StoredScore],
    systems: list[str],
    segments: Segments,
    settings: Settings,
) -> dict[str, Metric]:
    metrics, numbers = {}, np.flatnonzero(segments.kept)
    on_part = recipes(dataset, stored) if segments.is_part else None
    for name, group in groupby(stored, lambda one: one.metric):
        first, *_ = scores = list(group)
        if settings.metrics and name not in settings.metrics and not first.imported:
            continue
        scores = [one for one in scores if one.system != reference_of(name)]
        by_segment = np.full((len(systems), len(segments)), np.nan)
        for one in scores:
            by_segment[systems.index(one.system), 1 : len(one.segments) + 1] = one.segments
        by_segment[:, ~segments.kept] = np.nan
        # A score on the whole test set never stands in for one on a part of it.
        if on_part is None:
            found = {one.system: one.corpus for one in scores}
        else:
            found = {
                one.system: recipe.corpus_on(numbers)
                for one in scores
                if (recipe := on_part[name].get(one.system))
            }
        corpus = {system: score for system, score in found.items() if score is not None}
        notes = list(dict.fromkeys(note for one in scores for note in one.notes))
        metrics[name] = Metric(
            first.signature, first.higher_is_better, first.imported, corpus, by_segment, notes
        )
    return metrics


def _floats(values: list[float | None] | None) -> Floats:
    return np.array(values or [], float)
