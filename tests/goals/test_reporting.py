"""Reports on campaigns that adapted or stopped early."""

import json

import numpy as np
import pytest
from scipy.optimize import brentq

from annotation.actions import goals, watching
from annotation.actions.importing.files import import_new
from annotation.actions.setup import archives
from annotation.formats.hints import typed_hints
from annotation.models import Campaign
from annotation.protocols.goal import Goal
from annotation.reports.document import build_report
from annotation.reports.exports.archive import archive_chunks
from annotation.reports.settings import Settings
from metrics.planning.verdicts.sequences import PRIOR_UNITS
from tests.actions.pool import fresh
from tests.building import upload
from tests.goals.study import Study, graded_texts

pytestmark = pytest.mark.django_db

FIELD = {"good": [4, 5, 5], "close": [3, 4, 5], "bad": [1, 2]}


def only(report):
    [criterion] = report["criteria"].values()
    return criterion


def anytime_critical_value(n):
    """The t at which the mixture martingale of Wang and Ramdas reaches 1 / 0.05."""

    def martingale(t):
        both, explained = n + PRIOR_UNITS, n * t**2 / (n + t**2)
        return (PRIOR_UNITS / both) ** 0.5 * (both / (both - explained)) ** (n / 2)

    return brentq(lambda t: martingale(t) - 20, 0, 100)


@pytest.mark.parametrize("protocol", ["da", "mqm", "pairwise"])
def test_the_report_agrees_with_the_verdict_and_survives_the_archive(protocol):
    field = FIELD | {"close": [3, 4, 5, 5]}  # so that the race outlasts "bad", which then rests
    study = Study(protocol, graded_texts(field, 300, equal=("good", "bad")))
    study.aim("best", adaptive=True, closes_itself=True)
    verdict = study.run(every=20)
    assert (study.campaign.state, study.campaign.adapted) == ("closed", True)
    report = build_report(study.campaign)
    criterion = only(report)
    assert criterion["verdict"]["finding"] == verdict["finding"]
    assert verdict["finding"].startswith("good is the best system")
    assert verdict["finding"] in report["summary"][0]["text"]
    assert {one["name"]: list(one["rank"]) for one in criterion["systems"]} == {
        one["name"]: one["rank"] for one in verdict["systems"]
    }
    scores = {one["name"]: one["score"] for one in criterion["systems"]}
    for one in filter(lambda one: one["significant"], criterion["differences"]):
        for figure in (one["gap"], *one["interval"]):
            assert figure * (scores[one["better"]] - scores[one["worse"]]) > 0
    datasheet = {one["number"]: one["answer"] for one in report["datasheet"]}
    page = study.boss.get("/campaigns/study/report/").text
    for text in (report["summary"][0]["text"], report["methods"], datasheet["3.1.2"], page):
        assert "Adaptive mode chose" in text
    assert "anytime-valid" in datasheet["4.3.10"]
    assert "Holm" not in criterion["method"] + criterion["signature"]
    json.dumps(report, allow_nan=False)

    copy = archives.restore("copy", upload("study.zip", b"".join(archive_chunks(study.campaign))))
    report["campaign"]["name"] = "copy"
    assert build_report(copy) == report
    watching.look_now(copy)
    assert goals.verdict_of(copy)["systems"] == verdict["systems"]


def test_intervals_are_wider_only_while_stopping_early_is_possible():
    study = Study("da", graded_texts(FIELD, 50))
    study.aim("rank")
    verdict = study.run(until=lambda _: True, every=120)
    units = {one["name"]: one["units"] for one in verdict["systems"]}
    study.call("delete", "goal", 204)
    study.call("patch", state="closed")
    wide = only(build_report(fresh(study.campaign), Settings(procedure="wmt23")))
    assert "was stopped before" in wide["sequential"]
    assert (wide["procedure"], wide["note"]) == (
        None,
        "WMT’s procedures assume a fixed amount of work, so ours is used.",
    )
    unwatched = fresh(study.campaign)
    unwatched.watched_since = None
    for one, plain in zip(wide["systems"], only(build_report(unwatched))["systems"], strict=True):
        assert one["score"] == plain["score"]
        factor = anytime_critical_value(units[one["name"]]) / 1.959964
        ends = [plain["score"] + factor * (end - plain["score"]) for end in plain["interval"]]
        assert one["interval"] == pytest.approx(np.clip(ends, 0, 100))

    study.call("patch", state="open")
    study.run(every=40)
    assert only(build_report(fresh(study.campaign)))["sequential"] is None
    assert "the report has ordinary tests" in study.aim("rank")["forecast"]


def test_a_campaign_with_a_goal_has_a_report_before_any_answer():
    study = Study("pairwise", graded_texts(FIELD, 4))
    study.aim("rank")
    assert (
        only(build_report(study.campaign))["verdict"]["finding"] == "Nothing has been judged yet."
    )
    study.readers[0].step()
    json.dumps(build_report(study.campaign), allow_nan=False)


def test_a_verdict_on_imported_judgements_says_what_it_assumes():
    rows = [
        f"{system},{line},ann,{score + line % 3}"
        for line in range(60)
        for system, score in [("good", 80), ("bad", 40)]
    ]
    table = upload("ratings.csv", "\n".join(["system,segment,annotator,score", *rows]))
    import_new("old", [table], typed_hints("en-de"))
    campaign = goals.set_goal(Campaign.objects.get(), Goal(aim="best"))
    assert watching.work_once()
    verdict = goals.verdict_of(campaign)
    assert verdict["finding"] == "good is the best system."
    assert "assumes that its segments were drawn at random" in verdict["assumptions"][0]
