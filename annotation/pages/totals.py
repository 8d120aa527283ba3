"""The progress of each campaign in a list, in a time that does not grow with their judgements."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet, Sum
from django.utils import timezone

from annotation.actions import tallying
from annotation.models import Campaign, KeptTally, Member, State
from annotation.reports.desk.progress import add_totals, by_campaign, with_people

RECENT = timedelta(minutes=1)


def with_quick_totals(campaigns: QuerySet[Campaign]) -> list[Any]:
    """A large campaign's totals come from the worker's last tally.

    If that is old, or there is none yet, the campaign `is_behind` and another is asked for.
    """
    rows: list[Any] = list(with_people(campaigns))
    large = _large_among({row.pk for row in rows if row.state != State.DRAFT})
    for row in rows:
        row.scored, row.wanted, row.is_behind = 0, 0, row.pk in large
        if row.pk in large and (tally := tallying.latest(row)):
            row.scored, row.wanted = tally.progress.scored, tally.progress.wanted
            row.counted_at = tally.counted_at
            row.is_behind = timezone.now() - tally.counted_at >= RECENT
    add_totals([row for row in rows if row.pk not in large])
    return rows


def _large_among(ids: set[int]) -> set[int]:
    answers = by_campaign(Member.objects.filter(campaign__in=ids), Sum("answered"))
    tallied = KeptTally.objects.filter(campaign__in=ids).values_list("campaign", flat=True)
    return {*tallied, *(pk for pk, count in answers.items() if count > tallying.SMALL)}
