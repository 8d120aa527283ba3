"""Gold items, the tutorial and the qualification round, through the API."""

import json
import uuid

import pytest
from django.test import Client

from annotation.actions.importing.files import import_new
from annotation.actions.members import accounts
from annotation.actions.setup import archives, campaigns, gold
from annotation.actions.setup.copying import copy_campaign
from annotation.actions.work import judging
from annotation.formats.hints import typed_hints
from annotation.models import Judgement, Mark, Task
from annotation.protocols import catalogue
from annotation.protocols.design import Design
from annotation.protocols.expected import Expected
from annotation.protocols.protocol import Protocol, preset
from annotation.reports.document import build_report
from annotation.reports.exports.archive import archive_chunks
from annotation.reports.exports.judgements import records
from tests.actions.pool import member
from tests.building import annotators, make_campaign, numbered_texts, upload, valid_answers

pytestmark = pytest.mark.django_db


class Organiser:
    def __init__(self, campaign):
        self.client, self.api = Client(), f"/api/v1/campaigns/{campaign.name}"
        self.client.force_login(accounts.first_organiser())

    def call(self, method, path, **body):
        return self.client.generic(
            method, f"{self.api}/{path}/", json.dumps(body), "application/json"
        )

    def add(self, use, score, **more):
        typed = {"source": "Gold", "outputs": [f"worth {score}"]} if "segment" not in more else {}
        response = self.call("POST", "gold", use=use, answers={"da": [score]}, **typed, **more)
        assert response.status_code == 201, response.content
        return response.json()["id"]


@pytest.fixture
def study():
    return make_campaign("da", numbered_texts(2, 2), annotators=2, overlap=100)


@pytest.fixture
def organiser(study):
    return Organiser(study)


def worth(task):
    return int(task["outputs"][0]["text"].split()[1])


def test_nobody_is_trained_until_it_is_turned_on(study, organiser):
    assert organiser.call("PATCH", "training", tutorial=True).status_code == 409
    organiser.add("tutorial", 90)
    organiser.add("qualification", 90)
    claim = annotators(study)[0].claim()
    assert claim["situation"] == "working"
    assert not any("training" in task for task in claim["tasks"])


def test_a_lesson_gives_nothing_away_and_ends_after_three_tries(study, organiser):
    organiser.add("tutorial", 87, hint="Look closely", explanation="It is nearly perfect")
    organiser.call("PATCH", "training", tutorial=True)
    person = annotators(study)[0]
    [task] = person.tasks()
    assert task.keys() == {"id", "segments", "outputs", "before", "after", "note", "training"}
    assert (task["note"], task["training"]) == ("Look closely", "tutorial")

    key = str(uuid.uuid4())
    first, resent = (
        person.submit(task, {"da": [10]}, key=key, active_seconds=5).json() for _ in "12"
    )
    assert (first, first["tasks"]) == (resent, [])
    assert first["feedback"] == {
        "right": False,
        "tries_left": 2,
        "misses": [{"question": "da", "reason": "too_low", "output": 0, "text": ""}],
        "explanation": "It is nearly perfect",
    }
    assert person.tasks() == [task | {"answers": {"da": [10]}, "feedback": first["feedback"]}]
    assert "solution" not in person.submit(task, {"da": [66]}).json()["feedback"]
    last = person.submit(task, {"da": [20]}, active_seconds=2).json()
    assert (last["feedback"]["tries_left"], last["feedback"]["solution"]) == (0, {"da": [87]})
    assert last["tasks"]
    assert person.claim()["situation"] == "working"
    person.member.refresh_from_db()
    assert (person.member.answered, person.member.active_seconds) == (0, 7)


def test_a_lesson_comes_back_if_its_answer_is_changed_meanwhile(study, organiser):
    item, _ = organiser.add("tutorial", 90), organiser.add("tutorial", 10)
    organiser.call("PATCH", "training", tutorial=True)
    person = annotators(study)[0]
    person.submit(person.tasks()[0], {"da": [90]})
    organiser.call("PUT", f"gold/{item}", use="tutorial", answers={"da": [50]})
    assert [worth(task) for task in person.tasks()] == [90, 10]


def test_a_lesson_can_be_skipped(study, organiser):
    organiser.add("tutorial", 90)
    organiser.call("PATCH", "training", tutorial=True)
    person = annotators(study)[0]
    person.submit(person.tasks()[0], flag="I cannot read it")
    assert "I cannot read it" in organiser.client.get("/campaigns/study/inbox/").text
    assert person.claim()["situation"] == "working"


@pytest.mark.parametrize(("wrong", "situation"), [(1, "working"), (2, "unqualified")])
def test_the_pass_mark_decides(study, organiser, wrong, situation):
    for score in (0, 10, 90, 100):
        organiser.add("qualification", score)
    organiser.call("PATCH", "training", qualification=True, pass_mark=75)
    person = annotators(study)[0]
    tasks = person.tasks()
    for at, task in enumerate(tasks):
        receipt = person.submit(task, {"da": [50 if at < wrong else worth(task)]}).json()
        assert "feedback" not in receipt
    person.submit(tasks[0], {"da": [worth(tasks[0])]})  # too late to count
    claim = person.claim()
    assert (claim["situation"], bool(claim["tasks"])) == (situation, wrong == 1)
    assert organiser.call("GET", "training/marks").json()["results"] == [
        {"annotator": "a01", "right": 4 - wrong, "asked": 4, "qualified": wrong == 1}
    ]
    assert organiser.call("PUT", "members/a01/qualified").status_code == 204
    assert person.claim()["situation"] == "working"


def test_an_answer_that_waited_behind_the_last_one_cannot_change_the_result(study, organiser):
    organiser.add("qualification", 90)
    organiser.call("PATCH", "training", qualification=True)
    person = annotators(study)[0]
    [task] = person.tasks()
    as_read_before = member(study, "a01")
    person.submit(task, {"da": [90]})
    judging.submit(as_read_before, judging.Submission(task["id"], uuid.uuid4(), {"da": [0]}))
    assert (Mark.objects.get().right, person.claim()["situation"]) == (1, "working")


def test_work_that_follows_a_removed_item_is_leased_for_a_limited_time(study, organiser):
    _, second = organiser.add("tutorial", 90), organiser.add("tutorial", 10)
    organiser.call("PATCH", "training", tutorial=True)
    person = annotators(study)[0]
    person.submit(person.tasks()[0], {"da": [90]})
    organiser.call("DELETE", f"gold/{second}")
    assert person.claim()["situation"] == "working"
    assert member(study, "a01").lease_expires_at is not None


def test_training_enters_no_score_and_survives_an_archive(study, organiser):
    organiser.add("tutorial", 5, segment="1", systems=["sys0"])
    organiser.add("qualification", 5)
    organiser.call("PATCH", "training", tutorial=True, qualification=True)
    person = annotators(study)[0]
    person.work(
        lambda task: {"da": [5]} if "training" in task else valid_answers(study.protocol, task)
    )
    copy = archives.restore("copy", upload("study.zip", b"".join(archive_chunks(study))))
    for campaign in (study, copy):
        systems = build_report(campaign)["criteria"]["da"]["systems"]
        assert [(one["mean"], one["n"]) for one in systems] == [(100, 2), (99, 2)]
        unscored = [row["output"] for row in records(campaign) if row["status"] != "scored"]
        assert unscored == ["output 0 of line 1", "worth 5"]
    exported = organiser.client.get(f"{organiser.api}/export/?format=csv").getvalue()
    again, _ = import_new("again", [upload("study.csv", exported)], typed_hints())
    systems = build_report(again)["criteria"]["da"]["systems"]
    assert [(one["mean"], one["n"]) for one in systems] == [(100, 2), (99, 2)]
    assert annotators(copy)[1].tasks()[0]["outputs"] == [{"text": "output 0 of line 1"}]


def test_changing_and_removing_items_holds_nobody_up(study, organiser):
    first, second = organiser.add("qualification", 90), organiser.add("qualification", 10)
    organiser.call("PATCH", "training", qualification=True)
    person, other = annotators(study)
    person.submit(next(task for task in person.tasks() if worth(task) == 90), {"da": [90]})
    other.claim()
    moved = organiser.call("PUT", f"gold/{second}", use="tutorial", answers={"da": [20]}).json()
    assert (moved["id"], moved["use"], moved["outputs"]) == (second, "tutorial", ["worth 10"])
    assert person.claim()["situation"] == "working"
    assert organiser.call("DELETE", f"gold/{first}").status_code == 204
    assert not organiser.call("GET", "training").json()["qualification"]
    assert other.claim()["situation"] == "working"
    assert Judgement.objects.count() == 1


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ({"segment": "9"}, "no segment"),
        ({"segment": "1", "systems": ["ref"]}, "not a system"),
        ({"segment": "1", "systems": ["sys0", "sys1"]}, "at most 1"),
        ({"segment": "1", "outputs": ["x"]}, "not both"),
        ({"outputs": ["x"]}, "show a source"),
        ({"segment": "1", "answers": {"da": [101]}}, "from 0 to 100"),
        ({"segment": "1", "tolerance": -1}, "Tolerance"),
        ({}, "type a text"),
    ],
)
def test_a_faulty_gold_item_is_refused(organiser, body, fault):
    response = organiser.call("POST", "gold", **{"use": "gold", "answers": {"da": [1]}} | body)
    assert (response.status_code, fault in response.json()["detail"]) == (400, True)
    assert not Task.objects.filter(purpose="gold").exists()


@pytest.mark.parametrize("show", ["source", "reference"])
@pytest.mark.parametrize(
    "name",
    ["adequacy-fluency", "pairwise", "ranking", "mqm", "esa", "cesa", "da", "sqm", "post-edit"],
)
def test_a_built_in_tutorial_is_passed_by_its_own_answers(name, show):
    campaign = make_campaign(name, numbered_texts(1, 2), lang=("ja", "ar"), show=show)
    gold.add_built_in(campaign)
    gold.add_built_in(campaign)
    person = annotators(campaign)[0]
    tasks = person.tasks()
    assert len(tasks) == campaign.gold_items.count() >= 3
    for task, item in zip(tasks, campaign.gold_items.all(), strict=True):
        assert task["language"]["direction"] == "ltr"
        in_order = item.task.assignments.get().in_screen_order
        answers = Expected.model_validate(item.task.expected).answers
        receipt = person.submit(task, {key: in_order(one) for key, one in answers.items()}).json()
        assert receipt["feedback"]["right"], receipt
    assert person.claim()["situation"] == "working"


@pytest.mark.parametrize("name", catalogue.names("tutorials"))
def test_no_built_in_lesson_is_lost_on_its_own_preset(name):
    campaign = make_campaign(name, numbered_texts(1, 2))
    gold.add_built_in(campaign)
    assert campaign.gold_items.count() == len(catalogue.read("tutorials", name)["lessons"])


@pytest.mark.parametrize(("protocol", "steps"), [("da", ["tutorial"]), ("sqm", [])])
def test_a_copy_keeps_the_typed_items_while_it_asks_the_same(study, organiser, protocol, steps):
    organiser.add("tutorial", 90)
    organiser.add("qualification", 5, segment="1")
    organiser.call("PATCH", "training", tutorial=True, qualification=True, pass_mark=60)
    study.refresh_from_db()
    copy = campaigns.start(copy_campaign(study, "copy", with_texts=True), Design.chosen(protocol))
    assert (copy.steps, copy.pass_mark, study.gold_items.count()) == (steps, 60, 2)
    lessons = [worth(task) for task in annotators(copy)[0].tasks() if "training" in task]
    assert lessons == [90] * len(steps) == [90] * copy.gold_items.count()


def test_a_document_and_a_comparison_take_their_screens_from_a_segment():
    texts = numbered_texts(3, 3, documents=["one", "two", "two"])
    protocol = preset("pairwise").model_dump() | {"unit": "document"}
    protocol["questions"][0]["per"] = "document"
    campaign = make_campaign(Protocol.checked(protocol), texts)
    draft = {"segment": "3", "systems": ["sys2", "sys0"], "answers": {"preference": [2, 1]}}
    item = Organiser(campaign).call("POST", "gold", use="tutorial", **draft).json()
    assert [output["text"] for output in item["screen"]["outputs"]] == [
        f"output {system} of line {line}" for line in (2, 3) for system in (2, 0)
    ]
    gold.set_up(campaign, tutorial=True)
    person = annotators(campaign)[0]
    [task] = person.tasks()
    assert person.submit(task, valid_answers(campaign.protocol, task)).json()["feedback"]["right"]
