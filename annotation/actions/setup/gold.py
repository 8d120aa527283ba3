"""What an organiser does with gold items, the tutorial and the qualification round."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from annotation.actions import assessing, audit
from annotation.actions.members import recruiting
from annotation.actions.running.excluding import invited_called
from annotation.actions.setup.gold_tasks import Draft, Lesson, Material, add_lesson, blank_task
from annotation.actions.work import admission, places
from annotation.actions.work.screens import Screen, screens
from annotation.errors import ConflictError, InputError
from annotation.models import Campaign, GoldItem, Member, Step, Stop, Task, Use
from annotation.models.work import TRAINING
from annotation.protocols.expected import Expected
from annotation.protocols.lessons import built_in

MOST_ITEMS = 300


@transaction.atomic
def add(campaign: Campaign, draft: Draft) -> GoldItem:
    campaign = places.lock_campaign(campaign.pk)
    task, material = blank_task(campaign, draft)
    add_lesson(task, campaign, draft)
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
    add_lesson(item.task, campaign, lesson)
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
    lessons = built_in(locked.started_protocol)
    if not lessons:
        raise InputError("No built-in tutorial fits this campaign's questions. Make your own.")
    present = list(locked.gold_items.values_list("material", flat=True))
    for lesson in lessons:
        texts = {"source": lesson.original, "reference": lesson.original, "language": "en"}
        task, material = blank_task(locked, Material(**texts, outputs=lesson.outputs))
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
    annotator = invited_called(campaign, name)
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
    task, chosen = blank_task(campaign, material)
    return screens(campaign, [task.unshuffled()])[0], chosen


def described(campaign: Campaign, items: Sequence[GoldItem]) -> list[dict[str, Any]]:
    """Each item as a `Draft`, with its id and its screen."""
    shown = screens(campaign, [item.task.unshuffled() for item in items])
    return [
        {"id": item.pk, "use": item.task.purpose, "hint": item.task.note}
        | item.material
        | Expected.model_validate(item.task.expected).model_dump(include=set(Lesson.model_fields))
        | {"screen": {key: screen[key] for key in screen.keys() - {"note", "training"}}}
        for item, screen in zip(items, shown, strict=True)
    ]


def _keep(campaign: Campaign, task: Task, material: dict[str, Any]) -> GoldItem:
    if campaign.gold_items.count() >= MOST_ITEMS:
        raise InputError(f"A campaign can have at most {MOST_ITEMS} gold items.")
    task.save()
    return campaign.gold_items.create(task=task, material=material)


def _take_back(task: Task) -> None:
    """From those who have it in hand."""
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
