"""What organisers and researchers do in the browser, apart from the whole job."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.actions import scoring
from annotation.actions.setup import campaigns
from annotation.models import Campaign
from tests.building import annotators, make_campaign, numbered_texts, valid_answers

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}


def text_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_a_refused_file_is_named_and_the_others_stay_chosen(organiser):
    organiser.get_by_role("link", name="Upload files").click()
    organiser.get_by_label("Campaign name").fill("study")
    organiser.get_by_label("Source", exact=True).set_input_files(text_file("src.txt", "a\nb\n"))
    organiser.get_by_label("System outputs").set_input_files(text_file("<i>.txt", "x\n"))
    organiser.get_by_role("button", name="Upload and preview").click()
    expect(organiser.get_by_role("alert")).to_contain_text("<i>.txt has 1 lines, but src.txt has 2")
    assert not Campaign.objects.exists()

    organiser.get_by_label("System outputs").set_input_files(text_file("mine.txt", "x\n\n"))
    organiser.get_by_role("button", name="Upload and preview").click()
    expect(organiser.get_by_role("row", name="mine")).to_contain_text("empty")
    expect(organiser.locator("#workload")).to_contain_text("2 segments and 1 system")
    expect(organiser.get_by_label("Forced choice")).to_be_hidden()
    organiser.get_by_role("radio", name="Pairwise").check()
    expect(organiser.get_by_label("Forced choice")).to_be_visible()
    expect(organiser.locator("#workload")).to_contain_text("needs at least two systems")
    organiser.get_by_role("button", name="Discard draft").click()
    expect(organiser.get_by_role("heading", name="No campaigns yet")).to_be_visible()


def test_progress_is_live_and_the_campaign_can_be_paused_and_closed(organiser, site):
    campaign = make_campaign()
    organiser.goto(site + campaign.get_absolute_url())
    annotator = annotators(campaign)[1]
    first, second = annotator.tasks()[:2]
    annotator.submit(first, valid_answers(campaign.protocol, first), active_seconds=12)
    annotator.submit(second, flag="<b>garbled</b>", active_seconds=2)
    expect(organiser.get_by_role("heading", name="1 of 24 judgements")).to_be_visible(
        timeout=15_000
    )
    expect(organiser.get_by_role("row", name="a02").first).to_contain_text("7 s", timeout=15_000)
    organiser.get_by_role("link", name="1 flag or comment to read").click()
    expect(organiser.get_by_text("<b>garbled</b>")).to_be_visible()
    for button, situation in [("Pause", "paused"), ("Close", "closed"), ("Reopen", "working")]:
        with organiser.expect_navigation():
            organiser.get_by_role("button", name=button).click()
        assert annotator.claim()["situation"] == situation


def test_the_scoring_bar_gives_way_to_the_scores(organiser, site):
    job = make_campaign().dataset.jobs.get()
    organiser.goto(f"{site}/campaigns/study/report/")
    expect(organiser.get_by_role("progressbar", name="Scoring")).to_be_visible()
    scoring.run_scoring.call(job.pk)
    expect(organiser.get_by_role("columnheader", name="chrF")).to_be_visible(timeout=15_000)
    expect(organiser.get_by_role("progressbar", name="Scoring")).to_be_hidden()


def test_rating_items_does_not_sign_the_organiser_out(organiser, site):
    organiser.goto(site + make_campaign().get_absolute_url())
    organiser.get_by_role("button", name="Rate items yourself").click()
    expect(organiser.get_by_text("source of line").first).to_be_visible()
    organiser.goto(f"{site}/campaigns/study/people/")
    expect(organiser.get_by_role("rowheader", name="a03 organiser")).to_be_visible()


def test_a_researcher_joins_by_an_invitation_that_works_once(organiser, site):
    make_campaign()
    organiser.goto(f"{site}/campaigns/study/people/")
    organiser.get_by_label("Role").select_option("Researcher")
    organiser.get_by_role("button", name="Make links").click()
    invitation = organiser.get_by_label("Link for r01").input_value()
    organiser.get_by_role("button", name="Sign out").click()

    organiser.goto(invitation)
    organiser.get_by_label("Username").fill("reader")
    for field in organiser.get_by_label(re.compile("^Password")).all():
        field.fill("a long enough phrase")
    organiser.get_by_role("button", name="Create account and join").click()
    expect(organiser.get_by_role("navigation", name="Campaign").get_by_role("link")).to_have_text(
        ["Progress", "Report", "Explore", "Metrics", "Compare", "Texts", "Export"]
    )
    assert organiser.goto(invitation).status == 404

    organiser.goto(site)
    organiser.get_by_role("button", name="Sign out").click()
    organiser.get_by_label("Username").fill("reader")
    organiser.get_by_label("Password").fill("a long enough phrase")
    organiser.get_by_role("button", name="Sign in").click()
    expect(organiser.get_by_role("link", name="study")).to_be_visible()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_pages_are_accessible_and_fit_the_window(organiser, site, scheme, width):
    campaign = make_campaign(texts=numbered_texts(10, 4))
    scoring.run_scoring.call(campaign.dataset.jobs.get().pk)
    annotators(campaign)[0].work(lambda task: valid_answers(campaign.protocol, task))
    campaigns.create_draft("draft", numbered_texts())
    organiser.emulate_media(color_scheme=scheme)
    organiser.set_viewport_size({"width": width, "height": 800})
    inside = [
        f"campaigns/study/{page}"
        for page in ("", "report/", "people/", "texts/", "import/", "export/")
    ]
    for path in ["", "new/", "account/", "sign-in/", "campaigns/draft/set-up/", *inside]:
        organiser.goto(f"{site}/{path}", wait_until="networkidle")
        results = Axe().run(organiser, options=WCAG)
        assert results.violations_count == 0, path + results.generate_report()
        assert organiser.evaluate("document.documentElement.scrollWidth") <= width, path
