"""Gives a task a final answer. The annotators' own answers are never touched."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from annotation.actions import audit
from annotation.actions.work import places
from annotation.actions.work.screens import screens, shown_outputs
from annotation.errors import ConflictError, InputError
from annotation.models import Adjudication, Campaign, Judgement, Output, Task
from annotation.models.work import JudgementQuerySet
from annotation.reports.desk.disagreements import Disagreement
from annotation.task_ids import shown_id, stored_id
from annotation.writing import storable_text


def task_called(campaign: Campaign, shown: int) -> Task | None:
    """By the id that exports give it. Only work from the pool can be adjudicated."""
    tasks = campaign.tasks.filter(wanted__gt=0, derived_tie=False)
    return tasks.filter(pk=stored_id(campaign.seed, shown)).first()


def listed(campaign: Campaign, found: Sequence[Disagreement]) -> list[dict[str, Any]]:
    slots = dict(Task.objects.filter(pk__in=[one.task for one in found]).values_list("pk", "slots"))
    outputs = Output.objects.select_related("segment").in_bulk(
        [one[0][0] for one in slots.values()]
    )
    return [
        {
            "task": shown_id(campaign.seed, one.task),
            "segment": (output := outputs[slots[one.task][0][0]]).segment.key,
            "output": output.text,
            "disagreement": one.size,
            "judgements": one.judgements,
        }
        for one in found
    ]


def case(campaign: Campaign, task: Task) -> dict[str, Any]:
    """The screen, without systems' names, and every answer to it in that screen's order."""
    [screen] = screens(campaign, [task.unshuffled()])
    final = Adjudication.objects.filter(task=task).values("answers", "note", "created_at").first()
    originals = _originals(task).order_by("assignment__annotator__name")
    rows = originals.values_list("pk", "assignment__annotator__name", "answers", "comment")
    keys = ("judgement", "annotator", "answers", "comment")
    judgements = [dict(zip(keys, row, strict=True)) for row in rows]
    return {"task": screen, "judgements": judgements, "final": final}


@transaction.atomic
def adjudicate(
    campaign: Campaign,
    task: Task,
    answers: dict[str, Any] | None = None,
    judgement: int | None = None,
    note: str = "",
) -> None:
    """Store `answers`, or those of one `judgement`, in place of any earlier final answer."""
    if (answers is None) == (judgement is None):
        raise InputError("Give either answers or the judgement to take them from.")
    places.lock_campaign(campaign.pk)
    originals = dict(_originals(task).values_list("pk", "answers"))
    if len(originals) < 2:
        raise ConflictError("A final answer needs an item with at least two scored judgements.")
    if answers is not None:
        protocol = campaign.started_protocol
        final = protocol.clean(answers, shown_outputs(task.unshuffled(), protocol), task.columns)
    elif judgement in originals:
        final = originals[judgement]
    else:
        raise ConflictError("That is not a scored answer to this item. It may have been revised.")
    # A new row, so that its new id outdates kept reports.
    Adjudication.objects.filter(task=task).delete()
    Adjudication.objects.create(task=task, answers=final, note=storable_text(note))
    audit.record(campaign, f"Gave task {shown_id(campaign.seed, task.pk)} a final answer")


@transaction.atomic
def reopen(campaign: Campaign, task: Task) -> None:
    if Adjudication.objects.filter(task=task).delete()[0]:
        audit.record(
            campaign, f"Removed the final answer to task {shown_id(campaign.seed, task.pk)}"
        )


def _originals(task: Task) -> JudgementQuerySet:
    return Judgement.objects.scored().filter(assignment__task=task)
