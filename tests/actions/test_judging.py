"""The rules that tasks and judgements keep, seen through the annotator's API."""

import json
import uuid
from collections import Counter
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.actions.setup import campaigns
from annotation.reports.desk.progress import progress
from annotation.reports.desk.shortfall import shortfall
from annotation.reports.exports.judgements import records
from tests.building import annotators, make_campaign, numbered_texts

pytestmark = pytest.mark.django_db
GOOD = {"adequacy": [5], "fluency": [4]}


def go_quiet(annotator):
    members = annotator.member.campaign.members.filter(pk=annotator.member.pk)
    members.update(lease_expires_at=timezone.now() - timedelta(seconds=1))


def statuses(campaign):
    return [row["status"] for row in records(campaign)]


def test_one_annotator_gets_all_systems_of_a_segment():
    campaign = make_campaign(texts=numbered_texts(segments=4, systems=7), overlap=0, annotators=4)
    sources = [
        Counter(task["segments"][0]["source"] for task in one.tasks())
        for one in annotators(campaign)
    ]
    assert [list(count.values()) for count in sources] == [[7]] * 4
    assert len(sum(sources, Counter())) == 4


def test_the_default_design_gives_a_fifth_of_the_segments_to_two_people():
    campaign = make_campaign(texts=numbered_texts(segments=20, systems=2))
    first, second = (one.work(lambda task: GOOD) for one in annotators(campaign))
    assert (len(first), len(second)) == (40, 8)
    assert progress(campaign).complete


def test_claiming_again_returns_the_same_screens():
    annotator = annotators(make_campaign(outputs_per_screen=3))[0]
    assert annotator.tasks() == annotator.tasks()


def test_answers_follow_their_outputs_whatever_the_order_on_screen():
    campaign = make_campaign(texts=numbered_texts(segments=12, systems=5), outputs_per_screen=5)

    def own_number(task):
        numbers = [int(output["text"].split()[1]) + 1 for output in task["outputs"]]
        return {"adequacy": numbers, "fluency": numbers}

    shown = {task["id"]: task["outputs"] for task in annotators(campaign)[0].work(own_number)}
    assert len({outputs[0]["text"].split()[1] for outputs in shown.values()}) > 1
    for row in records(campaign):
        assert row["answers"]["adequacy"] == int(row["system"][-1]) + 1
        assert shown[row["task"]][row["position"] - 1]["text"] == row["output"]


def test_nothing_sent_to_an_annotator_names_a_system(client):
    campaign = make_campaign("pairwise", show="both")
    annotator = annotators(campaign)[0]
    claim = annotator.claim()
    receipt = annotator.submit(claim["tasks"][0], {"preference": [1, 2]}).json()
    earlier = annotator.client.get(f"{annotator.api}/judgements/").json()
    page = client.get(annotator.member.link, follow=True).text
    for sent in (json.dumps([claim, receipt, earlier]), page):
        assert not any(name in sent for name in ("sys0", "sys1", "sys2"))


def test_task_ids_do_not_follow_the_order_of_systems():
    campaign = make_campaign(texts=numbered_texts(segments=30, systems=2), overlap=0)
    tasks = annotators(campaign)[0].work(lambda task: GOOD)
    assert len({(task["id"] % 2, task["outputs"][0]["text"].split()[1]) for task in tasks}) == 4


@pytest.mark.parametrize(
    ("show", "source", "references"),
    [
        ("source", True, False),
        ("reference", False, True),
        ("both", True, True),
        ("neither", False, False),
    ],
)
def test_only_what_the_protocol_shows_is_sent(show, source, references):
    sent = json.dumps(annotators(make_campaign(show=show))[0].tasks())
    assert ("source of line" in sent, "exactly" in sent) == (source, references)


def test_context_stays_within_the_document():
    campaign = make_campaign(texts=numbered_texts(4, 1, documents=["a", "a", "a", "b"]))
    context = {
        task["segments"][0]["source"][-1]: [
            one["source"][-1] for one in task["before"] + task["after"]
        ]
        for task in annotators(campaign)[0].tasks()
    }
    assert context == {"1": ["2"], "2": ["1", "3"], "3": ["2"], "4": []}


def test_equal_outputs_are_judged_once_and_credited_to_all():
    texts = numbered_texts(1, outputs={"a": ["same"], "b": ["same"], "c": [""]})
    campaign = make_campaign(texts=texts, overlap=0)
    tasks = annotators(campaign)[0].work(lambda task: GOOD)
    assert sorted(task["outputs"][0]["text"] for task in tasks) == ["", "same"]
    assert sorted(row["system"] for row in records(campaign)) == ["a", "b", "c"]


def test_a_resend_changes_nothing_and_a_new_key_revises():
    campaign = make_campaign()
    annotator, key = annotators(campaign)[0], str(uuid.uuid4())
    task, other = annotator.tasks()[:2]
    better = {"adequacy": [2], "fluency": [2]}
    assert [annotator.submit(task, GOOD, key=key).json()["revision"] for _ in range(2)] == [1, 1]
    assert annotator.submit(task, better, key=key).status_code == 409
    assert annotator.submit(other, GOOD, key=key).status_code == 409
    assert annotator.submit(task, better).json()["revision"] == 2
    assert annotator.submit(task, GOOD, key=key).json()["revision"] == 1
    stored = [(row["status"], row["answers"]["adequacy"]) for row in records(campaign)]
    assert stored == [("superseded", 5), ("scored", 2)]
    assert annotator.claim()["answered"] == 1


@pytest.mark.parametrize(
    "answers",
    [
        {},
        {"adequacy": [5]},
        GOOD | {"adequacy": [None]},
        GOOD | {"adequacy": [0]},
        GOOD | {"adequacy": [6]},
        GOOD | {"adequacy": [4.5]},
        GOOD | {"adequacy": [True]},
        GOOD | {"adequacy": ["5"]},
        GOOD | {"adequacy": [5, 5]},
        GOOD | {"adequacy": 5},
        GOOD | {"style": [5]},
    ],
)
def test_an_invalid_answer_is_refused_and_the_task_stays_in_hand(answers):
    campaign = make_campaign()
    annotator = annotators(campaign)[0]
    task = annotator.tasks()[0]
    assert annotator.submit(task, answers).status_code == 400
    assert task in annotator.tasks()
    assert statuses(campaign) == []


def test_a_task_that_was_not_handed_out_cannot_be_answered():
    first, second = annotators(make_campaign())
    assert "not given to you" in second.submit(first.tasks()[0], GOOD).json()["detail"]


def test_an_expired_lease_goes_to_another_and_the_late_answer_is_surplus():
    campaign = make_campaign(texts=numbered_texts(1, 1), overlap=0, annotators=2)
    slow, quick = annotators(campaign)
    [task] = slow.tasks()
    assert quick.claim()["situation"] == "waiting"
    go_quiet(slow)
    assert quick.tasks() == [task]
    assert slow.submit(task, GOOD).json()["status"] == "surplus"
    assert quick.submit(task, GOOD).json()["status"] == "scored"
    assert slow.claim() == {"tasks": [], "situation": "finished", "answered": 1}


def test_a_late_answer_is_scored_while_its_place_is_still_free():
    campaign = make_campaign(texts=numbered_texts(3, 6), overlap=0, annotators=3)
    first, slow, quick = annotators(campaign)
    first.tasks()
    task = slow.tasks()[0]
    go_quiet(first)
    go_quiet(slow)
    assert task not in quick.tasks()
    assert slow.submit(task, GOOD).json()["status"] == "scored"
    assert task not in quick.work(lambda task: GOOD)


def test_two_annotators_can_finish_blocks_that_they_took_over_from_each_other():
    campaign = make_campaign(texts=numbered_texts(1, 8), judgements_per_item=2)
    first, second = annotators(campaign)
    for task in first.tasks()[:3]:
        first.submit(task, GOOD)
    go_quiet(first)
    assert len(second.work(lambda task: GOOD)) == 8
    assert len(first.work(lambda task: GOOD)) == 5
    assert statuses(campaign) == ["scored"] * 16


def test_a_task_that_comes_back_keeps_its_order_on_screen():
    campaign = make_campaign(
        texts=numbered_texts(6, 5), outputs_per_screen=5, overlap=0, annotators=2
    )
    first, second = annotators(campaign)
    before = first.tasks()
    go_quiet(first)
    second.tasks()
    go_quiet(second)
    assert first.tasks() == before


def test_a_pause_hands_out_nothing_but_still_scores():
    campaign = make_campaign()
    annotator = annotators(campaign)[0]
    tasks = annotator.tasks()
    campaigns.set_state(campaign, "paused")
    assert annotator.claim() == {"tasks": [], "situation": "paused", "answered": 0}
    receipts = [annotator.submit(task, GOOD).json() for task in tasks]
    assert {(one["status"], len(one["tasks"])) for one in receipts} == {("scored", 0)}


def test_after_closing_answers_are_kept_and_the_results_stand():
    campaign = make_campaign(texts=numbered_texts(1, 2), overlap=0, annotators=2)
    annotator, other = annotators(campaign)
    early, late = annotator.tasks()
    annotator.submit(early, GOOD)
    campaigns.set_state(campaign, "closed")
    annotator.submit(late, GOOD)
    annotator.submit(early, {"adequacy": [1], "fluency": [1]})
    assert statuses(campaign) == ["scored", "surplus", "surplus"]
    campaigns.set_state(campaign, "open")
    assert other.tasks() == [late]


def test_a_flag_passes_the_task_on_and_a_second_flag_sets_it_aside():
    campaign = make_campaign("pairwise", numbered_texts(1, 2), overlap=0, annotators=3)
    first, second, third = annotators(campaign)
    for annotator in (first, second):
        [task] = annotator.tasks()
        assert annotator.submit(task, flag="garbled").json()["status"] == "flagged"
    assert third.claim()["situation"] == "finished"
    done = progress(campaign)
    assert (done.scored, done.flagged, done.complete) == (0, 2, True)


def test_an_edit_after_closing_leaves_a_task_set_aside():
    campaign = make_campaign(texts=numbered_texts(1, 1), overlap=0, annotators=2)
    for annotator in annotators(campaign):
        [task] = annotator.tasks()
        annotator.submit(task, flag="garbled")
    campaigns.set_state(campaign, "closed")
    for _ in range(2):
        annotator.submit(task, GOOD)
    assert statuses(campaign) == ["flagged", "flagged", "superseded", "surplus"]
    campaigns.set_state(campaign, "open")
    assert annotator.submit(task, GOOD).json()["status"] == "scored"


def test_progress_says_when_a_flag_leaves_work_that_nobody_can_take():
    campaign = make_campaign(texts=numbered_texts(1, 1))
    first, _ = annotators(campaign)
    assert shortfall(campaign).nobody_allowed == 0
    first.submit(first.tasks()[0], flag="unclear")
    assert shortfall(campaign).nobody_allowed == 1


def test_the_queries_of_a_submit_do_not_grow_with_the_campaign():
    def queries(name, segments):
        annotator = annotators(make_campaign(name=name, texts=numbered_texts(segments, 1)))[0]
        hand, counts = annotator.tasks(), []
        for _ in range(12):
            with CaptureQueriesContext(connection) as captured:
                hand += annotator.submit(hand.pop(0), GOOD).json()["tasks"]
            counts.append(len(captured))
        return counts

    assert queries("small", 30) == queries("large", 3000)
