"""Imported judgements and scores are worked out from all of a campaign's files at once.

So texts, judgements and scores can come in any order, and a file can be taken back.
"""

import hashlib
import zlib
from collections import Counter
from dataclasses import replace

from pydantic import TypeAdapter

from annotation.actions import bulk
from annotation.actions.importing.judgements import store_judgements
from annotation.actions.importing.matching import Matcher
from annotation.actions.importing.scores import store_scores
from annotation.actions.importing.store import Store
from annotation.actions.running import withdrawing
from annotation.actions.work import recounting
from annotation.errors import InputError
from annotation.formats.records import Contents
from annotation.models import (
    Assignment,
    Campaign,
    ImportedFile,
    MetricScore,
    Output,
    Segment,
    System,
)

CONTENTS = TypeAdapter(Contents)
MOST_RECORD_BYTES = 4 * 2**30  # one file's, as JSON


def fingerprint(contents: Contents) -> str:
    """The same for two files that say the same, whatever their names and encodings."""
    title = contents.title if "system" in contents.unsaid else ""
    said = replace(contents, filename="", texts=None, notes=[], headings=[], title=title)
    return hashlib.sha256(CONTENTS.dump_json(said)).hexdigest()


def packed(contents: Contents) -> bytes:
    return zlib.compress(CONTENTS.dump_json(contents, exclude={"texts"}), 1)


def unpacked(file: ImportedFile) -> Contents:
    """Within a bound, for an archive can bring any bytes."""
    unpacker = zlib.decompressobj()
    text = unpacker.decompress(file.contents, MOST_RECORD_BYTES)
    if not unpacker.eof:
        raise InputError(f"{file.filename} holds too many records. Import it in parts.")
    return CONTENTS.validate_json(text)


def keep(campaign: Campaign, contents: Contents, mark: str) -> ImportedFile:
    return campaign.imports.create(
        filename=contents.filename,
        fingerprint=mark,
        has_screens=bool(contents.screens),
        contents=packed(contents),
    )


def clear(campaign: Campaign) -> None:
    """Delete every row that `derive` made."""
    if not campaign.imports.exists():
        return
    dataset = campaign.dataset
    scores = MetricScore.objects.filter(system__dataset=dataset)
    brought = Output.objects.filter(system__dataset=dataset, derived=True, text__isnull=False)
    for rows in (
        campaign.judgements.filter(assignment__task__imported=True),
        Assignment.objects.filter(task__campaign=campaign, task__imported=True),
        campaign.tasks.filter(imported=True),
        scores.filter(imported=True) | scores.filter(system__derived=True),
        scores.filter(system__in=brought.values("system")),  # its texts may come back changed
        Output.objects.filter(system__dataset=dataset, derived=True),
        dataset.systems.filter(derived=True),
        dataset.segments.filter(derived=True),
    ):
        bulk.delete(rows)


def derive(campaign: Campaign) -> dict[int, tuple[Counter[str], list[str]]]:
    """Run after `clear`. Return each file's counts of judgements, and its notes."""
    campaign.dataset.text_revision += 1
    campaign.dataset.save(update_fields=["text_revision"])
    kept = list(campaign.imports.all())
    files = [unpacked(file) for file in kept]
    store = Store(campaign.dataset, derived=True)
    _share_numbering(files, has_texts=bool(store.lines))
    uploaded = Matcher(store)
    counts = store_judgements(campaign, store, files)
    store_scores(store, uploaded, files)
    if campaign.dataset.withdrawn:
        withdrawing.mark_tasks(campaign)
    if campaign.dataset.withdrawn or campaign.annotators.filter(excluded=True).exists():
        recounting.recount_imported(campaign)
    return {
        file.pk: (count, contents.notes)
        for file, count, contents in zip(kept, counts, files, strict=True)
    }


def _share_numbering(files: list[Contents], has_texts: bool) -> None:
    """If one file has an item 0, the others most likely count from 0 as well."""
    open_to_it = [contents for contents in files if contents.first_item is None]
    entries = (entry for one in open_to_it for judged in one.judgements for entry in judged.entries)
    has_zero = any(entry.item == "0" and not entry.purpose for entry in entries) or any(
        "0" in values.segments for one in open_to_it for values in one.scores
    )
    for contents in open_to_it:
        contents.likely_from_zero = has_zero
        # With no texts to match them to, ids stay as they are, unless other files count lines.
        if has_zero and not has_texts and len(open_to_it) < len(files):
            contents.first_item = 0


def pin(campaign: Campaign) -> None:
    """Once annotators' tasks point to derived texts, those must stay."""
    Segment.objects.filter(dataset=campaign.dataset, derived=True).update(derived=False)
    System.objects.filter(dataset=campaign.dataset, derived=True).update(derived=False)
    Output.objects.filter(system__dataset=campaign.dataset, derived=True).update(derived=False)
