"""Setting a campaign's goal, and reading the verdict that the worker keeps for it."""

from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotation.actions import audit
from annotation.actions.work import places
from annotation.errors import ConflictError
from annotation.formats.records import Criterion
from annotation.models import Campaign, Flow, KeptVerdict, State
from annotation.protocols.goal import Goal
from annotation.protocols.preference import Preference
from annotation.reports.desk.progress import places_left

NO_FIXED_LISTS = (
    "Adaptive mode changes the work ahead, so it needs a shared pool and cannot have fixed lists."
)
NO_OTHER_SCREENS = "Adaptive mode cannot rearrange screens that another tool laid out."


@transaction.atomic
def set_goal(campaign: Campaign, goal: Goal | None) -> Campaign:
    """None takes the goal away. The worker then brings the work into line."""
    campaign = places.lock_campaign(campaign.pk)
    if goal == campaign.goal:
        return campaign
    if goal:
        check(campaign, goal)
    _store(campaign, goal)
    audit.record(campaign, "Set the goal" if goal else "Removed the goal", note=described(goal))
    return campaign


def check(campaign: Campaign, goal: Goal) -> None:
    systems = list(campaign.dataset.contestants.values_list("name", flat=True))
    goal.check_fits(criteria_of(campaign), systems)
    if goal.adaptive and (reason := obstacle_to_adapting(campaign)):
        raise ConflictError(reason)


def criteria_of(campaign: Campaign) -> list[Criterion]:
    """What a goal can be about. A draft offers what its protocol will ask."""
    is_planned = campaign.state == State.DRAFT and campaign.protocol
    asked = [*campaign.protocol.questions] if is_planned and campaign.protocol else []
    by_name = {one.name: one for one in [*asked, *campaign.criteria]}
    return [one for one in by_name.values() if isinstance(one, Preference) or one.is_rated]


def obstacle_to_adapting(campaign: Campaign) -> str:
    if campaign.fixed_lists:
        return NO_FIXED_LISTS
    return NO_OTHER_SCREENS if campaign.imports.filter(has_screens=True).exists() else ""


def note_start(campaign: Campaign) -> None:
    """The goal may have been set before there were systems or questions to check it against."""
    if campaign.goal:
        check(campaign, campaign.goal)


def note_reopening(campaign: Campaign) -> None:
    """Whoever reopens a campaign that has its verdict does not want it to close again at once."""
    if campaign.goal and campaign.goal.closes_itself and campaign.flow in Flow.stopped():
        _store(campaign, campaign.goal.model_copy(update={"closes_itself": False}))
        audit.record(campaign, "Turned off closing at the verdict, which was already reached")


def verdict_of(campaign: Campaign) -> dict[str, Any] | None:
    """The worker's latest `Outlook` as plain data. None without a goal, or before the first."""
    if campaign.goal is None:
        return None
    kept = KeptVerdict.objects.filter(campaign=campaign).first()
    if kept and kept.due_at is None:
        KeptVerdict.objects.filter(pk=kept.pk, due_at=None).update(due_at=timezone.now())
    return kept.content if kept else None


def described(goal: Goal | None) -> str:
    if goal is None:
        return ""
    parts = [
        goal.title,
        goal.criterion and f"on {goal.criterion}",
        "the usual margin" if goal.margin is None else f"margin {goal.margin:g}",
        "adaptive" * goal.adaptive,
        "closes itself" * goal.closes_itself,
    ]
    return ", ".join(filter(None, parts))


def _may_be_swayed(campaign: Campaign) -> bool:
    """Whether a verdict could have led to more judgements, or to fewer."""
    if campaign.judgements.filter(created_at__gte=campaign.watched_since).exists():
        return True
    return campaign.judgements.exists() and places_left(campaign) > 0


def _store(campaign: Campaign, goal: Goal | None) -> None:
    campaign.goal_definition = goal and goal.model_dump()
    if goal:
        campaign.watched_since = campaign.watched_since or timezone.now()
    elif not _may_be_swayed(campaign):
        campaign.watched_since = None
    # Resting work may be about to wake, so until the next look nobody is told that it is over.
    campaign.flow = Flow.FEEDING if campaign.adapted else Flow.PLAIN
    campaign.save(update_fields=["goal_definition", "watched_since", "flow"])
    KeptVerdict.objects.filter(campaign=campaign).update(
        content=None, needed=None, stamp="", due_at=timezone.now(), turn=F("turn") + 1
    )
