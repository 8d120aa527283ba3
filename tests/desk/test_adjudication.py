"""Final answers: they score systems, and leave the originals and agreement alone."""

import json

import pytest

from annotation.actions import reporting
from annotation.actions.importing import files
from annotation.actions.running import excluding, withdrawing
from annotation.actions.setup import archives
from annotation.formats.records import Hints
from annotation.models import MetricScore
from annotation.protocols.design import Design
from annotation.reports.desk.answer_gaps import answer_gap
from annotation.reports.exports.downloads import export_file
from tests.building import annotators, make_campaign, numbered_texts, upload, valid_answers

pytestmark = pytest.mark.django_db
LIST = "/api/v1/campaigns/study/disagreements/"


def contrary(protocol, task):
    """Finds the best system worst."""
    outputs = [
        {"text": f"output {[3, 1, 0][int(one['text'].split()[1])]} of line 0"}
        for one in task["outputs"]
    ]
    return valid_answers(protocol, task | {"outputs": outputs})


def judged(protocol, name="study", second=contrary):
    campaign = make_campaign(protocol, numbered_texts(4), name, judgements_per_item=2, annotators=2)
    for annotator, way in zip(annotators(campaign), (valid_answers, second), strict=True):
        annotator.work(lambda task, way=way: way(campaign.protocol, task))
    for at, system in enumerate(campaign.dataset.contestants):
        scores = {"corpus": -at, "segments": [-at + line / 7 for line in range(4)]}
        MetricScore.objects.create(system=system, metric="m", imported=True, **scores)
    return campaign


def put(boss, task, **body):
    return boss.put(f"{LIST}{task}/", body, "application/json")


def exported(campaign, format):
    return b"".join(export_file(campaign, format).encoded())


def figures(report, part):
    return {name: criterion[part] for name, criterion in report["criteria"].items()}


@pytest.mark.parametrize("protocol", ["adequacy-fluency", "ranking", "mqm", "post-edit"])
def test_systems_score_as_if_everyone_had_given_the_final_answer(boss, protocol):
    campaign = judged(protocol)
    before, originals = reporting.report(campaign), list(campaign.judgements.values())
    rows = boss.get(LIST).json()["results"]
    for nth, row in enumerate(rows):
        case = boss.get(f"{LIST}{row['task']}/").json()
        assert boss.get(f"/campaigns/study/disagreements/{row['task']}/").status_code == 200
        taken = {"judgement": case["judgements"][0]["judgement"]}
        typed = {"answers": valid_answers(campaign.protocol, case["task"])}
        assert put(boss, row["task"], **(taken if nth % 2 else typed)).status_code == 200
    after = reporting.report(campaign)
    unanimous = reporting.report(judged(protocol, "unanimous", valid_answers))

    def scores(report):
        ranked = figures(report, "systems").items()
        return {(name, one["name"]): one["score"] for name, systems in ranked for one in systems}

    def accuracy(report):
        return [
            one["m"]["segment_acc_eq"]["value"] for one in figures(report, "correlation").values()
        ]

    assert scores(after) == pytest.approx(scores(unanimous)) != scores(before)
    assert accuracy(after) == pytest.approx(accuracy(unanimous)) != accuracy(before)
    assert figures(after, "agreement") == figures(before, "agreement")
    assert list(campaign.judgements.values()) == originals
    assert after["record"]["adjudicated_items"] == len(rows)
    assert f"final answer to {len(rows)} items" in after["methods"]
    assert after["record"]["data_version"] != before["record"]["data_version"]
    assert boss.get(LIST).json()["count"] == 0

    for row in boss.get(f"{LIST}?adjudicated=true").json()["results"]:
        assert boss.delete(f"{LIST}{row['task']}/").status_code == 204
    assert reporting.report(campaign) == before


def test_exports_and_the_archive_carry_final_answers(boss):
    campaign = judged("adequacy-fluency")
    row = boss.get(LIST).json()["results"][0]
    scores = exported(campaign, "seg-score")
    put(boss, row["task"], answers={"adequacy": [1], "fluency": [2]}, note="Both missed it")
    records = map(json.loads, exported(campaign, "jsonl").splitlines())
    [final] = (one for one in records if one["status"] == "adjudicated")
    assert (final["task"], final["output"]) == (row["task"], row["output"])
    assert (final["answers"], final["comment"]) == ({"adequacy": 1, "fluency": 2}, "Both missed it")
    assert exported(campaign, "seg-score") != scores

    report = reporting.report(campaign)
    restored = archives.restore("again", upload("a.gz", exported(campaign, "archive")))
    again = reporting.report(restored)
    assert (again["criteria"], again["record"]) == (report["criteria"], report["record"])
    table, *_ = files.import_new("table", [upload("a.csv", exported(campaign, "csv"))], Hints())
    assert table.judgements.scored().count() == campaign.judgements.scored().count()


def test_a_final_answer_counts_only_while_its_item_does(boss):
    campaign = judged("adequacy-fluency")
    row = boss.get(LIST).json()["results"][0]
    put(boss, row["task"], answers={"adequacy": [1], "fluency": [1]})
    excluding.exclude(campaign, "a02")
    assert reporting.report(campaign)["record"]["adjudicated_items"] == 1
    withdrawing.withdraw(campaign, row["segment"])
    campaign.dataset.refresh_from_db()
    assert reporting.report(campaign)["record"]["adjudicated_items"] == 0
    assert b"adjudicated" not in exported(campaign, "csv")


def test_a_bad_final_answer_changes_nothing(boss):
    campaign = judged("adequacy-fluency")
    task, other = (one["task"] for one in boss.get(LIST).json()["results"][:2])
    foreign = boss.get(f"{LIST}{other}/").json()["judgements"][0]["judgement"]
    assert put(boss, task, answers={"adequacy": [6], "fluency": [1]}).status_code == 400
    assert put(boss, task).status_code == 400
    assert put(boss, task, judgement=foreign).status_code == 409
    assert put(boss, 10**30, judgement=foreign).status_code == 404
    page = boss.post(f"/campaigns/study/disagreements/{task}/", {"answers": "[1]"}, follow=True)
    assert "Nothing was saved" in page.text
    assert not campaign.tasks.filter(adjudication__isnull=False).exists()


def test_the_worst_disagreement_comes_first(boss):
    campaign = make_campaign(texts=numbered_texts(4, 1), judgements_per_item=2, annotators=2)
    first, second = annotators(campaign)
    first.work(lambda task: {"adequacy": [5], "fluency": [5]})
    by_line = {"1": 4, "2": 5, "3": 1, "4": 3}
    second.work(
        lambda task: {"adequacy": [by_line[task["outputs"][0]["text"][-1]]], "fluency": [5]}
    )
    found = [(one["segment"], one["disagreement"]) for one in boss.get(LIST).json()["results"]]
    assert found == [("3", 0.5), ("4", 0.25), ("1", 0.125)]


def test_the_list_follows_every_change_though_it_is_kept(boss):
    campaign = make_campaign("da", numbered_texts(3, 1), judgements_per_item=2, annotators=2)
    first, second = annotators(campaign)
    first.work(lambda task: {"da": [100]})
    tasks = second.work(lambda task: {"da": [0]})

    def listed():
        return [one["task"] for one in boss.get(LIST).json()["results"]]

    assert len(listed()) == 3
    second.submit(tasks[0], {"da": [100]})
    boss.put(f"{LIST}{tasks[1]['id']}/", {"answers": {"da": [9]}}, content_type="application/json")
    assert listed() == [tasks[2]["id"]]
    boss.delete(f"{LIST}{tasks[1]['id']}/")
    assert len(listed()) == 2
    second.submit(tasks[0], {"da": [50]})
    assert listed()[2:] == [tasks[0]["id"]]
    excluding.exclude(campaign, "a02")
    assert listed() == []


def test_the_list_takes_in_a_judgement_that_commits_after_later_ones(boss):
    campaign = make_campaign("da", numbered_texts(3, 1), judgements_per_item=2, annotators=2)
    for annotator, score in zip(annotators(campaign), (0, 100), strict=True):
        annotator.work(lambda task, score=score: {"da": [score]})
    late = campaign.judgements.earliest("pk")
    campaign.judgements.filter(pk=late.pk).delete()
    assert boss.get(LIST).json()["count"] == 2
    late.save()
    assert boss.get(LIST).json()["count"] == 3


def error(start, end, severity="major"):
    return {"side": "output", "start": start, "end": end, "category": "X", "severity": severity}


@pytest.mark.parametrize(
    ("protocol", "same", "near", "far"),
    [
        ("pairwise", ([1, 1], [2, 2]), ([1, 2], [1, 1]), ([1, 2], [2, 1])),
        (
            "mqm",
            ([[error(0, 5)]], [[error(2, 7)]]),
            ([[error(0, 5, "minor")]], [[]]),
            ([[error(0, 5)]], [[error(6, 9)]]),
        ),
        ("post-edit", (["a b"], ["a  b"]), (["a b c"], ["a b d"]), (["a b"], ["c d"])),
    ],
)
def test_each_kind_has_a_measure_of_disagreement(protocol, same, near, far):
    [question] = Design.chosen(protocol).adjusted_protocol().questions
    answers = ([{question.name: one} for one in two] for two in (same, near, far))
    gaps = [answer_gap([question], two) for two in answers]
    assert 0 == gaps[0] < gaps[1] < gaps[2] <= 1
