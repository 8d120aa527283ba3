"""Puts suggested error spans on the tasks that show their outputs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from annotation.actions.setup.planning import TaskRow
from annotation.errors import InputError
from annotation.formats.suggestions import Suggestion
from annotation.models import Dataset, MetricScore, Output
from annotation.protocols.protocol import Protocol
from annotation.protocols.question import Shown
from annotation.protocols.spans import Spans
from metrics.scores.llm.spans import OMISSION

Prefill = Sequence[Suggestion] | str
"""The spans themselves, or the name of the judge that marked them."""


def prefilled(
    tasks: Iterable[TaskRow], dataset: Dataset, protocol: Protocol, suggestions: Prefill
) -> Iterator[TaskRow]:
    spans = _spans_by_output(dataset, protocol, suggestions)
    for task in tasks:
        # Equal outputs share a slot, and may each have been given the same span.
        distinct = (
            {tuple(span.values()): span for output in slot for span in spans[output]}
            for slot in task.slots
        )
        yield task._replace(suggestions=[list(by_value.values()) for by_value in distinct])


def judges_with_spans(dataset: Dataset) -> list[str]:
    return sorted(set(_with_spans(dataset).values_list("metric", flat=True)))


def _with_spans(dataset: Dataset) -> QuerySet[MetricScore]:
    return MetricScore.objects.filter(system__in=dataset.contestants, spans__isnull=False)


def _judged(dataset: Dataset, judge: str, question: Spans, shows_source: bool) -> list[Suggestion]:
    """A judge's spans, each in the nearest form that the question takes."""
    stored = list(_with_spans(dataset).filter(metric=judge))
    if not stored:
        raise InputError(f"“{judge}” has marked no errors here. Run llm-mqm or llm-esa first.")
    if late := dataset.contestants.exclude(scores__in=stored).first():
        raise InputError(f"{judge} has not judged {late.name}. Run it again first.")
    names = [severity.name for severity in question.severities]
    severities = {"minor": names[0], "major": names[-1]} | {name.lower(): name for name in names}
    paths = question.typology.paths if question.typology else frozenset()
    markable = {
        "output": True,
        "source": shows_source and question.mark_source,
        "missing": question.missing_marker,
    }
    fitted = []
    for span in (Suggestion.checked(span) for score in stored for span in score.spans or ()):
        side = "missing" if span.category == OMISSION and not markable["source"] else span.side
        if markable[side]:
            known = (
                one for one in (span.category, span.category.partition("/")[0]) if one in paths
            )
            kind = {"category": next(known, ""), "severity": severities.get(span.severity, "")}
            fitted.append(span.model_copy(update=kind | {"side": side}))
    return fitted


def _spans_by_output(
    dataset: Dataset, protocol: Protocol, suggestions: Prefill
) -> dict[int, list[dict[str, Any]]]:
    if protocol.spans is None:
        raise InputError("Pre-filled spans are for protocols that mark errors.")
    if isinstance(suggestions, str):
        suggestions = _judged(dataset, suggestions, protocol.spans, protocol.shows_source)
    rows = Output.objects.filter(system__in=dataset.contestants).values_list(
        "system__name", "segment__number", "pk", "text", "segment__source", "segment__media_type"
    )
    outputs = {
        (system, number): (
            pk,
            Shown(text or "", source if protocol.shows_source and not media else None),
        )
        for system, number, pk, text, source, media in rows
    }
    severities = {one.name.lower(): one.name for one in protocol.spans.severities}
    spans = defaultdict(list)
    for suggestion in suggestions:
        where = f"The span for {suggestion.system}, segment {suggestion.segment}"
        if (suggestion.system, suggestion.segment) not in outputs:
            raise InputError(f"{where}: there is no such output. Segments count from 1.")
        pk, shown = outputs[suggestion.system, suggestion.segment]
        whole = shown.source if suggestion.side == "source" else shown.output
        try:
            located = suggestion.located(whole or "")
            severity = severities.get(suggestion.severity.lower(), suggestion.severity)
            span = protocol.spans.checked_span(located | {"severity": severity}, shown)
        except InputError as error:
            raise InputError(f"{where}: {error}") from error
        spans[pk].append(span.mark())
    return spans
