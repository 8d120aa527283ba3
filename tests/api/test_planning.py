"""Planning a study through the API."""

import random

import numpy as np
import pytest

from annotation.actions.importing.files import import_new
from annotation.actions.members.people import add_member
from annotation.actions.setup import campaigns
from annotation.formats.records import Hints
from annotation.models import Campaign
from annotation.protocols import catalogue
from annotation.reports.desk.progress import progress
from tests.api.test_comparing import member_of
from tests.building import annotators, make_campaign, numbered_texts, upload

pytestmark = pytest.mark.django_db
STUDY = "campaigns/study/plan"


@pytest.fixture
def post():
    texts = numbered_texts(200, 3)
    texts.outputs["sys1"][:100] = texts.outputs["sys0"][:100]
    draft = campaigns.create_draft("study", texts, ("en", "de"))
    client = member_of("study")

    def post(route="plan", status=200, **body):
        response = client.post(f"/api/v1/{route}/", body, "application/json")
        assert response.status_code == status, response.content
        return response.json()

    post.user = draft.members.get().user
    return post


def imported_pilot(top=100):
    """Returns its gaps."""
    chance = random.Random(0)
    scores = np.array([[chance.randint(1, top) for _ in "AB"] for _ in range(40)])
    rows = [f"ann,{'AB'[system]},{at},{score}" for (at, system), score in np.ndenumerate(scores)]
    table = upload("pilot.csv", "\n".join(["annotator,system,segment,score", *rows]))
    import_new("pilot", [table], Hints())
    return scores[:, 0] - scores[:, 1]


def test_a_gap_and_a_budget_answer_each_other(post):
    study = {"protocol": "da", "systems": 5, "seconds": 36, "rate": 20, "overlap": 0}
    needed = post(gap=3, **study)
    items = needed["items"]
    assert (needed["judgements"], needed["level"]) == (5 * items, 0.04)
    assert (needed["hours"], needed["money"]) == pytest.approx((items / 20, items))
    for limit in ("items", "judgements", "hours", "money"):
        afforded = post(**study, **{limit: needed[limit]})
        assert (afforded["items"], afforded["gap"]) == (items, pytest.approx(3, 0.002))
    assert post(gap=3, items=items - 1, **study)["power"] < 0.8
    powers = [point["power"] for point in needed["curve"]]
    assert powers == sorted(powers)
    assert powers[0] < 0.1 < 0.96 < powers[-1]


@pytest.mark.parametrize("protocol", catalogue.names("presets"))
def test_a_described_study_costs_what_its_campaign_would(post, protocol):
    planned = post(protocol=protocol, systems=7, items=30)
    campaign = make_campaign(protocol, numbered_texts(40, 7), "real", budget=30)
    assert planned["judgements"] == progress(campaign).wanted


def test_a_drafts_plan_counts_equal_outputs_overlap_and_checks(post):
    design = {"protocol": "da", "checks": True}
    plan = post(STUDY, gap=10, **design)
    work = post("campaigns/study/workload", budget=plan["items"], **design)
    assert plan["fits"]
    assert (plan["judgements"], plan["checks"]) == (work["judgements"], work["checks"])
    assert plan["hours"] == pytest.approx(work["hours"])
    assert 2.4 < plan["judgements"] / plan["items"] < 3.5
    post("campaigns/study/start", budget=plan["items"], **design)
    assert progress(Campaign.objects.get()).wanted == plan["judgements"]
    assert post(STUDY)["gap"] == pytest.approx(10, 0.02)


def test_a_small_test_set_is_said_to_be(post):
    plan = post(STUDY, protocol="pairwise", win_rate=0.52)
    assert (plan["fits"], plan["items_available"]) == (False, 200)
    assert "too small for this gap" in plan["warnings"][0]
    assert post(STUDY, protocol="pairwise", hours=1000)["items"] == 200


def test_an_imported_pilot_gives_the_variance_to_those_who_may_read_it(post):
    gaps = imported_pilot()
    post(status=404, gap=5, pilot="pilot")
    add_member(Campaign.objects.get(name="pilot"), "researcher", post.user)
    for plan in (post(gap=5, pilot="pilot"), post(STUDY, gap=5, pilot="pilot", protocol="da")):
        assert plan["sd"] == pytest.approx(gaps.std(ddof=1))
        assert plan["items_range"][0] < plan["items"] < plan["items_range"][1]
    for protocol in ("adequacy-fluency", "pairwise", "mqm"):
        refusal = post(status=400, gap=1, pilot="pilot", protocol=protocol)
        assert "measured nothing on the scale" in refusal["detail"]
    assert "no system called" in post(status=400, gap=1, pilot="pilot", like=["A", "C"])["detail"]


def test_an_imported_pace_is_the_time_between_answers_without_breaks(post):
    ends = [1_700_000_000 + 40 * at + 7200 * (at > 9) for at in range(20)]
    rows = [
        f"ann,{'AB'[at % 2]},{at // 2 + 1},TGT,eng,deu,{at * 37 % 100},{end - 1},{end}"
        for at, end in enumerate(ends)
    ]
    pilot, _ = import_new("pilot", [upload("scores.csv", "\n".join(rows))], Hints())
    add_member(pilot, "researcher", post.user)
    plan = post(gap=20, pilot="pilot")
    assert plan["hours"] == pytest.approx(plan["judgements"] * 40 / 3600)


def test_a_live_pilot_gives_its_ties_and_its_pace(post):
    pilot = make_campaign("pairwise", numbered_texts(20, 2), "pilot", overlap=0)
    add_member(pilot, "researcher", post.user)
    assert "does not show" in post(status=400, win_rate=0.6, pilot="pilot")["detail"]
    [annotator], done = annotators(pilot), 0
    while tasks := annotator.tasks():
        ranks = [1, 1] if (done := done + 1) <= 5 else [1, 2]
        annotator.submit(tasks[0], {"preference": ranks}, active_seconds=18)
    plan = post(win_rate=0.6, pilot="pilot")
    assert plan["sd"] == pytest.approx(100 * 0.75**0.5)
    assert plan["hours"] == pytest.approx(plan["judgements"] * 18 / 3600)
    assert post(win_rate=0.6, pilot="pilot", words=10)["hours"] == pytest.approx(2 * plan["hours"])
    assert post(win_rate=0.6, pilot="pilot", forced_choice=True)["sd"] == 100


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"sd": 20}, "Give a gap"),
        ({"gap": 2}, "give the SD"),
        ({"gap": 0, "sd": 20}, "Gap:"),
        ({"gap": 2, "sd": -1}, "Sd:"),
        ({"gap": 2, "sd": 20, "power": 80}, "Power:"),
        ({"gap": 1e-5, "sd": 20}, "too small"),
        ({"gap": 5, "protocol": "adequacy-fluency"}, "4 at most"),
        ({"win_rate": 55}, "Win rate:"),
        ({"win_rate": 0.6, "protocol": "mqm"}, "compare outputs"),
        ({"win_rate": 0.6, "ties": 0.2, "protocol": "best-worst"}, "no ties"),
        ({"sd": 20, "items": 5}, "no test"),
        ({"sd": 20, "hours": 5}, "how long"),
        ({"protocol": "da", "money": 5}, "hourly rate"),
        ({"protocol": "da", "hours": 5, "items": 50}, "once"),
        ({"protocol": "da", "judgements": 1}, "one item"),
        ({"protocol": "da", "gap": 2, "criterion": "style"}, "one of: "),
        ({"protocol": "da", "gap": 2, "documents": 5}, "segments too"),
        ({"protocol": "da", "gap": 2, "whole_documents": True}, "whole documents"),
        ({"protocol": "da", "gap": 2, "like": ["A", "B"]}, "their pilot"),
    ],
)
def test_bad_input_gets_a_plain_message(post, body, message):
    assert message in post(status=400, **body)["detail"]


def test_the_fewest_items_that_allow_a_test_state_their_own_power(post):
    assert post(gap=200, sd=1)["summary"].endswith("is over 99%.")
