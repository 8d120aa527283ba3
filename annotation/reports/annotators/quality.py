"""Annotators' checks and signals together."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from django.db.models import Q

from annotation.models import Assessment, Assignment, Campaign, Member, Segment, Status, Task
from annotation.protocols.checks import Kind
from annotation.protocols.question import RatingQuestion
from annotation.reports.annotators.answered import Answered, Screen
from annotation.reports.annotators.checks import Check, record_of
from annotation.reports.annotators.signals import Signal, opinions, recent, signals_of
from annotation.reports.snapshot import snapshot


class Quality:
    """Read it inside `snapshot`."""

    def __init__(self, campaign: Campaign, annotators: Sequence[Member]) -> None:
        self.answered = Answered(campaign, Q(assignment__annotator__in=annotators))
        if any(one.imported for one in annotators):  # each imported judgement has its own task
            shared = Q(protocol_version=None)
        else:
            tasks = [
                screen.task
                for one in annotators
                for screen in recent(self.answered, one.pk)
                if not screen.purpose
            ]
            others = Assignment.objects.filter(task__pk__among=tasks)
            if len(annotators) == 1:
                others = others.exclude(annotator=annotators[0])
            shared = Q(assignment__in=others)
        self.others = Answered(campaign, shared & Q(status=Status.SCORED))
        self.records = {one.pk: record_of(self.answered, one.pk) for one in annotators}
        # Nobody should look bad for disagreeing with someone who failed the checks.
        failed = Assessment.objects.filter(annotator__campaign=campaign, verdict="failed")
        ignored = set(failed.values_list("pk", flat=True)) - self.records.keys()
        ignored |= {pk for pk, record in self.records.items() if record.verdict == "failed"}
        self._opinions = opinions(self.others, ignored)

    def signals(self, annotator: Member) -> list[Signal]:
        return signals_of(self.answered, annotator.pk, self._opinions)


@snapshot()
def verdict_on(annotator: Member) -> str:
    answered = Answered(annotator.campaign, Q(assignment__annotator=annotator))
    return record_of(answered, annotator.pk).verdict


@snapshot()
def quality_of(campaign: Campaign, annotator: Member) -> dict[str, Any]:
    """All that is known of one annotator, for the page and the API."""
    quality = Quality(campaign, [annotator])
    record, answered = quality.records[annotator.pk], quality.answered
    return {
        "name": annotator.name,
        "excluded": annotator.excluded,
        "verdict": record.verdict,
        "checks": len(record.checks),
        "hits": record.hits,
        "p": record.p,
        "signals": [signal._asdict() for signal in quality.signals(annotator)],
        "references": _references(answered),
        "items": _items(answered, record.checks),
    }


def _references(answered: Answered) -> dict[str, Any] | None:
    """Their mean rating of hidden references, beside that of systems' outputs."""
    question = next((one for one in answered.questions if isinstance(one, RatingQuestion)), None)
    if question is None:
        return None
    ratings: dict[str, list[float]] = {"": [], "reference": []}
    for screen in answered.screens:
        if screen.purpose in ("", Kind.REFERENCE) and question.name in screen.answers:
            for at, slot in enumerate(screen.slots):
                merit = answered.merit(question, screen, at)
                purpose = answered.origins[slot[0]].purpose
                if merit is not None and purpose in ratings:
                    ratings[purpose].append(merit if question.higher_is_better else -merit)
    if not all(ratings.values()):
        return None
    return {
        "criterion": question.label,
        "n": len(ratings["reference"]),
        "mean": fmean(ratings["reference"]),
        "outputs_mean": fmean(ratings[""]),
    }


def _items(answered: Answered, checks: Sequence[Check]) -> list[dict[str, Any]]:
    keys = dict(
        Segment.objects.filter(dataset=answered.campaign.dataset_id).values_list("number", "key")
    )
    gold = [check.screen.task for check in checks if check.kind == Kind.GOLD]
    typed = dict(Task.objects.filter(pk__among=gold).values_list("pk", "texts"))

    def first_text(screen: Screen) -> str | None:
        own = typed[screen.task]
        return own["outputs"][0] if own else answered.texts[screen.slots[0][0]]

    items = []
    for check in checks:
        shown = [check.damaged] if check.damaged else check.screen.slots[0]
        sound, damaged = check.ratings or (None, None)
        items.append(
            {
                "kind": check.kind.value,
                "segment": keys[answered.origins[shown[0]].segment] if shown else None,
                "outcome": "hit" if check.hit else "tie" if check.tie else "miss",
                "text": answered.texts[check.sound] if check.sound else first_text(check.screen),
                "damaged_text": answered.texts[check.damaged] if check.damaged else None,
                "rating": sound,
                "damaged_rating": damaged,
            }
        )
    return items
