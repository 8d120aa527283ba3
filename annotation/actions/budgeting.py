"""Brings blocks out of reserve when an organiser raises the budget."""

from collections import defaultdict

from django.db.models import F, Max, Min

from annotation.actions import audit
from annotation.errors import InputError
from annotation.models import Campaign
from annotation.protocols.design import NO_BUDGET, Design
from annotation.protocols.effort import CYCLE
from annotation.protocols.layout import wanted_in


def raise_budget(campaign: Campaign, budget: int | None) -> None:
    """None asks for every item. The caller locks the campaign, saves it and deals its lists."""
    if campaign.budget is None or campaign.protocol is None:
        raise InputError(f"{campaign.name} already judges every item, and a budget can only go up.")
    if (budget := budget or NO_BUDGET) < campaign.budget:
        raise InputError(f"The budget can only go up, and is {campaign.budget:,} now.")
    design = Design(
        protocol=campaign.protocol,
        judgements_per_item=campaign.judgements_per_item,
        overlap=campaign.overlap,
    )
    reserve = campaign.tasks.filter(reserve=True)
    shift = _past_later_blocks(campaign)
    campaign.recounts += bool(shift)  # so that adaptive mode numbers its new blocks again
    by_places = defaultdict(list)
    for pk, block, is_tie, withdrawn in reserve.filter(block__lt=budget).values_list(
        "pk", "block", "derived_tie", "withdrawn"
    ):
        wanted = wanted_in(block, design)
        by_places[wanted, 0 if is_tie or withdrawn else wanted].append(pk)
    for (wanted, vacancies), ids in by_places.items():
        reserve.filter(pk__among=ids).update(
            reserve=False, wanted=wanted, vacancies=vacancies, block=F("block") + shift
        )
    before, campaign.budget = campaign.budget, budget if reserve.exists() else None
    audit.record(campaign, f"Raised the budget from {before} to {campaign.budget or 'all'} items")


def _past_later_blocks(campaign: Campaign) -> int:
    """How far released blocks must move to follow those added for adapting or a late system.

    A late system counts in the blocks after the last begun one, so numbers must follow time.
    """
    tasks = campaign.tasks.laid_out()
    first = tasks.filter(reserve=True).aggregate(found=Min("block", default=0))["found"]
    last: int = tasks.filter(reserve=False).aggregate(found=Max("block", default=0))["found"]
    # Whole cycles leave the same blocks to be judged twice.
    return (last // CYCLE + 1) * CYCLE if last > first else 0
