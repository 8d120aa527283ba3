"""Turns the judgements of all imported files into rows. Each has a task of its own."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from annotation.actions import bulk
from annotation.actions.importing.criteria import merged_criteria
from annotation.actions.importing.entries import output_ids, store_entries, stored_text
from annotation.actions.importing.repeats import drop_repeated
from annotation.actions.importing.store import Store
from annotation.actions.members import people
from annotation.formats.offsets import placed
from annotation.formats.records import CRITERIA, Contents, Entry, Judged
from annotation.models import Assignment, Campaign, Judgement, Member, Status, Task

LATEST_TIME = 32e9  # the year 2984


def store_judgements(
    campaign: Campaign, store: Store, files: Sequence[Contents]
) -> list[Counter[str]]:
    """Return, for each file, how many of its judgements met each fate."""
    _name_lone_systems(store, files)
    repeated = drop_repeated(files)
    _adopt_batch_entries(files)
    store_entries(
        store,
        [(one, [entry for judged in one.judgements for entry in judged.entries]) for one in files],
    )
    judgements = [judged for contents in files for judged in contents.judgements]
    _supersede(judgements)
    criteria = merged_criteria(campaign.questions, files)
    campaign.imported_criteria = CRITERIA.dump_python(criteria, mode="json") if judgements else []
    campaign.save(update_fields=["imported_criteria"])
    for name in (criterion.name for criterion in criteria if criterion.kind == "spans"):
        for contents in files:
            _place_spans(store, contents, name)
    _insert(
        campaign, store, [judged for judged in judgements if judged.annotator and judged.entries]
    )
    _insert_ties(campaign, store, [tie for contents in files for tie in _ties(contents)])
    return [
        Counter(map(_fate, contents.judgements)) + Counter({"already imported": count})
        for contents, count in zip(files, repeated, strict=True)
    ]


def _fate(judged: Judged) -> str:
    if not judged.annotator:
        return "derived tie"
    if judged.entries and all(entry.purpose for entry in judged.entries):
        return {"tutorial": "tutorial", "filler": "filler"}.get(judged.entries[0].purpose, "check")
    return "superseded" if judged.superseded else "skipped" if judged.flag else "scored"


def _name_lone_systems(store: Store, files: Sequence[Contents]) -> None:
    """A table without a system column is of the system that it is named after, or the only one."""
    known = [name for name, is_reference, purpose in store.systems if not (is_reference or purpose)]
    for contents in (one for one in files if "system" in one.unsaid):
        named = [name for name in known if name.casefold() == contents.title.casefold()]
        if len(chosen := named or known) == 1:
            contents.unsaid.remove("system")
            for entry in (entry for judged in contents.judgements for entry in judged.entries):
                entry.systems = (chosen[0],)


def _adopt_batch_entries(files: Sequence[Contents]) -> None:
    """A score row names an item of a batch, and the batch knows its segment and its text."""
    batches: dict[str, dict[tuple[int, int], Entry]] = defaultdict(dict)
    for index, contents in enumerate(files):
        for screen in contents.screens:
            for entry in screen.entries:
                if entry.origin:
                    batches[entry.origin][index, screen.block] = entry
    judgements = [judged for contents in files for judged in contents.judgements] if batches else []
    # Two batches may use one name for different items, so go by the batch that each person did.
    worked_on: dict[str, Counter[tuple[int, int]]] = defaultdict(Counter)
    for judged in judgements:
        for entry in judged.entries:
            worked_on[judged.annotator].update(batches.get(entry.origin, {}).keys())
    for judged in judgements:
        for index, entry in enumerate(judged.entries):
            if found := batches.get(entry.origin):
                item = found[max(found, key=worked_on[judged.annotator].__getitem__)]
                judged.entries[index] = replace(
                    entry, item=item.item, document=item.document, text=item.text
                )


def _supersede(judgements: list[Judged]) -> None:
    """Of those that share an identity, only the last to end counts."""
    latest: dict[str, Judged] = {}
    for judged in sorted(judgements, key=lambda judged: judged.ended_at or 0):
        if judged.identity and not judged.superseded:
            if judged.identity in latest:
                latest[judged.identity].superseded = True
            latest[judged.identity] = judged


def _place_spans(store: Store, contents: Contents, criterion: str) -> None:
    unplaced = 0
    for judged in contents.judgements:
        for entry, spans in zip(judged.entries, judged.answers.get(criterion, ()), strict=False):
            for index, span in enumerate(spans or ()):
                in_source = span["side"] == "source"
                text = store.segments[entry.item].source if in_source else stored_text(store, entry)
                spans[index] = _on_stored_text(placed(span, text), text)
                unplaced += "raw" in spans[index] and not entry.purpose
    if unplaced:
        contents.notes.append(
            f"{unplaced:,} spans keep their raw offsets, because their text is absent or too short."
            " They count all the same."
        )


def _on_stored_text(span: dict[str, Any], text: str | None) -> dict[str, Any]:
    """Where the file's copy of a text is not quite ours, move the span to its nearest match."""
    quoted, start = span["text"], span["start"]
    if not quoted or start is None or text is None or text[start : span["end"]] == quoted:
        return span
    starts = [at for at in range(len(text)) if text.startswith(quoted, at)]
    if not starts:
        return span | {"start": None, "end": None}
    start = min(starts, key=lambda at: abs(at - span["start"]))
    return span | {"start": start, "end": start + len(quoted)}


def _ties(contents: Contents) -> Iterator[tuple[str, Entry]]:
    """Systems that a file groups for giving the same text tie with each other."""
    compared = {criterion.name for criterion in contents.criteria if criterion.kind == "preference"}
    for judged in contents.judgements:
        ranked = not judged.superseded and compared.intersection(judged.answers)
        if not judged.annotator or (ranked and contents.groups_tie):
            shared = (one for one in judged.entries if len(one.systems) > 1 and not one.purpose)
            yield from ((judged.annotator, entry) for entry in shared)


def _insert_ties(campaign: Campaign, store: Store, ties: list[tuple[str, Entry]]) -> None:
    """A tie is assigned to whoever's screen it came from, so that it is excluded with them."""
    shared = {"block": 0, "columns": 1, "wanted": 1, "vacancies": 0, "derived_tie": True}
    slots = ([[output_ids(store, entry)]] for _, entry in ties)
    tasks = bulk.insert(Task, ["slots"], slots, campaign=campaign, imported=True, **shared)
    members = dict(campaign.annotators.filter(imported=True).values_list("label", "pk"))
    bulk.insert(
        Assignment,
        ["task", "annotator"],
        ((task, members[name]) for task, (name, _) in zip(tasks, ties, strict=True) if name),
        screen_order=[0],
        holds_place=False,
        answered=True,
    )


def _insert(campaign: Campaign, store: Store, judgements: list[Judged]) -> None:
    annotators = _annotators(campaign, judgements)
    tasks = bulk.insert(
        Task,
        ["slots", "columns", "pairs"],
        (
            ([output_ids(store, entry) for entry in one.entries], len(one.entries), one.pairs)
            for one in judgements
        ),
        campaign=campaign,
        imported=True,
        block=0,
        wanted=0,
        vacancies=0,
    )
    assignments = bulk.insert(
        Assignment,
        ["task", "annotator", "screen_order"],
        (
            (task, annotators[one.annotator].pk, list(range(len(one.entries))))
            for task, one in zip(tasks, judgements, strict=True)
        ),
        holds_place=False,
        answered=True,
    )
    bulk.insert(
        Judgement,
        [
            "assignment",
            "key",
            "status",
            "superseded",
            "answers",
            "flag",
            "comment",
            "active_seconds",
            "created_at",
        ],
        (
            (
                *(assignment, uuid.UUID(int=assignment)),
                *(Status.FLAGGED.value if one.flag else Status.SCORED.value, one.superseded),
                *(one.answers, one.flag, one.comment, one.seconds, _moment(one.ended_at)),
            )
            for assignment, one in zip(assignments, judgements, strict=True)
        ),
        campaign=campaign,
        revision=1,
    )


def _moment(unix_time: float | None) -> datetime | None:
    return (
        datetime.fromtimestamp(unix_time, UTC)
        if unix_time and 0 < unix_time < LATEST_TIME
        else None
    )


def _annotators(campaign: Campaign, judgements: list[Judged]) -> dict[str, Member]:
    """A member for each name in the files. They keep their pseudonyms from import to import."""
    labels = {judged.annotator for judged in judgements}
    known = {member.label: member for member in campaign.annotators.filter(imported=True)}
    Member.objects.filter(pk__in=[known.pop(label).pk for label in known.keys() - labels]).delete()
    added = people.add_imported_annotators(campaign, sorted(labels - known.keys()))
    members = known | {member.label: member for member in added}
    for member in members.values():
        member.answered, member.active_seconds = 0, 0
    for judged in judgements:
        members[judged.annotator].answered += not judged.superseded
        members[judged.annotator].active_seconds += judged.seconds or 0
    Member.objects.bulk_update(members.values(), ["answered", "active_seconds"], 500)
    return members
