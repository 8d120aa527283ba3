"""How files that arrive apart are joined, and what is refused."""

import pytest

from annotation.actions.importing.files import remove_file
from annotation.actions.setup import campaigns
from annotation.errors import InputError
from annotation.models import Campaign, Dataset, Judgement, Member, MetricScore
from annotation.protocols.design import Design
from annotation.reports.desk.progress import progress
from annotation.reports.exports.downloads import export_file
from annotation.reports.exports.judgements import records
from tests.building import annotators, make_campaign
from tests.importing.samples import SAMPLES, TEXTS, table


def appraise(*rows):
    """Rows of item, score, spans and end time, for system B."""
    line = 'engdeu0101,B,{},TGT,eng,deu,{},doc,False,"{}",1700000000,{}'
    return "scores.csv", "\n".join(
        line.format(item, score, spans.replace('"', '""'), 1700000000 + end)
        for item, score, spans, end in rows
    )


RATINGS = table("Kim,1,A,5", "Kim,2,B,2", "Lee,2,B,3", "Lee,3,A,4")


def test_texts_and_judgements_give_one_report_in_either_order(imported):
    for name, steps in [("first", [TEXTS, [RATINGS]]), ("second", [[RATINGS], TEXTS])]:
        for files in steps:
            imported(name, *files, lang="en-de")
    first, second = (imported.report(name, metrics=["chrf"]) for name in ("first", "second"))
    assert first | {"campaign": None} == second | {"campaign": None}
    assert imported.figures("first", "quality") == {"A": 4.5, "B": 2.5}


def test_a_file_given_again_or_within_a_longer_one_adds_only_what_is_new(imported):
    imported("study", RATINGS)
    resaved = ("copy.csv", RATINGS[1].replace(",", ";").replace("\n", "\r\n").encode("utf-16"))
    assert "nothing is added" in str(imported("study", resaved)[0])
    [outcome] = imported("study", ("more.csv", RATINGS[1] + "Lee,1,A,1\n"))
    assert outcome.judgements == {"already imported": 4, "scored": 1}
    assert Judgement.objects.count() == 5


def test_a_file_can_be_taken_back(imported):
    imported("study", *TEXTS, RATINGS)
    before = imported.report("study")
    imported("study", table("Max,1,C,1", name="stray.csv"))
    campaign = imported.campaign("study")
    remove_file(campaign, campaign.imports.last().pk)
    assert imported.report("study") == before


def test_offsets_wait_for_their_text_and_then_count_code_points(imported):
    imported("study", appraise((2, 60, '[{"start_i": 7, "end_i": 10, "severity": "major"}]', 5)))

    def span():
        return next(records(imported.campaign("study")))["answers"]["esa_spans"][0]

    assert (span()["start"], span()["raw"]["first"]) == (None, 7)
    imported("study", *TEXTS)
    assert [span()[key] for key in ("start", "end", "text")] == [6, 10, "Hund"]


def test_a_later_export_supersedes_an_earlier_one_whichever_comes_first(imported):
    imported("study", appraise((1, 90, "[]", 9)))
    [outcome] = imported("study", appraise((1, 10, "[]", 5), (2, 70, "[]", 6)))
    assert outcome.judgements == {"superseded": 1, "scored": 1}
    assert imported.figures("study", "esa") == {"B": 80}


@pytest.mark.parametrize(
    ("items", "hints", "lines"),
    [("12", {}, [1, 2]), ("02", {}, [1, 3]), ("12", {"first_item": 0}, [2, 3])],
)
def test_item_numbers_are_matched_to_lines(imported, items, hints, lines):
    imported("study", *TEXTS)
    imported("study", table(*(f"Kim,{item},A,3" for item in items)), **hints)
    assert [row["segment"] for row in records(imported.campaign("study"))] == lines


def test_ratings_without_ids_find_their_lines_by_source_text(imported):
    imported("study", *TEXTS, table("Kim,three,A,5", header="annotator,source,system,quality"))
    assert [row["output"] for row in records(imported.campaign("study"))] == ["drei"]


def test_a_test_sets_name_in_front_of_every_system_is_seen_through(imported):
    imported("study", *TEXTS, table("Kim,1,wmt.A,5", "Kim,1,wmt.B,2"))
    imported("study", table("Kim,1,A.tuned,1", "Kim,1,B.tuned,1", name="tuned.csv"))
    assert imported.figures("study", "quality") == {"A": 5, "B": 2, "A.tuned": 1, "B.tuned": 1}


def test_a_late_system_is_named_like_the_others_and_costs_only_its_own_scoring(imported):
    imported("study", *TEXTS, lang="en-de")
    imported.report("study", metrics=["chrf"])
    earlier = set(MetricScore.objects.values_list("pk", flat=True))
    imported("study", ("test.hyp.C-1.5.de", "eins\n\n\n"))
    assert list(imported.report("study", metrics=["chrf"])["scores"]) == ["A", "B", "C-1.5"]
    assert earlier < set(MetricScore.objects.values_list("pk", flat=True))
    imported("study", ("test.ref.second.de", "ein\nzwo\ndrei\n"))
    assert "nrefs:2" in imported.report("study", metrics=["chrf"])["signatures"]["chrf"]


@pytest.mark.parametrize(
    ("file", "hints", "message"),
    [
        (("late.de", "a\nb\n"), {}, "late.de has 2 lines, but the dataset has 3"),
        (("test.hyp.A.de", "x\ny\nz\n"), {}, "texts never change"),
        (table("Max,7,A,3", name="far.csv"), {}, "far.csv has item 7"),
        (table("Max,1,A,9", name="high.csv"), {"ranges": ["quality=1..5"]}, "high.csv, row 2"),
        (
            table("Max,1,A,else,3", header="annotator,item,system,output,quality"),
            {},
            "different texts",
        ),
        (
            ("COMET.seg.score", "A\t0.1\nA\t0.2\n"),
            {},
            "2 scores for each system, but the campaign has 3",
        ),
    ],
)
def test_a_refused_import_leaves_everything_as_it_was(imported, file, hints, message):
    imported("study", *TEXTS, RATINGS)
    before, people = imported.report("study"), Member.objects.count()
    with pytest.raises(InputError, match=message):
        imported("study", table("Ann,1,A,1", name="fine.csv"), file, **hints)
    assert (imported.report("study"), Member.objects.count()) == (before, people)


def test_a_refused_first_import_leaves_no_campaign(imported):
    with pytest.raises(InputError):
        imported("study", *TEXTS, table("Max,7,A,3"))
    assert (Campaign.objects.count(), Dataset.objects.count()) == (0, 0)


def test_a_metric_where_lower_is_better_is_turned_before_correlating(imported):
    ratings = [f"Kim,{item},s{system},{system}" for item in (1, 2) for system in (1, 2, 3)]
    scores = [f"{item},s{system},{10 - system}" for item in (1, 2) for system in (1, 2, 3)]
    imported(
        "study",
        table(*ratings),
        table(*scores, name="m.csv", header="item,system,cost"),
        columns=["cost=metric"],
        lower_is_better=["cost"],
    )
    report = imported.report("study")
    assert report["scores"]["s1"] == {"cost": 9}
    figures = report["criteria"]["quality"]["correlation"]["cost"].values()
    assert [one["value"] for one in figures] == pytest.approx([1] * 13)


def test_imported_ratings_join_those_of_a_running_campaign(imported):
    campaign = make_campaign(overlap=0)
    annotator = annotators(campaign)[0]
    annotator.work(lambda task: {"adequacy": [5], "fluency": [5]})
    header = "annotator,item,system,adequacy,fluency"
    imported("study", table(*(f"Kim,{line},sys0,1," for line in range(1, 7)), header=header))
    assert imported.figures("study", "adequacy") == {"sys0": 3, "sys1": 5, "sys2": 5}
    assert set(imported.figures("study", "fluency").values()) == {5}
    done = progress(campaign)
    assert (done.scored, done.wanted, done.imported, done.complete) == (18, 18, 6, True)


def test_imported_numbers_do_not_pass_for_a_new_protocols_spans(imported):
    imported("study", *TEXTS, table("Kim,1,A,5", header="annotator,item,system,mqm"))
    campaigns.start(imported.campaign("study"), Design.chosen("mqm"))
    assert (imported.figures("study", "mqm"), imported.figures("study", "mqm_scale_segment")) == (
        {},
        {"A": 5},
    )


def test_texts_that_came_with_judgements_can_be_judged_again_here(imported):
    header = "annotator,item,system,source,output,quality"
    imported("study", table("Kim,1,A,one,eins,5", "Kim,2,B,two,zwo,1", header=header))
    campaign = campaigns.start(imported.campaign("study"), Design.chosen("da", overlap=0))
    annotator = annotators(campaign)[1]
    tasks = annotator.tasks()
    imported("study", table("Lee,1,A,3"))
    assert sorted(task["outputs"][0]["text"] for task in tasks) == ["eins", "zwo"]
    assert annotator.work(lambda task: {"da": [50]}) == tasks
    assert imported.figures("study", "quality") == {"A": 4, "B": 1}


@pytest.mark.parametrize(
    ("hits", "checks", "verdict"), [(9, 10, "passed"), (8, 10, "failed"), (9, 9, "too few")]
)
def test_damaged_outputs_test_the_annotator_and_stay_out_of_scores(imported, hits, checks, verdict):
    rows = [
        f"Kim,{item},A,{kind},{score}"
        for item in range(1, checks + 1)
        for kind, score in [("TGT", 80), ("BAD", 20 if item <= hits else 80)]
    ]
    [outcome] = imported("study", table(*rows, header="annotator,item,system,type,score"))
    assert outcome.judgements == {"scored": checks, "check": checks}
    assert imported.report("study")["annotators"][0]["checks"] == verdict
    assert imported.figures("study", "score") == {"A": 80}


def test_a_pearmut_campaign_can_be_judged_and_its_log_joins_it(imported):
    imported("moved", ("pearmut.json", SAMPLES["pearmut.json"]))
    [annotator] = annotators(imported.campaign("moved"))
    annotator.work(lambda task: {"esa": [80, 80], "esa_spans": [[], []]})
    [outcome] = imported("moved", ("log.jsonl", SAMPLES["log.jsonl"]))
    assert outcome.judgements == {"superseded": 2, "scored": 1}
    assert imported.figures("moved", "esa") == {"A": 70, "B": 89.5}


def test_tables_without_a_system_column_are_told_apart_by_name_or_refused(imported):
    header = "annotator,segment,score"
    files = [
        table("Kim,1,3", f"Kim,2,{score}", name=f"{system}.csv", header=header)
        for system, score in [("A", 4), ("B", 1)]
    ]
    with pytest.raises(InputError, match="no column for the system"):
        imported("study", *files)
    imported("study", *TEXTS, *files)
    assert imported.figures("study", "score") == {"A": 3.5, "B": 2}


def test_a_files_name_can_say_what_its_scores_are_of(imported):
    header = "annotator,segment,system,score"
    imported(
        "study",
        *(
            table("Kim,1,A,3", name=f"{name}.csv", header=header)
            for name in ("adequacy", "fluency")
        ),
    )
    assert list(imported.report("study")["criteria"]) == ["adequacy", "fluency"]


def test_a_direction_once_given_holds_for_later_files_and_exports(imported):
    imported("study", RATINGS, lower_is_better=["quality"])
    imported("study", table("Max,1,A,5"))
    imported(
        "copy", ("export.csv", b"".join(export_file(imported.campaign("study"), "csv").encoded()))
    )
    assert (
        list(imported.figures("study", "quality"))
        == list(imported.figures("copy", "quality"))
        == ["B", "A"]
    )


def test_files_share_one_numbering(imported):
    imported("study", *TEXTS, table("Kim,0,A,1", "Kim,1,A,2"), table("Lee,1,A,2", name="lee.csv"))
    assert [row["segment"] for row in records(imported.campaign("study"))] == [1, 2, 2]


def test_a_table_that_comes_again_with_another_column_adds_only_that(imported):
    imported("study", RATINGS)
    rows = [f"{row},1" for row in RATINGS[1].splitlines()[1:]]
    imported("study", table(*rows, header="annotator,item,system,quality,Word Order"))
    answers = [row["answers"] for row in records(imported.campaign("study"))]
    assert [sum(name in one for one in answers) for name in ("quality", "word_order")] == [4, 4]


@pytest.mark.parametrize("format", ["csv", "appraise"])
def test_a_campaigns_own_export_is_refused(imported, format):
    campaign = make_campaign("da")
    annotators(campaign)[0].work(lambda task: {"da": [50]})
    with pytest.raises(InputError, match="count twice"):
        imported("study", ("export.csv", b"".join(export_file(campaign, format).encoded())))


def test_each_systems_outputs_with_their_ratings_beside_them(imported):
    header = "ID,Source,Google,Google score,DeepL,DeepL score,Annotator"
    imported("study", table("1,The cat.,Die Katze.,4,Der Kater.,2,Kim", header=header))
    assert imported.figures("study", "rating") == {"Google": 4, "DeepL": 2}
    assert [row["output"] for row in records(imported.campaign("study"))] == [
        "Die Katze.",
        "Der Kater.",
    ]


def test_a_table_with_a_row_for_each_metric(imported):
    imported("study", table("A,1,COMET,0.5", "A,1,TER,40", header="system,segment,metric,score"))
    report = imported.report("study")
    assert (report["scores"], report["lower_is_better"]) == (
        {"A": {"comet": 0.5, "ter-imported": 40}},
        ["ter-imported"],
    )


@pytest.mark.parametrize(
    ("file", "hints", "message"),
    [
        (RATINGS, {"lower_is_better": ["qualty"]}, "no rating or metric called “qualty”"),
        (RATINGS, {"columns": ["Wrd=rating"]}, "no column called “Wrd”"),
        (("A.comet", "0.5\n-0.25\n"), {}, "has only numbers"),
        (
            table(
                "Kim,1,X,Y,1",
                "Kim,2,X,Y,2",
                header="annotator,segment,system_a,system_b,preference",
            ),
            {},
            "several systems",
        ),
    ],
)
def test_what_would_be_misread_is_refused(imported, file, hints, message):
    with pytest.raises(InputError, match=message):
        imported("study", file, **hints)


def test_ratings_without_texts_keep_their_domains(imported):
    rows = "item,domain,system,annotator,score\n1,news,a,p,1\n2,talks,a,p,4\n"
    imported("study", ("ratings.csv", rows))
    assert imported.figures("study", "score", domain=["talks"]) == {"a": 4}
