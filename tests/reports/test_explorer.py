import html
import re

import pytest

from annotation.actions import scoring
from annotation.actions.members import people
from annotation.reports.explorer.marking import pieces
from annotation.reports.explorer.matches import matches, ngrams
from tests.building import annotators, make_campaign, numbered_texts, signed_in, valid_answers
from tests.importing.conftest import imported  # noqa: F401

pytestmark = pytest.mark.django_db

RATINGS = """item,domain,source,system,output,annotator,score
1,news,one,a,Über alles,p,90
1,news,one,a,Über alles,q,80
1,news,one,b,fine,p,60
2,news,two,a,50% (sic),p,10
2,news,two,a,50% (sic),q,70
2,news,two,b,good,p,50
3,talks,three,a,poor,p,20
3,talks,three,b,bad,p,0
"""


def explored(client, query=""):
    response = client.get(f"/api/v1/campaigns/study/explore/?{query}")
    assert response.status_code == 200, response.text
    assert client.get(f"/campaigns/study/explore/?{query}").status_code == 200
    return response.json()["results"]


def test_segments_are_chosen_and_sorted(imported):  # noqa: F811
    imported("study", ("ratings.csv", RATINGS))
    imported("study", ("m.seg.score", "a\t8\na\t4\na\t2\nb\t6\nb\t5\nb\t9\n"))
    client = signed_in(imported.campaign("study"), "researcher")
    for query, numbers in {
        "": [1, 2, 3],
        "sort=worst": [3, 2, 1],
        "sort=best&system=b&metric=m": [3, 1, 2],
        "sort=annotators": [2, 1, 3],
        "sort=metric": [3, 1, 2],
        "annotator=a02": [1, 2],
        "domain=talks": [3],
        "segment=2&segment=99999999999999999999": [2],
        "search=üBER": [1],
        "search=%25 (s": [2],
        "search=.": [],
        "search=THREE": [3],
        "search=good&system=a": [],
    }.items():
        assert [segment["number"] for segment in explored(client, query)] == numbers, query
    output = explored(client)[0]["outputs"][0]
    said = [(one["annotator"], one["answers"]["score"]["value"]) for one in output["judgements"]]
    assert (output["text"], output["scores"]) == ("Über alles", {"m": 8})
    assert said == [("a01", 90), ("a02", 80)]
    assert client.get("/api/v1/campaigns/study/explore/?system=c").status_code == 400


def test_errors_are_found_by_category_and_severity_under_a_pseudonym():
    campaign = make_campaign("mqm", numbered_texts(2, 1), judgements_per_item=1)
    people.invite(campaign, "annotator", ["Real Name"])
    kinds = {"1": ("Accuracy/Omission", "major"), "2": ("Fluency/Grammar", "minor")}

    def answer(task):
        category, severity = kinds[task["outputs"][0]["text"][-1]]
        place = {"start": 0, "end": 6, "text": "output"}
        return {"mqm": [[place | {"category": category, "severity": severity}]]}

    annotators(campaign)[-1].work(answer)
    client = signed_in(campaign, "researcher")
    for query, numbers in {
        "category=Accuracy": [1],
        "category=Acc": [],
        "severity=minor": [2],
        "category=Accuracy&severity=minor": [],
    }.items():
        assert [segment["number"] for segment in explored(client, query)] == numbers, query
    page = html.unescape(client.get("/campaigns/study/report/").text)
    [link] = re.findall(r'explore/\?([^"]*system=[^"]*Grammar[^"]*)"', page)
    assert [segment["number"] for segment in explored(client, link)] == [2]
    [judgement] = explored(client, "weights=major=7,minor=1")[0]["outputs"][0]["judgements"]
    assert judgement["answers"]["mqm"]["value"] == 7
    assert judgement["answers"]["mqm"]["errors"][0]["category"] == "Accuracy/Omission"
    assert "Real Name" not in str(judgement) + client.get("/campaigns/study/explore/").text


def test_a_preference_names_the_rival_and_pages_follow_each_other():
    campaign = make_campaign("pairwise", numbered_texts(51, 2), overlap=0)
    annotator = annotators(campaign)[0]
    for task in annotator.tasks():
        annotator.submit(task, valid_answers(campaign.protocol, task))
    client = signed_in(campaign, "researcher")
    outputs = explored(client, "criterion=preference&sort=worst")[0]["outputs"]
    assert [one["judgements"][0]["answers"]["preference"] for one in outputs] == [
        {"better_than": ["sys1"]},
        {"worse_than": ["sys0"]},
    ]
    last = client.get(client.get("/api/v1/campaigns/study/explore/").json()["next"]).json()
    assert ([one["number"] for one in last["results"]], last["next"]) == ([51], None)


@pytest.mark.parametrize("protocol", ["mqm", "pairwise"])
def test_every_kind_of_link_in_a_report_leads_to_segments(protocol):
    campaign = make_campaign(protocol, numbered_texts(3), judgements_per_item=2)
    scoring.score_dataset(campaign.dataset, ["chrf"], lambda share: None)
    for annotator in annotators(campaign):
        annotator.work(lambda task: valid_answers(campaign.protocol, task))
    client = signed_in(campaign, "researcher")
    page = client.get("/campaigns/study/report/?max_length=9").text
    queries = map(html.unescape, re.findall(r'/explore/\?([^"]+)"', page))
    kinds = {re.sub(r"(?<!sort)=[^&]*", "", query): query for query in queries}
    assert len(kinds) > 3
    for query in kinds.values():
        assert "max_length=9" in query
        assert explored(client, query), query


@pytest.mark.parametrize(
    ("output", "reference", "expected"),
    [
        ("the cat sat down, dog", "dog: the cat sat", [("the cat sat", 3), ("dog", 1)]),
        ("b a", "a b", [("b", 1), ("a", 1)]),
        ("我们去公园。", "他去公园了", [("去公园", 3)]),
        ("😀 किताब है", "किताब", [("किताब", 1)]),
        ("กินน้ำ", "กิ", [("กิ", 1)]),
    ],
)
def test_matches_are_whole_words_or_letters_with_their_marks(output, reference, expected):
    found = matches(output, ngrams([reference]))
    assert [(output[one["start"] : one["end"]], one["n"]) for one in found] == expected


def test_marks_overlap_and_leave_the_text_whole():
    error = {"start": 1, "end": 4, "text": "bcd", "grave": False, "title": "t"}
    found = pieces("abcde", "DE", [error, error | {"text": "elsewhere", "grave": True}])
    assert [(one.text, one.classes) for one in found] == [
        *[("a", ""), ("bc", "error"), ("d", "error hit"), ("e", "hit")]
    ]
