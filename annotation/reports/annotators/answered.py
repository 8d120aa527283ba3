"""Annotators' own answers, scored or not, for judging the people rather than the systems."""

from collections import defaultdict
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Q

from annotation.models import Campaign, Output, Status
from annotation.models.work import TRAINING
from annotation.protocols.checks import tested_questions
from annotation.protocols.preference import Preference
from annotation.protocols.question import RatingQuestion
from annotation.reports.loading import columns, from_judgement


class Screen(NamedTuple):
    assignment: int
    annotator: int
    task: int
    purpose: str
    imported: bool
    slots: list[list[int]]
    columns: int
    pairs: list[list[int]] | None
    expected: dict[str, Any] | None
    screen_order: list[int]
    answers: dict[str, list[Any]]
    gold: int | None  # its item, unless that was removed
    revision: int
    active_seconds: float | None


class Origin(NamedTuple):
    segment: int  # its number
    system: str
    purpose: str  # its system's role


class Answered:
    """The standing answer to each screen, oldest first, without flags and training."""

    def __init__(self, campaign: Campaign, only: Q) -> None:
        self.campaign = campaign
        self.questions = tested_questions(campaign.criteria)
        rows = (
            campaign.judgements.filter(only, superseded=False)
            .exclude(status=Status.FLAGGED)
            .exclude(assignment__task__purpose__in=TRAINING)
        )
        read = columns(rows.order_by("pk"), *from_judgement(Screen._fields))
        standing: dict[int, Screen] = {}
        for screen in map(Screen, *read, strict=True):
            standing.setdefault(screen.assignment, screen)  # an edit after closing changes nothing
        self.screens = list(standing.values())
        self.by_annotator: dict[int, list[Screen]] = defaultdict(list)
        for screen in self.screens:
            self.by_annotator[screen.annotator].append(screen)

    def question(self, screen: Screen) -> RatingQuestion | Preference | None:
        """The one by which this screen is judged."""
        return next((one for one in self.questions if one.name in screen.answers), None)

    def merit(self, question: RatingQuestion, screen: Screen, at: int) -> float | None:
        """A slot's rating, turned so that higher is better."""
        given = screen.answers[question.name]
        text = self.texts.get(screen.slots[at][0]) if question.reads_output else ""
        if at >= len(given) or given[at] is None or text is None:
            return None
        return question.rating(given[at], text) * (1 if question.higher_is_better else -1)

    @cached_property
    def origins(self) -> dict[int, Origin]:
        systems = {one.pk: (one.name, one.role) for one in self.campaign.dataset.systems.all()}
        rows = zip(*self._outputs("segment__number", "system"), strict=True)
        return {pk: Origin(segment, *systems[system]) for pk, segment, system in rows}

    @cached_property
    def texts(self) -> dict[int, str | None]:
        return dict(zip(*self._outputs("text"), strict=True))

    def _outputs(self, *fields: str) -> list[Any]:
        shown = {pk for screen in self.screens for slot in screen.slots for pk in slot}
        return columns(Output.objects.filter(pk__among=shown), "pk", *fields)
