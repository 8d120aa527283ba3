"""Adaptive mode, from the annotators' side of the API."""

import pytest

from annotation.actions import watching
from annotation.actions.adapting import rearranging
from annotation.actions.importing.texts import add_texts
from annotation.actions.running.late_systems import add_system
from annotation.formats.suggestions import Suggestion
from annotation.formats.texts import Texts
from annotation.models import Assignment, KeptVerdict
from tests.actions.pool import check_books
from tests.goals.study import Study, graded_texts

pytestmark = pytest.mark.django_db

# Two that are close, and two far behind.
FIELD = {"good": [3, 4, 5, 5], "close": [3, 4, 5, 5], "poor": [1, 2], "bad": [1]}


def has_rested(verdict):
    return {"poor", "bad"} <= set(verdict["resting"])


@pytest.mark.parametrize(
    ("protocol", "choices"),
    [
        ("da", {}),
        ("mqm", {"outputs_per_screen": 4}),
        ("ranking", {"outputs_per_screen": 4}),
        ("pairwise", {}),
    ],
)
def test_systems_that_are_behind_get_no_more_work(protocol, choices):
    study = Study(protocol, graded_texts(FIELD, 200, equal=("good", "poor")), **choices)
    study.aim("best", adaptive=True, margin=0.01)
    study.run(until=has_rested)
    study.finish_hands()
    before = study.judged_by_system()
    verdict = study.run(until=lambda _: True, every=16)
    study.finish_hands()
    added = study.judged_by_system() - before
    assert added == {"good": added["good"], "close": added["good"]}
    assert added["good"] >= 5
    assert verdict["finding"].startswith("Still in the running: ")
    progress = study.get("progress")
    assert (progress["resting"] > 0) == (not choices)  # fewer screens, or else smaller ones
    assert progress["wanted"] == progress["scored"] + progress["leased"] + progress["vacant"]


def test_whole_documents_are_steered_and_counted_as_units():
    documents = [f"talk{line // 2}" for line in range(160)]
    texts = graded_texts({"good": [4, 5], "close": [4, 5], "bad": [1]}, 160, documents=documents)
    study = Study("da", texts, whole_documents=True)
    study.aim("best", adaptive=True, margin=0.01)
    verdict = study.run(until=lambda verdict: verdict["systems"][0]["units"] > 55)
    judged = study.judged_by_system()
    assert verdict["unit"] == "document"
    assert judged["good"] / 2 - 3 <= verdict["systems"][0]["units"] <= judged["good"] / 2
    assert judged["bad"] < 0.7 * judged["good"]


@pytest.mark.parametrize("choices", [{}, {"outputs_per_screen": 3}])
def test_switching_it_off_completes_the_plan_exactly(choices):
    study = Study("da", graded_texts(FIELD, 76, equal=("good", "poor")), **choices)
    study.aim("best", adaptive=True, margin=0.01)
    study.run(until=lambda verdict: "bad" in verdict["resting"])
    study.run(until=lambda _: True, every=18)
    judged = study.judged_by_system()
    assert judged["bad"] < judged["good"] < 0.75 * 76
    study.call("delete", "goal", 204)
    study.look()
    study.run(every=40)
    assert study.judged() == {(name, line): 1 for name in FIELD for line in range(1, 77)}
    assert study.situations() == {"finished"}
    assert study.get("progress")["complete"]


def test_switching_it_off_gives_resting_systems_their_comparisons():
    study = Study("pairwise", graded_texts(FIELD, 110, equal=("good", "close")))
    planned = {one for one in study.shown(study.campaign.tasks, "slots") if one[0] == "bad"}
    study.aim("best", adaptive=True, margin=0)
    study.run(until=has_rested)
    study.run(until=lambda _: True)
    steered = study.judged()
    assert any(("good", line) in steered for _, line in planned - set(steered))
    study.aim("best", margin=0)
    study.run(every=40)
    assert study.situations() == {"finished"}
    assert not study.campaign.tasks.filter(resting=True, block__range=(100, 109)).exists()
    assert planned <= set(study.judged())


def test_a_new_goal_gets_the_work_that_the_old_one_skipped():
    field = {"good": [4, 5], "close": [4, 5], "poor": [1, 2], "bad": [1, 2]}
    study = Study("da", graded_texts(field, 60), annotators=1)
    study.aim("best", adaptive=True, margin=0)
    assert study.run(every=20)["status"] == "not yet"
    assert study.situations() == {"finished"}
    assert study.look()["work_left"] == 0 < study.get("progress")["resting"]
    skipped = study.judged_by_system()
    assert skipped["bad"] < 45

    study.call("put", "goal", aim="rank", adaptive=True, margin=0)
    assert study.situations() == {"waiting"}  # not "finished", though the worker has yet to look
    study.look()
    verdict = study.run(every=20)
    assert verdict["systems"][-1]["units"] > skipped["bad"] + 10
    assert verdict["forecast"].endswith("but no work is left.")
    assert 4 * 60 - 4 < study.judged().total() <= 4 * 60  # all that was saved, and no more


def test_work_that_was_given_out_meanwhile_is_left_alone(monkeypatch):
    study = Study("da", graded_texts(FIELD), annotators=3)
    study.aim("best", margin=0.01)
    study.run(until=lambda verdict: verdict["systems"][0]["units"] > 30, readers=study.readers[:2])
    plan = rearranging.Rearrangement.changes

    def claim_after_planning(self):
        changes = list(plan(self))
        assert changes[0].rest
        study.readers[2].hand = study.readers[2].tasks()
        return iter(changes)

    monkeypatch.setattr(rearranging.Rearrangement, "changes", claim_after_planning)
    study.aim("best", margin=0.01, adaptive=True)
    assert study.campaign.adapted
    assert study.readers[2].tasks() == study.readers[2].hand
    check_books(study.campaign)


def test_a_look_is_void_once_another_has_begun(monkeypatch):
    study = Study("da", graded_texts(FIELD))
    study.aim("best", margin=0.01)
    study.run(until=lambda verdict: verdict["systems"][0]["units"] > 30)
    look_at = watching.look_at

    def overtaken(campaign, goal):
        KeptVerdict.objects.update(turn=10**6)
        return look_at(campaign, goal)

    monkeypatch.setattr(watching, "look_at", overtaken)
    assert study.aim("best", margin=0.01, adaptive=True) is None
    assert not study.campaign.adapted
    assert not watching.work_once()  # whoever took over has the turn

    monkeypatch.undo()
    KeptVerdict.objects.update(due_at=study.campaign.created_at)  # and was killed
    assert watching.work_once()
    assert study.campaign.tasks.filter(resting=True).exists()


def test_steered_screens_keep_spans_conflicts_and_checks():
    texts = graded_texts(FIELD, 100)
    spans = [
        Suggestion(system="close", segment=line, start=0, end=5, severity="minor")
        for line in range(1, 101)
    ]
    study = Study(
        "esa", texts, outputs_per_screen=4, suggestions=spans, check_rate=10, annotators=3
    )
    study.call("patch", "members/a03/work", own_systems=["close"])
    study.aim("best", adaptive=True, margin=0.01)
    study.run(until=has_rested, readers=study.readers[:2])
    study.run(until=lambda _: True, every=30, readers=study.readers[:2])
    assert study.readers[2].tasks() == []
    assert Assignment.objects.filter(task__steered=True, answered=True).exists()
    pairs = [t["outputs"] for one in study.readers for t in one.seen if len(t["outputs"]) == 2]
    sound = [one for pair in pairs for one in pair if one["text"] in texts.outputs["close"]]
    assert sound
    assert all(one["suggestions"][0]["text"] == "grade" for one in sound)
    assert study.campaign.tasks.filter(purpose="damaged", columns=2).exists()


def test_an_exclusion_and_a_late_system_wake_a_halted_campaign():
    study = Study("da", graded_texts({"good": [4, 5], "bad": [1, 2]}, 150), annotators=3)
    study.aim("best", adaptive=True)
    first, *others = study.readers
    assert study.run(readers=[first])["finding"] == "good is the best system."
    assert (study.campaign.state, study.situations()) == ("open", {"finished"})

    study.call("put", "members/a01/exclusion", reason="")
    assert study.look()["finding"] == "Nothing has been judged yet."
    assert study.run(readers=others)["status"] == "settled"

    # Where it equals "good", it is credited at once. That must not pass for a tie.
    texts = graded_texts({"good": [4, 5], "late": [1]}, 150, equal=("good", "late"))
    add_texts(study.campaign.dataset, Texts(outputs={"late": texts.outputs["late"]}), "late")
    add_system(study.campaign, "late")
    verdict = study.look()
    assert (verdict["status"], verdict["systems"][-1]["units"]) == ("not yet", 0)
    assert "leaves out how late did" in verdict["assumptions"][0]
    assert study.run(readers=others)["finding"] == "good is the best system."


def test_withdrawing_and_more_judgements_leave_resting_tasks_without_places():
    study = Study("da", graded_texts(FIELD, 80))
    study.aim("best", adaptive=True, margin=0.01)
    study.run(until=has_rested)
    for route in ("withdraw", "restore"):
        for segment in range(1, 9):
            study.call("post", f"work/{route}", segment=str(segment))
    study.call("patch", "work", judgements_per_item=2)
    check_books(study.campaign)
    study.call("delete", "goal", 204)
    study.look()
    check_books(study.campaign)
    assert study.get("progress")["wanted"] == 2 * 4 * 80


def test_fixed_lists_and_adaptive_mode_refuse_each_other():
    study = Study("da", graded_texts(FIELD, 6))
    study.aim("rank", adaptive=True)
    assert "shared pool" in str(study.call("patch", "work", 409, fixed_lists=True))
    study.aim("rank")
    study.call("patch", "work", fixed_lists=True)
    assert "shared pool" in str(study.call("put", "goal", 409, aim="rank", adaptive=True))


def test_nobody_waits_for_a_lease_that_has_ended():
    study = Study("da", graded_texts(FIELD, 2), judgements_per_item=2)
    worker, absent = study.readers
    study.aim("best", adaptive=True)
    assert absent.tasks()
    study.run(readers=[worker])
    assert worker.claim()["situation"] == "waiting"
    absent.vanish()
    worker.claim()
    study.look()
    assert worker.claim()["situation"] == "finished"
