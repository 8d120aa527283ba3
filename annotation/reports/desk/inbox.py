"""Annotators' flags, skips and comments, each with the item that it is about."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from annotation.models import Campaign, Judgement, Output
from annotation.models.work import REMARKED
from annotation.task_ids import shown_id


def remarks(campaign: Campaign, handled: bool) -> QuerySet[Judgement]:
    """Newest first. A revision takes the place of what was said before it."""
    return campaign.judgements.filter(REMARKED, handled=handled).order_by("-id")


def described(campaign: Campaign, judgements: Sequence[Judgement]) -> list[dict[str, Any]]:
    related = Judgement.objects.select_related("assignment__annotator", "assignment__task")
    found = list(related.filter(pk__in=[one.pk for one in judgements]).order_by("-id"))
    ids = {pk for one in found for slot in one.assignment.task.slots for pk in slot}
    outputs = Output.objects.select_related("segment", "system").filter(pk__among=ids)
    by_id = {output.pk: output for output in outputs}
    return [
        {
            "judgement": one.pk,
            "annotator": one.assignment.annotator.name,
            "flag": one.flag,
            "comment": one.comment,
            "submitted_at": one.created_at,
            "handled": one.handled,
            "task": shown_id(campaign.seed, one.assignment.task_id),
            "purpose": one.assignment.task.purpose,
            "withdrawn": one.assignment.task.withdrawn,
            "segments": _segments(one, by_id),
        }
        for one in found
    ]


def _segments(judgement: Judgement, outputs: dict[int, Output]) -> list[dict[str, Any]]:
    """In the order in which the annotator saw them, for a remark may speak of "A" or "B"."""
    task = judgement.assignment.task
    if task.texts:  # a gold item that was typed, and is no part of the dataset
        texts = judgement.assignment.in_screen_order(task.texts["outputs"])
        typed = [{"systems": [], "text": text} for text in texts]
        return [{"id": None, "source": task.texts["source"], "outputs": typed}]
    slots = [
        [outputs[pk] for pk in slot] for slot in judgement.assignment.in_screen_order(task.slots)
    ]
    rows = (slots[start : start + task.columns] for start in range(0, len(slots), task.columns))
    return [
        {
            "id": row[0][0].segment.key,
            "source": row[0][0].segment.source,
            "outputs": [
                {"systems": [one.system.name for one in slot], "text": slot[0].text} for slot in row
            ],
        }
        for row in rows
    ]
