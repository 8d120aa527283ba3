"""Setting a goal, what its verdict rests on, and closing at it."""

import math
from collections import Counter
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.actions import goals
from annotation.actions.members import joining
from annotation.actions.setup import campaigns
from annotation.errors import InputError
from annotation.models import Campaign, Ending
from annotation.protocols.design import Design
from annotation.protocols.goal import Goal
from annotation.reports.desk.progress import fair_share
from annotation.reports.document import build_report
from tests.actions.pool import fresh
from tests.goals.study import Study, graded_texts

pytestmark = pytest.mark.django_db

APART = {"good": [4, 5], "bad": [1, 2]}


def is_reached(verdict):
    return verdict["status"] != "not yet"


def test_a_goal_is_checked_logged_and_copied():
    study = Study("adequacy-fluency", graded_texts(APART, 4))
    for fault, goal in [
        ("baseline", {"aim": "baseline"}),
        ("“nobody” is not one of the systems", {"aim": "baseline", "baseline": "nobody"}),
        ("not one of: ", {"aim": "rank", "criterion": "style"}),
        ("below 4", {"aim": "rank", "margin": 4}),
        ("Margin", {"aim": "rank", "margin": -1}),
    ]:
        assert fault in study.call("put", "goal", 400, **goal)["detail"]
    assert study.get("goal") == {"goal": None, "verdict": None}

    verdict = study.aim("baseline", baseline="bad", criterion="fluency", adaptive=True)
    assert (verdict["criterion"], verdict["margin"]) == ("Fluency", 0.1)
    assert study.get("dashboard")["verdict"] == verdict
    entry = study.campaign.audit_entries.first()
    assert entry.actor
    assert entry.note == "Compare with bad, on fluency, the usual margin, adaptive"
    study.call("post", "copy", 201, name="again")
    assert Campaign.objects.get(name="again").goal == study.campaign.goal


def test_a_draft_with_a_goal_that_its_protocol_cannot_meet_does_not_start():
    draft = campaigns.create_draft("study", graded_texts(APART, 4), ("en", "de"))
    goals.set_goal(draft, Goal(criterion="fluency"))
    with pytest.raises(InputError, match="“fluency” is not one of: mqm"):
        campaigns.start(draft, Design.chosen("mqm"))


@pytest.mark.parametrize("protocol", ["da", "mqm", "pairwise"])
def test_it_closes_itself_without_losing_an_answer_and_can_be_reopened(protocol):
    study = Study(protocol, graded_texts(APART, 200))
    study.aim("best", closes_itself=True)
    verdict = study.run(until=is_reached, every=7)
    assert verdict["finding"] == "good is the best system."
    assert (study.campaign.state, study.campaign.flow) == ("open", "draining")
    handed_out = study.get("progress")["scored"] + study.get("progress")["leased"]

    study.run()
    progress = study.get("progress")
    assert study.campaign.state == "closed"
    assert (progress["scored"], progress["surplus"]) == (handed_out, 0)
    assert fair_share(study.campaign) == math.ceil(handed_out / 2)
    assert study.campaign.audit_entries.first().action.startswith("Closed itself")
    assert joining._ending(study.campaign.annotators.first()) == Ending.DONE

    study.call("patch", state="open")
    study.look()
    assert (study.campaign.state, study.campaign.goal.closes_itself) == ("open", False)
    assert study.situations() == {"working"}


def test_someone_who_has_left_holds_up_closing_only_until_their_lease_ends():
    study = Study("da", graded_texts(APART, 200))
    worker, absent = study.readers
    study.aim("best", closes_itself=True)
    assert absent.tasks()
    study.run(readers=[worker])
    assert (study.campaign.state, worker.claim()["situation"]) == ("open", "waiting")
    study.campaign.members.update(lease_expires_at=timezone.now() - timedelta(seconds=1))
    study.look()
    assert study.campaign.state == "closed"


def test_systems_that_are_alike_end_as_equal_within_the_margin():
    study = Study("da", graded_texts({"one": [4], "other": [4]}, 100))
    study.aim("rank", margin=20)
    verdict = study.run(until=is_reached, every=20)
    assert verdict["status"] == "within margin"
    assert verdict["finding"].startswith("Equal within 20: ")


def test_a_harsh_annotator_on_one_system_makes_no_gap():
    study = Study("da", graded_texts({"one": [4], "other": [4], "third": [4]}, 30))
    owner, harsh = study.readers
    harsh.harshness = 2
    study.call("patch", "members/a01/work", own_systems=["third"])
    study.aim("rank")
    study.run(readers=[owner], every=40, until=lambda _: True)
    verdict = study.run(readers=[harsh], every=60)
    assert {one["gap"] for one in verdict["systems"]} == {None, 0}
    assert 0 < min(one["units"] for one in verdict["systems"]) < 12


def test_equal_texts_alone_do_not_make_systems_equal():
    """The owner judges "bad" wherever it differs, so the other sees both only if equal."""
    study = Study("da", graded_texts(APART, 90, equal=("good", "bad")))
    study.call("patch", "members/a01/work", own_systems=["good"])
    study.aim("rank", margin=30)
    study.run(readers=study.readers[:1], every=100)
    verdict = study.run(readers=study.readers[1:], every=100)
    assert study.get("progress")["complete"]
    assert verdict["status"] == "not yet"


def test_a_goal_adds_no_query_to_a_claim_or_a_submit():
    def queries(study):
        reader = study.readers[0]
        with CaptureQueriesContext(connection) as made:
            for _ in range(8):
                reader.step()
        return len(made)

    plain = Study("da", graded_texts(APART, 20), name="plain")
    aimed = Study("da", graded_texts(APART, 20))
    aimed.aim("best", adaptive=True, closes_itself=True)
    assert queries(aimed) == queries(plain)


def test_small_quotas_do_not_make_systems_equal():
    """Nobody can finish a block of four texts, but anybody one in which all are equal."""
    field = {"good": [5], "fair": [3], "poor": [2], "bad": [1]}
    study = Study("da", graded_texts(field, 45, equal=tuple(field)), annotators=35)
    study.call("patch", "work", quota=3)
    study.aim("best")
    verdict = study.run(every=105)
    lines = Counter(line for _, line in study.judged())
    whole = [line for line in lines if lines[line] == len(field)]
    bad = verdict["systems"][-1]
    assert (bad["name"], bad["units"]) == ("bad", len(whole))
    assert bad["gap"] == pytest.approx(-100 * sum(line % 3 != 1 for line in whole) / len(whole))


@pytest.mark.parametrize(("start", "end"), [(0, 0), (20, 20), (0, 20), (8, 8)])
def test_a_removed_goal_widens_the_report_only_if_it_could_sway_the_work(start, end):
    study = Study("da", graded_texts(APART, 20), budget=10, annotators=1)
    [reader] = study.readers
    for answered in range(21):
        if answered == start:
            study.aim("best")
        if answered == end:
            study.call("delete", "goal", 204)
        reader.step()
    report = build_report(fresh(study.campaign))
    assert bool(report["criteria"]["da"]["sequential"]) == (end > 0 and start < 20)
