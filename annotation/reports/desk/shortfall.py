"""Whether the present annotators can finish the work."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet, Sum

from annotation.models import Assignment, Campaign, Conflict, Flow, ListEntry, Member, Task
from annotation.reports.desk.progress import places_to_verdict


def active_annotators(campaign: Campaign) -> list[Member]:
    """Those who may still be given work, if not before their training."""
    return [one for one in campaign.annotators_at_work if one.screens_left != 0]


def room(annotator: Member) -> float:
    """How many of the pool's screens their quota still holds, beside the hidden checks."""
    if (left := annotator.screens_left) is None:
        return math.inf
    return math.ceil(left * (100 - annotator.campaign.check_rate) / 100)


class Eligibility:
    """Who may still take a place on each of some tasks."""

    def __init__(self, campaign: Campaign, tasks: QuerySet[Task]) -> None:
        self.annotators = active_annotators(campaign)
        self._ruled_out: dict[int, set[int]] = defaultdict(set)
        active = {one.pk for one in self.annotators}
        for task, annotator in (
            Assignment.objects.had().filter(task__in=tasks).values_list("task", "annotator")
        ):
            if annotator in active:
                self._ruled_out[task].add(annotator)
        owners = defaultdict(set)
        for one in self.annotators:
            for system in one.own_systems:
                owners[system].add(one.pk)
        conflicts = Conflict.objects.filter(task__in=tasks, system__in=list(owners))
        for task, system in conflicts.values_list("task", "system"):
            self._ruled_out[task] |= owners[system]

    def allows(self, annotator: Member, task: int) -> bool:
        return annotator.pk not in self._ruled_out.get(task, ())

    def count(self, task: int) -> int:
        return len(self.annotators) - len(self._ruled_out.get(task, ()))


@dataclass(frozen=True)
class Shortfall:
    """Judgements that are still wanted, and that nobody will be asked for."""

    nobody_allowed: int  # everyone left has had the task, or it shows their own system
    beyond_quotas: int
    unlisted: int  # on no active annotator's fixed list

    @property
    def warning(self) -> str:
        if count := self.nobody_allowed:
            cause = "Everyone has had the screen, has stopped, or would judge their own system."
            cure = "Add annotators."
        elif count := self.beyond_quotas:
            cause, cure = "The quotas are too small.", "Raise them, or add annotators."
        elif count := self.unlisted:
            cause, cure = "They are on no active annotator's list.", "Deal the lists again."
        else:
            return ""
        return f"Nobody is left for {count:,} judgement{'s' * (count > 1)}. {cause} {cure}"


def shortfall(campaign: Campaign) -> Shortfall:
    if campaign.flow in Flow.stopped():
        return Shortfall(0, 0, 0)
    vacant = campaign.tasks.filter(vacancies__gt=0)
    annotators = active_annotators(campaign)
    # Any other task has enough people without a system of their own, and need not be read.
    spent = Assignment.objects.filter(task__in=vacant, answered=True, holds_place=False)
    neutral = sum(not one.own_systems for one in annotators)
    doubtful = vacant.filter(Q(wanted__gt=neutral) | Q(pk__in=spent.values("task")))
    eligibility = Eligibility(campaign, doubtful)
    nobody_allowed = sum(
        max(vacancies - eligibility.count(task), 0)
        for task, vacancies in doubtful.values_list("pk", "vacancies")
    )
    return Shortfall(
        nobody_allowed,
        _beyond_quotas(annotators, vacant, places_to_verdict(campaign)),
        _unlisted(annotators, vacant) if campaign.fixed_lists else 0,
    )


def listed_places(annotators: list[Member]) -> Counter[int]:
    """By annotator, what their fixed list has yet to hand out."""
    entries = ListEntry.objects.filter(annotator__pk__among=[one.pk for one in annotators])
    return Counter(dict(entries.waiting().values_list("annotator").annotate(Count("pk"))))


def _beyond_quotas(annotators: list[Member], vacant: QuerySet[Task], needed: int | None) -> int:
    if not annotators or any(one.screens_left is None for one in annotators):
        return 0
    leases = Assignment.objects.leased().pooled()
    in_hand = leases.filter(annotator__pk__among=[one.pk for one in annotators]).count()
    places = _places(vacant) if needed is None else min(_places(vacant), needed)
    return max(places - max(int(sum(map(room, annotators))) - in_hand, 0), 0)


def _unlisted(annotators: list[Member], vacant: QuerySet[Task]) -> int:
    return max(_places(vacant) - listed_places(annotators).total(), 0)


def _places(vacant: QuerySet[Task]) -> int:
    return vacant.aggregate(places=Sum("vacancies", default=0))["places"]
