"""Turns what an organiser chose or typed for a gold item into the task that shows it."""

from collections import defaultdict
from typing import Any

from pydantic import Field

from annotation.actions.work.screens import screens, shown_outputs
from annotation.errors import InputError
from annotation.languages import standard_tag
from annotation.models import Campaign, Output, Task, Use
from annotation.protocols.expected import Expected
from annotation.protocols.protocol import Protocol
from annotation.protocols.question import Definition, Leeway
from annotation.protocols.text import Text
from annotation.writing import storable_text

TYPED = {"source", "reference", "outputs", "language"}


class Material(Definition):
    """What a gold item shows: a segment's outputs, or texts that were typed."""

    segment: str = ""  # its id
    systems: list[str] = []  # by default the first ones
    source: str = ""
    reference: str = ""
    outputs: list[str] = []
    language: str = ""  # of all the typed texts, if they are not in the campaign's


class Lesson(Leeway):
    """What an organiser says about the material."""

    use: Use
    answers: dict[str, Any]  # one value per output, as in a judgement
    hint: str = Field("", max_length=2000)  # above a tutorial screen, before any attempt
    explanation: str = Field("", max_length=5000)


class Draft(Material, Lesson):
    """All that makes a new item."""


def blank_task(campaign: Campaign, given: Material) -> tuple[Task, dict[str, Any]]:
    """An unsaved task without an expected answer, and its material with defaults filled in."""
    protocol = campaign.started_protocol
    task = Task(campaign=campaign, block=0, wanted=0, vacancies=0)
    if given.segment and any(getattr(given, name) for name in TYPED):
        raise InputError("Give either a segment or texts of your own, not both.")
    material: dict[str, Any]
    if given.segment:
        columns = _columns(campaign, protocol, given)
        task.slots = [[pk] for row in zip(*columns.values(), strict=True) for pk in row]
        task.columns, material = len(columns), {"segment": given.segment, "systems": [*columns]}
    else:
        task.texts = material = _typed(protocol, given)
        task.slots, task.columns = [[] for _ in given.outputs], len(given.outputs)
    if task.columns > protocol.outputs:
        raise InputError(f"This campaign's screens show at most {protocol.outputs} of the outputs.")
    if protocol.compares and task.columns < 2:
        raise InputError("A comparison needs two or more different outputs.")
    return task, material


def _typed(protocol: Protocol, given: Material) -> dict[str, Any]:
    if not given.outputs or given.systems:
        raise InputError("Give a segment's id, or type a text to be judged.")
    for name, shown in [("source", protocol.shows_source), ("reference", protocol.shows_reference)]:
        if shown and not getattr(given, name).strip():
            raise InputError(f"This campaign's screens show a {name}, so give one.")
    for text in [given.source, given.reference, *given.outputs]:
        storable_text(text)
    return given.model_dump(include=TYPED) | {"language": standard_tag(given.language)}


def _columns(campaign: Campaign, protocol: Protocol, given: Material) -> dict[str, list[int]]:
    """For each system shown, its outputs for the segment or for that segment's whole document."""
    segments = campaign.dataset.segments.filter(derived=False)
    if not (segment := segments.filter(key=storable_text(given.segment)).first()):
        raise InputError(f"There is no segment with the id “{given.segment}”.")
    whole = protocol.unit == "document" and segment.document
    rows = segments.filter(document=segment.document) if whole else segments.filter(pk=segment.pk)
    outputs = Output.objects.filter(
        segment__in=rows, system__in=campaign.dataset.contestants, text__isnull=False, derived=False
    ).order_by("system", "segment__number")
    found = defaultdict(list)
    for name, pk, text in outputs.values_list("system__name", "pk", "text"):
        found[name].append((pk, text))
    size = rows.count()
    complete = {name: column for name, column in found.items() if len(column) == size}
    if absent := [name for name in given.systems if name not in complete]:
        raise InputError(f"“{absent[0]}” is not a system with an output for this segment.")
    if not complete:
        raise InputError(f"No system has an output for segment {given.segment}.")
    different: dict[tuple[str | None, ...], str] = {}
    for name in given.systems or complete:
        different.setdefault(tuple(text for _, text in complete[name]), name)
    names = [*different.values()][: None if given.systems else protocol.outputs]
    return {name: [pk for pk, _ in complete[name]] for name in names}


def add_lesson(task: Task, campaign: Campaign, lesson: Lesson) -> None:
    protocol, assignment = campaign.started_protocol, task.unshuffled()
    shown = shown_outputs(assignment, protocol)
    edits = any(isinstance(one, Text) and one.is_rated for one in protocol.questions)
    outputs = screens(campaign, [assignment])[0]["outputs"] if edits else []
    task.purpose = lesson.use
    # A hint would give a test away.
    task.note = storable_text(lesson.hint) if lesson.use == Use.TUTORIAL else ""
    task.expected = Expected(
        **lesson.model_dump(include=set(Leeway.model_fields)),
        answers=protocol.clean(lesson.answers, shown, task.columns),
        outputs=[output["text"] for output in outputs],
        explanation=storable_text(lesson.explanation),
    ).model_dump(mode="json")
