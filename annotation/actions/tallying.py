"""Keeps the dashboard quick: a large campaign is counted by the worker, not by the request."""

import time
from datetime import timedelta

from django.utils import timezone
from pydantic import TypeAdapter

from annotation.models import Campaign, KeptTally
from annotation.reports.desk.tally import Tally, count

SMALL = 5000  # tasks, and judgements
REST = 5  # times as long as the last count took, so that watching costs a sixth of one core
WORKER_IS_LATE = timedelta(minutes=2)
TALLY = TypeAdapter(Tally)


def latest(campaign: Campaign) -> Tally | None:
    """The newest count, having asked for another if one is due. None before the first."""
    if not any(rows.all()[SMALL:].exists() for rows in (campaign.tasks, campaign.judgements)):
        return count(campaign)
    kept, _ = KeptTally.objects.get_or_create(campaign=campaign)
    now = timezone.now()
    if kept.asked_at and now - kept.asked_at > WORKER_IS_LATE and _claim_and_count(kept):
        kept.refresh_from_db()
    elif kept.asked_at is None and kept.fresh_until <= now:
        KeptTally.objects.filter(pk=kept.pk).update(asked_at=now)
    return TALLY.validate_json(kept.content) if kept.content else None


def work_once() -> bool:
    """Count the campaign that has waited longest, if there is one."""
    kept = KeptTally.objects.exclude(asked_at=None).order_by("asked_at").first()
    return kept is not None and _claim_and_count(kept)


def _claim_and_count(kept: KeptTally) -> bool:
    row = KeptTally.objects.filter(pk=kept.pk)
    # If this process is killed, the count is simply due again.
    claim = {"asked_at": None, "fresh_until": timezone.now() + WORKER_IS_LATE}
    if not row.filter(asked_at=kept.asked_at).update(**claim):
        return False
    start = time.monotonic()
    content = TALLY.dump_json(count(kept.campaign)).decode()
    rest = timedelta(seconds=REST * (time.monotonic() - start))
    row.update(content=content, fresh_until=timezone.now() + rest)
    return True
