"""Everything that an annotator is sent about a task. It never names a system or an output."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.urls import reverse

from annotation.languages import describe
from annotation.models import Assignment, Campaign, Judgement, Member, Output, Segment, compiled
from annotation.models.work import TRAINING
from annotation.protocols.protocol import Protocol
from annotation.protocols.question import Shown
from annotation.task_ids import shown_id, stored_id

Screen = dict[str, Any]


def shown_outputs(assignment: Assignment, protocol: Protocol) -> list[Shown]:
    if protocol.spans is None:  # only spans are checked against the text, so save the query
        return [Shown("", None)] * len(assignment.screen_order)
    if typed := assignment.task.texts:
        source = typed["source"] if protocol.shows_source else None
        return [Shown(text, source) for text in assignment.in_screen_order(typed["outputs"])]
    ids, outputs = _output_ids(assignment), _shown_in([assignment])
    return [
        Shown(outputs[pk].text or "", _source_text(outputs[pk].segment, protocol), spans)
        for pk, spans in zip(ids, _suggestions(assignment), strict=True)
    ]


def screens(
    campaign: Campaign, assignments: Sequence[Assignment], protocol: Protocol | None = None
) -> list[Screen]:
    """`protocol` is for previewing one that the campaign does not have yet."""
    if not assignments or not (protocol := protocol or campaign.protocol):
        return []
    outputs = _shown_in(assignments)
    originals = _Originals(campaign, protocol, {output.segment for output in outputs.values()})
    return [
        _screen(assignment, [outputs[pk] for pk in _output_ids(assignment)], originals)
        for assignment in assignments
    ]


def answered_screens(annotator: Member, before: int | None, limit: int) -> list[Screen]:
    """The annotator's own screens with their latest answers, newest first, for revising."""
    answered = annotator.assignments.filter(answered=True).select_related("task").order_by("-id")
    answered = answered.exclude(task__purpose__in=TRAINING)
    if before is not None:
        last_seen = annotator.assignments.filter(task=stored_id(annotator.campaign.seed, before))
        answered = answered.filter(pk__lt=last_seen.values("pk"))
    latest_first = Prefetch("judgements", Judgement.objects.order_by("-revision"))
    assignments = list(answered.prefetch_related(latest_first)[:limit])
    found = screens(annotator.campaign, assignments)
    for screen, assignment in zip(found, assignments, strict=True):
        latest = assignment.judgements.all()[0]
        answers = assignment.answers_on_screen(latest.answers)
        screen.update(answers=answers, flag=latest.flag, comment=latest.comment)
    return found


def _screen(assignment: Assignment, outputs: list[Output], originals: _Originals) -> Screen:
    task = assignment.task
    texts = (
        _typed_texts(assignment, originals.protocol)
        if task.texts
        else _stored_texts(assignment, outputs, originals)
    )
    guidance = {"note": task.note, "training": task.training}
    return (
        {"id": shown_id(originals.campaign.seed, task.pk or 0)}
        | texts
        | {name: value for name, value in guidance.items() if value}
    )


def _typed_texts(assignment: Assignment, protocol: Protocol) -> Screen:
    typed: Any = assignment.task.texts
    original = {
        "source": typed["source"] if protocol.shows_source else None,
        "references": [typed["reference"]] if protocol.shows_reference else [],
    }
    outputs = [{"text": text} for text in assignment.in_screen_order(typed["outputs"])]
    screen = {"segments": [original], "outputs": outputs, "before": [], "after": []}
    return screen | ({"language": describe(typed["language"])} if typed.get("language") else {})


def _stored_texts(assignment: Assignment, outputs: list[Output], originals: _Originals) -> Screen:
    segments = [output.segment for output in outputs[:: assignment.task.columns]]
    return {
        "segments": [originals.of(segment) for segment in segments],
        "outputs": [
            {"text": output.text} | ({"suggestions": spans} if spans else {})
            for output, spans in zip(outputs, _suggestions(assignment), strict=True)
        ],
        "before": originals.near(segments[0], range(-originals.reach, 0)),
        "after": originals.near(segments[-1], range(1, originals.reach + 1)),
    }


def _source_text(segment: Segment, protocol: Protocol) -> str | None:
    """None if it is hidden, or is only the name of an image, a sound or a video."""
    return segment.source if protocol.shows_source and not segment.media_type else None


def _shown_in(assignments: Sequence[Assignment]) -> dict[int, Output]:
    ids = {pk for assignment in assignments for pk in _output_ids(assignment)}
    return {output.pk: output for output in _outputs(ids)}


@compiled.select
def _outputs(ids: set[int]) -> QuerySet[Output]:
    return Output.objects.select_related("segment").filter(pk__among=ids)


@compiled.select
def _segments(dataset: int, numbers: set[int]) -> QuerySet[Segment]:
    return Segment.objects.filter(dataset=dataset, number__among=numbers)


@compiled.select
def _references(segments: list[int]) -> QuerySet[Output, tuple[int, str | None]]:
    references = Output.objects.filter(segment__pk__among=segments, system__is_reference=True)
    return references.order_by("system").values_list("segment", "text")


def _output_ids(assignment: Assignment) -> list[int]:
    return [slot[0] for slot in assignment.in_screen_order(assignment.task.slots) if slot]


def _suggestions(assignment: Assignment) -> list[Any]:
    task = assignment.task
    return assignment.in_screen_order(task.suggestions or [None] * len(task.slots))


class _Originals:
    """The sources and references of some segments and their neighbours, read in one go."""

    def __init__(self, campaign: Campaign, protocol: Protocol, segments: set[Segment]) -> None:
        self.campaign, self.protocol = campaign, protocol
        has_context = protocol.show != "neither" and protocol.unit == "segment"
        self.reach = protocol.context if has_context else 0
        steps = range(-self.reach, self.reach + 1)
        numbers = {segment.number + step for segment in segments for step in steps}
        nearby = _segments(campaign.dataset_id, numbers)
        self.segments = {segment.number: segment for segment in nearby}
        self.references = defaultdict(list)
        if protocol.shows_reference:
            for segment_id, text in _references([segment.pk for segment in nearby]):
                self.references[segment_id].append(text)

    def of(self, segment: Segment) -> dict[str, Any]:
        source = _source_text(segment, self.protocol)
        original: dict[str, Any] = {"source": source, "references": self.references[segment.pk]}
        if self.protocol.shows_source and segment.media_type:
            url = reverse("media", args=[self.campaign.name, segment.number])
            original["media"] = {"url": url, "type": segment.media_type}
        return original

    def near(self, segment: Segment, steps: range) -> list[dict[str, Any]]:
        nearby = (self.segments.get(segment.number + step) for step in steps)
        return [
            self.of(one)
            for one in nearby
            if one and one.document == segment.document and (one.source or "").strip()
        ]
