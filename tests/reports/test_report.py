import csv
import io
import json

import pytest

from annotation.actions import scoring
from annotation.actions.setup import campaigns
from annotation.errors import InputError
from annotation.reports.document import build_report
from annotation.reports.exports import downloads
from annotation.reports.exports.judgements import records
from annotation.reports.files import report_file
from annotation.reports.settings import Settings
from tests.building import annotators, make_campaign, numbered_texts, valid_answers

pytestmark = pytest.mark.django_db


def rendered(campaign, format):
    return "".join(report_file(build_report(campaign), format).chunks)


def scored(campaign):
    scoring.score_dataset(campaign.dataset, ["bleu", "chrf"], lambda share: None)
    return campaign


@pytest.mark.parametrize("protocol", ["adequacy-fluency", "pairwise", "mqm"])
@pytest.mark.parametrize("answered", [0, 1, 5])
def test_too_little_data_gives_reasons_and_never_a_zero(protocol, answered):
    campaign = scored(make_campaign(protocol))
    annotator = annotators(campaign)[0]
    for task in annotator.tasks()[:answered]:
        annotator.submit(task, valid_answers(campaign.protocol, task))
    for criterion in json.loads(rendered(campaign, "json"))["criteria"].values():
        agreement = criterion["agreement"]["alpha"]
        assert agreement["value"] is None
        assert agreement["reason"]
        assert all(system["interval"] is None for system in criterion["systems"])
    assert "significantly ahead" not in rendered(campaign, "html")
    text = rendered(campaign, "html") + rendered(campaign, "csv")
    assert "None" not in text.replace("1 = None", "")  # the lowest adequacy


def test_only_the_latest_scored_answer_counts():
    campaign = make_campaign(texts=numbered_texts(1, 1), judgements_per_item=3)
    reviser, flagger, latecomer = annotators(campaign)
    [task], _, _ = reviser.tasks(), flagger.tasks(), latecomer.tasks()
    for rating in (1, 4):
        reviser.submit(task, {"adequacy": [rating], "fluency": [rating]})
    flagger.submit(task, flag="unclear")
    campaigns.set_state(campaign, "closed")
    latecomer.submit(task, {"adequacy": [2], "fluency": [2]})
    assert build_report(campaign)["criteria"]["adequacy"]["systems"][0]["mean"] == 4


def test_a_shared_slot_counts_once_in_agreement():
    outputs = {name: ["output 0", "output 3"] for name in "abc"}
    campaign = make_campaign(texts=numbered_texts(2, outputs=outputs), judgements_per_item=2)
    for annotator in annotators(campaign):
        annotator.work(lambda task: valid_answers(campaign.protocol, task))
    criterion = build_report(campaign)["criteria"]["adequacy"]
    assert criterion["agreement"]["alpha"]["n"] == 2
    assert [(one["mean"], one["n"]) for one in criterion["systems"]] == [(3.5, 2)] * 3


def test_equal_outputs_tie_only_as_far_as_judging_has_come():
    outputs = {"a": ["output 0"] * 200, "b": ["output 0", "output 1"] * 100}
    campaign = make_campaign("pairwise", numbered_texts(200, outputs=outputs), overlap=0)
    annotator = annotators(campaign)[0]

    def share_won():
        winner = build_report(campaign)["criteria"]["preference"]["systems"][0]
        ties = sum(row["status"] == "derived tie" for row in records(campaign)) // 2
        return winner["mean"], winner["n"], ties

    for task in annotator.tasks():
        annotator.submit(task, valid_answers(campaign.protocol, task))
    _, comparisons, ties = share_won()
    assert comparisons == 6 + ties < 50
    annotator.work(lambda task: valid_answers(campaign.protocol, task))
    assert share_won() == (0.75, 200, 100)
    assert build_report(campaign)["criteria"]["preference"]["agreement"]["alpha"]["n"] == 0


def test_a_tie_counts_as_often_as_its_block_has_been_judged():
    outputs = {"a": ["output 0"], "b": ["output 0"], "c": ["output 1"]}
    campaign = make_campaign("ranking", numbered_texts(1, outputs=outputs), judgements_per_item=3)
    for rounds, annotator in enumerate(annotators(campaign), 1):
        annotator.work(lambda task: valid_answers(campaign.protocol, task))
        best = build_report(campaign)["criteria"]["preference"]["systems"][0]
        assert (best["n"], best["mean"]) == (2 * rounds, 0.75)


def test_source_errors_are_charged_only_under_the_older_weights():
    campaign = make_campaign("mqm", numbered_texts(1, 1))
    annotator = annotators(campaign)[0]
    place = {"side": "source", "start": 0, "end": 6, "text": "source", "severity": "major"}
    spans = [place | {"category": name} for name in ("Source error", "Accuracy/Omission")]
    annotator.submit(annotator.tasks()[0], {"mqm": [spans]})
    means = [
        build_report(campaign, Settings(weights=name))["criteria"]["mqm"]["systems"][0]["mean"]
        for name in (None, "wmt21")
    ]
    assert means == [5, 10]
    assert [span["its"] for span in next(records(campaign))["answers"]["mqm"]][1] == "omission"


def test_a_metric_that_tracks_penalties_correlates_positively():
    words = ["one", "two", "three", "four", "five", "six", "seven", "eight"]
    outputs = {f"s{n}": [f"output {n} " + " ".join(words[: 8 - 2 * n])] * 4 for n in range(4)}
    texts = numbered_texts(4, outputs=outputs, references={"ref": outputs["s0"]})
    campaign = scored(make_campaign("mqm", texts))
    annotators(campaign)[0].work(lambda task: valid_answers(campaign.protocol, task))
    correlation = build_report(campaign)["criteria"]["mqm"]["correlation"]["chrf"]
    assert all(estimate["value"] > 0.9 for estimate in correlation.values())


def test_peoples_text_stays_text_in_pages_and_spreadsheets():
    texts = numbered_texts(1, outputs={"=cmd()": ["-2+3"], "<b>x</b>": ["@home"]})
    campaign = scored(make_campaign(texts=texts))
    annotator = annotators(campaign)[0]
    for task in annotator.tasks():
        annotator.submit(task, {"adequacy": [3], "fluency": [3]}, comment='+1, "so"\nso')
    assert "<b>x</b>" not in rendered(campaign, "html")
    exported = "".join(downloads.export_file(campaign, "csv").chunks)
    cells = {
        cell
        for text in (exported, rendered(campaign, "csv"))
        for row in csv.reader(io.StringIO(text))
        for cell in row
    }
    assert {"'=cmd()", "'-2+3", "'@home", '\'+1, "so"\nso'} <= cells
    assert not {"=cmd()", "-2+3", "@home"} & cells
    assert {row["output"] for row in records(campaign)} == {"-2+3", "@home"}


def test_a_forgotten_language_can_be_put_right():
    chinese = ["我们今天下午去公园散步。", "这本书的内容非常有意思。"]
    texts = numbered_texts(2, outputs={"same": chinese}, references={"ref": chinese})
    campaign = make_campaign(texts=texts, lang=("", ""))
    scoring.run_scoring.call(campaign.dataset.jobs.last().pk)
    assert campaign.dataset.jobs.last().state == "failed"
    assert list(build_report(campaign)["signatures"]) == ["chrf"]
    campaigns.correct_languages(campaign, ("en", "zh"))
    scoring.run_scoring.call(campaign.dataset.jobs.last().pk)
    assert "tok:zh" in build_report(campaign)["signatures"]["bleu"]


def test_scoring_without_a_reference_says_why_not():
    campaign = make_campaign(texts=numbered_texts(references={}))
    with pytest.raises(InputError, match="reference"):
        scored(campaign)
