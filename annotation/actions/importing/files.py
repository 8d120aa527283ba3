"""Imports whatever people have: texts, campaigns, judgements, scores or an archive."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from django.contrib.auth.models import User
from django.db import transaction

from annotation.actions import apart, audit, scoring
from annotation.actions.importing import derived
from annotation.actions.importing.repeats import check_not_own_export
from annotation.actions.importing.screens import add_screens
from annotation.actions.importing.texts import add_texts
from annotation.actions.running import late_systems
from annotation.actions.setup import archives, campaigns
from annotation.actions.setup.prefilling import Prefill
from annotation.actions.work import places
from annotation.errors import ConflictError, InputError
from annotation.formats.archive import is_archive
from annotation.formats.reading import read_files
from annotation.formats.records import Contents, Hints
from annotation.formats.texts import Texts
from annotation.formats.upload import Upload
from annotation.models import Campaign, ImportedFile, State
from annotation.protocols.design import Design
from annotation.writing import is_number


@dataclass
class Outcome:
    """What became of one file, or of one group of files."""

    filename: str
    format: str
    contents: dict[str, int] = field(default_factory=dict)
    judgements: dict[str, int] = field(default_factory=dict)  # by their fate
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        parts = [
            f"{count:,} {what[:-1] if count == 1 else what}"
            for what, count in self.contents.items()
            if count
        ]
        if self.judgements:
            fates = ", ".join(f"{count:,} {fate}" for fate, count in self.judgements.items())
            parts.append(f"{sum(self.judgements.values()):,} judgements ({fates})")
        said = f"{self.filename} ({self.format})" + ": " * bool(parts) + ", ".join(parts)
        return " ".join([f"{said}.", *self.notes])


@apart.if_large
def import_new(
    name: str, uploads: Sequence[Upload], hints: Hints, organiser: User | None = None
) -> tuple[Campaign, list[Outcome]]:
    campaigns.check_name_is_free(name)
    if len(uploads) == 1 and is_archive(uploads[0]):
        campaign = archives.restore(name, uploads[0], organiser)
        counts = {
            "segments": campaign.dataset.segments.count(),
            "judgements": campaign.judgements.count(),
        }
        return campaign, [Outcome(uploads[0].filename, "Evalsite archive", counts)]
    files = _read(uploads, hints)
    with transaction.atomic():
        return _add(campaigns.create_draft(name, organiser=organiser), files, hints)


@apart.if_large
def import_and_start(
    name: str,
    uploads: Sequence[Upload],
    hints: Hints,
    design: Design,
    suggestions: Prefill | None = None,
    organiser: User | None = None,
) -> tuple[Campaign, list[Outcome]]:
    """One step, so that a bad choice leaves no draft behind."""
    campaigns.check_name_is_free(name)
    files = _read(uploads, hints)
    with transaction.atomic():
        draft, outcomes = _add(campaigns.create_draft(name, organiser=organiser), files, hints)
        return campaigns.start(draft, design, suggestions=suggestions), outcomes


@apart.if_large
def import_more(
    campaign: Campaign, uploads: Sequence[Upload], hints: Hints
) -> tuple[Campaign, list[Outcome]]:
    dataset = campaign.dataset
    hints = replace(
        hints,
        languages=hints.languages if any(hints.languages) else dataset.languages,
        name_ends=tuple(dataset.name_ends) or ("", ""),
        lines=dataset.segments.filter(derived=False, tutorial=False).count(),
    )
    files = _read(uploads, hints)
    with transaction.atomic():
        return _add(campaign, files, hints)


@apart.if_large
@transaction.atomic
def remove_file(campaign: Campaign, file_id: int) -> None:
    """Take back the judgements or scores that came from one file."""
    campaign = places.lock_everyone(campaign.pk)
    derived.clear(campaign)
    file = campaign.imports.filter(pk=file_id, has_screens=False).defer("contents").first()
    if file is None:
        raise InputError("That is not one of this campaign's judgement or score files.")
    file.delete()
    derived.derive(campaign)
    audit.record(campaign, "Removed an imported file", note=file.filename)
    _queue_scoring(campaign)


def _read(uploads: Sequence[Upload], hints: Hints) -> list[Contents]:
    if not uploads:
        raise InputError("Give at least one file.")
    if any(map(is_archive, uploads)):
        raise ConflictError("An archive is a whole campaign. Import it alone, under a new name.")
    return read_files(uploads, hints)


def _add(campaign: Campaign, files: list[Contents], hints: Hints) -> tuple[Campaign, list[Outcome]]:
    campaign = places.lock_everyone(campaign.pk)
    _settle_languages(campaign, files, hints)
    for contents in files:
        check_not_own_export(campaign, contents)
    derived.clear(campaign)
    outcomes = [Outcome(one.filename, one.format, _counts(one), notes=one.notes) for one in files]
    for contents in _with_texts(files):
        _add_texts(campaign, contents)
    kept = {}
    for contents, outcome in zip(files, outcomes, strict=True):
        if not (contents.judgements or contents.scores or contents.screens):
            continue
        if file := _keep(campaign, contents, hints):
            kept[file.pk] = outcome
        else:
            outcome.contents, outcome.notes = {}, ["It was imported before, so nothing is added."]
        contents.judgements = []  # `derive` loads its own copy, and they can take gigabytes
    for file_id, (fates, notes) in derived.derive(campaign).items():
        if file_id in kept:
            kept[file_id].judgements, kept[file_id].notes = dict(fates.most_common()), notes
    audit.record(campaign, "Imported files", note=", ".join(one.filename for one in files))
    _queue_scoring(campaign)
    return campaign, outcomes


def _with_texts(files: list[Contents]) -> list[Contents]:
    """Those with ids of their own come first, so that plain lines can follow their order."""
    lines = max((len(one.texts) for one in files if one.texts and not one.texts.keys), default=0)

    def has_own_ids(texts: Texts) -> bool:
        are_lines = (is_number(key) and 1 <= int(key) <= lines for key in texts.keys or ())
        return bool(texts.keys) and (bool(texts.sources) or not all(are_lines))

    first = [one for one in files if one.texts and has_own_ids(one.texts)]
    return first + [one for one in files if one.texts and not has_own_ids(one.texts)]


def _keep(campaign: Campaign, contents: Contents, hints: Hints) -> ImportedFile | None:
    """Store a file's records and lay out its screens, unless the campaign has it already."""
    if hints.first_item is not None:
        contents.first_item = hints.first_item
    mark = derived.fingerprint(contents)
    if campaign.imports.filter(fingerprint=mark).exists():
        return None
    if contents.protocol and contents.screens:
        add_screens(campaign, contents, contents.protocol)
    return derived.keep(campaign, contents, mark)


def _queue_scoring(campaign: Campaign) -> None:
    if campaign.state != State.DRAFT or campaign.imports.exists():
        scoring.keep_up_to_date(campaign.dataset)


def _add_texts(campaign: Campaign, contents: Contents) -> None:
    assert contents.texts
    is_draft = campaign.state == State.DRAFT
    late = contents.texts.outputs.keys() - set(
        campaign.dataset.contestants.values_list("name", flat=True)
    )
    add_texts(campaign.dataset, contents.texts, contents.filename, may_grow=is_draft)
    # Another tool's screens are a sample of its choosing, and a closed campaign's results stand.
    by_hand = campaign.state == State.CLOSED or campaign.imports.filter(has_screens=True).exists()
    for name in (one.name for one in late_systems.waiting_systems(campaign) if one.name in late):
        if by_hand:
            contents.notes.append(f"{name} gets no work unless you add it on the Work page.")
        else:
            more = late_systems.add_system(campaign, name)
            contents.notes.append(f"{name} joins the work. Judgements added: {more:,}.")
            campaign.refresh_from_db(fields=["queue_version", "recounts"])


def _settle_languages(campaign: Campaign, files: list[Contents], hints: Hints) -> None:
    """What the user says comes first, then what the campaign has, then what the files say."""
    stated = [hints.languages, campaign.dataset.languages, *(one.languages for one in files)]
    source, target = (next(filter(None, side), "") for side in zip(*stated, strict=True))
    campaigns.set_languages(campaign.dataset, (source, target))


def _counts(contents: Contents) -> dict[str, int]:
    texts = contents.texts
    purposes = Counter(entry.purpose for screen in contents.screens for entry in screen.entries)
    return {
        "segments": len(texts) if texts else 0,
        "systems": len(texts.outputs) if texts else 0,
        "references": len(texts.references) if texts else 0,
        "screens": len(contents.screens),
        "scored items": purposes.pop("", 0),
        "tutorial items": purposes.pop("tutorial", 0),
        "check items": purposes.total(),
        "metrics": len({one.metric for one in contents.scores}),
        "scored systems": len({one.system for one in contents.scores}),
    }
