"""Small campaigns for tests, and an annotator who works through the API."""

import io
import uuid

from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client

from annotation.actions.members import people
from annotation.actions.setup import campaigns
from annotation.formats.texts import Texts
from annotation.formats.upload import Upload
from annotation.protocols.design import Design

OUTBOX = {"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}}


def upload(filename, content, name=""):
    return Upload(
        filename, io.BytesIO(content.encode() if isinstance(content, str) else content), name
    )


def numbered_texts(segments=6, systems=3, **columns):
    """Texts that say where they belong: system `sys1` gives "output 1 of line 4" for line 4."""
    lines = range(1, segments + 1)
    return Texts(
        **{
            "sources": [f"source of line {line}" for line in lines],
            "references": {"ref": [f"output 0 of line {line} exactly" for line in lines]},
            "outputs": {
                f"sys{system}": [f"output {system} of line {line}" for line in lines]
                for system in range(systems)
            },
        }
        | columns
    )


def make_campaign(
    protocol="adequacy-fluency",
    texts=None,
    name="study",
    lang=("en", "de"),
    suggestions=None,
    **choices,
):
    design = Design.chosen(protocol, **choices)
    with transaction.atomic():
        draft = campaigns.create_draft(name, texts or numbered_texts(), lang)
        return campaigns.start(draft, design, suggestions=suggestions)


class Annotator:
    def __init__(self, member):
        self.member = member
        self.client = Client(headers={"Authorization": f"Link {member.key}"})
        self.api = f"/api/v1/campaigns/{member.campaign.name}"

    def claim(self):
        return self.client.post(f"{self.api}/claim/").json()

    def tasks(self):
        return self.claim()["tasks"]

    def submit(self, task, answers=None, **fields):
        body = {"task": task["id"], "key": str(uuid.uuid4()), "answers": answers or {}} | fields
        return self.client.post(f"{self.api}/judgements/", body, content_type="application/json")

    def work(self, answer):
        """Answer everything on offer with `answer(task)`, and return the tasks."""
        done = []
        while tasks := self.tasks():
            for task in tasks:
                response = self.submit(task, answer(task))
                assert response.status_code == 200, response.content
            done += tasks
        return done


def signed_in(campaign, role):
    """A new account that has this role."""
    user = User.objects.create_user(f"{campaign.name}-{role}")
    people.add_member(campaign, role, user)
    client = Client()
    client.force_login(user)
    return client


def annotators(campaign):
    return [Annotator(member) for member in campaign.annotators]


def valid_answers(protocol, task):
    """Answers to a screen of `numbered_texts` in which a system's number is how bad it is."""
    outputs = [output["text"] for output in task["outputs"]]
    columns = len(outputs) // len(task["segments"])
    return {
        question.name: _answer(
            question, outputs[:columns] if question.per == "document" else outputs
        )
        for question in protocol.questions
    }


def _answer(question, outputs):
    faults = [int(text.split()[1]) for text in outputs]
    match question.kind:
        case "scale":
            return [question.high - count for count in faults]
        case "preference":
            ranks = [sorted(faults).index(count) + 1 for count in faults]
            kept = (1, len(ranks)) if question.best_worst else ranks
            return [rank if rank in kept else None for rank in ranks]
        case "spans":
            span = {"start": 0, "end": 6, "text": "output", "severity": "minor"}
            span["category"] = question.typology.categories[0].name if question.typology else ""
            return [[span] * count for count in faults]
    return [text + " more" * count for text, count in zip(outputs, faults, strict=True)]
