"""The progress of each campaign in a list, in a time that does not grow with their judgements."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, QuerySet, Sum, Value
from django.utils import timezone

from annotation.actions import tallying
from annotation.models import Campaign, Judgement, KeptTally, Member, State, Task
from annotation.reports.progress import LIVE, WANTED, with_totals

RECENT = timedelta(minutes=1)


def with_quick_totals(campaigns: QuerySet[Campaign]) -> list[Any]:
    """As `with_totals`, but a large campaign's come from the worker's last tally.

    If that is old, or there is none yet, the campaign `is_behind` and another is asked for.
    """
    rows: list[Any] = list(with_totals(campaigns).annotate(scored=Value(0), wanted=Value(0)))
    started = {row.pk for row in rows if row.state != State.DRAFT}
    large = _large_among(started)
    # By id: for a subquery, Postgres would read a large campaign's rows once for each small one.
    small = {"campaign__in": started - large}
    scored = _by_campaign(Judgement.objects.scored().filter(**LIVE, **small), Count("pk"))
    wanted = _by_campaign(Task.objects.filter(**WANTED, **small), Sum("wanted"))
    for row in rows:
        row.scored, row.wanted = scored.get(row.pk, 0), wanted.get(row.pk, 0)
        row.is_behind = row.pk in large
        if row.pk in large and (tally := tallying.latest(row)):
            row.scored, row.wanted = tally.progress.scored, tally.progress.wanted
            row.counted_at = tally.counted_at
            row.is_behind = timezone.now() - tally.counted_at >= RECENT
    return rows


def _large_among(ids: set[int]) -> set[int]:
    answers = _by_campaign(Member.objects.filter(campaign__in=ids), Sum("answered"))
    tallied = KeptTally.objects.filter(campaign__in=ids).values_list("campaign", flat=True)
    return {*tallied, *(pk for pk, count in answers.items() if count > tallying.SMALL)}


def _by_campaign(rows: QuerySet[Any], total: Count | Sum) -> dict[int, int]:
    return dict(rows.order_by().values_list("campaign").annotate(total))
