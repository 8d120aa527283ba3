"""Real files from shared tasks and papers, from import to report."""

import gzip
import json
from collections import Counter

import pytest

from annotation.reports.exports.judgements import records
from tests.building import Annotator


def test_mqm_with_three_raters(imported, published):
    folder, expected = published("mqm-3raters-ende")
    [outcome] = imported("mqm", *folder.glob("*.tsv.gz"))
    assert outcome.judgements == {"scored": 3 * 1040}
    for weights, check in [
        ("wmt24", "source_issue_and_reinterpretation_weigh_0"),
        ("wmt21", "every_error_counts"),
    ]:
        criterion = imported.report("mqm", weights=weights)["criteria"]["mqm"]
        means = {system["name"]: system["mean"] for system in criterion["systems"]}
        assert means == pytest.approx(expected[check]["system_mqm"])
        assert criterion["agreement"]["alpha"]["value"] == pytest.approx(
            expected[check]["alpha_interval"]
        )


def test_mqm_of_ted_talks_keeps_every_span_on_its_words(imported, published):
    folder, expected = published("mqm-ted-ende")
    imported("ted", folder / "mqm_ted_ende.tsv.gz")
    rows = list(records(imported.campaign("ted")))
    spans = [(row, span) for row in rows for span in row["answers"]["mqm"]]
    assert len(rows) == expected["counts"]["systems"] * expected["counts"]["segments"]
    assert Counter(span["severity"] for _, span in spans) == {"minor": 2164, "major": 1867}
    assert all(
        row[span["side"]][span["start"] : span["end"]] == span["text"] for row, span in spans
    )
    assert imported.figures("ted", "mqm")["Nemo"] == pytest.approx(2.14, abs=0.005)


@pytest.mark.parametrize(
    ("file", "check"), [("collapsed.", "kappa_inter_collapsed"), ("", "kappa_inter_expanded")]
)
def test_wmt15_rankings(imported, published, file, check):
    folder, expected = published("rank-wmt15-fi-en")
    path = folder / f"wmt15.{file}fin-eng.csv.gz"
    [outcome] = imported("wmt15", path)
    rows = gzip.decompress(path.read_bytes()).decode().split()[1:]
    assert outcome.judgements == {"scored": len({row.rpartition(",")[2] for row in rows})}
    assert len(rows) == expected["counts"]["collapsed_rows" if file else "expanded_rows"]
    report = imported.report("wmt15")
    criterion = report["criteria"]["preference"]
    assert len(report["annotators"]) == expected["counts"]["judges"]
    assert criterion["agreement"]["wmt_kappa"]["value"] == pytest.approx(
        expected[check]["kappa"], abs=0.0005
    )
    if not file:
        wins = {system["name"]: system["expected_wins"] for system in criterion["systems"]}
        assert wins == pytest.approx(expected["expected_wins"])


def test_gec_rankings_with_their_outputs_and_metrics(imported, published):
    folder, expected = published("rank-gec2015")
    [outcome] = imported("gec", folder / "judgments.xml")
    assert outcome.judgements == {"scored": 2319 - 13, "skipped": 13}
    imported("gec", *folder.glob("outputs/*"), *folder.glob("metrics/*"))
    criterion = imported.report("gec")["criteria"]["preference"]
    assert sum(system["n"] for system in criterion["systems"]) == 2 * expected["counts"]["expanded"]
    assert imported.figures("gec", "preference", "expected_wins") == pytest.approx(
        expected["expected_wins"], abs=0.0005
    )
    assert [metric["system_pearson"]["n"] for metric in criterion["correlation"].values()] == [
        13
    ] * 4
    # The file groups the systems that gave the same text, which shows that the lines are right.
    texts = {}
    for row in records(imported.campaign("gec")):
        texts.setdefault((row["judgement"], row["position"]), set()).add(row["output"].strip())
    assert sum(len(group) > 1 for group in texts.values()) < len(texts) / 100


def test_direct_assessment_in_one_direction_of_two(imported, published):
    folder, _ = published("da-wmt21-xh-zu")
    imported("da", folder / "ad-good-raw-redup.csv", lang="xh-zu")
    assert imported.figures("da", "score")["HuaweiTSC.2"] == pytest.approx(68.38, abs=0.005)
    assert imported.figures("da", "score", "z")["Online-G.4"] == pytest.approx(-1.135, abs=0.0005)


def test_appraise_document_scores_and_repeated_saves(imported, published):
    folder, expected = published("da-appraise-wmt22-eng-deu")
    imported("da", folder / "calibration.csv")
    criteria = imported.report("da")["criteria"]
    assert criteria["da"]["agreement"]["alpha"]["value"] == pytest.approx(
        expected["agreement"]["alpha_interval_raw"]
    )
    assert criteria["da"]["agreement"]["alpha"]["n"] == expected["agreement"]["items"]
    assert list(criteria) == ["da", "document_score"]


@pytest.mark.parametrize("texts_first", [True, False])
def test_esa_and_its_texts_in_either_order(imported, published, texts_first):
    folder, expected = published("esa-wmt24-en-hi")
    steps = [
        [folder / "source.txt", folder / "en-hi.docs", *folder.glob("outputs/*")],
        [folder / "wave2.csv"],
    ]
    outcomes = [imported("esa", *files) for files in (steps if texts_first else steps[::-1])]
    counts, [outcome] = expected["import"], outcomes[texts_first]
    assert outcome.judgements["scored"] == counts["kept"]
    assert outcome.judgements["tutorial"] == counts["tutorial"]
    assert sum(outcome.judgements.values()) == counts["rows"]
    assert imported.figures("esa", "esa") == pytest.approx(expected["system_scores"]["micro"])

    every = list(records(imported.campaign("esa")))
    marks = [span for row in every for span in row["answers"]["esa_spans"]]
    assert len(marks) == counts["spans"]
    assert sum(span["side"] == "missing" for span in marks) == counts["missing_markers"]
    rows = [row for row in every if row["status"] == "scored"]
    documents = (folder / "en-hi.docs").read_text().splitlines()
    assert all(documents[row["segment"] - 1].endswith(f"\t{row['document']}") for row in rows)
    spans = [(row["output"], span) for row in rows for span in row["answers"]["esa_spans"]]
    placed = [(text, span) for text, span in spans if span["text"]]
    assert len(placed) == sum(counts["span_end_minus_text_length_clipped_to_2"].values())
    assert all(text[span["start"] : span["end"]] == span["text"] for text, span in placed)
    assert {one["checks"] for one in imported.report("esa")["annotators"]} >= {"passed"}


@pytest.mark.parametrize("batches_first", [True, False])
def test_esa_scores_find_their_segments_through_the_batches(imported, published, batches_first):
    folder, expected = published("esa-wmt23-en-de")
    files = [folder / "batches_wmt23_en-de_esa.json.gz", folder / "240315rc5ESA.scores.csv"]
    for file in files if batches_first else files[::-1]:
        imported("esa", file)
    batches = json.loads(gzip.decompress(files[0].read_bytes()))
    released = (folder / "en-de.ESA-1.seg.score").read_text().splitlines()
    by_system = {}
    for system, score in map(str.split, released):
        by_system.setdefault(system, []).append(score)
    want = Counter()
    for item in {
        item["_item"]: item
        for batch in batches
        for item in batch["items"]
        if item["itemType"] == "TGT" and "_item" in item
    }.values():
        system, line, _ = item["_item"].split(" | ")
        if (score := by_system[system][int(line)]) != "None":
            want[item["targetID"], item["sourceText"], item["targetText"], float(score)] += 1
    rows = [row for row in records(imported.campaign("esa")) if row["status"] == "scored"]
    assert len(rows) == expected["import_ESA-1"]["kept"]
    assert (
        Counter(
            (row["system"], row["source"], row["output"], row["answers"]["esa"]) for row in rows
        )
        == want
    )


def test_wmt23_metric_scores_correlate_as_published(imported, published, reference_data):
    folder, _ = published("meta-eval-wmt23-en-de")
    scores = [*folder.glob("human-scores/*"), *folder.glob("metric-scores/*/*")]
    imported("meta", *scores)
    imported("meta", *(reference_data / "wmt23-en-de").glob("*/*"))
    report = imported.report("meta", metrics=["chrf"])
    # One system's official score counts its file's byte order mark.
    assert report["score_estimates"]["ONLINE-A"]["chrF-refA"]["interval"]
    correlation = report["criteria"]["mqm"]["correlation"]
    for metric in ("chrf", "chrF-refA"):
        figures = [
            correlation[metric][key]["value"]
            for key in ("system_pearson", "segment_pearson", "segment_acc_eq")
        ]
        assert figures == pytest.approx([0.866, 0.232, 0.519], abs=0.0005)


def test_wide_tables_with_a_column_for_each_annotator(imported, published):
    folder, expected = published("adequacy-fluency-fa-en")
    for short, criterion in [("ad", "adequacy"), ("fl", "fluency")]:
        [outcome] = imported(
            "fa", folder / f"fa-en.{short}.annot.raw.csv", criterion=criterion, system="mt"
        )
        assert outcome.judgements == {"scored": expected[short]["ratings"]}
    imported(
        "fa",
        ("source.fa", (folder / "ted_test1_en-fa.raw.fa").read_bytes()),
        ("mt.en", (folder / "fa-en.general-rm1.tok.en").read_bytes()),
    )
    criteria = imported.report("fa")["criteria"]
    for short, name in [("ad", "adequacy"), ("fl", "fluency")]:
        assert criteria[name]["agreement"]["alpha"]["value"] == pytest.approx(
            expected[short]["alpha_interval_raw"]
        )
        assert criteria[name]["systems"][0]["mean"] == pytest.approx(
            expected[short]["raw_mean_of_segment_means"]
        )
    assert next(records(imported.campaign("fa")))["output"].startswith("allison hunt")


@pytest.mark.parametrize(
    ("file", "criterion", "offset"), [("likert", "score", 0), ("rank", "rank", 1)]
)
def test_long_tables_by_document(imported, published, file, criterion, offset):
    folder, expected = published("likert-vs-rank-coherence")
    imported("table", folder / f"{file}_coherence_cnn_dm.csv")
    found = imported.report("table")["criteria"][criterion]
    means = {system["name"]: system["mean"] + offset for system in found["systems"]}
    assert means == pytest.approx(expected[file]["mean"], abs=0.005)
    assert found["systems"][0]["name"] == "BART"
    assert found["agreement"]["alpha"]["value"] == pytest.approx(
        expected[file]["alpha_ordinal"], abs=0.005
    )


def test_summary_ratings_reshaped_to_a_row_for_each_rater(imported, published):
    folder, expected = published("likert-dialsummeval")
    summaries = map(
        json.loads, gzip.decompress((folder / "human_judgment.jsonl.gz").read_bytes()).splitlines()
    )
    rows = [
        {
            "id": one["id"],
            "system": one["model_id"],
            "source": one["dialogue"],
            "output": one["summary"],
            "annotator": f"r{rater}",
            **ratings,
        }
        for one in summaries
        for rater, ratings in enumerate(one["annotations"])
    ]
    imported(
        "dial", ("ratings.jsonl", "\n".join(map(json.dumps, rows))), folder / "metric_scores.csv"
    )
    report = imported.report("dial")
    assert (report["campaign"]["segments"], report["campaign"]["judgements"]) == (
        100,
        3 * expected["counts"]["rows"],
    )
    assert sorted(report["criteria"]) == ["coherence", "consistency", "fluency", "relevance"]
    assert {
        one["segment_pearson"]["n"] for one in report["criteria"]["fluency"]["correlation"].values()
    } == {1400}


def test_best_and_worst_ballots_reshaped_to_votes(imported, published):
    folder, expected = published("best-worst-cnn")
    rows = [
        {
            "item": item,
            "system": system,
            "annotator": f"r{number}",
            "best": int(system in ballot["best_summary"]),
            "worst": int(system in ballot["worst_summary"]),
        }
        for item, article in json.loads((folder / "cnn_human.json").read_text()).items()
        for number, ballot in enumerate(article["annotators"])
        for system in ("gpt3", "brio", "t0")
    ]
    imported("votes", ("votes.json", json.dumps(rows)), columns=["best=rating", "worst=rating"])
    for name in ("best", "worst"):
        votes = {system: 300 * share for system, share in imported.figures("votes", name).items()}
        assert votes == pytest.approx(expected["votes"][f"{name}_summary"]["votes"])


def test_wmt_xml_scores_as_published(imported, published):
    folder, expected = published("wmt22-xml-en-hr")
    [outcome] = imported("xml", *folder.glob("*.xml.gz"))
    assert [outcome.contents[key] for key in ("segments", "systems", "references")] == [1671, 9, 2]
    scores = imported.report("xml", metrics=["bleu"])["scores"]
    assert {system: one["bleu"] for system, one in scores.items()} == pytest.approx(
        expected["corpus_bleu_chrf"]["bleu-all"]
    )


def test_sgml_files_one_at_a_time(imported, published):
    folder, _ = published("sgml")
    for file in sorted(folder.glob("newstest2019*")):
        imported("sgml", file)
    report = imported.report("sgml", metrics=["bleu"])
    assert report["campaign"]["segments"] == 43
    assert [list(scores) for scores in report["scores"].values()] == [["bleu"]] * 3


def middling(question, task):
    count = len(task["outputs"]) // (len(task["segments"]) if question.per == "document" else 1)
    return {"scale": [50] * count, "spans": [[]] * count, "preference": [1] * count}[question.kind]


@pytest.mark.parametrize(
    ("pattern", "outputs"),
    [
        ("Direct/*", 100),
        ("Document/*", 100),
        ("DocumentSQM+Context/*", 100),
        ("MQM+ESA/*_esa.json", 200),
        ("MQM+ESA/*_mqm.json", 200),
        ("Pairwise/*", None),
        ("PairwiseDocument/*", 200),
        ("2012/*ranking-task.xml", None),
        ("2012/*hit.xml", None),
    ],
)
def test_appraise_campaigns_can_be_judged_at_once(imported, reference_data, pattern, outputs):
    files = sorted((reference_data / "appraise-campaigns").glob(pattern))
    outcomes = imported("moved", *files)
    assert "nothing is added" in " ".join(map(str, imported("moved", *files)))
    campaign = imported.campaign("moved")
    questions = campaign.protocol.questions
    tasks = Annotator(campaign.annotators[0]).work(
        lambda task: {one.name: middling(one, task) for one in questions}
    )
    counts = sum((Counter(outcome.contents) for outcome in outcomes), Counter())
    items = counts["scored items"] + counts["tutorial items"] + counts["check items"]
    assert sum(len(task["outputs"]) for task in tasks) == items == (outputs or items)
    assert bool(tasks[0].get("note")) == bool(counts["tutorial items"])
    rows = [row for row in records(campaign) if row["status"] == "scored"]
    assert (
        len({(row["task"], row["segment"], row["position"]) for row in rows})
        == counts["scored items"]
    )
    assert {row["system"] for row in rows} == set(imported.report("moved")["campaign"]["systems"])
