"""The systems section, from annotators' answers to the document and its tables."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import TER

from annotation.actions.importing.files import import_new
from annotation.formats.hints import typed_hints
from annotation.protocols.text import Text
from annotation.reports.document import build_report
from annotation.reports.settings import Settings
from annotation.reports.tables.systems import tables
from tests.building import annotators, make_campaign, numbered_texts, upload, valid_answers

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("error::RuntimeWarning")]


def judged(protocol, answer, texts=None, **design):
    campaign = make_campaign(protocol, texts or numbered_texts(12, 2), overlap=0, **design)
    annotators(campaign)[0].work(answer)
    return campaign


def section(campaign, **settings):
    """The one criterion, with its systems by name and its tables by key."""
    report = json.loads(json.dumps(build_report(campaign, Settings(**settings)), allow_nan=False))
    criterion = next(iter(report["criteria"].values()))
    found = {table.key: table for table in tables(criterion, report)}
    assert all(len(row.values) == len(one.columns) for one in found.values() for row in one.rows)
    return criterion, {system["name"]: system for system in criterion["systems"]}, found


def marks(task):
    """In every fourth segment, sys1 has five errors. A source has four words."""
    _, system, _, _, line = task["outputs"][0]["text"].split()
    output = {"start": 0, "end": 6, "text": "output"}
    source = {"side": "source", "start": 0, "end": 6, "text": "source"}
    errors = [
        source | {"category": "Accuracy/Omission", "severity": "major"},
        source | {"category": "Source error", "severity": "major"},
        output | {"category": "Fluency/Punctuation", "severity": "minor"},
        output | {"category": "Fluency/Punctuation", "severity": "minor"},
        output | {"category": "Style/Awkward", "severity": "minor"},
    ]
    return {"mqm": [errors if system == "1" and int(line) % 4 == 0 else []]}


@pytest.mark.parametrize(
    ("weights", "penalty"),
    [(None, 6.2), ("wmt21", 11.2), ("major=10,minor=1,minor/Style=0,minor/Stile=7", 22)],
)
def test_weights(weights, penalty):
    _, systems, found = section(judged("mqm", marks), weights=weights)
    assert systems["sys1"]["score"] == pytest.approx(penalty / 4)
    assert systems["sys1"]["per_word_score"] == pytest.approx(100 * (1 - penalty / 16))
    assert ("No error matches these rules: minor/Stile." in found["system"].note) == (penalty == 22)


def test_pass_mark_j2450_and_errors():
    campaign = judged("mqm", marks)
    criterion, systems, found = section(campaign)
    assert [systems[name]["passes"] for name in ("sys0", "sys1")] == [True, False]
    assert section(campaign, pass_mark=61.25)[1]["sys1"]["passes"]
    assert found["per_word"].rows[0].values[1] == "pass, not certain"
    # A serious omission is 4 and a minor punctuation error 1; style and the source are free.
    assert systems["sys1"]["j2450"] == pytest.approx(6 / 16)
    assert criterion["j2450_unscored"] == 6
    errors = {(one["category"], one["severity"]): one["systems"] for one in criterion["errors"]}
    assert [errors[None, one]["sys1"]["count"] for one in ("major", "minor")] == [6, 9]
    commas = errors["Fluency/Punctuation", "minor"]
    assert [(one["value"], one["n"]) for one in commas.values()] == [(0, 12), (50, 12)]
    assert commas["sys0"]["interval"][1] > 0


def test_without_sources_there_is_no_score_per_word():
    texts = numbered_texts(12, 2, sources=None)
    campaign = judged("mqm", lambda task: {"mqm": [[]]}, texts, show="reference")
    system = section(campaign)[1]["sys0"]
    assert (system["per_word_score"], system["passes"]) == (None, None)
    assert "source" in system["figures"]["per_word_score"]["reason"]


def test_hter_counts_a_moved_phrase_once_and_time_is_per_system():
    def edited(text):
        words = text.split()
        return (
            text if words[1] == "0" else " ".join(words[2:] + words[:2] + ["too"] * int(words[4]))
        )

    campaign = make_campaign("post-edit", numbered_texts(12, 2), overlap=0)
    annotator = annotators(campaign)[0]
    while tasks := annotator.tasks():
        for task in tasks:
            text = task["outputs"][0]["text"]
            seconds = 8 if edited(text) == text else 20
            annotator.submit(task, {"post_edit": [edited(text)]}, active_seconds=seconds)
    _, systems, _ = section(campaign)
    outputs = numbered_texts(12, 2).outputs["sys1"]
    each = [TER().sentence_score(text, [edited(text)]).score for text in outputs]
    assert each[0] == pytest.approx(100 * 2 / 6)
    assert systems["sys1"]["score"] == pytest.approx(sum(each) / 12)
    assert systems["sys1"]["hter"] == pytest.approx(
        TER().corpus_score(outputs, [[*map(edited, outputs)]]).score
    )
    times = [one[key] for one in systems.values() for key in ("seconds", "seconds_per_word")]
    assert times == pytest.approx([8, 2, 20, 5])


@given(*[st.lists(st.sampled_from(["a", "A", "b", "c", "d.", "é"]), max_size=30).map(" ".join)] * 2)
def test_hter_equals_sacrebleus_ter(output, edited):
    found = Text(name="edit", label="Edit").rating(edited, output)
    assert found == pytest.approx(TER().sentence_score(output, [edited]).score)


def test_an_annotator_who_always_picks_the_first_output_shows_as_position_bias():
    campaign = judged("pairwise", lambda task: {"preference": [1, 2]}, numbered_texts(40, 2))
    bias = section(campaign)[0]["position_bias"]
    assert (bias["value"], bias["n"], bias["order"]) == (1, 40, "screen")
    assert bias["interval"][0] > 0.85


def test_best_worst_and_head_to_head():
    campaign = make_campaign("best-worst", numbered_texts(30, 4), overlap=0)
    annotators(campaign)[0].work(lambda task: valid_answers(campaign.protocol, task))
    criterion, systems, found = section(campaign)
    assert [systems[f"sys{number}"]["best_worst"] for number in range(4)] == [1, 0, 0, -1]
    assert criterion["position_bias"]["value"] == pytest.approx(0.5)
    assert [cell.value for cell in found["head_to_head"].rows[0].cells] == [None, 1, 1, 1]


def test_a_procedure_for_another_kind_of_question_is_declined():
    criterion, _, _ = section(judged("mqm", marks), procedure="wmt15")
    assert criterion["procedure"] is None
    assert "WMT15 procedure is not for this kind" in criterion["note"]


@pytest.mark.parametrize(
    ("protocol", "answers", "systems", "statement"),
    [
        ("da", None, 2, "Nothing has been rated"),
        ("mqm", None, 2, "Nothing has been rated"),
        ("post-edit", None, 2, "Nothing has been rated"),
        ("ranking", None, 3, "Nothing has been compared"),
        ("mqm", {"mqm": [[]]}, 2, "do not vary"),
        ("mqm", {"mqm": [[]]}, 1, "Only one system"),
        ("post-edit", {"post_edit": [""]}, 2, "do not vary"),
        ("pairwise", {"preference": [1, 1]}, 2, "Every comparison was a tie"),
    ],
)
def test_what_the_data_cannot_support_is_said(protocol, answers, systems, statement):
    campaign = make_campaign(protocol, numbered_texts(10, systems), overlap=0)
    if answers:
        annotators(campaign)[0].work(lambda task: answers)
    assert statement in section(campaign)[2]["system"].note
    for procedure in ("default", "wmt15", "wmt23"):
        for system in section(campaign, procedure=procedure)[1].values():
            assert system["cluster"] == 1
            assert all(one["interval"] or one["reason"] for one in system["figures"].values())


@pytest.mark.parametrize("procedure", ["default", "wmt13", "wmt15"])
def test_groups_that_never_met_are_not_ranked_against_each_other(procedure):
    rows = [
        f"eng,deu,{line},{line},judge,{first},{1 if line % 5 else 3},{second},2,{line}"
        for line, (first, second) in enumerate(["ab", "cd"] * 40, 1)
    ]
    header = "srclang,trglang,srcIndex,segmentId,judgeID,system1Id,system1rank,system2Id"
    file = upload("ranks.csv", "\n".join([f"{header},system2rank,rankingID", *rows]))
    campaign, _ = import_new("split", [file], typed_hints())
    criterion, systems, _ = section(campaign, procedure=procedure)
    assert "never compared with each other" in criterion["note"]
    assert {(one["score"], *one["rank"], one["cluster"]) for one in systems.values()} == {
        (None, 1, 4, 1)
    }
    assert [one["share"]["value"] for one in criterion["head_to_head"]].count(0.8) == 2


def test_the_ranking_says_so_while_screens_wait_for_someone_who_does_not_own_them(admin_client):
    campaign = make_campaign("da", numbered_texts(10), overlap=0, annotators=2)
    terms = {"own_systems": ["sys0"]}
    admin_client.patch("/api/v1/campaigns/study/members/a01/work/", terms, "application/json")
    for person, waiting in zip(annotators(campaign), (True, False), strict=True):
        person.work(lambda task: valid_answers(campaign.protocol, task))
        annotators(campaign)[1].tasks()  # to be given a screen is not yet to answer it
        note = build_report(campaign, Settings())["criteria"]["da"]["note"]
        assert ("does not own" in (note or "")) == waiting
