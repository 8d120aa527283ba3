"""The report's sections on agreement and on metrics, from small imported campaigns."""

import json
from urllib.parse import urlencode

import numpy as np
import pytest

from annotation.actions.running.families import set_families
from annotation.reports.document import build_report
from annotation.reports.outline import all_tables
from tests.building import annotators, make_campaign, numbered_texts, valid_answers
from tests.importing.conftest import imported  # noqa: F401

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("error::RuntimeWarning")]


def ratings(rows, name="ratings"):
    columns = "annotator", "item", "system", "quality", "type"
    return f"{name}.jsonl", "\n".join(
        json.dumps(dict(zip(columns, row, strict=False))) for row in rows
    )


def scores(score, systems):
    rows = (f"{item},s{one},{score(item, one)}" for item in range(1, 13) for one in range(systems))
    return "chrf.csv", "\n".join(["item,system,comet", *rows])


def estimates(part):
    """Every estimate anywhere in a part of the document."""
    if isinstance(part, dict) and part.keys() == {"value", "interval", "n", "reason"}:
        yield part
    elif isinstance(part, dict | list):
        for inner in part.values() if isinstance(part, dict) else part:
            yield from estimates(inner)


def check_explained(report):
    json.dumps(report, allow_nan=False)
    found = list(estimates(report["criteria"]))
    assert found
    assert all(one["interval"] or one["reason"] for one in found)
    for _, table in all_tables(report):
        assert all(len(row.cells) == len(table.columns) for row in table.rows)


@pytest.mark.parametrize(
    ("people", "systems", "rating", "statement"),
    [
        (1, 4, lambda item, system: (item + system) % 5, "No item was judged more than once."),
        (3, 1, lambda item, system: item % 5, "A correlation needs at least 3 systems."),
        (3, 4, lambda item, system: 3, "All ratings are the same"),
        (3, 4, lambda item, system: 3, "The human judgements do not vary"),
    ],
)
def test_thin_data_gives_a_statement(imported, people, systems, rating, statement):  # noqa: F811
    rows = [(f"p{p}", i + 1, f"s{s}", rating(i, s)) for p, i, s in np.ndindex(people, 12, systems)]
    imported("study", ratings(rows), scores(lambda item, system: item * system, systems))
    set_families(imported.campaign("study").dataset, {"s0": "llm"})
    report = imported.report("study")
    check_explained(report)
    assert any(statement in reason for _, table in all_tables(report) for reason in table.reasons)


@pytest.mark.parametrize("protocol", ["adequacy-fluency", "ranking", "mqm", "esa", "post-edit"])
@pytest.mark.parametrize("people", [0, 1, 2])
def test_every_kind_of_question_at_every_stage(imported, protocol, people):  # noqa: F811
    campaign = make_campaign(protocol, numbered_texts(2), judgements_per_item=2)
    for annotator in annotators(campaign)[:people]:
        annotator.work(lambda task: valid_answers(campaign.protocol, task))
    report = imported.report("study", ["bleu", "chrf"])
    check_explained(report)
    for criterion in report["criteria"].values():
        assert criterion["agreement"]["raw_agreement"]["value"] == (1 if people == 2 else None)


def test_a_slot_that_systems_share_is_one_item():
    texts = numbered_texts(4, outputs={name: ["output 1 here"] * 4 for name in "AB"})
    campaign = make_campaign("da", texts, judgements_per_item=2)
    for annotator in annotators(campaign):
        annotator.work(lambda task: {"da": [50]})
    assert build_report(campaign)["criteria"]["da"]["agreement"]["alpha"]["n"] == 4


def test_spans_agree_by_place_severity_and_category():
    campaign = make_campaign("mqm", numbered_texts(1, 1), judgements_per_item=2)
    omission = {"start": 0, "end": 6, "text": "output", "category": "Accuracy/Addition"}
    grammar = {"start": 3, "end": 8, "text": "put 0", "category": "Fluency/Grammar"}
    for annotator, span in zip(annotators(campaign), (omission, grammar), strict=True):
        annotator.work(lambda task, span=span: {"mqm": [[span | {"severity": "minor"}]]})
    criterion = build_report(campaign)["criteria"]["mqm"]
    found = [
        criterion["agreement"][f"{key}_f1"]["value"]
        for key in ("character", "severity", "category")
    ]
    assert found == pytest.approx([6 / 11, 6 / 11, 0])
    categories = criterion["agreement_details"]["categories"]
    assert [(one["name"], one["spans"]) for one in categories] == [("Accuracy", 1), ("Fluency", 1)]


def test_repeat_items_count_within_an_annotator_only(imported):  # noqa: F811
    firsts = [(who, item, "s0", item, "TGT") for who in ("kim", "lee") for item in (1, 2, 3, 4)]
    imported("study", ratings([*firsts, ("kim", 1, "s0", 1, "CHK"), ("kim", 2, "s0", 4, "CHK")]))
    criterion = imported.report("study")["criteria"]["quality"]
    assert criterion["agreement"]["raw_agreement"]["value"] == 1
    assert criterion["repeats"]["raw_agreement"]["value"] == 0.5
    assert [one["alpha"]["n"] for one in criterion["agreement_details"]["repeats"]] == [2]
    assert criterion["agreement_details"]["repeated_segments"] == [2]


def test_the_most_disputed_item_leads_with_its_answers(imported):  # noqa: F811
    rows = [("kim", 1, "A", 3), ("lee", 1, "A", 4), ("kim", 2, "B", 1), ("lee", 2, "B", 5)]
    imported("study", ratings(rows))
    worst, _ = imported.report("study")["criteria"]["quality"]["agreement_details"]["disputed"]
    assert (worst["segment"], worst["systems"], worst["gap"]) == (2, ["B"], 4)
    assert list(worst["answers"].values()) == [1, 5]


def test_a_metric_that_punishes_a_family_is_found_out(imported):  # noqa: F811
    rows = [("kim", i + 1, f"s{s}", 10 * s + (i * s) % 7) for i, s in np.ndindex(12, 8)]
    imported("study", ratings(rows))
    set_families(imported.campaign("study").dataset, {"s3": "rule-based", "s5": "rule-based"})
    # An import makes these systems afresh, and their families must last.
    imported("study", scores(lambda item, system: system - 2 * (system in (3, 5)), 8))
    bias = imported.report("study")["criteria"]["quality"]["family_bias"]["comet"]["rule-based"]
    assert bias["interval"][0] < -20 < bias["interval"][1] < 0


@pytest.mark.parametrize("name", ["ref", "Translator"])
def test_a_judged_reference_is_never_scored_against_itself(imported, name):  # noqa: F811
    texts = numbered_texts(systems=3)
    texts.outputs[name] = texts.references["ref"]
    campaign = make_campaign("da", texts)
    annotators(campaign)[0].work(lambda task: valid_answers(campaign.protocol, task))
    correlation = imported.report("study", ["chrf"])["criteria"]["da"]["correlation"]["chrf"]
    assert correlation["system_pearson"]["n"] == 3


def test_every_link_of_the_tables_opens_in_the_explorer(imported, admin_client):  # noqa: F811
    rows = [(f"p{p}", i + 1, f"s{s}", (i * p + s) % 5) for p, i, s in np.ndindex(2, 12, 5)]
    imported("study", ratings(rows), scores(lambda item, system: item * system, 5))
    imported("study", ("odd.sys.score", "s0\t1\ns1\t3\ns2\t2\ns3\t7\ns4\t5\n"))
    set_families(imported.campaign("study").dataset, {"s0": "llm", "s1": "llm"})
    tables = {table.key: table for _, table in all_tables(imported.report("study"))}
    for key in ("metric", "system_pearson_tests", "family_bias", "differences"):
        assert all(row.link for row in tables[key].rows)
    parts = (one for table in tables.values() for row in table.rows for one in (row, *row.cells))
    links = {urlencode(one.link, True) for one in parts if one.link}
    assert "metric=comet&sort=metric&system=s0&system=s1" in links
    assert "system=s1&metric=comet&sort=worst" in links
    assert "sort=annotators&annotator=a01&annotator=a02" in links
    for link in links:
        assert (
            admin_client.get(f"/campaigns/study/explore/?criterion=quality&{link}").status_code
            == 200
        )


def test_every_figure_has_a_ceiling_or_a_reason(imported):  # noqa: F811
    given = np.random.default_rng(0).integers(0, 60, (3, 12, 6)) + 9 * np.arange(6)
    rows = [(f"p{p}", i + 1, f"s{s}", int(given[p, i, s])) for p, i, s in np.ndindex(given.shape)]
    imported("study", ratings(rows), scores(lambda item, system: item * system, 6))
    report = imported.report("study")
    ceiling, figures = (report["criteria"]["quality"][key] for key in ("ceiling", "correlation"))
    assert ceiling.keys() == figures["comet"].keys()
    assert [key for key, one in ceiling.items() if not one["interval"]] == ["system_soft_accuracy"]
    cronbach = 3 / 2 * (1 - given.var(axis=(1, 2)).sum() / given.sum(axis=0).var())  # ICC(3, k)
    assert ceiling["segment_pearson"]["value"] ** 2 == pytest.approx(cronbach)
    tables = {table.key: table for _, table in all_tables(report)}
    for key in ("correlation", "system_correlation", "segment_correlation", "segment_accuracy"):
        assert tables[key].rows[-1].name == "Human ceiling"
        assert all(row.link for row in tables[key].rows)
    assert "Soft accuracy has no ceiling" in tables["correlation"].reasons[0]


def test_the_accuracy_ceiling_is_the_root_of_agreement_on_pairs(imported):  # noqa: F811
    given = {"kim": (1, 2, 3), "lee": (2, 5, 5)}  # alike on two pairs of three
    rows = [(who, i + 1, f"s{s}", given[who][s]) for who in given for i, s in np.ndindex(12, 3)]
    imported("study", ratings(rows), scores(lambda item, system: item * system, 3))
    ceiling = imported.report("study")["criteria"]["quality"]["ceiling"]["segment_acc_eq"]
    assert (ceiling["value"], ceiling["n"]) == (pytest.approx((2 / 3) ** 0.5), 12)


def test_preferences_show_their_mean(imported):  # noqa: F811
    campaign = make_campaign("pairwise", numbered_texts(4, 2), judgements_per_item=2)
    kim, lee = annotators(campaign)[:2]
    answers = iter([[1, 1]] * 5 + [[1, 2]] * 3)
    for annotator in (kim, lee):
        annotator.work(lambda task: {"preference": next(answers)})
    report = imported.report("study", ["chrf"])
    criterion = report["criteria"]["preference"]
    # Kim ties every pair. Doing so is right 5 times in 8, which is above the root of agreement.
    assert criterion["ceiling"]["segment_acc_eq"]["value"] is None
    table = next(table for _, table in all_tables(report) if table.main)
    at = [column.key for column in table.columns].index("mean")
    assert [row.cells[at].value for row in table.rows] == [s["mean"] for s in criterion["systems"]]


def test_the_system_ceiling_is_split_half_reliability_without_references(imported):  # noqa: F811
    given = np.random.default_rng(0).integers(0, 60, (2, 12, 7)) + 4 * np.arange(7)
    names = [*(f"s{system}" for system in range(6)), "refA"]
    rows = [(f"p{p}", i + 1, names[s], int(given[p, i, s])) for p, i, s in np.ndindex(given.shape)]
    scored = "".join(f"s{system}\t{system**2}\n" for system in range(6))
    imported("study", ratings(rows), ("m-refA.sys.score", scored))
    r = np.corrcoef(given.mean(axis=1)[:, :6])[0, 1]
    ceiling = imported.report("study")["criteria"]["quality"]["ceiling"]["system_pearson"]
    assert (ceiling["value"], ceiling["n"]) == (pytest.approx((2 * r / (1 + r)) ** 0.5), 6)
