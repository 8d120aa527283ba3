"""Pearmut's campaign: settings, and documents that are assigned to users or shared among them."""

from collections.abc import Iterator
from itertools import groupby
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.naming import criterion_name
from annotation.formats.peers import cells, criteria, lessons, screens
from annotation.formats.peers.pearmut_items import TEXT_NAME, Item, Namer
from annotation.formats.records import Contents, Hints, PlannedScreen, Purpose
from annotation.formats.trees import Shape, Storable, has_keys, parse_json
from annotation.formats.upload import Upload
from annotation.protocols.design import MOST_ANNOTATORS
from annotation.protocols.protocol import MOST_OUTPUTS, Protocol, preset
from annotation.protocols.question import Question
from annotation.protocols.scale import Scale
from annotation.protocols.spans import Spans
from annotation.protocols.text import Text

Document = list[Item]
DOCUMENTS = TypeAdapter(list[Document])
ASSIGNED = TypeAdapter(list[list[Document]])


class User(Shape):
    user_id: str


class Slider(Shape):
    name: str
    min: float
    max: float
    step: float = 1

    def question(self) -> Scale:
        label = cells.name(self.name, "slider")
        if self.min % 1 or self.max % 1 or self.step % 1:
            raise InputError(f"the slider “{label}” has fractions, but scales have whole numbers.")
        ends = {"low": int(self.min), "high": int(self.max)}
        return Scale.checked({"name": criterion_name(label), "label": label} | ends)


class Info(Shape):
    assignment: Literal["task-based", "single-stream", "dynamic"] = "single-stream"
    protocol: Literal["DA", "ESA", "cESA", "MQM"] = "cESA"
    users: Annotated[int, Field(ge=1, le=MOST_ANNOTATORS)] | list[str | User] = 1
    sliders: list[Slider] | None = None
    textfield: Literal["hidden", "visible", "prefilled"] | None = None
    instructions: Storable = ""
    mqm_categories: dict[Storable, list[Storable]] | Literal["input"] | None = None
    mqm_severities: list[Storable] | None = None
    dynamic_models: int = Field(1, ge=1)


class Campaign(Shape):
    info: Info
    data: list[Any] | dict[str, Any]  # by user, once Pearmut has stored a task-based campaign
    data_welcome: list[Document] = Field(default_factory=list)
    data_goodbye: list[Document] = Field(default_factory=list)
    data_random: list[Any] = Field(default_factory=list)


def read(upload: Upload, hints: Hints) -> Contents | None:
    if not has_keys(upload.text(), "campaign_id", "info", "data", "tgt"):
        return None
    with Place(upload.filename):
        given = parse_json(upload.text())
        if isinstance(given, list) and len(given) > 1:
            raise InputError(f"it holds {len(given)} campaigns. Import one at a time.")
        campaign = Campaign.model_validate(given[0] if isinstance(given, list) else given)
        return _contents(upload.filename, campaign)


def _contents(filename: str, campaign: Campaign) -> Contents:
    info = campaign.info
    if info.assignment == "task-based" and isinstance(campaign.data, dict):
        info.users, campaign.data = [*campaign.data], [*campaign.data.values()]
    labels = _labels(info)
    welcome: list[tuple[Document, Purpose]] = [(one, "tutorial") for one in campaign.data_welcome]
    goodbye: list[tuple[Document, Purpose]] = [(one, "filler") for one in campaign.data_goodbye]
    blocks: list[tuple[list[tuple[Document, Purpose]], int]] = []  # each with how many do it
    if info.assignment == "task-based":
        for documents in ASSIGNED.validate_python(campaign.data):
            blocks.append(([*welcome, *((one, "") for one in documents), *goodbye], 1))
        labels = [*labels, *[""] * len(blocks)][: len(blocks)]
    else:
        blocks.append((welcome, len(labels)))
        blocks += [([(one, "")], 1) for one in DOCUMENTS.validate_python(campaign.data)]
        blocks.append((goodbye, len(labels)))
    if not 1 <= len(labels) <= MOST_ANNOTATORS:
        raise InputError(f"a campaign needs 1 to {MOST_ANNOTATORS:,} annotators.")

    questions = _questions(info)
    most = min(MOST_OUTPUTS, info.dynamic_models if info.assignment == "dynamic" else MOST_OUTPUTS)
    contents = Contents(filename, "Pearmut campaign", annotators=labels)
    namer = Namer()
    for shown, wanted in blocks:
        block = contents.screens[-1].block + 1 if contents.screens else 0
        for document, purpose in shown:
            for screen in _screens(document, purpose, namer, most, questions):
                screen.block, screen.wanted = block, wanted
                contents.screens.append(screen)
    if not contents.screens:
        raise InputError("it has no outputs to judge.")
    items = [item for shown, _ in blocks for document, _ in shown for item in document]
    contents.protocol = _protocol(info, questions, contents.screens, items)
    marking, weightless = contents.protocol.spans, _weightless(info)
    left_out = {
        "Its forms are left out.": any(not item.tgt for item in items),
        "The documents of data_random are left out.": campaign.data_random,
        screens.NO_REFERENCES: any(item.src is not None and item.ref for item in items),
        "Every model is judged on every document, not chosen by its scores so far.": (
            info.assignment == "dynamic"
        ),
        "Annotators pick from MQM Core's categories instead of typing their own.": (
            info.protocol == "MQM" and info.mqm_categories == "input"
        ),
        "Every error needs a severity here: minor or major.": marking and info.mqm_severities == [],
        f"These severities weigh nothing until you give them weights: {', '.join(weightless)}.": (
            marking and weightless
        ),
    }
    contents.notes = [note for note, applies in left_out.items() if applies]
    return contents


def _labels(info: Info) -> list[str]:
    if isinstance(info.users, int):
        return [""] * info.users
    labels = [cells.annotator(one if isinstance(one, str) else one.user_id) for one in info.users]
    if len(set(labels)) < len(labels):
        raise InputError("two users have the same name.")
    return labels


def _questions(info: Info) -> list[Question]:
    base = preset("esa" if info.protocol == "MQM" else info.protocol.lower())
    questions: list[Question] = [] if info.protocol == "DA" else [_marking(info)]
    if info.sliders is None:
        questions += [one for one in base.questions if isinstance(one, Scale)]
    questions += [slider.question() for slider in info.sliders or ()]
    if info.textfield:
        edits = info.textfield == "prefilled"
        questions.append(
            Text(name=TEXT_NAME, label="Post-edit" if edits else "Text", post_edit=edits)
        )
    return questions


def _marking(info: Info) -> Spans:
    changes: dict[str, Any] = {}
    if info.protocol == "MQM" and info.mqm_categories and info.mqm_categories != "input":
        categories = [
            {"name": main, "categories": [{"name": name} for name in below if name]}
            for main, below in info.mqm_categories.items()
            if main
        ]
        changes["typology"] = {"title": "The campaign's own", "categories": categories}
    if info.mqm_severities:
        changes["severities"] = [{"name": name} for name in _severities(info)]
    if weightless := _weightless(info):
        changes["weights"] = {"rules": criteria.MQM.weights.rules | dict.fromkeys(weightless, 0)}
    base = screens.CORE_MQM if info.protocol == "MQM" else criteria.ESA_SPANS
    return Spans.checked(dict(base) | changes)


def _severities(info: Info) -> list[str]:
    """In lower case, as Pearmut logs them."""
    return [criteria.severity(name.lower()) for name in info.mqm_severities or ()]


def _weightless(info: Info) -> list[str]:
    return [name for name in _severities(info) if name not in criteria.MQM.weights.rules]


def _screens(
    document: Document, purpose: Purpose, namer: Namer, most: int, questions: list[Question]
) -> Iterator[PlannedScreen]:
    """A screen is a full grid, so a document is cut where its models change or are too many."""
    marking = next((one for one in questions if isinstance(one, Spans)), None)
    rows = [
        (item, dict(zip(item.tgt, entries, strict=True)))
        for item, entries in zip(document, namer.rows(document, purpose), strict=True)
    ]
    for models, group in groupby(rows, key=lambda row: sorted(row[1])):
        run = list(group)
        for start in range(0, len(models), most):
            shown = models[start : start + most]
            grid = [(item, model, entries[model]) for item, entries in run for model in shown]
            screen = PlannedScreen(0, [entry for _, _, entry in grid], len(shown))
            for entry in screen.entries:
                entry.source = entry.source or ""
            screen.note = screens.joined_notes(
                [screens.plain_text(item.instructions) for item, _ in run]
            )
            if any(item.validation for item, _ in run):
                outputs = [(item, model) for item, model, _ in grid]
                screen.expected = lessons.from_validations(
                    outputs, questions, purpose == "tutorial"
                )
            if marking and any(item.error_spans for item, _ in run):
                screen.suggestions = [_suggested(item, model, marking) for item, model, _ in grid]
            yield screen


def _suggested(item: Item, model: str, marking: Spans) -> list[dict[str, Any]]:
    text = item.tgt[model]
    spans = [mark.span(text) for mark in item.error_spans.get(model, ())]
    return screens.suggestions(spans, text, marking)


def _protocol(
    info: Info, questions: list[Question], planned: list[PlannedScreen], items: list[Item]
) -> Protocol:
    base = preset(info.protocol.lower())
    sources = any(item.src is not None for item in items)
    documents = any(len(screen.entries) > screen.columns for screen in planned)
    return Protocol.checked(
        dict(base)
        | {
            "instructions": screens.plain_text(info.instructions) or base.instructions,
            "unit": "document" if documents else "segment",
            "context": 0,
            "outputs": max(screen.columns for screen in planned),
            "show": "source" if sources or any(item.ref for item in items) else "neither",
            "source_label": "Source" if sources else "Reference",
            "questions": questions,
        }
    )
