"""The worker's round for campaigns with a goal: look at the verdict, steer, stop, close.

Each look starts afresh from the judgements, so one that is cut short leaves nothing to mend.
"""

import time
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotation.actions import audit, goals
from annotation.actions.adapting import steering
from annotation.actions.adapting.composing import Pair
from annotation.actions.work import places
from annotation.models import Assignment, Campaign, Flow, KeptVerdict, State
from annotation.reports.stamp import digest, stamp
from annotation.reports.verdicts.outlook import Outlook, look_at

SHORTEST_REST, QUIET_REST = 1.0, 4.0  # seconds, after a change and after none
REST = 5  # times as long as the last look took, so that watching costs a sixth of one core
RUNNING = (State.OPEN, State.PAUSED)
PATIENCE = timedelta(minutes=2)  # after this, whoever was looking may have been killed


def work_once() -> bool:
    """Look at the campaign that has waited longest, if one is due."""
    unseen = Campaign.objects.filter(watched_since__isnull=False, kept_verdict=None)
    KeptVerdict.objects.bulk_create(
        (KeptVerdict(campaign=one) for one in unseen), ignore_conflicts=True
    )
    is_due = Q(due_at__lte=timezone.now()) | Q(due_at=None, campaign__state__in=RUNNING)
    kept = KeptVerdict.objects.filter(is_due).order_by("due_at").first()
    return kept is not None and _take_turn(kept)


def look_now(campaign: Campaign) -> None:
    _take_turn(KeptVerdict.objects.get_or_create(campaign=campaign)[0])


def _take_turn(kept: KeptVerdict) -> bool:
    row = KeptVerdict.objects.filter(pk=kept.pk)
    if not row.filter(turn=kept.turn).update(turn=F("turn") + 1, due_at=timezone.now() + PATIENCE):
        return False
    mine, start = row.filter(turn=kept.turn + 1), time.monotonic()
    campaign = Campaign.objects.get(pk=kept.pk)
    seen = stamp(campaign)
    # People wait while others hold work. While it drains, only a look ends the leases that ran out.
    state = digest(seen, _leases(campaign).exists())
    if has_changed := state != kept.stamp or campaign.flow == Flow.DRAINING:
        _look(campaign, seen, mine)
        mine.update(stamp=state)
    least = SHORTEST_REST if has_changed else QUIET_REST
    rest = timedelta(seconds=max(least, REST * (time.monotonic() - start)))
    is_idle = campaign.state not in RUNNING and not has_changed
    mine.update(due_at=None if is_idle else timezone.now() + rest)
    return True


def _look(campaign: Campaign, seen: str, mine: QuerySet[KeptVerdict]) -> None:
    goal = campaign.goal
    outlook = look_at(campaign, goal) if goal else None
    if outlook:
        mine.update(content=asdict(outlook), needed=outlook.needed)
    if goal and outlook and outlook.is_reached and goal.ends_work:
        _stop(campaign, outlook, seen, mine)
    else:
        pairs = _pairs_to_serve(campaign, outlook)
        may_steer = campaign.state in RUNNING and (pairs is not None or campaign.adapted)
        more = may_steer and steering.steer(campaign, pairs, mine.exists)
        more = more or (pairs is not None and _leases(campaign).exists())
        with transaction.atomic():
            locked = places.lock_campaign(campaign.pk)
            if mine.exists():
                _set_flow(locked, Flow.FEEDING if more else Flow.PLAIN)


def _pairs_to_serve(campaign: Campaign, outlook: Outlook | None) -> set[Pair] | None:
    """None unless the work is to adapt."""
    is_adaptive = campaign.goal and campaign.goal.adaptive
    if not (is_adaptive and outlook and outlook.pairs) or goals.obstacle_to_adapting(campaign):
        return None
    ids = dict(campaign.dataset.contestants.values_list("name", "pk"))
    return {(min(pair), max(pair)) for pair in ([ids[a], ids[b]] for a, b in outlook.pairs)}


@transaction.atomic
def _stop(campaign: Campaign, outlook: Outlook, seen: str, mine: QuerySet[KeptVerdict]) -> None:
    """Hand out no more, and close once the verdict has stood up to the answers still in hand."""
    campaign = places.lock_campaign(campaign.pk)
    if not mine.exists():
        return
    if campaign.state == State.OPEN:
        places.end_expired_leases(campaign)
    in_hand = campaign.state != State.CLOSED and _leases(campaign).exists()
    # In this order, for an answer leaves the hand and enters the stamp in one commit.
    is_final = not in_hand and stamp(campaign) == seen
    if is_final and campaign.state == State.OPEN and campaign.goal and campaign.goal.closes_itself:
        campaign.state = State.CLOSED
        campaign.save(update_fields=["state"])
        audit.record(campaign, "Closed itself, as the verdict was reached", note=outlook.finding)
    _set_flow(campaign, Flow.HALTED if is_final else Flow.DRAINING)


def _leases(campaign: Campaign) -> QuerySet[Any]:
    return Assignment.objects.leased().filter(annotator__campaign=campaign)


def _set_flow(campaign: Campaign, flow: Flow) -> None:
    if flow != campaign.flow:
        campaign.flow = flow
        campaign.save(update_fields=["flow"])
