"""Which judgements a verdict leaves out must not depend on whether the texts are equal."""

from collections import Counter

import pytest

from annotation.actions.importing.texts import add_texts
from annotation.actions.running.late_systems import add_system
from annotation.formats.texts import Texts
from tests.goals.study import Study, graded_texts

pytestmark = pytest.mark.django_db


def standing(verdict, name):
    return next(one for one in verdict["systems"] if one["name"] == name)


def join(study, name, outputs):
    add_texts(study.campaign.dataset, Texts(outputs={name: outputs}), name)
    add_system(study.campaign, name)


def test_small_quotas_of_owners_do_not_make_the_other_systems_equal():
    """An owner can finish only the blocks in which the others' texts are equal."""
    field = {"good": [5], "fair": [3], "poor": [2], "bad": [1]}
    texts = graded_texts(field | {"own": [3]}, 30, equal=tuple(field))
    study = Study("da", texts, annotators=24)
    study.call("patch", "work", quota=3)
    for member in study.campaign.annotators:
        study.call("patch", f"members/{member.name}/work", own_systems=["own"])
    study.aim("baseline", baseline="good")
    bad = standing(study.run(every=72), "bad")
    lines = Counter(line for _, line in study.judged())
    whole = [line for line in lines if lines[line] == len(field)]
    assert bad["gap"] == pytest.approx(-100 * sum(line % 3 != 1 for line in whole) / len(whole))
    assert bad["units"] == len(whole)


def test_a_harsh_owner_who_finishes_a_block_does_not_lift_their_own_system():
    study = Study("da", graded_texts(dict.fromkeys(["a", "b", "c", "own"], (4,)), 1), annotators=3)
    starter, owner, last = study.readers
    study.call("patch", "members/a01/work", quota=1)
    study.call("patch", "members/a02/work", quota=1, own_systems=["own"])
    owner.harshness = 2
    study.aim("rank")
    for reader in (starter, owner, last):
        verdict = study.run(readers=[reader])
    units = {one["name"]: one["units"] for one in verdict["systems"]}
    assert units == {"a": 1, "b": 1, "c": 1, "own": 0}


def test_quotas_do_not_make_an_owned_system_equal_to_the_others():
    """Every other annotator owns it, and so finishes the long block that the one before began."""
    field = {"own": [5], "fair": [3], "poor": [2], "bad": [1]}
    texts = graded_texts(field | {"other": [1]}, 24, equal=tuple(field))
    study = Study("da", texts, annotators=30)
    study.call("patch", "work", quota=3)
    for member in list(study.campaign.annotators)[::2]:
        study.call("patch", f"members/{member.name}/work", own_systems=["own"])
    study.aim("baseline", baseline="own")
    verdict = study.run(every=90)
    assert standing(verdict, "own")["units"] == 0
    assert standing(verdict, "other")["units"] > 10


def test_a_late_system_gets_no_ties_from_blocks_whose_comparisons_are_left_out():
    """Where the first two are equal, a block had no screen, and so was never begun."""
    texts = graded_texts({"good": [5], "twin": [5], "late": [1]}, 30, equal=("good", "twin"))
    late = texts.outputs.pop("late")
    late[::6] = texts.outputs["good"][::6]
    study = Study("pairwise", texts, annotators=1)
    study.aim("baseline", baseline="good")
    study.run(every=40)
    join(study, "late", late)
    assert standing(study.run(every=40), "late")["gap"] == -1


@pytest.mark.parametrize("raised_first", [False, True])
def test_a_late_system_counts_where_a_raised_budget_follows_adaptive_blocks(raised_first):
    field = {"good": [4], "close": [4], "poor": [1], "bad": [1], "late": [1]}
    texts = graded_texts(field, 60, equal=("good", "late"))
    late = texts.outputs.pop("late")
    study = Study("da", texts, budget=45, annotators=1)
    study.aim("best", adaptive=True, margin=0.001)
    study.run(every=30)
    study.call("delete", "goal", 204)
    study.run(every=100)
    assert study.campaign.tasks.filter(block__gte=60, assignments__answered=True).exists()
    earlier = {line for _, line in study.judged()}

    steps = [lambda: join(study, "late", late), lambda: study.call("patch", "work", budget=None)]
    for step in steps[:: -1 if raised_first else 1]:
        step()
    study.aim("baseline", baseline="good")
    found = standing(study.run(every=200), "late")

    released = set(range(1, 61)) - earlier
    assert found["units"] == len(released) == 15
    assert found["gap"] == pytest.approx(-75 * sum(line % 3 != 1 for line in released) / 15)


def owned_study(protocol, texts):
    study = Study(protocol, texts)
    study.call("patch", "members/a01/work", own_systems=["own"])
    study.aim("baseline", baseline="plain")
    return study


def test_an_owner_does_not_decide_against_a_system_that_is_best_where_it_equals_theirs():
    """In truth "twin" and "plain" are level, but the owner sees "twin" only where it loses."""
    field = {"own": [5], "twin": [2], "plain": [3], "apart": [1]}
    study = owned_study("da", graded_texts(field, 90, equal=("own", "twin")))
    owner, other = study.readers
    study.call("patch", "members/a01/work", quota=160)
    verdict = study.run(readers=[owner], every=200)
    assert standing(verdict, "twin")["units"] == 0
    assert standing(verdict, "apart")["relation"] == "worse"
    assert "own rated twin" in verdict["assumptions"][0]

    twin = standing(study.run(readers=[other], every=200), "twin")
    assert twin["units"] > 25
    assert twin["interval"][0] < 0 < twin["interval"][1]


def test_one_line_in_a_hundred_that_equals_an_owners_costs_nothing():
    texts = graded_texts({"own": [5], "twin": [2], "plain": [3]}, 100)
    texts.outputs["twin"][0] = texts.outputs["own"][0]
    study = owned_study("da", texts)
    study.call("patch", "members/a01/work", quota=40)
    assert standing(study.run(readers=study.readers[:1], every=50), "twin")["units"] >= 18


def test_an_owner_does_not_run_ahead_with_the_comparisons_that_they_may_see():
    field = {"own": [5], "twin": [2], "plain": [3]}
    study = owned_study("pairwise", graded_texts(field, 180, equal=("own", "twin")))
    owner, other = study.readers
    verdict = study.run(readers=[owner], every=200)
    assert standing(verdict, "twin")["units"] <= 1
    assert standing(verdict, "own")["units"] <= 1

    twin = standing(study.run(readers=[other], every=200), "twin")
    assert twin["gap"] == pytest.approx(-1 / 3, abs=0.2)
