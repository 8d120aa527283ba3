"""Takes a segment out of the pool and the report, and puts it back."""

from django.db import transaction

from annotation.actions import audit
from annotation.actions.work import places, recounting
from annotation.errors import InputError
from annotation.models import Campaign, Output
from annotation.reports.loading import columns


def withdraw(campaign: Campaign, key: str) -> list[str]:
    """Return the ids of what went: the segment, and any that share a screen with it."""
    return _set_withdrawn(campaign, key, True)


def restore(campaign: Campaign, key: str) -> list[str]:
    return _set_withdrawn(campaign, key, False)


def mark_tasks(campaign: Campaign, shown: dict[int, set[str]] | None = None) -> set[int]:
    """Bring tasks into line with the dataset's withdrawn segments. Return those that changed."""
    keys = set(campaign.dataset.withdrawn)
    shown = _segments_by_task(campaign) if shown is None else shown
    due = {task for task, segments in shown.items() if not keys.isdisjoint(segments)}
    marked = set(campaign.tasks.filter(withdrawn=True).values_list("pk", flat=True))
    campaign.tasks.filter(pk__among=due - marked).update(withdrawn=True)
    campaign.tasks.filter(pk__among=marked - due).update(withdrawn=False)
    return due ^ marked


@transaction.atomic
def _set_withdrawn(campaign: Campaign, key: str, withdrawn: bool) -> list[str]:
    campaign = places.lock_everyone(campaign.pk)
    dataset = campaign.dataset
    if not campaign.imports.exists():  # a draft of imported judgements already has a report
        campaign.check_started()
    known = list(dataset.segments.order_by("number").values_list("key", flat=True))
    if key not in known:
        raise InputError(f"{campaign.name} has no segment with the id “{key}”.")
    shown = _segments_by_task(campaign)
    together = {key}.union(*(segments for segments in shown.values() if key in segments))
    before = set(dataset.withdrawn)
    after = before | together if withdrawn else before - together
    if after != before:
        dataset.withdrawn = [one for one in known if one in after]
        dataset.save(update_fields=["withdrawn"])
        recounting.recount(campaign, mark_tasks(campaign, shown))
        recounting.recount_imported(campaign)
        audit.record(campaign, f"{'Withdrew' if withdrawn else 'Restored'} segment {key[:100]}")
    return [one for one in known if one in together]


def _segments_by_task(campaign: Campaign) -> dict[int, set[str]]:
    outputs = Output.objects.filter(system__dataset=campaign.dataset_id)
    key = dict(zip(*columns(outputs, "pk", "segment__key"), strict=True))
    tasks = zip(*columns(campaign.tasks.filter(purpose=""), "pk", "slots"), strict=True)
    return {task: {key[slot[0]] for slot in slots} for task, slots in tasks}
