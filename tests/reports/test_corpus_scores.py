"""The n and interval of corpus scores, and the scores that are left out."""

import numpy as np
import pytest
from scipy import stats

from annotation.models import MetricScore
from annotation.reports.outline import all_tables
from metrics.scores import get_metric
from metrics.scores.significance import intervals
from tests.building import make_campaign, numbered_texts
from tests.importing.conftest import imported  # noqa: F401

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("error::RuntimeWarning")]


def score_table(report):
    return next(table for _, table in all_tables(report) if table.key == "metric")


def garbled(lines, **more):
    rng, words = np.random.default_rng(0), np.array([*"abcdefghijkl"])
    outputs = [" ".join(np.where(rng.random(12) < 0.2, "x", words)) for _ in range(lines)]
    references = {"ref": [" ".join(words)] * lines}
    return numbered_texts(lines, outputs={"one": outputs}, references=references, **more)


def test_intervals_agree_with_the_bootstrap_on_the_chosen_segments(imported):  # noqa: F811
    texts = garbled(150, domains=["news"] * 100 + ["talks"] * 50)
    make_campaign("da", texts)
    report = imported.report("study", ["bleu", "chrf", "ter"], domain=["news"])
    for name, found in report["score_estimates"]["one"].items():
        metric = get_metric(name, "de")
        scores = metric.score({"one": texts.outputs["one"][:100]}, [texts.references["ref"][:100]])
        low, high = intervals(metric, scores)["one"]
        assert found["interval"] == pytest.approx((low, high), abs=(high - low) / 10)
        assert (found["value"], found["n"]) == (report["scores"]["one"][name], 100)
    assert [bool(cell.interval) for cell in score_table(report).rows[0].cells] == [True] * 3


def test_copies_within_a_document_add_no_evidence(imported):  # noqa: F811
    texts = garbled(40, documents=[f"d{line // 4}" for line in range(40)])
    texts.outputs["one"] = np.repeat(texts.outputs["one"][:10], 4).tolist()
    make_campaign("da", texts)
    report = imported.report("study", ["ter"])
    each = [100 * line.count("x") / 12 for line in texts.outputs["one"][::4]]
    expected = stats.ttest_1samp(each, 0).confidence_interval()
    assert report["scores_resampled"] == "documents"
    assert report["score_estimates"]["one"]["ter"]["interval"] == pytest.approx(expected, abs=1)


def test_an_imported_score_has_an_interval_if_it_is_a_mean(imported):  # noqa: F811
    make_campaign("da", numbered_texts(12, 1))
    lines = "".join(f"sys0\t{score}\n" for score in range(12))
    imported("study", ("plain.seg.score", lines), ("odd.sys.score", "sys0\t17\n"))
    found = imported.report("study")["score_estimates"]["sys0"]
    expected = stats.ttest_1samp(range(12), 0).confidence_interval()
    assert found["plain"]["interval"] == pytest.approx(expected)
    assert [found["odd"][key] for key in ("value", "interval", "n")] == [17, None, None]


@pytest.mark.parametrize(
    ("name", "written", "is_ours"),
    [
        ("BLEU-refA", lambda score: f"{score:.1f}", True),
        ("sacrebleu", lambda score: f"{score / 100:.4f}", True),
        ("BLEU-refA", lambda score: f"{score + 0.0005:.8f}", True),
        ("BLEU-refA", lambda score: f"{score + 0.01:.3f}", False),
        ("BLEU-refA", lambda score: f"{score / 100:.1f}", False),
        ("other", lambda score: f"{score:.4f}", False),
    ],
)
def test_an_imported_score_that_we_reproduce_has_our_interval(imported, name, written, is_ours):  # noqa: F811
    make_campaign("da", garbled(40, domains=["news", "talks"] * 20))
    value = written(imported.report("study", ["bleu"])["scores"]["one"]["bleu"])
    imported("study", (f"{name}.sys.score", f"one\t{value}\n"))
    report = imported.report("study", ["bleu"])
    ours, theirs = (report["score_estimates"]["one"][metric] for metric in ("bleu", name))
    on_news = imported.report("study", ["bleu"], domain=["news"])["scores"]["one"]
    assert theirs["value"] == float(value)
    if is_ours:
        scale = round(theirs["value"] / ours["value"], 2)
        assert np.divide(theirs["interval"], scale) == pytest.approx(ours["interval"], abs=0.05)
        assert on_news[name] == pytest.approx(scale * on_news["bleu"])
    else:
        assert (theirs["interval"], name in on_news) == (None, False)
        assert "own metric of that name" in score_table(report).reasons[0]


@pytest.mark.parametrize(
    ("name", "lines", "scored"), [("ref", 3, False), ("Human", 20, False), ("Lucky", 3, True)]
)
def test_a_reference_has_no_score_against_itself(imported, name, lines, scored):  # noqa: F811
    texts = garbled(lines)
    texts.outputs[name] = texts.references["ref"]
    make_campaign("da", texts)
    report = imported.report("study", ["bleu"])
    assert report["scores"][name] == ({"bleu": pytest.approx(100)} if scored else {})
    assert (f"No scores for {name}." in score_table(report).note) != scored
    assert report["criteria"]["da"]["judged_references"] == [name]
    assert 0 < report["scores"]["one"]["bleu"] < 100
    assert MetricScore.objects.filter(system__name=name).exists() == scored


def test_an_imported_score_against_itself_is_left_out(imported, admin_client):  # noqa: F811
    make_campaign("da", numbered_texts(2, outputs={"one": ["a", "b"], "refB": ["c", "d"]}))
    lines = "one\t1\none\t2\nrefB\t9\nrefB\t9\n"
    imported("study", ("m-refB.seg.score", lines), ("m-src.seg.score", lines))
    assert imported.report("study")["scores"]["refB"] == {"m-src": 9}
    segment, _ = admin_client.get("/api/v1/campaigns/study/explore/").json()["results"]
    assert [[*one["scores"]] for one in segment["outputs"]] == [["m-refB", "m-src"], ["m-src"]]
