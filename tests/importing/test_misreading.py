"""Files that could pass for something else: each gives the right values, or names the cause."""

import json

import pytest

from annotation.actions.importing.files import remove_file
from annotation.errors import InputError
from annotation.models import MetricScore, Output, ScoringJob
from tests.importing.samples import TEXTS, table

RATED = [f"Kim,{item},A,{rating}" for item, rating in enumerate([1, 2, 3])]


def texts_of(system):
    outputs = Output.objects.filter(system__name=system).order_by("segment__number")
    return [one.text for one in outputs]


def json_lines(name, *records):
    return name, "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in records)


@pytest.mark.parametrize(
    "rows",
    ["id,output\n3,drei\n1,eins\n2,zwei\n", "doc,id,output\nb,1,drei\na,1,eins\na,2,zwei\n"],
    ids=["lines", "places in documents"],
)
def test_late_texts_go_by_their_ids_where_the_dataset_has_other_ones(imported, rows):
    imported("study", ("set.csv", "id,doc,source\nx,a,one\ny,a,two\nz,b,three\n"))
    imported("study", ("late.csv", rows))
    assert texts_of("late") == ["eins", "zwei", "drei"]


def test_numbered_outputs_follow_the_lines_of_plain_files_beside_them(imported):
    imported("study", *TEXTS, ("C.csv", "id,output\n3,drei\n1,eins\n2,zwei\n"))
    assert texts_of("C") == texts_of("A") == ["eins", "zwei", "drei"]


def test_plain_lines_follow_outputs_with_ids_of_their_own(imported):
    imported("study", *TEXTS, ("C.csv", "id,output\n7,eins\n2,zwei\n5,drei\n"))
    assert texts_of("C") == texts_of("A") == ["eins", "zwei", "drei"]


def test_a_language_with_its_region_is_not_a_pair(imported):
    imported("study", table("Kim,1,A,3,pt-BR", header="annotator,item,system,quality,languages"))
    assert imported.campaign("study").dataset.languages == ("", "pt-BR")


def test_a_name_is_the_same_however_its_accents_are_encoded(imported):
    apart = "Zoe\u0308"  # as macOS spells file names
    imported("study", (f"{apart}.txt", "eins\n"), table("Zoë,1,Zoë,5", f"{apart},1,{apart},3"))
    imported("study", ("m.sys.score", f"{apart}\t0.5\n"))
    report = imported.report("study")
    assert (imported.figures("study", "quality"), report["scores"]) == (
        {"Zoë": 4},
        {"Zoë": {"m": 0.5}},
    )
    assert (len(report["annotators"]), texts_of("Zoë")) == (1, ["eins"])


def test_json_lines_with_their_ids_in_another_order_are_refused(imported):
    shuffled = json_lines("A.jsonl", (2, "zwei"), (1, "eins"))
    for source in [("src.txt", "one\ntwo\n"), json_lines("src.jsonl", (1, "one"), (2, "two"))]:
        with pytest.raises(InputError, match=r"A\.jsonl, line 1: its id is 2"):
            imported("study", source, shuffled)
    imported("study", json_lines("src.jsonl", (2, "two"), (1, "one")), shuffled)
    assert texts_of("A") == ["zwei", "eins"]


def test_items_from_zero_meet_scores_by_line_without_any_texts(imported):
    imported("study", table(*RATED), ("m.seg.score", "A\t0.1\nA\t0.2\nA\t0.3\n"))
    assert MetricScore.objects.get().segments == [0.1, 0.2, 0.3]


def test_a_metrics_direction_once_given_holds_for_later_files(imported):
    imported("study", ("cost.seg.score", "A\t0.1\nA\t0.2\n"), lower_is_better=["cost"])
    imported("study", ("cost.seg.score", "B\t0.3\nB\t0.4\n"))
    assert [one.higher_is_better for one in MetricScore.objects.all()] == [False, False]


@pytest.mark.parametrize("level", ["sys", "seg"])
def test_two_files_cannot_give_one_output_two_scores(imported, level):
    imported("study", (f"m.{level}.score", "A\t0.1\n"))
    imported("study", (f"m.{level}.score", "A\t0.1\nB\t0.2\n"))
    with pytest.raises(InputError, match=r"A has the m score 0\.3.* 0\.1"):
        imported("study", (f"m.{level}.score", "A\t0.3\n"))


@pytest.mark.parametrize(("sign", "higher_is_better"), [("", False), ("-", True)])
def test_a_list_of_error_rates_is_better_when_lower_unless_negated(
    imported, sign, higher_is_better
):
    imported("study", ("scores.ter", f"A {sign}40.5\nB {sign}50.5\n"))
    assert {one.higher_is_better for one in MetricScore.objects.all()} == {higher_is_better}


@pytest.mark.parametrize("name", ["Online A", "GPT 4"])
@pytest.mark.parametrize("separator", "\t;,")
def test_a_scored_system_may_have_a_space_in_its_name(imported, name, separator):
    imported("study", ("m.sys.score", f"{name}{separator}0.5\nB{separator}0.25\n"))
    assert imported.report("study")["scores"] == {name: {"m": 0.5}, "B": {"m": 0.25}}


def test_a_table_without_headings_keeps_a_first_row_with_a_gap(imported):
    columns = ["column 1=item", "column 2=annotator-rating", "column 3=annotator-rating"]
    [outcome] = imported("study", ("r.csv", "1,5,\n2,4,3\n3,2,1\n"), columns=columns)
    assert outcome.judgements == {"scored": 5}


def test_sentences_without_spaces_are_not_ids(imported):
    rows = (
        "sentence,output\n今天下午的天气非常好。,It is fine.\n我们明天一起去公园吧。,Let us go.\n"
    )
    imported("study", ("A.csv", rows))
    assert imported.campaign("study").dataset.segments.first().source == "今天下午的天气非常好。"


def test_a_text_that_json_gives_as_nan_is_absent(imported):
    rows = [{"id": 1, "source": "one", "output": "eins"}, {"id": 2, "source": "two"}]
    imported("study", ("A.json", json.dumps([rows[0], rows[1] | {"output": float("nan")}])))
    assert texts_of("A") == ["eins"]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (("m.sys.score", "Online A 0.5\nB 0.25\n"), "line 1: 'Online A 0.5' is not"),
        (("m.seg.score", "A 1 0.5\nA 2 0.7\nA 3 0.1\n"), "number its segments"),
        (table("Kim,1,A,5", "KIM,2,A,4"), "row 3: “KIM” and “Kim” differ only in case"),
        (table("Kim,1,A,5", "Kim,2,a,4"), "row 3: “a” and “A” differ only in case"),
        (("t.tsv", "id\tsource\toutput\n1\tOne.\tEins\nund mehr.\n"), "row 3: .* rest of the row"),
        (("t.tsv", "id\tsource\toutput\n1\tOne\nmore.\tEins.\n"), "row 3: .* rest of the row"),
        (("r.csv", "rater 1,rater 2\n5,4\n,\n2,1\n"), "row 3 is empty"),
        (
            (
                "mqm.csv",
                "system,doc,seg_id,rater,source,target,category,severity,comment\n"
                'A,d,1,r,one,eins,Other,minor,"so\nA,d,2,r,two,zwei,Other,major,\n',
            ),
            "row 2: .*quotation mark",
        ),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_a_file_that_would_lose_or_shift_a_row_is_refused(imported, file, message):
    with pytest.raises(InputError, match=message):
        imported("study", file)


def test_scores_follow_the_texts_when_a_file_is_taken_back(imported):
    def judged(output):
        return table(f"Kim,3,C,{output},5", header="annotator,item,system,output,quality")

    imported("study", *TEXTS, ("C.csv", "id,output\n1,eins\n2,zwei\n"), judged("x"), lang="en-de")
    assert imported.report("study", metrics=["chrf"])["scores"]["C"]["chrf"] < 100
    campaign, jobs = imported.campaign("study"), ScoringJob.objects.count()
    imported("study", table("Lee,1,A,3"))
    remove_file(campaign, campaign.imports.first().pk)
    imported("study", judged("drei"))
    assert imported.report("study", metrics=["chrf"])["scores"]["C"]["chrf"] == 100
    assert ScoringJob.objects.count() == jobs + 3
