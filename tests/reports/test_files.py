"""Every format gives the one document, and keeps people's text as text."""

import csv
import io
import re
from html.parser import HTMLParser

import openpyxl
import pytest
from django.test import Client
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from annotation.actions.members import accounts
from annotation.reports.document import build_report
from annotation.reports.files import PICTURE_TYPES, REPORT_FORMATS, report_file
from annotation.reports.outline import all_tables
from annotation.reports.renderings.html import page_context
from annotation.reports.settings import Settings
from evalsite.cli import app
from tests.building import annotators, make_campaign, valid_answers
from tests.reports.rendering import FOREIGN, HOSTILE, judged_report, saved

pytestmark = pytest.mark.django_db
WHOLE_FORMATS = [format for format in REPORT_FORMATS if format not in PICTURE_TYPES]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.addresses = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.texts.append(data)


def readable(report, format):
    if format != "xlsx":
        return saved(report, format).decode()
    book = openpyxl.load_workbook(io.BytesIO(saved(report, format)))
    return " ".join(str(value) for sheet in book for row in sheet.values for value in row if value)


def test_formats_hold_the_same_figures_and_keep_names_as_text():
    report = judged_report("mqm", HOSTILE + FOREIGN[:2])
    systems = {one["name"]: one for one in report["criteria"]["mqm"]["systems"]}

    rows = csv.DictReader(io.StringIO(readable(report, "csv")))
    scores = {
        row["subject"].removeprefix("'"): float(row["value"])
        for row in rows
        if (row["criterion"], row["section"], row["statistic"]) == ("mqm", "system", "score")
    }
    assert scores == {name: system["score"] for name, system in systems.items()}

    book = openpyxl.load_workbook(io.BytesIO(saved(report, "xlsx")))
    assert len(book.worksheets) == 1 + len([*all_tables(report)])
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}
    _, _, headings, *ranking = book["1 mqm system"].values
    assert {row[0]: row[headings.index("Score")] for row in ranking} == pytest.approx(scores)

    page = Page(readable(report, "html"))
    assert all(name in "".join(page.texts) for name in systems)
    assert {f"{score:.2f}" for score in scores.values()} <= set(page.texts)
    assert not page.tags & {"script", "link", "img"}
    assert all(address.startswith("#") for address in page.addresses)


@pytest.mark.parametrize("format", WHOLE_FORMATS)
def test_every_format_says_what_it_was_made_from(format):
    campaign = make_campaign()
    assert not re.search(r"\b(None|nan)\b(?!;)", readable(build_report(campaign), format))
    annotators(campaign)[0].work(lambda task: valid_answers(campaign.protocol, task))
    campaign.annotators.update(simulated=True)
    report = build_report(campaign, Settings(seed=4711, annotator=("a01",)))
    text = readable(report, format)
    for fact in (
        report["record"]["data_version"],
        "4711",
        "Filtered to annotator a01",
        "simulated",
    ):
        assert fact in text


def test_the_api_and_the_command_give_the_same_files(tmp_path):
    judged_report("da", ["a", "b"], segments=2)
    token = accounts.renew_token(accounts.first_organiser())
    api = Client(headers={"Authorization": f"Token {token}"})
    for filename, format, chart in [("r.tex", "latex", ""), ("c.png", "png", "da-systems")]:
        options = ["--output", str(tmp_path / filename), *["--chart", chart] * bool(chart)]
        assert CliRunner().invoke(app, ["report", "study", *options]).exit_code == 0
        response = api.get("/api/v1/campaigns/study/report/", {"format": format, "chart": chart})
        assert response.getvalue() == (tmp_path / filename).read_bytes()
    refusal = api.get("/api/v1/campaigns/study/report/", {"format": "pdf"})
    assert refusal.status_code == 400
    assert "da-systems" in refusal.content.decode()


def test_a_format_is_also_known_by_its_suffix():
    report = build_report(make_campaign())
    names = [report_file(report, format).filename for format in ("latex", "tex", "md")]
    assert names == ["study-report.tex", "study-report.tex", "study-datasheet.md"]


def test_figures_link_to_their_segments():
    context = page_context(judged_report("da", ["a&b", "c"], segments=2), "/explore/?domain=x&")
    [ranking] = context["chapters"][0]["sections"][0]["main"]
    assert "/explore/?domain=x&criterion=da&system=a%26b" in Page(ranking["parts"][0]).addresses


def test_the_datasheet_file_keeps_markup_out():
    report = build_report(make_campaign())
    report["datasheet"][0]["answer"] = text = "1. <img src=x> [a](b) *c* `d` _e_ &amp; \\"
    report["datasheet"][1]["answer"] = "10) - x\n\n# y"
    page = Page(MarkdownIt().render(saved(report, "datasheet").decode()))
    assert {text, "10) - x # y", "[To be filled in]"} <= set(page.texts)
    assert page.tags == {"h1", "h2", "h3", "p", "strong"}


def test_what_a_metric_notes_stands_under_its_scores():
    report = judged_report("da", ["a", "b"], segments=2)
    report["metric_notes"] = {"chrf": ["One call failed."]}
    assert all(
        "chrF: One call failed." in readable(report, one) for one in ("html", "xlsx", "latex")
    )
