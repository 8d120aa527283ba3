"""A participant's way through a campaign: joining, consent, and the end."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone

from annotation.actions import assessing
from annotation.actions.members import keys, people, throttling
from annotation.actions.work import admission, claiming, lists, places
from annotation.errors import ConflictError
from annotation.models import (
    Assignment,
    Campaign,
    Ending,
    Flow,
    Member,
    Participant,
    Recruitment,
    Role,
    State,
    Status,
    Step,
    Stop,
)
from annotation.reports.desk.shortfall import shortfall

# It leaves out a placeholder that the platform did not fill in.
PLATFORM_ID = re.compile(r"[\w.@:+=-]{1,150}", re.ASCII)
SHORTEST_SECRET = 16


class NoPlaceError(ConflictError):
    """The link is closed or full, or no work is left."""


class IdTakenError(ConflictError):
    """Someone has joined with this id, and the visitor cannot show that it was them."""


@dataclass(frozen=True)
class Visitor:
    platform_id: str = ""
    secret: str = ""  # from the platform, or else from the form, so that a resend is recognised
    address: str = ""

    @property
    def digest(self) -> str:
        usable = len(self.secret) >= SHORTEST_SECRET and PLATFORM_ID.fullmatch(self.secret)
        return keys.digest(self.secret) if usable and self.secret != self.platform_id else ""


def returning(campaign: Campaign, visitor: Visitor) -> Member | None:
    """The member that this visitor became earlier. An id alone proves nothing."""
    same = campaign.participants.filter(platform_id=visitor.platform_id)
    proven = same.filter(secret_digest=visitor.digest, member__key__isnull=False)
    if visitor.digest and (participant := proven.first()):
        return participant.member
    if visitor.platform_id and same.exists():
        raise IdTakenError
    return None


def check_place(recruitment: Recruitment) -> None:
    campaign = recruitment.campaign
    leases = Assignment.objects.leased().pooled().filter(annotator__campaign=campaign)
    if not (
        recruitment.open
        and campaign.state != State.CLOSED
        and campaign.flow not in Flow.stopped()
        and recruitment.places_taken() < recruitment.most_people
        and (
            campaign.tasks.filter(vacancies__gt=0).exists()
            or leases.filter(annotator__lease_expires_at__lt=timezone.now()).exists()
        )
        and (not campaign.fixed_lists or shortfall(campaign).unlisted)
    ):
        raise NoPlaceError


@transaction.atomic
def join(recruitment: Recruitment, visitor: Visitor, answers: Mapping[str, str]) -> Member:
    """The campaign's lock keeps the count of people exact."""
    campaign = places.lock_campaign(recruitment.campaign_id)
    if member := returning(campaign, visitor):
        return member
    check_place(Recruitment.objects.get(pk=recruitment.pk))
    throttling.count_attempt(f"join {campaign.pk}", visitor.address, throttling.MOST_JOINS)
    [member] = people.new_members(campaign, Role.ANNOTATOR, [visitor.platform_id])
    member.quota = recruitment.screens_each
    member.save(update_fields=["quota"])
    campaign.participants.create(
        member=member,
        joined_at=timezone.now(),
        platform_id=visitor.platform_id,
        secret_digest=visitor.digest,
    )
    admit(recruitment, member, answers)
    lists.deal(campaign)
    return member


def steps_left(annotator: Member) -> list[str]:
    asked = {Step.CONSENT, Step.QUESTIONNAIRE} - set(annotator.passed)
    return [step for step in annotator.campaign.steps if step in asked]


@transaction.atomic
def admit(recruitment: Recruitment, annotator: Member, answers: Mapping[str, str]) -> None:
    """Record consent and answers. Someone who declined may think again."""
    steps = steps_left(places.lock_annotator(annotator))
    participant, _ = annotator.campaign.participants.get_or_create(member=annotator)
    if Step.CONSENT in steps:
        participant.consent, participant.consented_at = recruitment.consent, timezone.now()
    if participant.ending == Ending.NO_CONSENT:
        participant.ending = ""
    if Step.QUESTIONNAIRE in steps:
        participant.answers = dict(answers)
    participant.save()
    for step in steps:
        admission.set_passed(annotator, Step(step))
    if annotator.stop == Stop.DECLINED:
        admission.set_stop(annotator, None)


def decline(annotator: Member) -> None:
    if Step.CONSENT in steps_left(annotator) and not annotator.stop:
        admission.set_stop(annotator, Stop.DECLINED)


@transaction.atomic
def finish(participant: Participant) -> str:
    """How it ends for this person, or "" while they have work. Only a refusal can be undone."""
    annotator = places.lock_annotator(participant.member)
    participant.refresh_from_db(fields=["ending"])
    if not participant.ending and (ending := _ending(annotator)):
        participant.ending = ending
        participant.save(update_fields=["ending"])
        if ending != Ending.NO_CONSENT:  # they have left, so no list or claim may count on them
            Member.objects.filter(pk=annotator.pk).update(quota=annotator.answered)
    return participant.ending


def _ending(annotator: Member) -> str:
    situation = claiming.situation(annotator, len(claiming.claim(annotator)))
    if annotator.obstacle == Stop.DECLINED:
        return Ending.NO_CONSENT
    if annotator.obstacle in ("excluded", Stop.UNQUALIFIED):
        return Ending.FAILED
    if situation not in ("finished", "waiting", "closed"):
        return ""
    if not annotator.answered:
        return Ending.NO_WORK
    counts = annotator.campaign.judgements.filter(
        assignment__annotator=annotator, assignment__task__purpose="", superseded=False
    ).aggregate(all=Count("pk"), skipped=Count("pk", filter=Q(status=Status.FLAGGED)))
    # Skipping gives too few checks to fail, and must not be a way to be paid for nothing.
    mostly_skipped = 2 * counts["skipped"] > counts["all"]
    failed = mostly_skipped or assessing.verdict(annotator) == "failed"
    return Ending.FAILED if failed else Ending.DONE
