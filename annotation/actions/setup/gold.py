"""What an organiser does with gold items, the tutorial and the qualification round."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from pydantic import Field

from annotation.actions import assessing, audit
from annotation.actions.members import recruiting
from annotation.actions.work import admission, places
from annotation.actions.work.screens import Screen, screens, shown_outputs
from annotation.errors import ConflictError, InputError
from annotation.languages import standard_tag
from annotation.models import (
    Assignment,
    Campaign,
    GoldItem,
    Member,
    Output,
    State,
    Step,
    Stop,
    Task,
    Use,
)
from annotation.models.work import TRAINING
from annotation.protocols.expected import Expected
from annotation.protocols.lessons import built_in
from annotation.protocols.protocol import Protocol
from annotation.protocols.question import Definition, Leeway
from annotation.protocols.text import Text
from annotation.writing import storable_text

MOST_ITEMS = 300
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
    pass


@transaction.atomic
def add(campaign: Campaign, draft: Draft) -> GoldItem:
    campaign = places.lock_campaign(campaign.pk)
    task, material = _blank(campaign, draft)
    _fill_in(task, campaign, draft)
    audit.record(campaign, f"Added a gold item ({draft.use.label.lower()})")
    return _keep(campaign, task, material)


@transaction.atomic
def change(campaign: Campaign, item_id: int, lesson: Lesson) -> GoldItem:
    """Its texts stay as they are, for people may have answered them."""
    campaign = places.lock_everyone(campaign.pk)
    item = _item(campaign, item_id)
    if item.task.purpose != lesson.use:  # answers given for one use must not count for another
        _take_back(item.task)
        item.task.pk = None
    _fill_in(item.task, campaign, lesson)
    item.task.save()
    GoldItem.objects.filter(pk=item.pk).update(task=item.task.pk)
    _drop_empty_steps(campaign)
    assessing.outdate(campaign)
    audit.record(campaign, f"Changed gold item {item.pk} ({lesson.use.label.lower()})")
    return _item(campaign, item_id)


@transaction.atomic
def remove(campaign: Campaign, item_id: int) -> None:
    """Answers to it are kept, but no longer count for or against anyone."""
    campaign = places.lock_everyone(campaign.pk)
    item = _item(campaign, item_id)
    _take_back(item.task)
    item.delete()
    _drop_empty_steps(campaign)
    assessing.outdate(campaign)
    audit.record(campaign, f"Removed gold item {item_id}")


@transaction.atomic
def add_built_in(campaign: Campaign) -> None:
    """Add the tutorial that comes with Evalsite, less what is there already, and turn it on."""
    locked = places.lock_everyone(campaign.pk)
    lessons = built_in(_protocol(locked))
    if not lessons:
        raise InputError("No built-in tutorial fits this campaign's questions. Make your own.")
    present = list(locked.gold_items.values_list("material", flat=True))
    for lesson in lessons:
        texts = {"source": lesson.original, "reference": lesson.original, "language": "en"}
        task, material = _blank(locked, Material(**texts, outputs=lesson.outputs))
        if material not in present:
            task.purpose, task.note = Use.TUTORIAL, lesson.hint
            task.expected = lesson.expected.model_dump(mode="json")
            _keep(locked, task, material)
    audit.record(campaign, "Added the built-in tutorial")
    set_up(campaign, tutorial=True)


@transaction.atomic
def set_up(
    campaign: Campaign,
    tutorial: bool | None = None,
    qualification: bool | None = None,
    pass_mark: int | None = None,
) -> None:
    """What is None stays as it is."""
    locked = places.lock_everyone(campaign.pk)
    if pass_mark not in (None, locked.pass_mark):
        Campaign.objects.filter(pk=campaign.pk).update(pass_mark=pass_mark)
        audit.record(campaign, f"Set the pass mark to {pass_mark}%")
    for step, wanted in [(Step.TUTORIAL, tutorial), (Step.QUALIFICATION, qualification)]:
        if wanted in (None, step in locked.steps):
            continue
        name = Use(step).label.lower()
        if wanted and not locked.gold_items.filter(task__purpose=step).exists():
            raise ConflictError(f"The {name} has no items yet. Add some first.")
        admission.require(campaign, step, bool(wanted))
        audit.record(campaign, f"Turned the {name} {'on' if wanted else 'off'}")
    campaign.refresh_from_db(fields=["steps", "pass_mark"])


@transaction.atomic
def let_through(campaign: Campaign, name: str) -> Member:
    """Count someone as qualified, whatever their mark."""
    annotator = campaign.invited_annotators.filter(name=name).first()
    if annotator is None:
        raise InputError(f"{campaign.name} has no annotator called {name}.")
    admission.set_passed(annotator, Step.QUALIFICATION)
    if places.lock_annotator(annotator).stop == Stop.UNQUALIFIED:
        admission.set_stop(annotator, None)
        recruiting.take_back(annotator)
    audit.record(campaign, f"Counted {name} as qualified", annotator)
    return annotator


@transaction.atomic
def copy_training(original: Campaign, copy: Campaign) -> None:
    """For a campaign with the same questions. Items on the original's segments stay behind."""
    for item in original.gold_items.filter(task__texts__isnull=False).select_related("task"):
        task = item.task
        task.pk, task.campaign = None, copy
        _keep(copy, task, item.material)
    filled = set(copy.gold_items.values_list("task__purpose", flat=True)) & set(original.steps)
    set_up(copy, Step.TUTORIAL in filled, Step.QUALIFICATION in filled, original.pass_mark)


def drop_copied(draft: Campaign) -> None:
    """Their answers are to other questions than the draft now asks."""
    Task.objects.filter(gold__campaign=draft).delete()
    draft.steps = [step for step in draft.steps if step not in TRAINING]
    draft.save(update_fields=["steps"])


def blank_screen(campaign: Campaign, material: Material) -> tuple[Screen, dict[str, Any]]:
    """The screen on which to annotate a new item, and its material with the defaults filled in."""
    task, chosen = _blank(campaign, material)
    return screens(campaign, [_in_order(task)])[0], chosen


def described(campaign: Campaign, items: Sequence[GoldItem]) -> list[dict[str, Any]]:
    """Each item as a `Draft`, with its id and its screen."""
    shown = screens(campaign, [_in_order(item.task) for item in items])
    return [
        {"id": item.pk, "use": item.task.purpose, "hint": item.task.note}
        | item.material
        | Expected.model_validate(item.task.expected).model_dump(include=set(Lesson.model_fields))
        | {"screen": {key: screen[key] for key in screen.keys() - {"note", "training"}}}
        for item, screen in zip(items, shown, strict=True)
    ]


def _blank(campaign: Campaign, given: Material) -> tuple[Task, dict[str, Any]]:
    protocol = _protocol(campaign)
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


def _fill_in(task: Task, campaign: Campaign, lesson: Lesson) -> None:
    protocol, assignment = _protocol(campaign), _in_order(task)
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


def _keep(campaign: Campaign, task: Task, material: dict[str, Any]) -> GoldItem:
    if campaign.gold_items.count() >= MOST_ITEMS:
        raise InputError(f"A campaign can have at most {MOST_ITEMS} gold items.")
    task.save()
    return campaign.gold_items.create(task=task, material=material)


def _take_back(task: Task) -> None:
    task.assignments.filter(answered=False).update(holds_place=False)


def _drop_empty_steps(campaign: Campaign) -> None:
    """Or everyone would pass them for good, without being asked anything."""
    filled = set(campaign.gold_items.values_list("task__purpose", flat=True))
    for step in set(TRAINING).intersection(campaign.steps) - filled:
        admission.require(campaign, Step(step), False)


def _item(campaign: Campaign, item_id: int) -> GoldItem:
    if item := campaign.gold_items.select_related("task").filter(pk=item_id).first():
        return item
    raise InputError("This gold item is no longer there.")


def _in_order(task: Task) -> Assignment:
    return Assignment(task=task, screen_order=list(range(len(task.slots))))


def _protocol(campaign: Campaign) -> Protocol:
    if campaign.state == State.DRAFT or campaign.protocol is None:
        raise ConflictError(f"{campaign.name} is a draft. Start it first.")
    return campaign.protocol
