import json
from dataclasses import replace

import pytest
import typer

from annotation.actions import scoring
from annotation.actions.setup import campaigns
from annotation.errors import InputError
from annotation.reports.document import build_report
from annotation.reports.exports import downloads
from annotation.reports.observations import Observations
from annotation.reports.settings import Settings
from evalsite.cli import app
from metrics.scores import get_metric
from tests.building import annotators, make_campaign, numbered_texts, signed_in, valid_answers
from tests.importing.conftest import imported  # noqa: F401

pytestmark = pytest.mark.django_db

TEXTS = numbered_texts(
    4,
    sources=["one", "one two", "一二三", "one two three four"],
    documents=["a", "a", "b", "c"],
    domains=["news", "news", "news", "talks"],
    outputs={"sys0": ["output 0 of line 1", "output 0 of", "output 0 x of line 3", "output 0 z"]},
)


@pytest.fixture
def study():
    """The first annotator gives a segment its number, and the second gives everything 5."""
    campaign = make_campaign(texts=TEXTS, judgements_per_item=2)
    first, second = annotators(campaign)[:2]
    number = {text: line for line, text in enumerate(TEXTS.outputs["sys0"], 1)}
    first.work(lambda task: {"adequacy": [number[task["outputs"][0]["text"]]], "fluency": [1]})
    second.work(lambda task: {"adequacy": [5], "fluency": [1]})
    return campaign


@pytest.mark.parametrize(
    ("query", "mean", "judgements"),
    [
        ("", 3.75, 8),
        ("domain=talks&document=&min_length=", 4.5, 2),
        ("document=a&document=c&annotator=a01", 7 / 3, 3),
        ("min_length=2&max_length=3&exclude_annotator=a02", 2.5, 2),
    ],
)
def test_filters_choose_the_same_judgements_on_the_page_and_in_the_api(
    study, query, mean, judgements
):
    client = signed_in(study, "researcher")
    for path in ("/api/v1/campaigns/study/report/", "/campaigns/study/report.json"):
        report = json.loads(client.get(f"{path}?{query}").getvalue())
        assert report["criteria"]["adequacy"]["systems"][0]["mean"] == pytest.approx(mean)
        assert report["campaign"]["judgements"] == judgements
        assert report["record"]["exclusions"]["filtered"] == 8 - judgements
        assert bool(report["record"]["selection"]) == bool(query)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("domain=new", "There are: news, talks."),
        ("domian=news", "domian"),
        ("annotator=nobody", "no annotator called"),
        ("min_length=3&max_length=2", "least length"),
        ("seed=1&seed=2", "only once"),
        ("weights=major%3Dfive", "valid number"),
        ("document=%00", "U+0000"),
    ],
)
def test_a_bad_choice_is_refused_with_its_cause(study, query, message):
    client = signed_in(study, "researcher")
    refusal = client.get(f"/api/v1/campaigns/study/report/?{query}")
    assert refusal.status_code == 400
    assert message in refusal.json()["detail"]
    assert message in client.get(f"/campaigns/study/report/?{query}", follow=True).text


def test_the_command_has_an_option_for_every_setting():
    options = typer.main.get_command(app).commands["report"].params
    assert {option.name for option in options} >= Settings.model_fields.keys()


def test_a_filtered_corpus_score_is_that_of_the_chosen_lines_alone(study):
    scoring.score_dataset(study.dataset, ["bleu", "chrf"], lambda share: None)
    found = build_report(study, Settings(domain=["news"]))["scores"]["sys0"]
    for name, score in found.items():
        alone = get_metric(name, "de").score(
            {"sys0": TEXTS.outputs["sys0"][:3]}, [TEXTS.references["ref"][:3]]
        )
        assert score == pytest.approx(alone.corpus["sys0"])
        assert score != pytest.approx(build_report(study)["scores"]["sys0"][name])
    assert len(found) == 2


def test_imported_scores_are_averaged_only_if_their_system_scores_were(imported):  # noqa: F811
    rows = "item,domain,system,output,annotator,score\n1,news,a,x,p,1\n2,talks,a,y,p,4\n"
    imported("study", ("ratings.csv", rows))
    imported("study", ("plain.seg.score", "a\t10\na\t20\n"), ("odd.seg.score", "a\t10\na\t20\n"))
    imported("study", ("odd.sys.score", "a\t17\n"))
    assert imported.report("study")["scores"]["a"] == {"plain": 15, "odd": 17}
    talks = imported.report("study", domain=["talks"])
    assert talks["scores"]["a"] == {"plain": 20}
    assert "odd" in talks["record"]["notes"][0]
    assert talks["criteria"]["score"]["systems"][0]["mean"] == 4
    with pytest.raises(InputError, match="source"):
        imported.report("study", min_length=1)


def test_domains_arrive_from_wmt_xml(imported, reference_data):  # noqa: F811
    imported("wmt", *(reference_data / "wmt22-xml-en-hr").glob("*.xml*"))
    segments = imported.campaign("wmt").dataset.segments
    domain = segments.first().domain
    kept = imported.report("wmt", domain=[domain])["campaign"]["segments"]
    assert 0 < kept == segments.filter(domain=domain).count() < segments.count()


def test_a_tie_between_equal_outputs_follows_the_filters():
    outputs = {"a": ["output 0"] * 4, "b": ["output 0", "output 1"] * 2}
    campaign = make_campaign("pairwise", replace(TEXTS, outputs=outputs), overlap=0)
    annotators(campaign)[0].work(lambda task: valid_answers(campaign.protocol, task))
    systems = build_report(campaign, Settings(document=["a"]))["criteria"]["preference"]["systems"]
    assert (systems[0]["n"], systems[0]["mean"]) == (2, 0.75)


def test_every_judgement_is_counted_or_named_as_left_out():
    campaign = make_campaign(texts=numbered_texts(1, 1), judgements_per_item=3)
    reviser, flagger, latecomer = annotators(campaign)
    [task], _, _ = reviser.tasks(), flagger.tasks(), latecomer.tasks()
    for rating in (1, 2, 4):
        reviser.submit(task, {"adequacy": [rating], "fluency": [1]}, active_seconds=rating)
    flagger.submit(task, flag="unclear")
    campaigns.set_state(campaign, "closed")
    latecomer.submit(task, {"adequacy": [2], "fluency": [2]})
    left_out = build_report(campaign)["record"]["exclusions"]
    assert left_out == {"superseded": 2, "flagged": 1, "surplus": 1} | dict.fromkeys(
        ["excluded", "withdrawn", "tutorial", "checks", "filtered"], 0
    )
    assert Observations(campaign).ratings(campaign.criteria[0]).seconds.tolist() == [7]


def test_tutorial_and_check_items_are_named_as_left_out(imported):  # noqa: F811
    rows = [
        f"p,{system},{item},{kind},eng,deu,50,{system}-doc,False,[],{item},{item}"
        for system, item, kind in [("a", 1, "TGT"), ("a", 1, "BAD"), ("ende-tutorial1", 2, "TGT")]
    ]
    imported("study", ("scores.csv", "\n".join(rows)))
    left_out = imported.report("study")["record"]["exclusions"]
    assert (left_out["tutorial"], left_out["checks"]) == (1, 1)


@pytest.mark.parametrize("protocol", ["adequacy-fluency", "pairwise", "mqm"])
def test_the_same_data_gives_the_same_report_after_an_archive(imported, protocol):  # noqa: F811
    campaign = make_campaign(protocol, numbered_texts(9), judgements_per_item=2)
    scoring.score_dataset(campaign.dataset, ["chrf"], lambda share: None)
    empty = build_report(campaign)["record"]["data_version"]
    for annotator in annotators(campaign):
        annotator.work(lambda task: valid_answers(campaign.protocol, task))
    imported("copy", ("a.evalsite.gz", b"".join(downloads.export_file(campaign, "archive").chunks)))
    original, copy = imported.report("study"), imported.report("copy")
    assert json.dumps(original).replace("study", "copy") == json.dumps(copy).replace(
        "study", "copy"
    )
    other_settings = imported.report("study", seed=5, annotator=["a01"])
    assert empty != original["record"]["data_version"] == other_settings["record"]["data_version"]


@pytest.mark.parametrize("choice", [{"annotator": ["a01"]}, {"exclude_annotator": ["a02"]}])
def test_an_imported_tie_between_equal_outputs_leaves_with_its_judge(imported, choice):  # noqa: F811
    header = (
        "srclang,trglang,srcIndex,segmentId,judgeID,system1Id,system1rank,system2Id,system2rank"
    )
    kim = ["1,1,Kim,A+B,1,C,2", "2,2,Kim,A,1,B,2"]
    lee = ["1,1,Lee,A+B,2,C,1", "3,3,Lee,A+C,1,B,2"]

    def matches(name, rows, **settings):
        lines = [f"fin,eng,{row},{number}" for number, row in enumerate(rows)]
        imported(name, ("ranks.csv", "\n".join([f"{header},rankingID", *lines])))
        found = imported.report(name, **settings)["criteria"]["preference"]
        return found["systems"], found["head_to_head"]

    assert matches("both", kim + lee, **choice) == matches("alone", kim)
