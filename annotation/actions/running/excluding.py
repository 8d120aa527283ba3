"""Takes an annotator's work out of the results, and puts it back."""

from django.db import transaction

from annotation.actions import audit
from annotation.actions.work import places, recounting
from annotation.errors import ConflictError, InputError
from annotation.models import Campaign, Member

LONGEST_REASON = 2000


def exclude(campaign: Campaign, name: str, reason: str = "") -> Member:
    """Their answers are kept but not scored, and their places go back to the pool."""
    if len(reason) > LONGEST_REASON or "\0" in reason:
        raise InputError(f"A reason can have up to {LONGEST_REASON:,} printable characters.")
    return _set_excluded(campaign, name, True, reason)


def reinstate(campaign: Campaign, name: str) -> Member:
    """Their answers count again, and any that have replaced them become surplus."""
    return _set_excluded(campaign, name, False)


def annotator_called(campaign: Campaign, name: str) -> Member:
    if annotator := campaign.annotators.filter(name=name).first():
        return annotator
    raise InputError(f"{campaign.name} has no annotator called {name}.")


def invited_called(campaign: Campaign, name: str) -> Member:
    annotator = annotator_called(campaign, name)
    if annotator.imported:
        raise ConflictError(f"{name} is known only from a file, and gets no work here.")
    return annotator


@transaction.atomic
def _set_excluded(campaign: Campaign, name: str, excluded: bool, reason: str = "") -> Member:
    campaign = places.lock_everyone(campaign.pk)
    annotator = annotator_called(campaign, name)
    if annotator.excluded == excluded:
        return annotator
    annotator.excluded = excluded
    annotator.save(update_fields=["excluded"])
    places.end_leases(campaign, [annotator.pk])
    recounting.recount(campaign, list(annotator.assignments.values_list("task", flat=True)))
    if annotator.imported:
        recounting.recount_imported(campaign)
    audit.record(campaign, f"{'Excluded' if excluded else 'Reinstated'} {name}", annotator, reason)
    return annotator
