"""A judge on a campaign: only when asked, resumable, and never an annotator."""

import gzip
import json

import pytest
from django.contrib.auth.models import User

from annotation.actions import scoring
from annotation.actions.importing.files import import_more, import_new
from annotation.actions.members import people
from annotation.actions.scoring import jobs, runs
from annotation.actions.setup import campaigns
from annotation.formats.hints import typed_hints
from annotation.models import Campaign, Judgement, MetricScore, Task
from annotation.reports.exports.archive import archive_chunks
from tests.building import annotators, make_campaign, numbered_texts, upload, valid_answers
from tests.judge_server import KEY, Raw
from tests.running import Site

pytestmark = pytest.mark.usefixtures("judge_server")
LATE = "".join(f"output 4 of line {line}\n" for line in range(1, 7))


def test_nothing_is_sent_until_the_size_is_agreed_to(api, judge_server):
    make_campaign(texts=numbered_texts(references={}))
    size = api.post("scoring", metrics=["llm-da"], dry_run=True).json()
    assert (size["calls"], size["judges"]["llm-da"]["host"]) == (18, "127.0.0.1")
    for agreed in ({}, {"calls": 17}):
        refusal = api.post("scoring", metrics=["llm-da"], **agreed)
        assert (refusal.status_code, "18 calls" in refusal.text) == (409, True)
    api.work()
    assert not judge_server.requests
    assert api.score("llm-da", calls=18)["corpus"] == {"sys0": 5, "sys1": 4, "sys2": 3}
    assert len(judge_server.requests) == 18


def test_a_researcher_cannot_run_a_judge(api_of, client, judge_server):
    researcher = User.objects.create_user("researcher")
    people.add_member(make_campaign(), "researcher", researcher)
    client.force_login(researcher)
    for name in ("llm-da", "llm-rubric-fluency"):
        assert api_of(researcher).post("scoring", metrics=[name], calls=99).status_code == 403
        assert client.post(f"/campaigns/study/metrics/{name}/", {"calls": 99}).status_code == 403
        client.post("/campaigns/study/scoring/", {"metric": name})
    api_of(researcher).work()
    assert not judge_server.requests


def test_a_late_system_is_judged_only_when_asked_and_alone(api, judge_server):
    campaign = make_campaign()
    api.score("llm-da", calls=18)
    import_more(campaign, [upload("late.txt", LATE)], typed_hints())
    api.work()
    assert len(judge_server.requests) == 18
    assert api.get("metrics/llm-da")["unscored"] == ["late"]
    assert api.get("metrics/bleu")["unscored"] == []
    assert api.score("llm-da", calls=6)["corpus"]["late"] == 1
    assert len(judge_server.requests) == 24


def test_a_run_that_grows_while_it_waits_is_not_started(api, judge_server):
    campaign = make_campaign()
    api.post("scoring", metrics=["llm-da"], calls=18)
    import_more(campaign, [upload("late.txt", LATE)], typed_hints())
    api.work()
    assert not judge_server.requests
    assert "24 calls" in campaign.dataset.jobs.get(calls=18).error


def test_failed_calls_are_stored_as_missing_and_can_be_made_up(api, judge_server):
    make_campaign()
    judge_server.reply = lambda texts: (
        Raw(400, json.dumps({"error": "\0"})) if texts["output"] == "output 1 of line 2" else "7\n"
    )
    scored = api.score("llm-da", calls=18)
    assert scored["segments"]["sys1"] == [7, None, 7, 7, 7, 7]
    assert scored["notes"][0].startswith("1 of 18 calls")
    judge_server.reply = lambda _: '\0\ud800 {"score": 1}'
    scored = api.score("llm-da", calls=1)
    assert (scored["corpus"]["sys1"], scored["notes"]) == (6, [])


def test_a_stopped_run_resumes(api, monkeypatch):
    make_campaign()
    keep = runs._Replies.__setitem__

    def keep_and_stop(*arguments):
        keep(*arguments)
        api.client.delete("/api/v1/campaigns/study/scoring/")

    api.post("scoring", metrics=["llm-da"], calls=18)
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "PROGRESS_SECONDS", 0)
        patch.setattr(runs._Replies, "__setitem__", keep_and_stop)
        api.work()
    assert (api.get("scoring")["error"], api.states()["llm-da"]) == (jobs.STOPPED, "not scored")
    assert api.score("llm-da", calls=17)["state"] == "scored"


def test_a_rubric_is_the_campaigns_question_and_its_judge_no_annotator(api, judge_server):
    campaign = make_campaign()
    annotators(campaign)[0].work(lambda task: valid_answers(campaign.protocol, task))
    before = api.get("report")
    judgements = Judgement.objects.count()
    api.score("llm-rubric-adequacy", calls=18)
    adequacy = campaign.protocol.questions[0]
    for words in (adequacy.prompt, *(point.label for point in adequacy.points)):
        assert words in judge_server.requests[0]["instructions"]
    after = api.get("report")
    correlation = after["criteria"]["adequacy"]["correlation"]["llm-rubric-adequacy"]
    assert correlation["segment_pearson"]["value"] == pytest.approx(1)
    assert (after["annotators"], Judgement.objects.count()) == (before["annotators"], judgements)
    assert after["criteria"]["adequacy"]["agreement"] == before["criteria"]["adequacy"]["agreement"]


def test_an_archive_has_the_scores_without_the_key_or_address(api, judge_server, monkeypatch):
    campaign = make_campaign()
    api.score("llm-pairwise", calls=36)
    packed = b"".join(archive_chunks(campaign))
    contents = gzip.decompress(packed).decode()
    assert "Flip rate 0.0%" in contents
    assert KEY not in contents
    assert judge_server.url not in contents

    copy, _ = import_new("copy", [upload("study.evalsite", packed)], typed_hints())
    assert scoring.judge_sizes(copy.dataset, ["llm-pairwise"]) == {}
    monkeypatch.delenv("EVALSITE_JUDGE_URL")
    scoring.score_dataset(copy.dataset, ["llm-pairwise"], lambda share: None)
    stored = MetricScore.objects.filter(system__dataset=copy.dataset, metric="llm-pairwise")
    assert sorted(score.corpus for score in stored) == [0, 50, 100]


@pytest.mark.parametrize(
    ("design", "expected"),
    [
        (
            {"protocol": "mqm"},
            [("output", "Fluency/Grammar", "major"), ("source", "Accuracy/Omission", "minor")],
        ),
        ({"protocol": "mqm", "show": "reference"}, [("output", "Fluency/Grammar", "major")]),
        ({"protocol": "esa"}, [("output", "", "major"), ("missing", "", "minor")]),
        (
            {"protocol": "mqm", "typology": "sae-j2450"},
            [("output", "", "serious"), ("source", "", "minor")],
        ),
    ],
)
def test_spans_pre_fill_any_protocol_that_marks_errors(api, judge_server, design, expected):
    errors = [
        {"quote": "line", "category": "Grammar", "severity": "major"},
        {"quote": "source", "category": "Omission", "severity": "minor"},
    ]
    judge_server.reply = lambda _: {"errors": errors}
    campaigns.create_draft("study", numbered_texts(1, 1), ("en", "de"))
    assert "Run llm-mqm" in api.post("start", prefill_from="llm-mqm", **design).text
    api.score("llm-mqm", calls=1)
    assert api.post("start", prefill_from="llm-mqm", **design).status_code == 200
    [output] = annotators(Campaign.objects.get())[0].tasks()[0]["outputs"]
    marks = [(one["side"], one["category"], one["severity"]) for one in output["suggestions"]]
    assert marks == expected
    assert (Task.objects.count(), Judgement.objects.count()) == (1, 0)


def test_the_commands_judge_only_when_the_metric_is_named(tmp_path, judge_server):
    site = Site(tmp_path)
    files = site.numbered_files(2, 2)
    scored = site.attempt("score", "--metrics", "llm-esa", "--format", "json", *files)
    assert "4 calls to small" in scored.stderr
    assert json.loads(scored.stdout)["systems"]["sys1"] == {"llm-esa": 4}

    site.run("import", "study", *files)
    reported = site.attempt("report", "study", "--metrics", "llm-esa")
    assert "4 calls to small" in reported.stderr
    site.run("create", "study", "--protocol", "esa", "--prefill-from", "llm-esa")
    site.run("import", "study", site.write("late.txt", ["output 3", "output 3"]))
    scores = json.loads(site.run("report", "study"))["scores"]
    assert scores == {"sys0": {"llm-esa": 5}, "sys1": {"llm-esa": 4}, "late": {}}
    assert len(judge_server.requests) == 8
