"""Appraise's score export, which has no texts. Its rows are put back together as screens."""

from collections import Counter, defaultdict
from typing import Any

from annotation.formats.faults import Place
from annotation.formats.language_pairs import chosen_pairs
from annotation.formats.peers import appraise_items, criteria
from annotation.formats.peers.appraise_rows import Score, layout_of, read_scores
from annotation.formats.peers.delimited import (
    Row,
    find_table,
)
from annotation.formats.records import Contents, Criterion, Hints, Judged
from annotation.formats.upload import Upload
from annotation.protocols.spans import Spans


def read(upload: Upload, hints: Hints) -> Contents | None:
    table = find_table(upload.text(), layout_of)
    if not table:
        return None
    layout = layout_of(table.first)
    with Place(upload.filename) as place:
        scores = list(read_scores(table, layout, place))
        place.number = 0
        spellings, languages = chosen_pairs((score.pair for score in scores), hints.languages)
        scores = [score for score in scores if score.pair in spellings]
        contents = Contents(upload.filename, "Appraise scores", languages)
        if scores:
            _fill(contents, scores, layout, place)
        else:
            contents.notes.append("It has a header but no scores.")
    return contents


def _fill(contents: Contents, scores: list[Score], layout: Row, place: Place) -> None:
    screens = _screens(scores)
    pairwise = bool({"errors", "side"} & set(layout)) or (
        "whole" in layout
        and "spans" not in layout
        and any(len({score.value for score in screen}) > 1 for screen in screens)
    )
    rating, marking = _questions(scores, layout)
    _settle_document_scores(screens)
    for screen in screens:
        place.number = screen[0].row
        sides = _sides(screen, pairwise)
        for shown in [sides] if pairwise else [[side] for side in sides]:
            contents.judgements.append(_judged(shown, rating, marking))
    answered = {name for judged in contents.judgements for name in judged.answers}
    possible = [rating, marking, criteria.PREFERENCE, criteria.DOCUMENT]
    contents.criteria = [one for one in possible if one and one.name in answered]
    contents.notes += criteria.weightless_notes(contents.judgements, marking or criteria.MQM)
    if _counts_places(contents.judgements):
        contents.notes.append(
            "Its item ids are places in a batch, not segments. Import the batches file too,"
            " so that each score finds its segment."
        )


def _screens(scores: list[Score]) -> list[list[Score]]:
    """One answer becomes a row for each system, and these rows have the same times."""
    screens = defaultdict(list)
    copies: Counter[object] = Counter()  # a row that comes again starts another screen
    for score in scores:
        timed = (score.start, score.end) if score.end else score.row
        key = (score.user, score.item, score.type, score.document, score.whole, timed)
        copy = (key, score.systems, score.side)
        copies[copy] += 1
        screens[key, copies[copy]].append(score)
    return list(screens.values())


def _questions(scores: list[Score], layout: Row) -> tuple[Criterion | None, Spans | None]:
    marks = [span for score in scores for span in score.spans]
    if "spans" not in layout or (not marks and any(score.whole for score in scores)):
        return criteria.DA, None
    # In MQM there is no slider, and the score is always 0.
    scored = any(score.value for score in scores)
    if any(span["category"] for span in marks) or not scored:
        return criteria.ESA if scored else None, criteria.MQM
    return criteria.ESA, criteria.ESA_SPANS


def _settle_document_scores(screens: list[list[Score]]) -> None:
    """Move each to its document's first item. It is typed TGT even after damaged segments."""
    first: dict[str, int] = {}
    for score, *_ in screens:
        if not score.whole:
            first[score.document] = min(int(score.item), first.get(score.document, 10**18))
    damaged = set()
    for screen in sorted(screens, key=lambda screen: screen[0].end or 0):
        for score in screen:
            showing = (score.user, score.document, score.systems)
            if score.whole:
                score.item = str(first.get(score.document, score.item))
                score.type = "BAD" if showing in damaged else score.type
                damaged.discard(showing)
            elif appraise_items.item_type(score.type) == "BAD":
                damaged.add(showing)


def _sides(screen: list[Score], pairwise: bool) -> list[list[Score]]:
    """The rows that stand for each text. A pairwise tie does not say which systems shared one."""
    sides = defaultdict(list)
    for score in screen:
        sides[score.side, score.value, repr(score.spans)].append(score)
    if pairwise and len(sides) == 1 and not screen[0].side:
        return [[score] for score in screen]
    return [sides[key] for key in sorted(sides, key=lambda key: key[0])]


def _judged(sides: list[list[Score]], rating: Criterion | None, marking: Spans | None) -> Judged:
    first = sides[0][0]
    entries = [
        appraise_items.entry(
            first.item,
            first.type,
            tuple(dict.fromkeys(system for score in side for system in score.systems)),
            first.document,
        )
        for side in sides
    ]
    values = [side[0].value for side in sides]
    answers: dict[str, list[Any]] = {}
    if first.whole:
        answers[criteria.DOCUMENT.name] = values
    else:
        if rating:
            answers[rating.name] = values
        if marking:
            answers[marking.name] = [side[0].spans for side in sides]
        if len(sides) > 1:
            best_first = {value: at for at, value in enumerate(sorted(set(values))[::-1], 1)}
            answers[criteria.PREFERENCE.name] = [best_first[value] for value in values]
    origins = sorted(entry.origin for entry in entries)
    return Judged(
        first.user,
        entries,
        answers,
        row=first.row,
        comment=first.remarks,
        seconds=max(0, first.end - first.start) or None if first.start and first.end else None,
        ended_at=first.end or None,
        identity="\t".join(["Appraise", first.user, str(first.whole), *origins]),
    )


def _counts_places(judgements: list[Judged]) -> bool:
    """Whether a document's first id depends on which system translated it."""
    starts: dict[str, dict[object, int]] = defaultdict(dict)
    for judged in judgements:
        entry = judged.entries[0]
        if entry.document and not entry.purpose:
            lowest = starts[entry.document].get(entry.systems, 10**18)
            starts[entry.document][entry.systems] = min(lowest, int(entry.item))
    shared = [len(set(start.values())) > 1 for start in starts.values() if len(start) > 1]
    return 2 * sum(shared) > len(shared)
