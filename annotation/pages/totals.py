"""The progress of each campaign in a list, in a time that does not grow with their judgements."""

from datetime import timedelta
from typing import Any

from django.db.models import Case, Exists, IntegerField, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.utils import timezone

from annotation.actions import tallying
from annotation.models import Campaign, KeptTally, Member, State
from annotation.reports.progress import with_totals

RECENT = timedelta(minutes=1)


def with_quick_totals(campaigns: QuerySet[Campaign]) -> list[Any]:
    """As `with_totals`, but a large campaign's come from the worker's last tally.

    If that is old, or there is none yet, the campaign `is_behind` and another is asked for.
    """
    own = {"campaign": OuterRef("pk")}
    members = Member.objects.filter(imported=False, **own).order_by().values("campaign")
    answers = Subquery(members.annotate(total=Sum("answered")).values("total"))
    is_large = Q(answers__gt=tallying.SMALL) | Exists(KeptTally.objects.filter(**own))
    # A draft has nothing to count, but may have many imported rows to count it in.
    uncounted = is_large | Q(state=State.DRAFT)
    rows: list[Any] = list(
        with_totals(campaigns)
        .alias(answers=answers)
        .annotate(
            is_large=Case(When(is_large & ~Q(state=State.DRAFT), then=True), default=False),
            scored=Case(When(uncounted, then=0), default="scored", output_field=IntegerField()),
            wanted=Case(When(uncounted, then=0), default="wanted", output_field=IntegerField()),
        )
    )
    for row in rows:
        if tally := row.is_large and tallying.latest(row):
            row.scored, row.wanted = tally.progress.scored, tally.progress.wanted
            row.counted_at = tally.counted_at
        row.is_behind = row.is_large and not (tally and timezone.now() - tally.counted_at < RECENT)
    return rows
