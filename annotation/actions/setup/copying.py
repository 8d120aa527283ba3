"""Makes a draft that is set up like another campaign. People and their work are not copied."""

from django.contrib.auth.models import User
from django.db import transaction

from annotation.actions import apart, audit, bulk
from annotation.actions.members import recruiting
from annotation.actions.setup import campaigns, gold
from annotation.actions.setup.protocols import save_protocol
from annotation.models import Campaign, Dataset, Media, Output, Segment

SETTINGS = [
    "judgements_per_item",
    "overlap",
    "budget",
    "check_rate",
    "lease",
    "fixed_lists",
    "quota",
    "group",
]


@apart.if_large
@transaction.atomic
def copy_campaign(
    original: Campaign, name: str, with_texts: bool = False, organiser: User | None = None
) -> Campaign:
    languages = original.dataset.languages if with_texts else ("", "")
    draft = campaigns.create_draft(name, languages=languages, organiser=organiser)
    for setting in SETTINGS:
        setattr(draft, setting, getattr(original, setting))
    draft.goal_definition = original.goal_definition
    draft.watched_since = draft.created_at if original.goal else None
    draft.save()
    gold.copy_training(original, draft)
    recruiting.copy_recruitment(original, draft)
    if with_texts:
        _copy_texts(original.dataset, draft.dataset)
    audit.record(draft, f"Copied the set-up of {original.name}")
    return save_protocol(draft, original.protocol) if original.protocol else draft


def _copy_texts(original: Dataset, copy: Dataset) -> None:
    copy.name_ends, copy.families = original.name_ends, original.families
    copy.withdrawn = original.withdrawn
    copy.save()
    segments = original.segments.filter(tutorial=False).order_by("number")
    facts = ["key", "document", "domain", "source", "media_type"]
    old_ids = list(segments.values_list("pk", flat=True))
    numbered = ((at, *row) for at, row in enumerate(segments.values_list(*facts), 1))
    new_ids = bulk.insert(Segment, ["number", *facts], numbered, dataset=copy)
    segment = dict(zip(old_ids, new_ids, strict=True))
    system = {
        one.pk: copy.systems.create(name=one.name, is_reference=one.is_reference).pk
        for one in original.systems.filter(purpose="")
    }
    outputs = Output.objects.filter(system__in=system, segment__tutorial=False).order_by("pk")
    rows = outputs.values_list("segment", "system", "text")
    copied = [(segment[at], system[by], text) for at, by, text in rows]
    bulk.insert(Output, ["segment", "system", "text"], copied)
    for medium in Media.objects.filter(segment__in=segments).iterator(chunk_size=1):
        Media.objects.create(segment_id=segment[medium.segment_id], content=medium.content)
