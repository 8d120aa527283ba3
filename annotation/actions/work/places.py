"""Keeps each task's count of vacancies true.

Two locks make this safe. An annotator's row guards their assignments, and the campaign's row
guards every task's vacancies. They are always taken in that order, so whatever writes to the row
of an annotator who is not new must begin with `lock_annotator` or `lock_everyone`.
"""

from collections import Counter, defaultdict
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.models import Assignment, Campaign, Member, Role, Task, compiled


def lock_annotator(annotator: Member) -> Member:
    """Return their row as it is now, for it may have changed while this waited."""
    locked = _lock(Member, annotator.pk)
    locked.campaign = annotator.campaign
    return locked


def lock_campaign(campaign_id: int) -> Campaign:
    return _lock(Campaign, campaign_id)


def _lock(model: type[Member | Campaign], pk: int) -> Any:
    for row in _locked_rows(pk, model=model):
        return row
    raise model.DoesNotExist


@compiled.select
def _locked_rows(pk: int, *, model: type[Member | Campaign]) -> QuerySet[Any]:
    # `no_key` lets other transactions go on inserting rows that point to this one.
    return model.objects.select_for_update(no_key=True).filter(pk=pk).order_by()


def lock_everyone(campaign_id: int) -> Campaign:
    """Lock every annotator and then the campaign, for a change to other people's work."""
    annotators = Member.objects.filter(campaign=campaign_id, role=Role.ANNOTATOR)
    while True:
        with transaction.atomic():
            locked = len(annotators.select_for_update(no_key=True).values_list("pk"))
            campaign = lock_campaign(campaign_id)
            if annotators.count() == locked:
                return campaign
            # Someone joined in between, and must be locked before the campaign is.
            transaction.set_rollback(True)


def take_place(task: Task) -> bool:
    """For an answer that comes without a lease. False if no place is free."""
    lock_campaign(task.campaign_id)
    vacant = Task.objects.filter(pk=task.pk, vacancies__gt=0)
    return bool(vacant.update(vacancies=F("vacancies") - 1))


def return_places(campaign: Campaign, task_ids: list[int]) -> None:
    """Put one place back for each mention of a task. The campaign must be locked."""
    tasks_by_count = defaultdict(list)
    for task_id, count in Counter(task_ids).items():
        tasks_by_count[count].append(task_id)
    for count, ids in tasks_by_count.items():
        Task.objects.filter(pk__in=ids).update(vacancies=F("vacancies") + count)
    if task_ids:
        campaign.queue_version += 1
        campaign.save(update_fields=["queue_version"])


def end_expired_leases(campaign: Campaign) -> None:
    """Return the work of annotators who have gone quiet. The campaign must be locked."""
    if absent := _lock_absent(campaign.pk, timezone.now()):
        end_leases(campaign, absent)


@compiled.select
def _lock_absent(campaign: int, now: datetime) -> QuerySet[Member, int]:
    expired = Member.objects.filter(campaign=campaign, lease_expires_at__lt=now)
    # A locked annotator is submitting right now, and waiting for them could deadlock.
    return expired.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True)


def end_leases(campaign: Campaign, annotator_ids: list[int]) -> None:
    """Take back all that they have in hand. They and the campaign must be locked."""
    leases = Assignment.objects.leased().filter(annotator__in=annotator_ids)
    return_places(campaign, list(leases.pooled().values_list("task_id", flat=True)))
    leases.update(holds_place=False)
    Member.objects.filter(pk__in=annotator_ids).update(lease_expires_at=None)
