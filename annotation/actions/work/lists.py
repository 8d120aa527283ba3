"""Fixed lists: every vacant place is kept for one annotator. The campaign must be locked."""

import heapq
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby

from django.db.models import QuerySet

from annotation.actions import bulk
from annotation.models import Assignment, Campaign, ListEntry, Member, Task
from annotation.reports.desk.shortfall import Eligibility, room


@dataclass(order=True)
class Share:
    """One annotator's part of a deal. The least loaded sorts first."""

    load: int  # screens done, in hand and listed
    order: int
    annotator: Member = field(compare=False)
    room: float = field(compare=False)  # under the quota

    def add(self) -> None:
        self.load += 1
        self.room -= 1


def deal(campaign: Campaign, afresh: bool = False) -> None:
    """List the places that are on nobody's list, or with `afresh` all that are not in hand."""
    if campaign.fixed_lists:
        _deal(campaign, campaign.tasks.pooled(), afresh)


def pass_on(campaign: Campaign, task_id: int) -> None:
    """Find someone else for a task that was flagged."""
    _deal(campaign, campaign.tasks.filter(pk=task_id), afresh=False)


def _deal(campaign: Campaign, tasks: QuerySet[Task], afresh: bool) -> None:
    vacant = tasks.filter(vacancies__gt=0)
    eligibility = Eligibility(campaign, vacant)
    shares = {one.pk: Share(one.answered, one.pk, one, room(one)) for one in eligibility.annotators}
    rows = list(vacant.order_by("block", "pk").values_list("pk", "block", "vacancies"))
    unlisted = {task: vacancies for task, _, vacancies in rows}
    listed: dict[int, set[int]] = defaultdict(set)

    def put(task: int, share: Share) -> bool:
        """List one of the task's places for this annotator, if they may have it."""
        annotator = share.annotator
        fits = unlisted.get(task) and share.room > 0 and annotator.pk not in listed[task]
        if not (fits and eligibility.allows(annotator, task)):
            return False
        unlisted[task] -= 1
        listed[task].add(annotator.pk)
        share.add()
        return True

    # What is in hand stays on its holder's list, to which it returns if the lease ends.
    leases = Assignment.objects.leased().filter(task__in=tasks)
    entries = set(leases.values_list("annotator", "task", "task__block"))
    for annotator, _, _ in entries:
        if annotator in shares:
            shares[annotator].add()

    # Unless the deal is afresh, people keep what they were dealt before.
    stored = ListEntry.objects.filter(task__in=tasks).order_by("block", "pk")
    before = {row[1:]: row[0] for row in stored.values_list("pk", "annotator", "task", "block")}
    for annotator, task, block in () if afresh else before:
        if annotator in shares and put(task, shares[annotator]):
            entries.add((annotator, task, block))

    # Whoever has least takes all of a block that they may, so that one person sees every system.
    waiting = sorted(shares.values())
    for block, group in groupby(rows, lambda row: row[1]):
        ids, served = [task for task, _, _ in group], []
        while waiting and any(map(unlisted.get, ids)):
            served.append(share := heapq.heappop(waiting))
            entries.update((share.annotator.pk, task, block) for task in ids if put(task, share))
        for share in served:
            if share.room > 0:
                heapq.heappush(waiting, share)

    bulk.delete(
        ListEntry.objects.filter(pk__among=[before[one] for one in before.keys() - entries])
    )
    bulk.insert(ListEntry, ["annotator", "task", "block"], sorted(entries - before.keys()))
    campaign.queue_version += 1
    campaign.save(update_fields=["queue_version"])
