from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.actions import reporting, scoring
from annotation.actions.members import accounts, people
from annotation.pages import results
from tests.building import annotators, make_campaign, numbered_texts

HEBREW = "שלום <b>עולם</b> 😀 גדול"


def study():
    texts = numbered_texts(
        2,
        domains=["news", "talks"],
        outputs={"<i>a</i>": [HEBREW, "טוב"], "b": ["שלום לכם", "רע"]},
        references={"ref": ["שלום עולם", "טוב"]},
    )
    campaign = make_campaign("mqm", texts, lang=("en", "he"), judgements_per_item=1)
    people.add_member(campaign, "organiser", accounts.first_organiser())
    scoring.score_dataset(campaign.dataset, ["chrf"], lambda share: None)
    campaign.dataset.jobs.all().delete()
    error = {"start": HEBREW.index("גדול"), "end": len(HEBREW), "text": "גדול"}
    error |= {"category": "Accuracy/Addition", "severity": "major"}
    annotators(campaign)[0].work(
        lambda task: {"mqm": [[error] * (task["outputs"][0]["text"] == HEBREW)]}
    )
    return campaign


def test_a_researcher_filters_the_report_and_finds_an_error(organiser, site):
    study()
    page = organiser
    page.goto(f"{site}/campaigns/study/report/")
    page.get_by_text("Filters and settings").click()
    page.get_by_label("talks").check()
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_label("talks")).to_be_checked()
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON", exact=True).click()
    assert "Filtered to domain talks." in download.value.path().read_text()

    page.get_by_role("navigation", name="Campaign").get_by_role("link", name="Explore").click()
    expect(page.get_by_role("article")).to_have_count(2)
    page.get_by_text("Filters", exact=True).click()
    page.get_by_label("Error category").select_option("Accuracy")
    page.get_by_label("Search the texts").fill("עולם")
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("article")).to_have_count(1)
    output = page.get_by_role("row").filter(has_text="<i>a</i>").locator(".text")
    expect(output).to_have_text(HEBREW)
    expect(output).to_have_css("direction", "rtl")
    expect(output.locator(".error")).to_have_text("גדול")
    expect(output.locator(".hit")).to_have_text("עולם")
    expect(output.locator(".match-1").first).to_have_text("שלום")
    for scheme, width in [("light", 1280), ("dark", 360)]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        found = Axe().run(page)
        assert found.violations_count == 0, found.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_page_waits_for_the_worker(organiser, site, monkeypatch):
    study()
    monkeypatch.setattr(reporting, "SMALL", -1)
    monkeypatch.setattr(results, "WAIT_SECONDS", 0)
    organiser.goto(f"{site}/campaigns/study/report/")
    expect(organiser.get_by_text("Working through the judgements")).to_be_visible()
    assert reporting.work_once()
    expect(organiser.get_by_text("Filters and settings")).to_be_visible(timeout=15_000)
