"""A crowd worker's whole visit, and the pages that set it up."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.actions.setup import gold
from tests.browser.annotate.driver import Screen
from tests.browser.test_organiser_pages import WCAG
from tests.building import make_campaign


def check_accessible(page):
    results = Axe().run(page, options=WCAG)
    assert results.violations_count == 0, page.url + results.generate_report()


def test_a_prolific_participant_goes_from_consent_to_the_code(organiser, site):
    page, campaign = organiser, make_campaign("pairwise", annotators=0, check_rate=0)
    gold.add_built_in(campaign)
    page.goto(f"{site}/campaigns/study/consent/")
    page.get_by_label("Consent text").fill("We publish your judgements.\n\nYou can stop any time.")
    page.get_by_label("Questionnaire", exact=True).fill("Your German | Native | Basic")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Join link and Prolific").click()
    page.get_by_label("People come from").select_option("Prolific")
    page.get_by_label("Screens for each").fill("3")
    page.get_by_label("Done").fill("C1DONE99")
    page.get_by_role("button", name="Make the link").click()
    link = page.get_by_role("textbox", name="Join link").input_value()
    check_accessible(page)
    page.context.clear_cookies()

    for number, name in enumerate(["PROLIFIC_PID", "STUDY_ID", "SESSION_ID"]):
        link = link.replace("{{%" + name + "%}}", f"{number}f" * 12)
    page.goto(link)
    check_accessible(page)
    page.get_by_label("Your German").select_option("Native")
    page.get_by_role("button", name="I agree").click()
    screen = Screen(page)
    screen.pass_tutorial(lambda: screen.choose("A > B"))
    page.goto(link)
    for left in (2, 1, 0):
        task = screen.task
        assert "C1DONE99" not in page.content()
        expect(page.locator("#count")).to_have_text(f"{2 - left} of 3 done")
        screen.choose("A > B")
        if left:
            expect(page.locator("#screen")).not_to_have_attribute("data-task", str(task))

    expect(page.get_by_text("C1DONE99")).to_be_visible(timeout=20_000)
    expect(page.get_by_role("link", name="Return to Prolific")).to_have_attribute(
        "href", "https://app.prolific.com/submissions/complete?cc=C1DONE99"
    )
    check_accessible(page)
    assert campaign.judgements.scored().count() == 3
    lessons = campaign.judgements.filter(assignment__task__purpose="tutorial", superseded=False)
    assert lessons.count() == campaign.gold_items.count() > 0
    participant = campaign.participants.get(platform_id="0f" * 12)
    assert participant.consent.startswith("We publish")
    assert (participant.answers, participant.ending) == ({"Your German": "Native"}, "done")


def test_the_admin_keeps_within_the_content_security_policy(organiser, site):
    make_campaign()
    for path in ("", "annotation/auditentry/", "auth/user/add/", "auth/user/"):
        assert organiser.goto(f"{site}/admin/{path}").ok
    organiser.locator(".action-select").check()
    organiser.locator("select[name=action]").select_option("make_sign_in_links")
    organiser.locator("button[name=index]").click()
    expect(organiser.get_by_text("good for a day")).to_be_visible()
    organiser.get_by_role("link", name="organiser", exact=True).click()
    expect(organiser.get_by_label("Email address")).to_be_visible()
