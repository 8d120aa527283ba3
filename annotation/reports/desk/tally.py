"""The part of the dashboard that takes reading every task and judgement."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.db.models import Count, TextField
from django.db.models.functions import Cast, Substr
from django.utils import timezone

from annotation.models import Campaign, Output, State
from annotation.reports.desk.progress import (
    LIVE,
    WANTED,
    Progress,
    fair_share,
    places_to_verdict,
    progress,
)
from annotation.reports.desk.shortfall import shortfall
from annotation.reports.loading import columns
from annotation.reports.snapshot import snapshot

MOST_POINTS = 120
PACE_WINDOW = timedelta(days=1)  # a whole day, so that nights are in it
FEWEST_FOR_PACE = 10
MINUTE = timedelta(minutes=1)

Point = tuple[datetime, int]


@dataclass(frozen=True)
class Coverage:
    """The judgements of the screens that show one system."""

    system: str
    scored: int
    wanted: int


@dataclass(frozen=True)
class Tally:
    counted_at: datetime
    progress: Progress
    share: int
    shortfall: str  # why the present annotators cannot finish, if so
    coverage: list[Coverage]
    timeline: list[Point]  # how many of today's scored judgements were in by each moment
    per_hour: float | None
    finish_at: datetime | None

    @property
    def hours_left(self) -> float | None:
        return (self.finish_at - self.counted_at) / timedelta(hours=1) if self.finish_at else None


@snapshot()
def count(campaign: Campaign) -> Tally:
    now, done, by_minute = timezone.now(), progress(campaign), _by_minute(campaign)
    per_hour, finish_at = _pace(by_minute, now), None
    if per_hour and campaign.state == State.OPEN and not done.complete:
        left = done.vacant + done.leased
        if needed := places_to_verdict(campaign):
            left = min(needed, left + done.resting)
        finish_at = now + timedelta(hours=left / per_hour)
    return Tally(
        counted_at=now,
        progress=done,
        share=fair_share(campaign),
        shortfall=shortfall(campaign).warning if campaign.state != State.CLOSED else "",
        coverage=_coverage(campaign),
        timeline=_timeline(by_minute),
        per_hour=per_hour,
        finish_at=finish_at,
    )


def _by_minute(campaign: Campaign) -> list[Point]:
    # Both databases write a time as text in UTC. SQLite's `Trunc` would call Python for each row.
    minute = Substr(Cast("created_at", TextField()), 1, len("2000-01-01 00:00"))
    rows = campaign.judgements.scored().filter(**LIVE).values_list(minute).annotate(Count("pk"))
    return sorted((datetime.fromisoformat(text).replace(tzinfo=UTC), n) for text, n in rows)


def _pace(by_minute: list[Point], now: datetime) -> float | None:
    """Judgements an hour over the last day, or since the first if that is shorter."""
    recent = sum(count for minute, count in by_minute if minute >= now - PACE_WINDOW)
    if recent < FEWEST_FOR_PACE:
        return None
    return recent / (min(max(now - by_minute[0][0], MINUTE), PACE_WINDOW) / timedelta(hours=1))


def _timeline(by_minute: list[Point]) -> list[Point]:
    """Running totals at equal steps of time, from 0."""
    if not by_minute:
        return []
    start, minutes = by_minute[0][0], (by_minute[-1][0] - by_minute[0][0]) // MINUTE + 1
    step = -(-minutes // MOST_POINTS)
    added: Counter[int] = Counter()
    for minute, count in by_minute:
        added[(minute - start) // MINUTE // step] += count
    points = [(start, 0)]
    for index in range(max(added) + 1):
        end = start + MINUTE * min((index + 1) * step, minutes)
        points.append((end, points[-1][1] + added[index]))
    return points


def _coverage(campaign: Campaign) -> list[Coverage]:
    outputs = Output.objects.filter(system__dataset=campaign.dataset_id)
    system_of = dict(zip(*columns(outputs, "pk", "system"), strict=True))
    judged = campaign.judgements.scored().filter(**LIVE)
    scored_on = Counter(columns(judged, "assignment__task")[0])
    tasks = campaign.tasks.filter(**WANTED)
    scored: Counter[int] = Counter()
    wanted: Counter[int] = Counter()
    for task, slots, places in zip(*columns(tasks, "pk", "slots", "wanted"), strict=True):
        for system in {system_of[output] for slot in slots for output in slot}:
            scored[system] += scored_on[task]
            wanted[system] += places
    return [
        Coverage(name, scored[pk], wanted[pk])
        for pk, name in campaign.dataset.contestants.values_list("pk", "name")
    ]
