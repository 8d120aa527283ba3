"""What an annotator must do before working, and what stops them for good."""

from django.db import transaction

from annotation.actions.work import lists, places
from annotation.models import Campaign, Member, Step, Stop


@transaction.atomic
def require(campaign: Campaign, step: Step, required: bool = True) -> None:
    """Ask a step of everyone who has not passed it, or stop asking it."""
    locked = places.lock_everyone(campaign.pk)
    before = {one.pk: one.obstacle for one in locked.invited_annotators}
    steps = {*locked.steps, step} if required else set(locked.steps) - {step}
    campaign.steps = locked.steps = [one for one in Step.values if one in steps]
    locked.save(update_fields=["steps"])
    moved = [one.pk for one in locked.invited_annotators if one.obstacle != before[one.pk]]
    places.end_leases(locked, moved)


@transaction.atomic
def set_passed(annotator: Member, step: Step, passed: bool = True) -> None:
    locked = places.lock_annotator(annotator)
    steps = {*locked.passed, step} if passed else set(locked.passed) - {step}
    _change(locked, passed=[one for one in Step.values if one in steps])
    annotator.passed = locked.passed


@transaction.atomic
def set_stop(annotator: Member, stop: Stop | None) -> None:
    _change(places.lock_annotator(annotator), stop=stop or "")
    annotator.stop = stop or ""


def _change(annotator: Member, **fields: object) -> None:
    """What is in hand belongs to the stage that the annotator was at."""
    before = annotator.obstacle
    for name, value in fields.items():
        setattr(annotator, name, value)
    annotator.save(update_fields=list(fields))
    if annotator.obstacle != before:
        campaign = places.lock_campaign(annotator.campaign_id)
        places.end_leases(campaign, [annotator.pk])
        if annotator.stop:
            lists.deal(campaign)
