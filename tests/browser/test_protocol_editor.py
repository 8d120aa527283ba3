"""The protocol editor, worked as an organiser works it."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Expect

from annotation.actions.members import accounts
from annotation.actions.setup import campaigns
from annotation.formats.protocol_toml import read_protocol, write_protocol
from annotation.models import Campaign, Judgement
from annotation.protocols.protocol import preset, presets
from annotation.reports.document import build_report
from tests.building import annotators, make_campaign, numbered_texts, upload

expect = Expect()
expect.set_options(timeout=15_000)


class Editor:
    def __init__(self, page, site, campaign):
        self.page = page
        page.goto(accounts.sign_in_link(accounts.first_organiser()))
        page.goto(f"{site}/campaigns/{campaign.name}/protocol/")
        self.preview = page.frame_locator("#frame")
        self.faults = page.get_by_role("status", name="Faults")
        self.preview.locator(".screen").wait_for()

    def part(self, *names):
        found = self.page
        for name in names:
            found = found.get_by_role("group", name=name, exact=True)
        return found

    def box(self, label, *within):
        return self.part(*within).get_by_label(label, exact=True)

    def fill(self, *within, **values):
        for label, value in values.items():
            self.box(label, *within).fill(str(value))

    def click(self, name, *within):
        self.part(*within).get_by_role("button", name=name, exact=True).click()

    def load(self, content):
        file = {"name": "own.toml", "mimeType": "text/plain", "buffer": content.encode()}
        self.page.locator("#file").set_input_files(file)

    def downloaded(self):
        with self.page.expect_download() as download:
            self.click("Download TOML")
        return read_protocol(upload("own.toml", Path(download.value.path()).read_bytes()))


@pytest.fixture
def editor(page, site):
    texts = numbered_texts(segments=3, documents=["a", "a", "b"])
    return Editor(page, site, campaigns.create_draft("study", texts, ("en", "de")))


def test_own_scale_typology_and_weights_reach_the_report(editor, page):
    editor.box("Start from").select_option("mqm")
    editor.fill(Title="Contracts <b>", Instructions="Mind the <i>duties</i>.")
    editor.box("Typology").select_option("own")
    editor.fill(Categories="Legal: A right changes.\n\tDuty\n\t\tDeadline: At 9:00.\nTone")
    editor.fill("Severity 1", Name="slip", Weight=0.5)
    editor.fill("Severity 2", Name="fatal", Weight=7)
    editor.click("Add weight for a category")
    editor.box("Category", "Exception 1").select_option("Legal/Duty")
    editor.box("Severity", "Exception 1").select_option("fatal")
    editor.fill("Exception 1", Weight=40)
    editor.click("Add scale")
    editor.fill("Question 2", Label="Trust", **{"Lowest (worst)": 0, "Highest (best)": 3})
    editor.click("Add labelled point", "Question 2")
    editor.fill("Point 1", Caption="Would not sign")
    editor.click("Move up question", "Question 2")

    expect(editor.preview.get_by_role("heading", name="Contracts <b>")).to_be_visible()
    expect(editor.preview.get_by_text("Mind the <i>duties</i>.")).to_be_visible()
    expect(editor.preview.locator("#instructions h3")).to_have_text(["Trust", "MQM"])
    expect(editor.preview.locator("#instructions")).to_contain_text("Deadline At 9:00.")
    trust = editor.preview.get_by_role("group", name="Trust").get_by_role("button")
    expect(trust).to_have_text(["0 Would not sign", "1", "2", "3"])
    expect(editor.faults).to_be_empty()

    editor.click("Save and go to set-up")
    expect(page.get_by_role("radio", name="Contracts <b>")).to_be_checked()
    editor.click("Start campaign")
    page.wait_for_url("**/people/")

    def answer(task):
        system = task["outputs"][0]["text"].split()[1]
        error = {"start": 0, "end": 6, "text": "output"}
        errors = {
            "0": [error | {"category": "Legal/Duty/Deadline", "severity": "slip"}],
            "1": [error | {"category": "Tone", "severity": "fatal"}],
            "2": [error | {"category": "Legal/Duty/Deadline", "severity": "fatal"}],
        }
        return {"trust": [3 - int(system)], "mqm": [errors[system]]}

    campaign = Campaign.objects.get()
    for annotator in annotators(campaign):
        annotator.work(answer)
    criteria = build_report(campaign)["criteria"]

    def scores(name):
        return {system["name"]: system["score"] for system in criteria[name]["systems"]}

    assert scores("mqm") == pytest.approx({"sys0": 0.5, "sys1": 7, "sys2": 40})
    assert scores("trust") == pytest.approx({"sys0": 3, "sys1": 2, "sys2": 1})
    assert criteria["mqm"]["weights"]["name"] == campaign.protocol.name == "custom"


def test_every_preset_is_previewed_and_comes_out_unchanged(editor):
    for protocol in presets():
        editor.box("Start from").select_option(protocol.name)
        expect(editor.preview.locator("h1")).to_have_text(protocol.title)
        expect(editor.preview.locator(".output")).to_have_count(min(protocol.outputs, 3))
        expect(editor.faults).to_be_empty()
        assert editor.downloaded() == protocol


def test_editing_a_shipped_typology_keeps_what_the_outline_does_not_show(editor):
    editor.box("Start from").select_option("mqm")
    outline = editor.box("Categories")
    outline.fill(outline.input_value().replace("Accuracy:", "Meaning:") + "\nLegal")
    spans = editor.downloaded().spans
    assert spans.typology.standard_types("Meaning/Omission", "major")["j2450"] == "OM"
    assert spans.typology.categories[1:-1] == preset("mqm").spans.typology.categories[1:]

    editor.box("Typology").select_option("sae-j2450")
    assert editor.downloaded().spans == preset("mqm").spans.with_typology("sae-j2450")
    editor.box("Typology").select_option("own")
    expect(outline).to_have_value(re.compile("^Meaning.*\nLegal$", re.DOTALL))

    editor.box("Weights").select_option("custom")
    for _ in range(2):
        editor.click("Add weight for a category")
    expect(editor.faults).to_have_text("There are two weights for “*/Meaning”. Remove one.")


def test_the_preview_can_be_tried_and_leaves_typing_alone(editor, page):
    editor.box("Title").fill("")
    page.keyboard.type("5 4 fur")
    expect(editor.preview.locator("h1")).to_have_text("5 4 fur")
    expect(editor.box("Title")).to_be_focused()
    chosen = editor.preview.get_by_role("button", pressed=True)
    expect(chosen).to_have_count(0)

    editor.preview.get_by_role("button", name="4 Most").click()
    page.keyboard.press("2")
    page.keyboard.press("Enter")
    expect(chosen).to_have_text(["4 Most", "2 Disfluent"])
    expect(editor.preview.get_by_role("status", name="Message")).to_contain_text("complete")
    assert not Judgement.objects.exists()
    assert Campaign.objects.get().protocol is None


def test_faults_are_named_and_nothing_typed_is_lost(editor, page):
    editor.fill(Instructions="Worth keeping")
    editor.fill("Question 2", Label="")
    editor.click("Save and go to set-up")
    expect(editor.faults).to_have_text("Question 2, label: fill this in.")
    editor.load("title = ")
    expect(editor.faults).to_contain_text("own.toml is not valid TOML")

    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    editor.box("Start from").select_option("da")
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Texts").click(no_wait_after=True)
    expect(editor.box("Instructions")).to_have_value("Worth keeping")
    expect(editor.box("Start from")).to_have_value("adequacy-fluency")
    assert asked == ["confirm", "beforeunload"]
    assert Campaign.objects.get().protocol is None


def test_a_file_fills_the_form_and_a_preference_follows_the_unit(editor):
    editor.load(write_protocol(preset("pairwise")))
    expect(editor.box("Title")).to_have_value("Pairwise comparison")
    editor.box("A screen holds").select_option("document")
    expect(editor.preview.locator(".segment")).to_have_count(2)
    assert editor.downloaded().questions[0].per == "document"


def test_after_the_start_only_guidance_and_looks_can_be_edited(page, site):
    campaign = make_campaign("mqm")
    editor = Editor(page, site, campaign)
    expect(page.get_by_text("would change what the answers mean")).to_be_visible()
    for label in ["Annotators see", "Outputs per screen", "Label", "Categories", "Weights"]:
        expect(editor.box(label)).to_be_disabled()
    editor.load(write_protocol(preset("esa")))
    expect(editor.faults).to_contain_text("“questions” cannot change")

    editor.fill(Instructions="Take your time.")
    editor.click("Save new version")
    expect(page.get_by_text("Version 2.")).to_be_visible()
    edited = campaign.protocol.model_copy(update={"instructions": "Take your time."})
    assert Campaign.objects.get().protocol == edited


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_it_is_accessible_and_fits(editor, page, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    editor.box("Start from").select_option("mqm")
    editor.click("Add scale")
    editor.click("Add labelled point")
    expect(editor.preview.get_by_role("group", name="Rating")).to_be_visible()
    editor.click("Add preference")
    expect(editor.faults).to_contain_text("preference")
    for document in page.frames:
        results = Axe().run(document, options={"iframes": False, "resultTypes": ["violations"]})
        assert not results.violations_count, results.generate_report()
        assert document.evaluate("document.documentElement.scrollWidth <= innerWidth")
