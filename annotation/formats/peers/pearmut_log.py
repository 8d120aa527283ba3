"""Pearmut's annotations: its log of JSON Lines, or the same lines as one download."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.naming import criterion_name
from annotation.formats.peers import cells, criteria, screens
from annotation.formats.peers.pearmut_items import TEXT_NAME, Item, Mark, Namer
from annotation.formats.records import Contents, Criterion, Hints, Judged, Purpose
from annotation.formats.trees import Shape, Storable, has_keys, parse_json
from annotation.formats.upload import Upload
from annotation.protocols.measure import Measure
from annotation.protocols.text import Text

DOWNLOAD = re.compile(r'\s*\{\s*"[^"]*"\s*:\s*\[')
RESET = "__RESET__"
PURPOSES: dict[str, Purpose] = {"welcome": "tutorial", "random": "filler", "goodbye": "filler"}
# Until the whole log is read, we cannot tell which protocol these two belong to.
SCORE, SPANS = " score", " spans"


class Answer(Shape):
    score: Annotated[float, Field(ge=0, le=100)] | None = None
    error_spans: list[Mark] | None = None
    sliders: dict[str, float | None] | None = None
    textfield: Storable | None = None


class Action(Shape):
    time: float = Field(ge=0, le=cells.LATEST_TIME)
    action: str = ""


class Line(Shape):
    user_id: str
    annotation: list[Any] | str | None = None
    item_i: str = ""
    item: list[Item] = Field(default_factory=list)
    actions: list[Action] = Field(default_factory=list)
    comment: Storable | None = None


def read(upload: Upload, hints: Hints) -> Contents | None:
    text = upload.text()
    if not has_keys(text, "item_i", "user_id", "annotation"):
        return None
    judgements: list[Judged] = []
    current: dict[str, dict[str, Judged]] = defaultdict(dict)
    sliders: dict[str, str] = {}
    namer = Namer()
    with Place(upload.filename, "line") as place:
        for given in _lines(text, place):
            line = Line.model_validate(given)
            user = cells.annotator(line.user_id)
            if line.annotation == RESET:
                for judged in current.pop(user, {}).values():
                    judged.superseded = True
                continue
            for judged in _judgements(line, user, place.number, namer, sliders):
                if earlier := current[user].get(judged.identity):
                    earlier.superseded = True
                current[user][judged.identity] = judged
                judgements.append(judged)
    found = _name_criteria(judgements, sliders)
    notes = criteria.weightless_notes(judgements, criteria.MQM)
    notes += criteria.weightless_notes(judgements, criteria.ESA_SPANS)
    return Contents(
        upload.filename, "Pearmut annotations", criteria=found, judgements=judgements, notes=notes
    )


def _lines(text: str, place: Place) -> Iterator[object]:
    opening = DOWNLOAD.match(text)
    # A line of the log may start with a list too.
    if opening and not re.search('"(?:annotation|actions|item|validations)"', opening[0]):
        campaigns = parse_json(text)
        filled = {name: lines for name, lines in campaigns.items() if lines}
        if len(filled) != 1 or not isinstance(lines := next(iter(filled.values())), list):
            names = ", ".join(map(ascii, filled))[:300]
            raise InputError(f"it should hold one campaign, but has: {names}. Download each alone.")
        for place.number, line in enumerate(lines, 1):
            yield line
    else:
        for place.number, line in enumerate(re.split("\r\n?|\n", text), 1):
            if line.strip():
                yield parse_json(line)


def _judgements(
    line: Line, user: str, row: int, namer: Namer, sliders: dict[str, str]
) -> Iterator[Judged]:
    """One for each segment of the document, each with an equal part of its time."""
    if not any(item.tgt for item in line.item):
        if line.item:
            return  # a form
        raise InputError("it does not say which items were shown.")
    if not isinstance(line.annotation, list) or len(line.annotation) != len(line.item):
        raise InputError("it needs one annotation for each item.")
    times = [action.time for action in line.actions]
    skipped = any(action.action == "submit_skip" for action in line.actions[-1:])
    rows = namer.rows(line.item, PURPOSES.get(line.item_i.partition("_")[0], ""))
    for at, (item, entries, given) in enumerate(zip(line.item, rows, line.annotation, strict=True)):
        if not entries:
            continue
        if given is not None and not (isinstance(given, dict) and given.keys() <= item.tgt.keys()):
            raise InputError(f"annotation {at + 1} does not name the models of its item.")
        answers: dict[str, list[Any]] = defaultdict(lambda: [None] * len(entries))  # noqa: B023
        for slot, (model, output) in enumerate(item.tgt.items()):
            answer = Answer.model_validate((given or {}).get(model) or {})
            for name, value in _values(answer, output, sliders, skipped):
                answers[name][slot] = value
        origins = sorted(entry.origin for entry in entries)
        yield Judged(
            user,
            entries,
            dict(answers),
            row,
            comment=cells.remark(line.comment or "") if at == 0 else "",
            seconds=(max(times) - min(times)) / len(rows) or None if times else None,
            ended_at=max(times, default=None),
            identity="\t".join(["Pearmut", user, ascii(line.item_i[:40]), str(at), *origins]),
        )


def _values(
    answer: Answer, output: str, sliders: dict[str, str], skipped: bool
) -> list[tuple[str, Any]]:
    values: list[tuple[str, Any]] = [(SCORE, answer.score)]
    for label, value in (answer.sliders or {}).items():
        name = criterion_name(cells.name(label, "slider"))
        if sliders.setdefault(name, label.strip()) != label.strip():
            raise InputError(f"the sliders “{sliders[name]}” and “{label}” are too alike in name.")
        values.append((name, value))
    values = [(name, value) for name, value in values if value is not None]
    # An empty list is there from the start, so alone it says nothing about a skipped item.
    if answer.error_spans or (answer.error_spans is not None and (values or not skipped)):
        values.append((SPANS, [mark.span(output) for mark in answer.error_spans]))
    if answer.textfield is not None and (values or not skipped):
        values.append((TEXT_NAME, answer.textfield))
    return values


def _name_criteria(judgements: list[Judged], sliders: dict[str, str]) -> list[Criterion]:
    marks = [
        span for one in judgements for spans in one.answers.get(SPANS, ()) for span in spans or ()
    ]
    marking = screens.CORE_MQM if any(span["category"] for span in marks) else criteria.ESA_SPANS
    rating = criteria.ESA if marks else criteria.DA
    for judged in judgements:
        if values := judged.answers.pop(SCORE, None):
            judged.answers[rating.name] = values
        if (values := judged.answers.pop(SPANS, None)) and marks:
            judged.answers[marking.name] = values
        judged.flag = "" if judged.answers else criteria.SKIPPED
    possible: list[Criterion] = [rating, marking, Text(name=TEXT_NAME, label="Text")]
    possible[:0] = [Measure(name=name, label=label) for name, label in sliders.items()]
    answered = {name for judged in judgements for name in judged.answers}
    return list({one.name: one for one in possible[::-1] if one.name in answered}.values())[::-1]
