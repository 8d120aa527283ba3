"""Which metrics a campaign offers, and when their stored scores are reused."""

import json
import time

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.actions import scoring
from annotation.actions.importing.files import import_more, import_new
from annotation.actions.scoring import jobs
from annotation.errors import InputError
from annotation.formats.hints import typed_hints
from annotation.models import Dataset, MetricScore
from annotation.reports.exports.archive import archive_chunks
from annotation.reports.recipes import recipes
from annotation.reports.stored_scores import stored_scores
from metrics.scores import METRICS, get_metric
from tests.building import make_campaign, numbered_texts, upload
from tests.running import Site

LATE = ("late.txt", "".join(f"output 4 of line {line}\n" for line in range(1, 7)))


def text_file(text):
    return SimpleUploadedFile("text.txt", text.encode())


def add(campaign, *file):
    import_more(campaign, [upload(*file)], typed_hints())


@pytest.fixture
def with_extra(monkeypatch):
    monkeypatch.setattr("metrics.scores.neural.base.missing_extra", lambda: "")


def test_every_metric_says_what_it_needs(api, monkeypatch):
    monkeypatch.setattr("metrics.scores.neural.base.missing_extra", lambda: "Install it.")
    make_campaign(texts=numbered_texts(references={}))
    states = api.states()
    assert states.keys() == {*METRICS, "hter", "llm-rubric-adequacy", "llm-rubric-fluency"}
    assert [states[name] for name in ("bleu", "perplexity", "ibm1", "llm-da")] == [
        *("needs a reference", "needs the extra", "needs training text", "needs an endpoint")
    ]
    assert api.post("scoring", metrics=["perplexity"]).json() == {"detail": "Install it."}


def test_options_hold_for_a_late_system_which_alone_is_scored(api):
    campaign = make_campaign()
    usual = api.score("rouge1")
    recall = api.score("rouge1", options={"rouge1": {"measure": "recall"}})
    assert recall["signature"] != usual["signature"]
    earlier = set(MetricScore.objects.values_list("pk", flat=True))
    add(campaign, *LATE)
    api.work()
    assert earlier < set(MetricScore.objects.values_list("pk", flat=True))
    assert api.get("metrics/rouge1")["corpus"]["late"] == pytest.approx(100 * 4 / 6)


def test_a_late_system_after_an_upgrade_renews_all_scores(api):
    campaign = make_campaign()
    signature = api.score("bleu")["signature"]
    MetricScore.objects.filter(metric="bleu").update(signature="BLEU|version:0")
    add(campaign, *LATE)
    api.work()
    assert [one.signature for one in MetricScore.objects.filter(metric="bleu")] == [signature] * 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bleu": {"smooth": "well"}}, "Choose from"),
        ({"bleu": {"smooth_value": 1}}, "goes with"),
        ({"bleu": {"colour": "red"}}, "no option"),
        ({"chrf": {}}, "not asked for"),
        ({"bleu": "exp"}, "an object"),
    ],
)
def test_bad_options_are_refused_at_once_and_lose_nothing(api, options, message):
    make_campaign()
    before = api.score("bleu")
    refusal = api.post("scoring", metrics=["bleu"], options=options)
    assert refusal.status_code == 400
    assert message in refusal.text
    assert api.get("metrics/bleu") == before


def test_only_the_administrators_models_are_offered(api, with_extra, monkeypatch, tmp_path):
    campaign = make_campaign()
    usual = get_metric("bertscore", "de").model
    assert api.get("metrics/bertscore")["options"]["model"]["choices"] == [usual]
    monkeypatch.setenv("EVALSITE_BERTSCORE_MODELS", "one, two")
    for model, status in [("two", 202), (usual, 400), (str(tmp_path), 400)]:
        options = {"bertscore": {"model": model}}
        assert api.post("scoring", metrics=["bertscore"], options=options).status_code == status

    system = campaign.dataset.contestants.first()  # as an edited archive could leave it
    MetricScore.objects.create(system=system, metric="bertscore", options={"model": str(tmp_path)})
    with pytest.raises(InputError, match="Choose from: one, two"):
        scoring.score_dataset(campaign.dataset, ["bertscore"], lambda share: None)
    monkeypatch.setenv("EVALSITE_BERTSCORE_MODELS", "")
    assert api.states()["perplexity"] == "not scored"
    assert "EVALSITE_BERTSCORE_MODELS" in api.get("metrics/bertscore")["obstacle"]


def test_training_text_serves_a_dataset_without_references_and_its_archive(api):
    campaign = make_campaign(texts=numbered_texts(references={}))
    lines = ["output 1 of line 2", "output 1 of line 3", "line of output"]
    first = api.score("ngram-perplexity", train=text_file("\n".join(lines)))
    metric = get_metric("ngram-perplexity", "de")
    metric.train(lines)
    assert first["corpus"] == metric.score(numbered_texts().outputs).corpus

    archive = upload("study.evalsite", b"".join(archive_chunks(campaign)))
    copy, _ = import_new("copy", [archive], typed_hints())
    add(copy, *LATE)
    api.work()
    stored = MetricScore.objects.filter(system__dataset=copy.dataset)
    assert [score.signature for score in stored] == [first["signature"]] * 4

    second = api.score("ngram-perplexity", train=text_file("something else entirely"))
    assert second["signature"] != first["signature"]


def test_the_report_command_takes_options_and_training_text_and_keeps_them(tmp_path):
    site = Site(tmp_path)
    site.run("import", "study", "--ref", "sys0.txt", *site.numbered_files(2, 2))
    chosen = ["--metrics", "bleu,ngram-perplexity", "--option", "bleu.smooth=none"]
    first = json.loads(site.run("report", "study", *chosen, "--train", "sys1.txt"))["signatures"]
    assert "smooth:none" in first["bleu"]
    later = json.loads(site.run("report", "study"))["signatures"]
    assert later == first | {"chrf": later["chrf"]}


def test_parallel_text_must_line_up(api):
    make_campaign()
    refusal = api.post("scoring", metrics=["ibm1"], train=text_file("a\nb"))
    assert "source too" in refusal.text
    files = {"train": text_file("a\nb"), "train_source": text_file("c")}
    assert "has 2 lines" in api.post("scoring", metrics=["ibm1"], **files).text
    files = {"train": text_file("output of line"), "train_source": text_file("source of line")}
    assert api.score("ibm1", **files)["state"] == "scored"


def test_a_reference_is_scored_only_without_references(api):
    texts = numbered_texts()
    make_campaign(texts=numbered_texts(outputs=texts.outputs | texts.references))
    assert api.score("bleu")["unscored"] == ["ref"]
    assert api.score("ngram-perplexity", train=text_file("output of line"))["unscored"] == []


@pytest.mark.parametrize(
    ("name", "options"), [("bleu", {"smooth": "floor"}), ("ter", {}), ("rouge1", {})]
)
def test_a_corpus_score_can_be_had_for_some_segments(api, name, options):
    outputs = ["a b c d", "a b x d e", "b", "d c b a"]
    references = ["a b c d", "a b c d e f", "a b", "a b c d"]
    make_campaign(texts=numbered_texts(4, outputs={"one": outputs}, references={"r": references}))
    api.score(name, options={name: options})
    expected = get_metric(name, "de", **options).score({"one": outputs[1::2]}, [references[1::2]])
    dataset = Dataset.objects.get()
    stored = recipes(dataset, stored_scores(dataset))[name]["one"]
    assert stored.corpus_on(np.array([2, 4])) == pytest.approx(expected.corpus["one"])
    assert stored.corpus_on(np.array([5])) is None


def test_a_score_on_part_of_the_test_set_says_so(api):
    make_campaign(texts=numbered_texts(3, references={"r": ["a b", None, "c d"]}))
    [note] = api.score("bleu")["notes"]
    assert "Segments scored: 2." in note
    assert api.score("ngram-perplexity", train=text_file("output 0 1 2 of line"))["notes"] == []


def test_broken_outputs_are_flagged_by_line(api):
    source = "This sentence was never translated at all."
    texts = numbered_texts(
        3,
        sources=[source] * 3,
        references={"ref": ["Dieser Satz wurde nie übersetzt."] * 3},
        outputs={"one": ["und wieder " * 40, "", source]},
    )
    make_campaign(texts=texts)
    flags = api.get("metrics")["flags"]
    assert flags == {"one": {"runaway": [1], "empty": [2], "untranslated": [3]}}


def test_a_job_that_reports_nothing_keeps_its_heartbeat(transactional_db, monkeypatch):
    job = make_campaign().dataset.jobs.get()
    beats = set()

    def silent_work(*arguments):
        deadline = time.monotonic() + 20
        while len(beats) < 3 and time.monotonic() < deadline:
            job.refresh_from_db()
            beats.add(job.heartbeat_at)
            time.sleep(0.01)

    monkeypatch.setattr(jobs, "HEARTBEAT_SECONDS", 0.02)
    monkeypatch.setattr(jobs.runs, "score_dataset", silent_work)
    scoring.run_scoring.call(job.pk)
    assert len(beats) == 3


@pytest.mark.neural
def test_an_offered_model_scores_a_campaign_without_references(api, monkeypatch):
    model = "distilbert/distilgpt2"
    monkeypatch.setenv("EVALSITE_PERPLEXITY_MODELS", model)
    outputs = {"fluent": ["The cat sat on the mat.", ""], "jumbled": ["Mat the on sat.", "Of a."]}
    make_campaign(texts=numbered_texts(2, references={}, outputs=outputs), lang=("de", "en"))
    scored = api.score("perplexity")
    expected = get_metric("perplexity", "en", model=model).score(outputs)
    assert scored["corpus"] == pytest.approx(expected.corpus)
    assert (scored["signature"], scored["notes"]) == (expected.signature, list(expected.notes))
