"""How a running campaign's work is shared out: lists, quotas, leases and people's own systems."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated

from django.db import transaction
from django.db.models import F
from pydantic import Field

from annotation.actions import audit, budgeting, bulk, goals
from annotation.actions.running.excluding import invited_called
from annotation.actions.running.own_systems import mark_conflicts
from annotation.actions.work import lists, places, recounting
from annotation.errors import ConflictError, InputError
from annotation.models import Assignment, Campaign, ListEntry, Member
from annotation.protocols.design import Budget, JudgementsPerItem, LeaseMinutes
from annotation.protocols.question import Definition

Quota = Annotated[int | None, Field(ge=0, le=10**9)]


class Sharing(Definition):
    fixed_lists: bool
    quota: Quota
    lease_minutes: LeaseMinutes
    judgements_per_item: JudgementsPerItem
    budget: Budget


class Terms(Definition):
    """One annotator's."""

    quota: Quota
    own_systems: list[str]


def sharing_of(campaign: Campaign) -> Sharing:
    return Sharing(
        fixed_lists=campaign.fixed_lists,
        quota=campaign.quota,
        lease_minutes=campaign.lease / timedelta(minutes=1),
        judgements_per_item=campaign.judgements_per_item,
        budget=campaign.budget,
    )


@transaction.atomic
def change_sharing(campaign: Campaign, **changes: object) -> Campaign:
    """Takes any of the fields of `Sharing`."""
    campaign = _running(campaign)
    before = sharing_of(campaign)
    after = Sharing.checked(dict(before) | changes)
    if after.judgements_per_item < before.judgements_per_item:
        raise InputError(
            f"Judgements per item can only go up, and are {before.judgements_per_item} now."
        )
    if after.fixed_lists and campaign.goal and campaign.goal.adaptive:
        raise ConflictError(goals.NO_FIXED_LISTS)
    campaign.fixed_lists, campaign.quota = after.fixed_lists, after.quota
    campaign.lease = timedelta(minutes=after.lease_minutes)
    campaign.judgements_per_item = after.judgements_per_item
    if after.budget != before.budget:
        budgeting.raise_budget(campaign, after.budget)
    campaign.queue_version += 1
    campaign.save()
    if not campaign.fixed_lists:
        bulk.delete(ListEntry.objects.filter(annotator__campaign=campaign))
    if after.judgements_per_item > before.judgements_per_item:
        _add_places(campaign, after.judgements_per_item)
    else:
        lists.deal(campaign)
    for name, value in after:
        if name != "budget" and value != getattr(before, name):
            audit.record(campaign, f"Set {name.replace('_', ' ')} to {value}")
    return campaign


@transaction.atomic
def change_terms(campaign: Campaign, name: str, **changes: object) -> Member:
    """Takes any of the fields of `Terms`."""
    campaign = _running(campaign)
    annotator = invited_called(campaign, name)
    before = Terms(quota=annotator.quota, own_systems=annotator.own_systems)
    after = Terms.checked(dict(before) | changes)
    annotator.quota = after.quota
    annotator.own_systems = _known_systems(campaign, after.own_systems)
    annotator.save(update_fields=["quota", "own_systems"])
    if annotator.quota != before.quota:
        audit.record(campaign, f"Set the quota of {name} to {annotator.quota}", annotator)
    if annotator.own_systems != before.own_systems:
        places.end_leases(campaign, [annotator.pk])  # a hidden check may show the system too
        recounting.recount(campaign, mark_conflicts(campaign))
        systems = ", ".join(annotator.own_systems)
        audit.record(campaign, f"Changed the own systems of {name}", annotator, systems)
    else:
        lists.deal(campaign)
    return annotator


@transaction.atomic
def release(campaign: Campaign, name: str) -> None:
    """Take back what an annotator has in hand, and give the rest of their list to the others."""
    campaign = _running(campaign)
    annotator = invited_called(campaign, name)
    places.end_leases(campaign, [annotator.pk])
    if campaign.fixed_lists:  # or the next deal would give them a list again
        annotator.quota = annotator.answered
        annotator.save(update_fields=["quota"])
        lists.deal(campaign)
    audit.record(campaign, f"Released the work of {name}", annotator)


@transaction.atomic
def deal_again(campaign: Campaign) -> None:
    """Even out the fixed lists, giving newcomers theirs."""
    campaign = _running(campaign)
    if not campaign.fixed_lists:
        raise ConflictError(f"{campaign.name} has a shared pool, and no lists to deal.")
    places.end_expired_leases(campaign)
    lists.deal(campaign, afresh=True)
    audit.record(campaign, "Dealt the lists again")


def _add_places(campaign: Campaign, wanted: int) -> None:
    short = campaign.tasks.laid_out().filter(reserve=False, wanted__lt=wanted)
    # Only where an answer or a flag waits without a place is there anything to decide.
    waiting = Assignment.objects.filter(task__in=short, answered=True, holds_place=False)
    undecided = list(waiting.values_list("task", flat=True))
    short.filter(derived_tie=False, withdrawn=False, resting=False).update(
        vacancies=F("vacancies") + wanted - F("wanted"), wanted=wanted
    )
    short.update(wanted=wanted)
    recounting.recount(campaign, undecided)


def _running(campaign: Campaign) -> Campaign:
    campaign = places.lock_everyone(campaign.pk)
    campaign.check_started()
    return campaign


def _known_systems(campaign: Campaign, names: Sequence[str]) -> list[str]:
    known = list(campaign.dataset.contestants.values_list("name", flat=True))
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"There is no system called “{unknown[0]}”.")
    return [name for name in known if name in names]
