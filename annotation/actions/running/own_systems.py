"""Keeps annotators from judging their own team's systems.

A claim passes over the tasks that have a `Conflict`. One that was handed out before the conflict
was known is `barred`, and its answer is not scored.
"""

from collections import defaultdict

from django.db.models import F

from annotation.actions import bulk
from annotation.models import Assignment, Campaign, Conflict, Output
from annotation.reports.loading import columns


def mark_conflicts(campaign: Campaign) -> list[int]:
    """Note which tasks show annotators' own systems. Return the tasks that need a recount."""
    own = dict(campaign.invited_annotators.values_list("pk", "own_systems"))
    due = _tasks_showing(campaign, set().union(*own.values()))
    stored = Conflict.objects.filter(task__campaign=campaign).values_list("pk", "task", "system")
    marked = {(task, system): pk for pk, task, system in stored}
    bulk.delete(Conflict.objects.filter(pk__among=[marked[one] for one in marked.keys() - due]))
    bulk.insert(Conflict, ["task", "system"], sorted(due - marked.keys()))

    # Bar the assignments that now show their annotator's own system, and free the rest.
    assignments = Assignment.objects.filter(annotator__campaign=campaign)
    owners = assignments.filter(annotator__pk__among=[pk for pk in own if own[pk]])
    changed = {
        pk: task
        for pk, task, annotator, barred in (owners | assignments.filter(barred=True)).values_list(
            "pk", "task", "annotator", "barred"
        )
        if barred != any((task, system) in due for system in own[annotator])
    }
    Assignment.objects.filter(pk__among=changed).update(barred=~F("barred"))
    return list(changed.values())


def _tasks_showing(campaign: Campaign, names: set[str]) -> set[tuple[int, str]]:
    """Each task with each of these systems whose text it shows, under whichever name."""
    if not names:
        return set()
    rows = Output.objects.filter(system__dataset=campaign.dataset_id, text__isnull=False)
    authors = defaultdict(set)
    own = rows.filter(system__in=campaign.dataset.contestants.filter(name__in=names))
    for segment, text, name in own.values_list("segment", "text", "system__name"):
        authors[segment, text].add(name)
    authors_of = {
        pk: authors[segment, text]
        for pk, segment, text in zip(*columns(rows, "pk", "segment", "text"), strict=True)
        if (segment, text) in authors
    }
    tasks = zip(*columns(campaign.tasks.pooled(), "pk", "slots", "columns"), strict=True)
    return {
        (task, name)
        for task, slots, width in tasks
        for at in range(width)
        for name in names.intersection(*(authors_of.get(one[0], ()) for one in slots[at::width]))
    }
