"""Decides afresh which answers fill a task's places, after an organiser has changed the rules.

The earliest answers win, so undoing a change brings back the results from before it.
Everything here needs `places.lock_everyone`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Case, Model, Value, When

from annotation.actions.work import lists
from annotation.models import Assignment, Campaign, Judgement, State, Status, Task
from annotation.models.work import STANDING


@dataclass
class Claimant:
    """An assignment, with the judgement that speaks for it."""

    assignment: int
    holds_place: bool
    ruled_out: bool  # the annotator is excluded, or the task shows their own system
    first_answer: int = 0  # its first revision's id, which orders answers in time
    judgement: int | None = None
    status: str | None = None


def recount(campaign: Campaign, task_ids: Collection[int]) -> None:
    """Even with no tasks, it outdates kept reports and deals the fixed lists."""
    tasks = campaign.tasks.pooled().filter(pk__among=task_ids)
    claimants = _claimants(task_ids)
    vacancies, holding, statuses = {}, {}, {}
    for task, wanted, withdrawn, resting in tasks.values_list(
        "pk", "wanted", "withdrawn", "resting"
    ):
        winners = _in_line(claimants[task], campaign.state == State.CLOSED)[:wanted]
        vacancies[task] = 0 if withdrawn or resting else wanted - len(winners)
        for one in claimants[task]:
            if (holds := one in winners and not withdrawn) != one.holds_place:
                holding[one.assignment] = holds
            if (status := _status(one, one in winners, withdrawn)) != one.status:
                statuses[one.judgement] = status
    _update(Task, "vacancies", vacancies)
    _update(Assignment, "holds_place", holding)
    _update(Judgement, "status", statuses)
    campaign.queue_version += 1
    campaign.recounts += 1
    campaign.save(update_fields=["queue_version", "recounts"])
    lists.deal(campaign)


def recount_imported(campaign: Campaign) -> None:
    """These fill no places, so only their annotator and their segment decide."""
    imported = campaign.judgements.filter(protocol_version=None, status__in=STANDING)
    excluded = Assignment.objects.filter(annotator__in=campaign.annotators.filter(excluded=True))
    withdrawn = Assignment.objects.filter(task__in=campaign.tasks.filter(withdrawn=True))
    due = Case(
        When(assignment__in=excluded, then=Value(Status.EXCLUDED)),
        When(assignment__in=withdrawn, then=Value(Status.WITHDRAWN)),
        default=Value(Status.SCORED),
    )
    imported.exclude(status=due).update(status=due)


def _claimants(task_ids: Collection[int]) -> dict[int, list[Claimant]]:
    assignments = Assignment.objects.filter(task__pk__among=task_ids)
    by_task, by_id = defaultdict(list), {}
    for pk, task, holds_place, barred, excluded in assignments.order_by("pk").values_list(
        "pk", "task", "holds_place", "barred", "annotator__excluded"
    ):
        by_id[pk] = Claimant(pk, holds_place, barred or excluded)
        by_task[task].append(by_id[pk])
    revisions = Judgement.objects.filter(assignment__in=assignments).order_by("pk")
    for pk, assignment, status, superseded in revisions.values_list(
        "pk", "assignment", "status", "superseded"
    ):
        claimant = by_id[assignment]
        claimant.first_answer = claimant.first_answer or pk
        # An edit after closing supersedes nothing, and the answer before it stands.
        if not superseded and claimant.judgement is None:
            claimant.judgement, claimant.status = pk, status
    return by_task


def _in_line(claimants: Iterable[Claimant], closed: bool) -> list[Claimant]:
    """Those who may have a place, by their right to one."""
    allowed = sorted((one for one in claimants if not one.ruled_out), key=lambda c: c.first_answer)
    return [
        *(one for one in allowed if one.status in STANDING),
        # As in `judging`, the first flag passes the task on and each later one uses up a place.
        *[one for one in allowed if one.status == Status.FLAGGED][1:],
        *(one for one in allowed if one.status is None and one.holds_place),
        *(one for one in allowed if one.status == Status.SURPLUS and not closed),
    ]


def _status(claimant: Claimant, wins: bool, withdrawn: bool) -> str | None:
    if claimant.status in (None, Status.FLAGGED):
        return claimant.status
    if wins:
        return Status.WITHDRAWN if withdrawn else Status.SCORED
    return Status.EXCLUDED if claimant.ruled_out and claimant.status in STANDING else Status.SURPLUS


def _update(model: type[Model], field: str, values: dict[Any, Any]) -> None:
    rows = defaultdict(list)
    for pk, value in values.items():
        rows[value].append(pk)
    for value, ids in rows.items():
        model._default_manager.filter(pk__among=ids).update(**{field: value})
