"""Stores annotators' answers, each exactly once."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, cast
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.actions.work import claiming, lists, places, training
from annotation.actions.work.screens import shown_outputs
from annotation.errors import ConflictError, InputError
from annotation.models import (
    Assignment,
    Judgement,
    Member,
    ProtocolVersion,
    State,
    Status,
    compiled,
)
from annotation.models.lookups import counted
from annotation.models.work import STANDING, TRAINING
from annotation.protocols.protocol import Protocol
from annotation.task_ids import stored_id

KEY_REUSED = "This key was already used for a different answer. Make a new key for each answer."


@dataclass(frozen=True)
class Submission:
    task: int  # as the annotator knows it
    key: UUID
    answers: dict[str, Any] = field(default_factory=dict)  # in screen order
    flag: str = ""
    comment: str = ""
    active_seconds: float | None = None
    idle_seconds: float | None = None
    protocol_version: int | None = None  # the version that the page showed, if not the latest


def submit(annotator: Member, submission: Submission) -> tuple[Judgement, list[Assignment]]:
    """Store an answer, then lease more work if little is left in hand."""
    with _reused_key_as_conflict(annotator, submission.key), transaction.atomic():
        now, seconds = timezone.now(), submission.active_seconds or 0
        # First, because it also locks the annotator.
        _record_activity(annotator.pk, seconds, now, now + annotator.campaign.lease)
        found = _assignments(annotator.pk, stored_id(annotator.campaign.seed, submission.task))
        if not found:
            raise InputError(f"Task {submission.task} was not given to you.")
        judgement = _store(annotator, found[0], submission)
    is_short = found[0].others_in_hand < claiming.FEWEST_IN_HAND
    return judgement, claiming.refill(annotator) if is_short else []


@contextmanager
def _reused_key_as_conflict(annotator: Member, key: UUID) -> Iterator[None]:
    """Any other failure is ours, and must not tell the browser to stop sending the answer."""
    try:
        yield
    except IntegrityError as error:
        if annotator.campaign.judgements.filter(key=key).exists():
            raise ConflictError(KEY_REUSED) from error
        raise


@compiled.update
def _record_activity(
    annotator: int, seconds: float, now: datetime, expiry: datetime
) -> compiled.Change:
    return Member.objects.filter(pk=annotator), {
        "answered": F("answered") + 1,
        "active_seconds": F("active_seconds") + seconds,
        "last_answer_at": now,
        "lease_expires_at": expiry,
    }


@compiled.select
def _assignments(annotator: int, task: int) -> QuerySet[Any]:
    """The annotator is read again, for they may have been excluded while waiting for the lock."""
    others = Assignment.objects.leased().filter(annotator=annotator).exclude(task=task)
    return (
        Assignment.objects.filter(annotator=annotator, task=task)
        .select_related("task")
        .annotate(excluded=F("annotator__excluded"), others_in_hand=counted(others))
    )


def _store(annotator: Member, assignment: Any, submission: Submission) -> Judgement:
    annotator.excluded, assignment.annotator = assignment.excluded, annotator
    version = cast(ProtocolVersion, annotator.campaign.protocol_version)
    answers = _cleaned_answers(version.parsed, assignment, submission)
    earlier = list(assignment.judgements.order_by("revision")) if assignment.answered else []
    if resent := next((one for one in earlier if one.key == submission.key), None):
        if (resent.answers, resent.flag) != (answers, submission.flag):
            raise ConflictError(KEY_REUSED)
        transaction.set_rollback(True)  # so that its time and its count are not added twice
        return resent
    if earlier or assignment.task.purpose in TRAINING:  # undo the count: neither is one more item
        Member.objects.filter(pk=annotator.pk).update(answered=F("answered") - 1)

    closed = annotator.campaign.state == State.CLOSED
    status = _settle(assignment, bool(submission.flag), closed)
    _supersede(assignment, earlier, closed)
    judgement = compiled.create(
        Judgement,
        campaign=annotator.campaign,
        assignment=assignment,
        revision=len(earlier) + 1,
        key=submission.key,
        protocol_version=min(submission.protocol_version or version.number, version.number),
        status=status,
        answers=answers,
        flag=submission.flag,
        comment=submission.comment,
        active_seconds=submission.active_seconds,
        idle_seconds=submission.idle_seconds,
    )
    if submission.flag and annotator.campaign.fixed_lists and not assignment.task.purpose:
        lists.pass_on(places.lock_campaign(annotator.campaign_id), assignment.task_id)
    if assignment.task.purpose in TRAINING:
        training.note_answer(annotator)
    return judgement


def _supersede(assignment: Assignment, earlier: list[Judgement], closed: bool) -> None:
    """Once closed, the results stand: a late edit is kept beside what counted at the time."""
    current = [one for one in earlier if not one.superseded]
    if closed and current and (assignment.holds_place or current[0].status in STANDING):
        del current[0]
    if current:
        Judgement.objects.filter(pk__in=[one.pk for one in current]).update(superseded=True)


def _cleaned_answers(
    protocol: Protocol, assignment: Assignment, submission: Submission
) -> dict[str, list[Any]]:
    if submission.flag:
        if submission.answers:
            raise InputError("Send either answers or a flag, not both.")
        return {}
    answers = protocol.clean(
        submission.answers, shown_outputs(assignment, protocol), assignment.task.columns
    )
    return {name: assignment.in_slot_order(values) for name, values in answers.items()}


def _settle(assignment: Assignment, flagged: bool, closed: bool) -> Status:
    """Decide what becomes of this answer, and record whether it fills a place."""
    task = assignment.task
    if task.purpose:
        status, assignment.holds_place = Status.TEST, False
    elif assignment.annotator.excluded or assignment.barred:
        status = Status.EXCLUDED
    elif task.withdrawn:
        status = Status.WITHDRAWN
    else:
        assignment.holds_place = _settle_place(assignment, flagged, closed)
        status = Status.SCORED if assignment.holds_place else Status.SURPLUS
    assignment.answered = True
    _mark_answered(assignment.pk, assignment.holds_place)
    if flagged:
        return Status.FLAGGED
    return Status.SURPLUS if closed else status


@compiled.update
def _mark_answered(assignment: int, holds_place: bool) -> compiled.Change:
    return Assignment.objects.filter(pk=assignment), {"answered": True, "holds_place": holds_place}


def _settle_place(assignment: Assignment, flagged: bool, closed: bool) -> bool:
    """Take, keep or give back its place, and return whether it now holds one."""
    held = assignment.holds_place
    if closed:
        holds = held and assignment.answered  # only by the answer from before
    elif flagged:
        # The first flag sends the task to someone else. A second shows that the task is at
        # fault, so it uses the place up rather than going round every annotator.
        holds = held and _flagged_by_another(assignment)
    else:
        holds = held or places.take_place(assignment.task)
    if held and not holds:
        campaign = places.lock_campaign(assignment.task.campaign_id)
        places.return_places(campaign, [assignment.task_id])
    return holds


def _flagged_by_another(assignment: Assignment) -> bool:
    others = assignment.task.assignments.filter(barred=False, annotator__excluded=False)
    others = others.exclude(pk=assignment.pk)
    return others.filter(judgements__status=Status.FLAGGED, judgements__superseded=False).exists()
