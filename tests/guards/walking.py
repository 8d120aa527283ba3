"""A campaign with something on every page, and the address of every route in it."""

import os
import random
import re
from contextlib import contextmanager
from copy import deepcopy
from unittest import mock
from urllib.parse import quote

from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from annotation.actions import assessing, scoring
from annotation.actions.importing.files import import_more
from annotation.actions.members import accounts, joining, mailing, people, recruiting
from annotation.actions.running import adjudicating, excluding
from annotation.actions.running.grouping import set_group
from annotation.actions.setup import archives, copying, gold
from annotation.formats.contacts import Contact
from annotation.formats.records import Hints
from annotation.formats.texts import Medium, Texts
from annotation.models import ApiToken, AuditEntry
from annotation.protocols.protocol import Protocol, preset
from annotation.reports.desk.disagreements import disagreements
from annotation.reports.exports.archive import archive_chunks
from annotation.task_ids import shown_id
from tests.building import Annotator, make_campaign, upload

DEEPLY = bool(os.environ.get("EVALSITE_TEST_DEEPLY"))
QUERIES = {
    "/group/": "name={group}",
    "/api/v1/group/": "name={group}",
    "/campaigns/<name>/compare/": "other={name}-twin",
    "/api/v1/campaigns/<name>/comparison/": "other={name}-twin",
    "/api/v1/campaigns/<name>/pay/": "rate=1&per=item",
}
FOR_DRAFTS = ("/set-up/", "/workload/", "/start/", "/discard/")


def routes(patterns=None, prefix="/"):
    """Such as `/campaigns/<name>/people/`."""
    for entry in patterns or get_resolver().url_patterns:
        plain = re.sub(r"\(\?P(<\w+>)[^)]*\)", r"\1", str(entry.pattern).strip("^$"))
        route = prefix + re.sub(r"<\w+:", "<", plain)
        yield from routes(entry.url_patterns, route) if isinstance(entry, URLResolver) else [route]


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def tried(client, method, address, **options):
    """Make a request that leaves neither the database nor the client changed."""
    cookies = deepcopy(client.cookies)
    with undone():
        response = getattr(client, method.lower())(address, **options)
        response.body = response.getvalue()
    client.cookies = cookies
    return response


class Study:
    """`size` multiplies the rows of every table. `text` goes into whatever people can type."""

    def __init__(self, name="study", size=1, text="", lines=3):
        self.name, self.size, self.text, self.lines = name, size, text, lines * size
        random.seed(0)
        with mock.patch("secrets.randbits", random.Random(name).getrandbits):
            self.campaign = self._started()
        self.organiser, self.researcher = map(self._account, ("organiser", "researcher"))
        self.token = accounts.make_token(self.organiser, f"{text}token")
        self._furnish()
        self._annotate()
        scoring.score_dataset(self.campaign.dataset, ["bleu"], lambda share: None)
        assessing.catch_up(self.campaign)
        self.campaign.refresh_from_db()
        archive = upload("archive", b"".join(archive_chunks(self.campaign)))
        twin = archives.restore(f"{name}-twin", archive, self.organiser)
        draft = copying.copy_campaign(self.campaign, f"{name}-draft", True, self.organiser)
        for other in (twin, draft):
            people.add_member(other, "researcher", self.researcher)
        self.values = self._values()

    def with_report(self):
        """Build it now, or every request that is undone would build it again."""
        client = signed_in(self.organiser)
        for page in ("report", "explore", "disagreements"):
            assert client.get(f"/campaigns/{self.name}/{page}/").status_code == 200
        return self

    def address(self, route, **other):
        """Every id in it exists, so that a 404 is a refusal."""
        path = re.sub(
            r"<(\w+)>", lambda part: str(other.get(part[1]) or self.value(route, part[1])), route
        )
        query = QUERIES.get(route, "").format(name=self.name, group=quote(self.campaign.group))
        return path + f"?{query}" * bool(query)

    def value(self, route, part):
        """What stands before a part tells apart those of one name, as in `gold/<number>`."""
        before = route.partition(f"<{part}>")[0].rstrip("/").rpartition("/")[2]
        found = self.values.get(f"{before}/{part}") or self.values[part]
        return f"{found}-draft" if part == "name" and route.endswith(FOR_DRAFTS) else found

    def _started(self):
        text, lines = self.text, range(1, self.lines + 1)
        self.systems = [f"{text}secret-system-{at}" for at in range(1 + self.size)]
        texts = Texts(
            sources=["one.png", *(f"{text}source {line}" for line in lines[1:])],
            media={"one.png": Medium("image/png", b"picture")},
            references={f"{text}ref": [f"{text}right words for line {line}" for line in lines]},
            outputs={
                system: [f"{text}output {at} of line {line}" for line in lines]
                for at, system in enumerate(self.systems)
            },
            documents=[f"{text}document {line // 2}" for line in lines],
            domains=[f"{text}domain {line // 2}" for line in lines],
            keys=[f"{text}id{line}" for line in lines],
        )
        said = {"label": f"{text}label", "prompt": f"{text}prompt"}
        points = [{"value": 1, "label": f"{text}low", "definition": f"{text}worst"}]
        questions = [
            {"kind": "scale", "name": "quality", "low": 1, "high": 5, "points": points, **said},
            dict(preset("mqm").spans) | said,
            {"kind": "text", "name": "remark", **said},
        ]
        wording = ("name", "title", "summary", "instructions", "source_label", "output_label")
        protocol = Protocol(**{one: f"{text}{one}" for one in wording}, questions=questions)
        return make_campaign(
            protocol, texts, self.name, judgements_per_item=2, annotators=0, check_rate=30
        )

    def _account(self, role):
        user = User.objects.create_user(f"{self.name}-{role}", f"{role}@example.org", "a phrase")
        people.add_member(self.campaign, role, user)
        return user

    def _furnish(self):
        campaign, text = self.campaign, self.text
        set_group(campaign, f"{text}{self.name}s")
        question = {"text": f"{text}asked", "choices": []}
        recruiting.set_welcome(campaign, f"{text}consent", [question])
        codes = {"done": f"{text}done", "no_consent": f"{text}declined"}
        self.recruitment = recruiting.set_join_link(campaign, {"codes": codes})
        for at in range(self.size):
            people.invite(campaign, "researcher", [f"{text}invited {at}"])
            accounts.make_token(self._account_number(at), f"{text}token {at}")
            AccessAttempt.objects.create(username=f"{text}{at}", failures_since_start=1)
            for use in ("tutorial", "gold"):
                lesson = {"hint": f"{text}hint", "explanation": f"{text}why", "use": use}
                typed = {"source": f"{text}typed", "outputs": [f"{text}typed output {at}"]}
                answers = {"quality": [5], "mqm": [[]], "remark": [f"{text}expected"]}
                gold.add(campaign, gold.Draft(**lesson, **typed, answers=answers))
            rows = [("system", "segment_id", f"{text}metric {at}")]
            rows += [(system, f"{text}id2", str(n)) for n, system in enumerate(self.systems)]
            table = "\n".join(",".join(map(_quoted, row)) for row in rows)
            hints = Hints(columns={f"{text}metric {at}": "metric"})
            import_more(campaign, [upload(f"{text}scores {at}.csv", table)], hints)
        campaign.refresh_from_db()

    def _account_number(self, at):
        user = User.objects.create_user(f"{self.name}-{at}")
        people.add_member(self.campaign, "researcher", user)
        return user

    def _annotate(self):
        campaign, text = self.campaign, self.text
        contacts = [Contact(f"{text}person {at}", f"{at}@example.org") for at in range(self.size)]
        members = mailing.invite_contacts(campaign, "annotator", contacts)
        members += [joining.join(self.recruitment, joining.Visitor(), {}) for _ in contacts]
        self.annotators = list(map(Annotator, members))
        for member in members:
            joining.admit(self.recruitment, member, {f"{text}asked": f"{text}said {member.name}"})
        for _ in range(2 * self.lines // (3 * self.size)):
            for at, annotator in enumerate(self.annotators):
                for task in annotator.tasks()[:3]:
                    self.answer(annotator, task, rating=1 + at % 5)
        first, *others = disagreements(campaign)
        self.task = shown_id(campaign.seed, first.task)
        for one in others[: self.size]:
            task = campaign.tasks.get(pk=one.task)
            [taken, *_] = adjudicating.case(campaign, task)["judgements"]
            adjudicating.adjudicate(campaign, task, None, taken["judgement"], f"{text}final words")
        for member in people.invite(campaign, "annotator", [f"{text}left"] * self.size):
            excluding.exclude(campaign, member.name, f"{text}reason")

    def answers(self, task, rating, remark):
        output = task["outputs"][0]["text"]
        span = {"start": 0, "end": len(output), "text": output}
        span |= {"category": "Other", "severity": "minor"}
        return {"quality": [rating], "mqm": [[span]], "remark": [remark]}

    def answer(self, annotator, task, rating):
        own = f"{self.text}work of {annotator.member.name}"
        response = annotator.submit(task, self.answers(task, rating, own), comment=own)
        assert response.status_code == 200, response.text
        return response

    def _values(self):
        campaign = self.campaign
        return {
            "name": self.name,
            "member": "a01",
            "format": "csv",
            "metric": "bleu",
            "task": self.task,
            "file": campaign.imports.first().pk,
            "number": self.organiser.tokens.first().pk,
            "gold/number": campaign.gold_items.first().pk,
            "<name>/number": 1,
            "a/key": self.annotators[0].member.key,
            "join/key": self.recruitment.key,
            "invitation/key": people.open_invitations().filter(campaign=campaign).first().key,
            "uidb64": "MQ",
            "token": "used-up",
            "app_label": "auth",
            "content_type_id": 1,
            "id": self.researcher.pk,
            "object_id": self.researcher.pk,
            "campaign/object_id": campaign.pk,
            "auditentry/object_id": AuditEntry.objects.first().pk,
            "apitoken/object_id": ApiToken.objects.first().pk,
            "accessattempt/object_id": AccessAttempt.objects.first().pk,
        }


def _quoted(cell):
    return '"' + cell.replace('"', '""') + '"'
