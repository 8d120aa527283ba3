"""Marks flags and comments as dealt with."""

from collections.abc import Collection

from annotation.models import Campaign
from annotation.models.work import REMARKED


def set_handled(campaign: Campaign, judgement_ids: Collection[int], handled: bool) -> int:
    """Return how many of these are remarks in this campaign."""
    return campaign.judgements.filter(REMARKED, pk__in=judgement_ids).update(handled=handled)
