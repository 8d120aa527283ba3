"""Campaigns and their people."""

import json
import secrets
from datetime import timedelta
from functools import cached_property, lru_cache
from typing import cast

from django.conf import settings
from django.db import models
from django.urls import reverse

from annotation.errors import ConflictError
from annotation.formats.records import CRITERIA, Criterion
from annotation.models.texts import Dataset
from annotation.protocols.goal import Goal
from annotation.protocols.protocol import Protocol

LINK_PATH, INVITATION_PATH = "a", "invitation"
PAST_ORGANISERS = "Organisers of a deleted campaign"  # a group of accounts


class ProtocolVersion(models.Model):
    """A protocol exactly as annotators saw it, typology included. It is never edited."""

    campaign = models.ForeignKey(
        "Campaign", models.CASCADE, related_name="protocol_versions", db_index=False
    )
    number = models.PositiveIntegerField()
    definition = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="one_version")]

    @cached_property
    def parsed(self) -> Protocol:
        return _parsed(json.dumps(self.definition))


@lru_cache(maxsize=256)
def _parsed(definition: str) -> Protocol:
    """Checking a protocol afresh would take a good part of every submit."""
    return Protocol.model_validate_json(definition)


class State(models.TextChoices):
    DRAFT = "draft"
    OPEN = "open"
    PAUSED = "paused"
    CLOSED = "closed"


class Step(models.TextChoices):
    """What a campaign may ask of annotators before they work, in this order."""

    CONSENT = "consent"
    QUESTIONNAIRE = "questionnaire"
    TUTORIAL = "tutorial"
    QUALIFICATION = "qualification"


class Stop(models.TextChoices):
    DECLINED = "declined"  # gave no consent
    UNQUALIFIED = "unqualified"


class Flow(models.TextChoices):
    """What the goal means for an annotator who asks for work. The worker keeps it."""

    PLAIN = "plain"
    FEEDING = "feeding"  # adaptive mode may add work at its next look
    DRAINING = "draining"  # the verdict is reached, unless the answers in hand change it
    HALTED = "halted"

    @classmethod
    def stopped(cls) -> tuple[Flow, ...]:
        return cls.DRAINING, cls.HALTED


def new_seed() -> int:
    return secrets.randbits(63)


class Campaign(models.Model):
    NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._-]{0,79}"

    name = models.CharField(max_length=80, unique=True)
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="campaigns")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    protocol_version = models.ForeignKey(
        ProtocolVersion, models.RESTRICT, null=True, related_name="+"
    )
    group = models.CharField(max_length=80, blank=True)  # shared by related campaigns
    imported_criteria = models.JSONField(default=list)
    lease = models.DurationField(default=timedelta(minutes=30))
    judgements_per_item = models.PositiveSmallIntegerField(default=1)  # the least that any gets
    overlap = models.PositiveSmallIntegerField(default=20)  # as it was laid out: see `Design`
    budget = models.PositiveIntegerField(null=True)  # blocks to judge, if not all of them
    fixed_lists = models.BooleanField(default=False)
    steps = models.JSONField(default=list)  # each `Step` that is asked, in order
    quota = models.PositiveIntegerField(null=True)  # screens, for whoever has no quota of their own
    pass_mark = models.PositiveSmallIntegerField(default=80)  # % of the qualification round
    check_rate = models.PositiveSmallIntegerField(default=0)  # % of screens that are hidden checks
    goal_definition = models.JSONField(null=True)
    flow = models.CharField(max_length=10, choices=Flow, default=Flow.PLAIN)
    # These two stay set for good, because they decide which intervals a report may use.
    watched_since = models.DateTimeField(null=True)  # since a goal may have swayed its work
    adapted = models.BooleanField(default=False)  # adaptive mode has changed its work
    seed = models.BigIntegerField(default=new_seed)
    # Goes up whenever a place opens, which tells annotators to search from the start again.
    queue_version = models.PositiveIntegerField(default=0)
    # Goes up when what is scored changes without a new judgement, which outdates kept reports.
    recounts = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.name])

    @property
    def protocol(self) -> Protocol | None:
        """None for a draft that has not been given one."""
        return self.protocol_version.parsed if self.protocol_version else None

    @property
    def started_protocol(self) -> Protocol:
        """For whatever needs a campaign that has started. It refuses a draft."""
        self.check_started()
        return cast(Protocol, self.protocol)

    def check_started(self) -> None:
        if self.state == State.DRAFT:
            raise ConflictError(f"{self.name} is a draft. Start it first.")

    @property
    def goal(self) -> Goal | None:
        return Goal.checked(self.goal_definition) if self.goal_definition else None

    @property
    def questions(self) -> list[Criterion]:
        """What annotators are asked here. A draft asks nothing yet."""
        return list(self.protocol.questions) if self.protocol and self.state != State.DRAFT else []

    @property
    def criteria(self) -> list[Criterion]:
        """The protocol's questions, then whatever else imported judgements answer."""
        asked = self.questions
        names = {question.name for question in asked}
        imported = CRITERIA.validate_python(self.imported_criteria)
        return asked + [criterion for criterion in imported if criterion.name not in names]

    @property
    def annotators(self) -> models.QuerySet[Member]:
        return self.members.filter(role=Role.ANNOTATOR)

    @property
    def invited_annotators(self) -> models.QuerySet[Member]:
        return self.annotators.filter(imported=False)

    @property
    def annotators_at_work(self) -> models.QuerySet[Member]:
        """Those whom nothing has stopped for good. A simulated one never had a link."""
        unstopped = self.invited_annotators.filter(excluded=False, stop="")
        return unstopped.exclude(key=None, simulated=False)

    @cached_property
    def training_seconds(self) -> dict[int, float]:
        """By annotator. It starts from the gold items, which are few however long the campaign."""
        items = self.gold_items.filter(task__purpose__in=[Step.TUTORIAL, Step.QUALIFICATION])
        seconds = models.Sum("task__assignments__judgements__active_seconds", default=0)
        return dict(
            items.order_by().values_list("task__assignments__annotator").annotate(seconds=seconds)
        )


class Role(models.TextChoices):
    ORGANISER = "organiser"
    RESEARCHER = "researcher"
    ANNOTATOR = "annotator"


class Member(models.Model):
    """One person in one role. Annotators need no account: their link is their key."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members", db_index=False)
    role = models.CharField(max_length=10, choices=Role)
    name = models.CharField(max_length=150)  # the pseudonym in reports and exports
    label = models.CharField(max_length=150, blank=True)  # who it is, for organisers only
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    # An annotator's personal link, or another role's invitation until it is accepted.
    key = models.CharField(max_length=64, unique=True, null=True)
    simulated = models.BooleanField(default=False)
    imported = models.BooleanField(default=False)  # known only from a file, and without a link

    passed = models.JSONField(default=list)  # each `Step` that is behind them
    stop = models.CharField(max_length=20, choices=Stop, blank=True)
    excluded = models.BooleanField(default=False)
    quota = models.PositiveIntegerField(null=True)  # screens, hidden checks among them
    own_systems = models.JSONField(default=list)  # by name; they never judge these

    # One expiry covers all of an annotator's leases, so that one write renews them.
    lease_expires_at = models.DateTimeField(null=True)
    # As of `queue_version`, no block before `next_block` has work for this annotator.
    next_block = models.PositiveIntegerField(default=0)
    queue_version = models.PositiveIntegerField(default=0)

    # Running totals, so that progress never has to read the judgements. Training screens take
    # time, but are not counted as answered.
    answered = models.PositiveIntegerField(default=0)
    active_seconds = models.FloatField(default=0)
    last_answer_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "name"], name="one_member_per_name"),
            models.UniqueConstraint(fields=["campaign", "role", "user"], name="one_role_per_user"),
        ]

    @property
    def link(self) -> str | None:
        if self.key is None:
            return None
        # Not `reverse`, which would load every view for a command that only prints links.
        path = LINK_PATH if self.role == Role.ANNOTATOR else INVITATION_PATH
        return f"{settings.BASE_URL}/{path}/{self.key}"

    @property
    def obstacle(self) -> str:
        """Why this annotator gets no work from the pool: "excluded", a `Stop`, a `Step` or ""."""
        if self.excluded:
            return "excluded"
        return self.stop or next((one for one in self.campaign.steps if one not in self.passed), "")

    @property
    def screens_left(self) -> int | None:
        """None without a quota."""
        quota = self.campaign.quota if self.quota is None else self.quota
        return None if quota is None else max(quota - self.answered, 0)

    @property
    def seconds_per_item(self) -> float | None:
        if not (self.active_seconds and self.answered):
            return None
        at_work = self.active_seconds - self.campaign.training_seconds.get(self.pk, 0)
        return max(at_work, 0) / self.answered
