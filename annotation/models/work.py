"""Tasks, who holds them, and the answers."""

import random

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.campaigns import Campaign, Member, Step

TRAINING = (Step.TUTORIAL, Step.QUALIFICATION)


class TaskQuerySet(models.QuerySet["Task"]):
    def laid_out(self) -> TaskQuerySet:
        """The work itself: no training screens, hidden checks or imported judgements."""
        return self.filter(imported=False, purpose="")

    def pooled(self) -> TaskQuerySet:
        """Those whose places annotators fill."""
        return self.laid_out().filter(derived_tie=False)


class Task(models.Model):
    """One screen of work. It has `wanted` places, each to be filled by a different annotator."""

    campaign = models.ForeignKey(
        Campaign, models.CASCADE, related_name="tasks", db_constraint=False
    )
    block = models.PositiveIntegerField()  # leased together, lowest first
    # For each slot, the ids of the equal outputs that share it. A document's come row by row.
    slots = models.JSONField()
    columns = models.PositiveSmallIntegerField()
    suggestions = models.JSONField(null=True)  # for each slot, its pre-filled spans
    wanted = models.PositiveSmallIntegerField()
    vacancies = models.PositiveSmallIntegerField()
    # A drawn pair whose outputs are equal. Nobody sees it: see `reports/ties.py`.
    derived_tie = models.BooleanField(default=False)

    withdrawn = models.BooleanField(default=False)
    reserve = models.BooleanField(default=False)  # beyond the budget, and without places till then
    # See `actions/adapting/`. A resting task has no vacancies, and nobody has been given it.
    resting = models.BooleanField(default=False)
    steered = models.BooleanField(default=False)  # made by adaptive mode
    # Set for a task outside the pool, which has no places: one of `TRAINING`, or a kind of check.
    purpose = models.CharField(max_length=20, blank=True)

    # A typed gold item's `source`, `reference`, `outputs` and `language`. Its slots are empty.
    texts = models.JSONField(null=True)

    # For a gold item, or a screen of another tool's campaign.
    position = models.PositiveIntegerField(default=0)  # in its block; equal ones are shuffled
    note = models.TextField(blank=True)
    expected = models.JSONField(null=True)  # an `Expected`

    # An imported judgement has a task of its own, which has no places.
    imported = models.BooleanField(default=False)
    pairs = models.JSONField(null=True)  # the ordered pairs of slots compared, if not all

    objects = TaskQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "block"], condition=Q(vacancies__gt=0), name="queue")
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(vacancies__lte=models.F("wanted")), name="vacancies_within_wanted"
            )
        ]

    @property
    def training(self) -> str:
        """The one of `TRAINING` that annotators are told this is, or "" for all else."""
        if not self.purpose and self.expected and not self.expected.get("silent"):
            return Step.TUTORIAL  # another tool's, which has its place in a batch
        return self.purpose if self.purpose in TRAINING else ""

    def screen_order_for(self, annotator: Member) -> list[int]:
        """Random, but the same each time: after a restore, a browser may still show the first."""
        chance = random.Random(f"{annotator.campaign.seed} {annotator.pk} {self.pk}")
        order = chance.sample(range(self.columns), self.columns)
        return [row + column for row in range(0, len(self.slots), self.columns) for column in order]

    def unshuffled(self) -> Assignment:
        """For showing it to an organiser slot by slot, the order in which answers are stored."""
        return Assignment(task=self, screen_order=list(range(len(self.slots))))


LEASED = Q(holds_place=True, answered=False)


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def leased(self) -> AssignmentQuerySet:
        return self.filter(LEASED)

    def had(self) -> AssignmentQuerySet:
        """In hand or answered, so that the annotator cannot be given the task again."""
        return self.filter(Q(holds_place=True) | Q(answered=True))

    def pooled(self) -> AssignmentQuerySet:
        """Without training screens and hidden checks, which are in hand but take no place."""
        return self.filter(task__purpose="")


class Assignment(models.Model):
    """A task as one annotator was shown it. It outlives its lease, for an answer may come late."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="assignments", db_index=False)
    annotator = models.ForeignKey(Member, models.CASCADE, related_name="assignments")
    screen_order = models.JSONField()  # the slot shown at each position
    holds_place = models.BooleanField(default=True)  # as a lease, or as the answer that fills it
    answered = models.BooleanField(default=False)
    barred = models.BooleanField(default=False)  # it turned out to show their own system

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["annotator"], condition=LEASED, name="leases")]
        constraints = [models.UniqueConstraint(fields=["task", "annotator"], name="one_assignment")]

    # Every row has its columns in the same order, so these serve for one value a column too.
    def in_screen_order(self, by_slot: list) -> list:
        return [by_slot[slot] for slot in self.screen_order[: len(by_slot)]]

    def in_slot_order(self, by_position: list) -> list:
        return [by_position[self.screen_order.index(slot)] for slot in range(len(by_position))]

    def answers_on_screen(self, stored: dict[str, list]) -> dict[str, list]:
        return {name: self.in_screen_order(values) for name, values in stored.items()}


class Status(models.TextChoices):
    SCORED = "scored"
    SURPLUS = "surplus"  # came after its place was refilled, or after closing
    FLAGGED = "flagged"  # the annotator gave a reason instead of an answer
    TEST = "test"  # answers a task with a purpose, and so tests the annotator, not a system
    EXCLUDED = "excluded"  # would be scored, but for its annotator
    WITHDRAWN = "withdrawn"  # would be scored, but for its segment


SCORED = Q(status=Status.SCORED, superseded=False)
# Answers that came in time. They count, unless an organiser has ruled them out.
STANDING = (Status.SCORED, Status.TEST, Status.EXCLUDED, Status.WITHDRAWN)
# Flags and comments that were made here, which the organiser's inbox shows.
REMARKED = Q(superseded=False, protocol_version__isnull=False) & (
    Q(flag__gt="") | Q(comment__gt="")
)


class JudgementQuerySet(models.QuerySet["Judgement"]):
    def scored(self) -> JudgementQuerySet:
        return self.filter(SCORED)

    def scoring(self, task: models.OuterRef) -> JudgementQuerySet:
        """For a subquery. Name no campaign: SQLite would read all of it for each task."""
        return self.scored().filter(assignment__task=task)


class Judgement(models.Model):
    """One revision of an annotator's answer. An edit adds a row and supersedes the last."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="judgements")
    assignment = models.ForeignKey(
        Assignment, models.CASCADE, related_name="judgements", db_index=False
    )
    revision = models.PositiveIntegerField()
    key = models.UUIDField()  # made by the client, so that a resend is recognised
    # The number of the version that was shown. An imported judgement has none.
    protocol_version = models.PositiveIntegerField(null=True)
    status = models.CharField(max_length=10, choices=Status)
    superseded = models.BooleanField(default=False)
    answers = models.JSONField()  # question name -> one value per slot; empty when flagged
    flag = models.TextField(blank=True)
    comment = models.TextField(blank=True)
    handled = models.BooleanField(default=False)  # an organiser is done with its flag or comment
    active_seconds = models.FloatField(null=True)
    idle_seconds = models.FloatField(null=True)
    created_at = models.DateTimeField(default=timezone.now, null=True)  # None if a file gave none

    objects = JudgementQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["campaign", "id"], condition=REMARKED, name="inbox")]
        constraints = [
            models.UniqueConstraint(fields=["key", "campaign"], name="one_judgement_per_key"),
            models.UniqueConstraint(fields=["assignment", "revision"], name="one_revision"),
            models.UniqueConstraint(fields=["assignment"], condition=SCORED, name="scored_once"),
        ]

    @property
    def shown_status(self) -> str:
        """What the annotator is told, which must not give a check away."""
        if self.status == Status.TEST:
            return Status.SURPLUS if self.assignment.annotator.excluded else Status.SCORED
        return Status.SURPLUS if self.status in (Status.EXCLUDED, Status.WITHDRAWN) else self.status
