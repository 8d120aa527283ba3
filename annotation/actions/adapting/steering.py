"""Stores the changes to the next blocks, a few at a time under the campaign's lock.

The tasks that were planned are never deleted. They rest, and `steered` ones stand in for them.
Only a block that nobody has been given is changed, so what a system missed comes in a new block.
"""

from collections.abc import Callable, Sequence
from itertools import batched

from django.db import transaction
from django.db.models import F

from annotation.actions import bulk
from annotation.actions.adapting.composing import NewTask, Pair
from annotation.actions.adapting.rearranging import Change, Rearrangement
from annotation.actions.setup.planning import TaskRow
from annotation.actions.work import lists, places
from annotation.models import Assignment, Campaign, Conflict, ListEntry, Task

BLOCKS_PER_LOCK = 25


def steer(campaign: Campaign, pairs: set[Pair] | None, may_go_on: Callable[[], bool]) -> bool:
    """Serve these pairs of systems, or with None the plan. Say whether more work may follow."""
    rearrangement = Rearrangement(campaign, pairs)
    for some in batched(rearrangement.changes(), BLOCKS_PER_LOCK):
        with transaction.atomic():
            locked = places.lock_campaign(campaign.pk)
            # Whatever else changes tasks ends in a recount.
            if locked.recounts != campaign.recounts or not may_go_on():
                return True
            _apply(locked, some)
    if campaign.fixed_lists and rearrangement.has_changed:
        with transaction.atomic():
            lists.deal(places.lock_campaign(campaign.pk))
    return rearrangement.has_work_ahead


def _apply(campaign: Campaign, changes: Sequence[Change]) -> None:
    given = Assignment.objects.filter(task__pk__among=[pk for one in changes for pk in one.before])
    begun = set(given.values_list("task__block", flat=True))
    changes = [one for one in changes if one.block not in begun]
    if not changes:
        return
    gone = [pk for one in changes for pk in one.delete]
    for dependant in (Conflict, ListEntry):
        bulk.delete(dependant.objects.filter(task__pk__among=gone))
    bulk.delete(Task.objects.filter(pk__among=gone))
    resting = Task.objects.filter(pk__among=[pk for one in changes for pk in one.rest])
    resting.update(resting=True, vacancies=0)
    waking = Task.objects.filter(pk__among=[pk for one in changes for pk in one.wake])
    waking.update(resting=False)
    waking.filter(derived_tie=False).update(vacancies=F("wanted"))
    _insert(campaign, [task for one in changes for task in one.add])

    campaign.adapted = True
    if campaign.members.filter(next_block__gt=min(one.block for one in changes)).exists():
        campaign.queue_version += 1
    campaign.save(update_fields=["adapted", "queue_version"])


def _insert(campaign: Campaign, tasks: list[NewTask]) -> None:
    rows = (one.row for one in tasks)
    ids = bulk.insert(Task, TaskRow._fields, rows, campaign=campaign, steered=True)
    conflicts = ((pk, name) for pk, one in zip(ids, tasks, strict=True) for name in one.conflicts)
    bulk.insert(Conflict, ["task", "system"], conflicts)
