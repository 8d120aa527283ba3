"""A campaign as the writers of other tools' formats take it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from annotation.errors import InputError
from annotation.formats.peers import WRITERS
from annotation.formats.peers.export import Export
from annotation.formats.records import Entry, Judged
from annotation.models import Adjudication, Campaign
from annotation.models.work import SCORED
from annotation.reports.exports.judgements import annotator_names
from annotation.reports.exports.stored import StoredOutput, stored_batches, stored_ties
from annotation.reports.snapshot import snapshot


def peer_chunks(
    campaign: Campaign, format: str, names: bool, criterion: str | None
) -> Iterator[str]:
    criteria = campaign.criteria
    known = [one.name for one in criteria]
    if criterion and criterion not in known:
        raise InputError(f"“{criterion}” is not one of the criteria: {', '.join(known)}.")
    writer = WRITERS[format]
    fitting = [one.name for one in criteria if writer.fits([one]) and criterion in (None, one.name)]
    if not fitting:
        raise InputError(f"{writer.title} cannot hold this kind of judgement. Use csv or jsonl.")
    # A campaign may ask one thing while its imported judgements answer another.
    scored = campaign.judgements.scored()
    answered = (name for name in fitting if scored.filter(answers__has_key=name).exists())
    criterion = next(answered, fitting[0])
    scores = {}
    if format == "sys-score":
        from annotation.reports.document import build_report  # slow to load

        systems = build_report(campaign)["criteria"][criterion]["systems"]
        scores = {one["name"]: one["score"] for one in systems if one["score"] is not None}
    segments = campaign.dataset.segments.filter(tutorial=False).order_by("number")
    return writer.write(
        Export(
            name=campaign.name,
            languages=campaign.dataset.languages,
            criteria=criteria,
            items=segments.values_list("key", flat=True).iterator,
            judgements=_judged(campaign, names, as_scored=format == "seg-score"),
            system_scores=scores,
            criterion=criterion,
        )
    )


def _judged(campaign: Campaign, names: bool, as_scored: bool) -> Iterator[Judged]:
    """A file of scores has the final answers. One that names annotators has their own."""
    with snapshot():
        adjudicated = Adjudication.objects.filter(task__campaign=campaign)
        finals = dict(adjudicated.values_list("task", "answers")) if as_scored else {}
        annotators = annotator_names(campaign, names)
        for batch in stored_batches(campaign, SCORED):
            people = [annotators[one] for one in batch.annotator]
            answers = map(finals.get, batch.task, batch.answers, strict=True)
            rest = batch.pairs, batch.comment, batch.active_seconds, batch.created_at
            yield from map(_one_judged, people, batch.slots, answers, *rest, strict=True)
        ties = {one.name: [1] for one in campaign.criteria if one.kind == "preference"}
        for tie, outputs in stored_ties(campaign):
            if not tie.imported:  # those follow from the groups in the judgements themselves
                yield from [Judged("", [_entry(outputs)], ties)] * tie.times


def _one_judged(
    annotator: str,
    slots: list[list[StoredOutput]],
    answers: dict[str, list[Any]],
    pairs: list[list[int]] | None,
    comment: str,
    seconds: float | None,
    ended: datetime | None,
) -> Judged:
    for given in answers.values():
        given += [None] * (len(slots) - len(given))
    judged = Judged(annotator, [*map(_entry, slots)], answers)
    judged.pairs = None if pairs is None else [(a, b) for a, b in pairs]
    judged.comment, judged.seconds = comment, seconds
    judged.ended_at = ended.timestamp() if ended else None
    return judged


def _entry(slot: list[StoredOutput]) -> Entry:
    (key, document, source), system, purpose, text = slot[0]
    systems = (system,) if len(slot) == 1 else tuple(one.system for one in slot)
    return Entry(key, systems, document, source, text, purpose)  # type: ignore[arg-type]
