"""Leases work to annotators."""

import random
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from annotation.actions.work import hidden_checks, places, training
from annotation.models import (
    Assignment,
    Campaign,
    Conflict,
    Flow,
    ListEntry,
    Member,
    State,
    Step,
    Stop,
    Task,
    compiled,
)
from annotation.models.work import TRAINING

# An annotator's hand is refilled before it runs out, so that the next screen is already loaded.
FEWEST_IN_HAND = 3
FULL_HAND = 6
PAST_LAST_BLOCK = 2**31 - 1

SITUATIONS = [
    *("working", "waiting", "finished", "paused", "closed", "excluded"),
    *Step.values,
    *Stop.values,
]


def claim(annotator: Member) -> list[Assignment]:
    """Renew the annotator's leases, lease more if few are left, and return them all."""
    if annotator.campaign.state != State.OPEN:
        return []
    refill(annotator)
    return _leases(annotator.pk)


@compiled.select
def _leases(annotator: int) -> QuerySet[Assignment]:
    leases = Assignment.objects.leased().filter(annotator=annotator)
    return leases.select_related("task").order_by("id")


def situation(annotator: Member, tasks_in_hand: int) -> str:
    """Tell "nothing is left" from "what is left is held by others, and may come back"."""
    if annotator.campaign.state != State.OPEN:
        return "paused" if annotator.campaign.state == State.PAUSED else "closed"
    if annotator.obstacle in TRAINING:  # claiming may have moved them on
        annotator.refresh_from_db(fields=["passed", "stop"])
    if annotator.obstacle:
        return annotator.obstacle
    if tasks_in_hand:
        return "working"
    if annotator.screens_left != 0 and annotator.campaign.flow in (Flow.FEEDING, Flow.DRAINING):
        return "waiting"
    if annotator.screens_left == 0 or annotator.campaign.fixed_lists:
        return "finished"
    held = Assignment.objects.leased().pooled().filter(annotator__campaign=annotator.campaign)
    answered = annotator.assignments.filter(task=OuterRef("task"), answered=True)
    if annotator.own_systems:
        held = held.exclude(task__conflicts__system__in=annotator.own_systems)
    return "waiting" if held.exclude(Exists(answered)).exists() else "finished"


@transaction.atomic
def refill(annotator: Member) -> list[Assignment]:
    """Lease whole blocks until the hand is full, and return the new leases."""
    annotator = places.lock_annotator(annotator)
    expiry = timezone.now() + annotator.campaign.lease
    _renew(annotator.pk, expiry)
    in_hand = len(_leases(annotator.pk))
    if in_hand >= FEWEST_IN_HAND:
        return []
    campaign = places.lock_campaign(annotator.campaign_id)
    if campaign.state != State.OPEN:
        return []
    campaign.protocol_version = annotator.campaign.protocol_version  # read already
    annotator.campaign = campaign
    while (step := annotator.obstacle) in TRAINING:
        tasks = training.next_tasks(annotator, Step(step))
        if tasks or annotator.obstacle == step:
            return _lease(annotator, tasks)
        _renew(annotator.pk, expiry)  # passing the step ended its leases, and cleared their expiry
    return [] if annotator.obstacle else _lease(annotator, _from_pool(annotator, in_hand))


@compiled.update
def _renew(annotator: int, expiry: datetime) -> compiled.Change:
    return Member.objects.filter(pk=annotator), {"lease_expires_at": expiry}


def _from_pool(annotator: Member, in_hand: int) -> list[Task]:
    campaign, left = annotator.campaign, annotator.screens_left
    room = None if left is None else max(left - in_hand, 0)
    if room == 0 or campaign.flow in Flow.stopped():
        return []
    places.end_expired_leases(campaign)
    found = _next_blocks(campaign, annotator, FULL_HAND - in_hand)
    tasks = hidden_checks.mixed_in(annotator, found, in_hand, room)
    given = {task.pk for task in tasks}
    cut_off = [task.block for task in found if task.pk not in given]
    next_block = min(cut_off, default=found[-1].block + 1 if found else PAST_LAST_BLOCK)
    _note_search(annotator.pk, next_block, campaign.queue_version)
    return tasks


@compiled.update
def _note_search(annotator: int, next_block: int, queue_version: int) -> compiled.Change:
    changes = {"next_block": next_block, "queue_version": queue_version}
    return Member.objects.filter(pk=annotator), changes


def _next_blocks(campaign: Campaign, annotator: Member, tasks_needed: int) -> list[Task]:
    # Starting where the last search ended keeps the cost flat, however much this annotator has
    # done that still waits for a second judgement.
    start = annotator.next_block if annotator.queue_version == campaign.queue_version else 0
    if campaign.fixed_lists:
        tasks = [entry.task for entry in _on_list(annotator.pk, start, count=tasks_needed)]
    else:
        own = tuple(annotator.own_systems)
        tasks = _in_pool(campaign.pk, annotator.pk, start, count=tasks_needed, own_systems=own)
    return sorted(tasks, key=lambda task: (task.block, task.position, random.random()))


@compiled.select
def _on_list(annotator: int, start: int, *, count: int) -> QuerySet[ListEntry]:
    waiting = ListEntry.objects.waiting().filter(annotator=annotator, block__gte=start)
    return _whole_blocks(waiting, count).select_related("task")


@compiled.select
def _in_pool(
    campaign: int, annotator: int, start: int, *, count: int, own_systems: tuple[str, ...]
) -> QuerySet[Task]:
    had = Assignment.objects.had().filter(annotator=annotator, task=OuterRef("pk"))
    vacant = Task.objects.filter(campaign=campaign, vacancies__gt=0, block__gte=start)
    if own_systems:
        own = Conflict.objects.filter(task=OuterRef("pk"), system__in=own_systems)
        vacant = vacant.exclude(Exists(own))
    return _whole_blocks(vacant.exclude(Exists(had)), count)


def _whole_blocks(rows: QuerySet[Any], count: int) -> QuerySet[Any]:
    """The lowest blocks that hold that many of the rows."""
    return rows.filter(block__in=rows.order_by("block").values("block")[:count])


def _lease(annotator: Member, tasks: list[Task]) -> list[Assignment]:
    """A task with a purpose takes no place, and may be new."""
    if not tasks:
        return []
    _take_places([task.pk for task in tasks if not task.purpose])
    Task.objects.bulk_create(task for task in tasks if task.pk is None)
    lapsed = {one.task_id: one for one in _earlier(annotator.pk, [task.pk for task in tasks])}
    if lapsed:
        annotator.assignments.filter(task__in=lapsed).update(holds_place=True)
    assignments = []
    for task in tasks:
        assignment = lapsed.get(task.pk) or Assignment(
            annotator=annotator,
            screen_order=task.screen_order_for(annotator),
        )
        assignment.task = task
        assignments.append(assignment)
    Assignment.objects.bulk_create(one for one in assignments if one.pk is None)
    return assignments


@compiled.update
def _take_places(tasks: list[int]) -> compiled.Change:
    return Task.objects.filter(pk__among=tasks), {"vacancies": F("vacancies") - 1}


@compiled.select
def _earlier(annotator: int, tasks: list[int]) -> QuerySet[Assignment]:
    return Assignment.objects.filter(annotator=annotator, task__pk__among=tasks)
