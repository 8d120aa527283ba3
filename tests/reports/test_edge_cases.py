"""Data that supports no figure gives a statement, wherever the report is read."""

import io
import json
import re
import zipfile

import pytest

from annotation.actions import scoring
from annotation.actions.setup import campaigns
from annotation.reports.files import REPORT_FORMATS
from tests.building import annotators, make_campaign, numbered_texts, signed_in, valid_answers
from tests.importing.conftest import Importer

pytestmark = pytest.mark.django_db

NOT_FOR_READERS = re.compile(r"\b(nan|NaN|inf|Infinity|Traceback)\b|>None<|,None,")
PICTURES = {"svg", "png", "pdf"}


def judged(protocol, texts, people, answer=None):
    campaign = make_campaign(protocol, texts, judgements_per_item=2)
    scoring.score_dataset(campaign.dataset, ["chrf"], lambda share: None)
    for annotator in annotators(campaign)[:people]:
        annotator.work(answer or (lambda task: valid_answers(campaign.protocol, task)))
    return campaign


def disconnected():
    header = (
        "srclang,trglang,srcIndex,segmentId,judgeID,system1Id,system1rank,system2Id,system2rank"
    )
    rows = [
        f"fin,eng,{line},{line},judge{line % 2},{first},{1 + line % 3 // 2},{second},2,{line}{at}"
        for line in range(1, 11)
        for at, (first, second) in enumerate(["ab", "cd"])
    ]
    importer = Importer()
    importer("study", ("ranks.csv", "\n".join([f"{header},rankingID", *rows])))
    return importer.campaign("study")


def constant(protocol, **answers):
    return lambda: judged(protocol, numbered_texts(9, 2), 2, lambda task: answers)


def about_systems(criterion):
    return criterion["note"]


def about_agreement(criterion):
    assert criterion["agreement"]["alpha"]["value"] is None
    return criterion["agreement"]["alpha"]["reason"]


CASES = {
    "no texts": (lambda: campaigns.create_draft("study"), None),
    "no ratings": (lambda: judged("mqm", numbered_texts(), 0), about_systems),
    "no comparisons": (lambda: judged("pairwise", numbered_texts(), 0), about_systems),
    "one annotator": (lambda: judged("da", numbered_texts(9, 2), 1), about_agreement),
    "one system": (lambda: judged("da", numbered_texts(9, 1), 2), about_systems),
    "constant ratings": (constant("adequacy-fluency", adequacy=[3], fluency=[3]), about_agreement),
    "no errors": (constant("mqm", mqm=[[]]), about_agreement),
    "only ties": (constant("pairwise", preference=[1, 1]), about_agreement),
    "disconnected": (disconnected, about_systems),
}


def readable(response):
    assert response.status_code == 200
    content = response.getvalue()
    if content.startswith(b"PK"):
        workbook = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(workbook.read(name) for name in workbook.namelist() if ".xml" in name)
    return content.decode()


@pytest.mark.parametrize("case", CASES)
def test_a_statement_stands_in_for_the_figure(case):
    make, statement_in = CASES[case]
    client = signed_in(make(), "researcher")
    texts = {"page": readable(client.get("/campaigns/study/report/"))}
    for format in set(REPORT_FORMATS) - PICTURES:
        texts[format] = readable(client.get(f"/api/v1/campaigns/study/report/?format={format}"))
    for root in ("", "/api/v1"):
        texts[f"{root} explorer"] = readable(client.get(f"{root}/campaigns/study/explore/"))
    assert {name for name, text in texts.items() if NOT_FOR_READERS.search(text)} == set()
    criteria = list(json.loads(texts["json"])["criteria"].values())
    assert bool(criteria) == (statement_in is not None)
    for criterion in criteria:
        assert statement_in(criterion)
    if "no " in case and case != "no errors":
        assert "no judgements" in texts["page"].lower()
    else:
        opening = re.match(r"[\w ]+", statement_in(criteria[0]))[0]
        for name in texts.keys() & {"page", "html", "csv", "xlsx", "latex"}:
            assert opening in texts[name], name
