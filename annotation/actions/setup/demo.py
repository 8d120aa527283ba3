"""Three part-judged campaigns to look around in. Their judgements are simulated."""

import random
import re
import tomllib
import uuid
from pathlib import Path
from typing import Any

from django.db import transaction

from annotation.actions.members import people
from annotation.actions.setup import campaigns
from annotation.actions.work import claiming, judging, places, screens
from annotation.formats.texts import Column, Texts
from annotation.models import Campaign, Member, Role
from annotation.protocols.design import Design

PROTOCOLS = ["adequacy-fluency", "pairwise", "mqm"]
SYSTEMS = ["Aster", "Birch", "Cedar", "Dune"]
SIMULATED_ANNOTATORS = 3
SHARE_JUDGED = 0.8
MARKED_ERROR = re.compile(r"\[(.+?)\|(.+?)\|(minor|major)\]")

Span = dict[str, Any]


@transaction.atomic
def load_demo() -> None:
    """Add whichever demo campaigns are missing. One that exists is left as it is."""
    names = {f"demo-{protocol}": protocol for protocol in PROTOCOLS}
    present = set(Campaign.objects.filter(name__in=names).values_list("name", flat=True))
    texts, errors = _read_demo()
    for name, protocol in reversed(names.items()):
        if name not in present:
            design = Design.chosen(protocol, judgements_per_item=2, annotators=0)
            draft = campaigns.create_draft(name, texts, ("de", "en"))
            _simulate(campaigns.start(draft, design), errors)


def _read_demo() -> tuple[Texts, dict[str, list[Span]]]:
    """The texts, and the errors planted in each output."""
    documents = tomllib.loads(Path(__file__).with_name("demo.toml").read_text("utf-8"))
    segments = [(name, segment) for name, rows in documents.items() for segment in rows]
    columns = zip(*(segment["outputs"] for _, segment in segments), strict=True)
    outputs: dict[str, Column] = {
        system: [_unmarked(text) for text in column]
        for system, column in zip(SYSTEMS, columns, strict=True)
    }
    texts = Texts(
        sources=[segment["source"] for _, segment in segments],
        references={"reference": [segment["reference"] for _, segment in segments]},
        outputs=outputs,
        documents=[name for name, _ in segments],
    )
    marked = (text for _, segment in segments for text in segment["outputs"])
    return texts, {_unmarked(text): _planted_errors(text) for text in marked}


def _unmarked(text: str) -> str:
    return MARKED_ERROR.sub(r"\1", text)


def _planted_errors(text: str) -> list[Span]:
    spans = []
    for error in MARKED_ERROR.finditer(text):
        start = len(_unmarked(text[: error.start()]))
        quoted, category, severity = error.groups()
        place = {"start": start, "end": start + len(quoted), "text": quoted}
        spans.append(place | {"category": category, "severity": severity})
    return spans


def _simulate(campaign: Campaign, errors: dict[str, list[Span]]) -> None:
    chance = random.Random(campaign.name)
    labels = ["Simulated annotator"] * SIMULATED_ANNOTATORS
    annotators = people.invite(campaign, Role.ANNOTATOR, labels)
    campaign.annotators.update(simulated=True, key=None)
    goal = SHARE_JUDGED * 2 * campaign.tasks.filter(derived_tie=False).count()
    while campaign.judgements.count() < goal:
        annotator = annotators.pop(0)
        annotators.append(annotator)
        for screen in screens.screens(campaign, claiming.claim(annotator)):
            planted = [errors[output["text"]] for output in screen["outputs"]]
            _answer(annotator, screen["id"], planted, chance)
    places.end_leases(places.lock_campaign(campaign.pk), [one.pk for one in annotators])


def _answer(annotator: Member, task: int, planted: list[list[Span]], chance: random.Random) -> None:
    """Answer as someone would who notices most errors and weighs them a little unsteadily."""
    noticed = [[span for span in spans if chance.random() < 0.9] for spans in planted]

    def rating(spans: list[Span], *dimensions: str) -> int:
        counted = (span for span in spans if span["category"].startswith(dimensions))
        harm = sum(2 if span["severity"] == "major" else 0.8 for span in counted)
        return min(5, max(1, round(chance.gauss(4.8 - harm, 0.4))))

    overall = [rating(spans, "") for spans in noticed]
    possible = {
        "adequacy": [rating(spans, "Accuracy", "Terminology") for spans in noticed],
        "fluency": [rating(spans, "Fluency", "Style") for spans in noticed],
        "preference": [1 + sum(other > own for other in overall) for own in overall],
        "mqm": noticed,
    }
    asked = annotator.campaign.started_protocol.questions
    answers = {question.name: possible[question.name] for question in asked}
    judging.submit(annotator, judging.Submission(task, uuid.uuid4(), answers))
