"""Keeps each annotator's verdict and signals ready to be read, at no cost to a submit."""

import math
import time
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Case, Count, F, Q, QuerySet, When
from django.utils import timezone

from annotation.actions import audit
from annotation.actions.work import places
from annotation.errors import ConflictError, InputError
from annotation.models import Assessment, Campaign, Member, State
from annotation.protocols.checks import HIGHEST_RATE, check_can_be_tested
from annotation.reports.snapshot import snapshot

WHILE_WAITING = 0.05  # seconds that a page gives to assessments that are out of date
ON_THEIR_OWN_PAGE = 1
MOST_IMPORTED_WHILE_WAITING = 2000  # judgements; imported annotators are assessed all at once
RESTING_TIME = timedelta(seconds=30)  # before the worker assesses someone again


def verdict(annotator: Member) -> str:
    """As of their last answer: "passed", "failed" or "too few"."""
    from annotation.reports.annotators.quality import verdict_on  # SciPy is slow to load

    return verdict_on(annotator)


def worst_first(campaign: Campaign) -> QuerySet[Member]:
    """Everyone who has answered, each with their `assessment` if there is one yet."""
    catch_up(campaign, ON_THEIR_OWN_PAGE)
    concern = Case(
        When(assessment__verdict="failed", then=0),
        When(assessment__signals__0__isnull=False, then=1),
        default=2,
    )
    people = campaign.annotators.filter(answered__gt=0).select_related("assessment")
    return people.order_by("excluded", concern, "id")


def counts(campaign: Campaign) -> dict[str, int]:
    assessed = Assessment.objects.filter(annotator__campaign=campaign, annotator__answered__gt=0)
    return assessed.aggregate(
        passed=Count("pk", filter=Q(verdict="passed")),
        failed=Count("pk", filter=Q(verdict="failed")),
        too_few=Count("pk", filter=Q(verdict="too few")),
    )


def details(annotator: Member) -> dict[str, Any]:
    from annotation.reports.annotators.quality import quality_of

    return quality_of(annotator.campaign, annotator)


def outdate(campaign: Campaign) -> None:
    """After a change to what counts as a right answer."""
    Assessment.objects.filter(annotator__campaign=campaign).update(outdated=True)


def catch_up(campaign: Campaign, seconds: float = math.inf) -> None:
    deadline = time.monotonic() + seconds
    for _ in range(2):  # a verdict may change what the others are compared with
        due = list(_due().filter(campaign=campaign))
        if not due:
            return
        if any(one.imported for one in due):
            imported = list(campaign.annotators.filter(imported=True))
            is_quick = sum(one.answered for one in imported) <= MOST_IMPORTED_WHILE_WAITING
            if is_quick or seconds > WHILE_WAITING:
                _assess(campaign, imported)
        for annotator in (one for one in due if not one.imported):
            if time.monotonic() > deadline:
                return
            _assess(campaign, [annotator])


def work_once() -> None:
    """For the site's worker: assess some of those who are due, in any campaign."""
    resting = Q(assessment__made_at__gt=timezone.now() - RESTING_TIME)
    due = list(_due().exclude(resting).select_related("campaign__dataset")[:20])
    for annotator in due:
        if annotator.imported:
            _assess(annotator.campaign, list(annotator.campaign.annotators.filter(imported=True)))
            break
        _assess(annotator.campaign, [annotator])


@transaction.atomic
def set_check_rate(campaign: Campaign, rate: int) -> Campaign:
    """The percentage of screens that are checks from now on. 0 turns them off."""
    campaign = places.lock_campaign(campaign.pk)
    if not 0 <= rate <= HIGHEST_RATE:
        raise InputError(f"Hidden checks can be from 0 to {HIGHEST_RATE}% of screens.")
    if campaign.state == State.DRAFT or not campaign.protocol:
        raise ConflictError(f"{campaign.name} is a draft. Choose its checks when you start it.")
    if rate:
        check_can_be_tested(campaign.protocol)
    if rate != campaign.check_rate:
        campaign.check_rate = rate
        campaign.save(update_fields=["check_rate"])
        audit.record(campaign, f"Set hidden checks to {rate}% of screens")
    return campaign


def _due() -> QuerySet[Member]:
    """Those who have answered since, and then those whom other changes may have touched."""
    same_answers = Q(assessment__last_answer_at=F("last_answer_at")) | Q(
        assessment__isnull=False, last_answer_at=None
    )
    unchanged = Q(
        assessment__outdated=False,
        assessment__revision=F("campaign__recounts") + F("campaign__dataset__text_revision"),
    )
    return (
        Member.objects.filter(Q(answered__gt=0) | Q(assessment__isnull=False))
        .annotate(current=Case(When(same_answers, then=1), default=0))
        .annotate(settled=Case(When(same_answers & unchanged, then=1), default=0))
        .filter(settled=0)
        .order_by("current", F("assessment__made_at").asc(nulls_first=True))
    )


def _assess(campaign: Campaign, annotators: list[Member]) -> None:
    from annotation.reports.annotators.quality import Quality

    ids = [one.pk for one in annotators]
    with snapshot():
        campaign = Campaign.objects.select_related("dataset", "protocol_version").get(
            pk=campaign.pk
        )
        annotators = list(Member.objects.filter(pk__among=ids))
        before = Assessment.objects.filter(annotator__pk__among=ids).in_bulk()
        quality = Quality(campaign, annotators)
        made = [
            Assessment(
                annotator=one,
                verdict=(record := quality.records[one.pk]).verdict,
                checks=len(record.checks),
                hits=record.hits,
                signals=[signal.name for signal in quality.signals(one) if signal.raised],
                last_answer_at=one.last_answer_at,
                revision=campaign.recounts + campaign.dataset.text_revision,
                made_at=timezone.now(),
            )
            for one in annotators
        ]
    fields = [one.name for one in Assessment._meta.concrete_fields if not one.primary_key]
    Assessment.objects.bulk_create(
        made, update_conflicts=True, update_fields=fields, unique_fields=["annotator"]
    )
    for now in (one for one in made if not one.annotator.imported):
        peers = Assessment.objects.filter(annotator__pk__among=quality.others.by_annotator)
        earlier = before.get(now.pk, Assessment())
        if (earlier.verdict == "failed") != (now.verdict == "failed"):
            peers.update(outdated=True)
        elif now.last_answer_at and now.last_answer_at != earlier.last_answer_at:
            peers.filter(made_at__lt=now.last_answer_at).update(outdated=True)
