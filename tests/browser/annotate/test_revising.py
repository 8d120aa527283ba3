"""Going back, skipping, commenting, and the time that it all takes."""

import re

from playwright.sync_api import expect

from annotation.actions.setup import campaigns
from annotation.actions.setup.protocols import save_protocol
from annotation.models import Campaign
from tests.browser.annotate.driver import Screen
from tests.building import Annotator, make_campaign, numbered_texts


def test_undo_goes_back_and_a_change_is_a_revision(start):
    screen = start()
    first = screen.task
    screen.press("1", "2")
    second = screen.task
    expect(screen.message).to_have_text("Last answer: Adequacy 1 · Fluency 2")
    screen.press("5", "Control+z")
    assert screen.task == first
    screen.rate("Fluency", 4)
    assert screen.task == second
    screen.press("5", "u", "Enter")  # looked at again, but not changed
    stored = [(one.task, one.revision, one.shown) for one in screen.stored()]
    assert stored == [
        (first, 1, {"adequacy": [1], "fluency": [2]}),
        (first, 2, {"adequacy": [1], "fluency": [4]}),
        (second, 1, {"adequacy": [5], "fluency": [5]}),
    ]
    expect(screen.page.get_by_text("2 of 18 done")).to_be_visible()


def test_going_back_reaches_answers_from_earlier_visits(site, page):
    campaign = make_campaign("pairwise", numbered_texts(22, 2), overlap=0)
    done = Annotator(campaign.annotators[0]).work(lambda _: {"preference": [2, 1]})
    page.goto(campaign.annotators[0].link)
    screen = Screen(page)
    screen.expect_heading("You have finished")
    for task in reversed(done):
        screen.press("u")
        expect(page.locator("#screen")).to_have_attribute("data-task", str(task["id"]))
    expect(page.get_by_role("button", name="A < B", pressed=True)).to_be_visible()
    screen.press("r", "2")
    screen.expect_heading("You have finished")
    revised = screen.stored()[-1]
    assert (revised.task, revised.shown) == (done[1]["id"], {"preference": [1, 1]})


def test_skipping_needs_a_reason_and_can_be_undone(start):
    screen = start("pairwise")
    screen.press("c")
    screen.type("1 word is cut off")
    screen.press("Escape", "f", "1")
    screen.skip("<b>Wrong</b> language")
    screen.press("u")
    expect(screen.page.get_by_text("You skipped this item: <b>Wrong</b> language")).to_be_visible()
    screen.press("3")
    assert [(one.flag, one.comment, one.shown) for one in screen.stored()] == [
        ("The original is garbled or missing", "1 word is cut off", {}),
        ("<b>Wrong</b> language", "", {}),
        ("", "", {"preference": [2, 1]}),
    ]


def test_auto_advance_can_be_switched_off_for_good(start):
    screen = start()
    screen.auto_advance(False)
    screen.page.reload()
    task = screen.task
    screen.press("1", "2", "3")
    assert screen.task == task
    screen.press("Enter")
    assert screen.stored()[0].shown == {"adequacy": [1], "fluency": [3]}


def test_time_away_is_idle_and_activity_renews_the_lease(start, page):
    page.clock.set_fixed_time("2030-01-01T09:00:00")
    screen = start()
    page.clock.set_fixed_time("2030-01-01T09:00:20")
    screen.press("1")
    page.reload()
    screen.wait_for_task()
    page.wait_for_load_state("networkidle")
    leased_until = screen.campaign.annotators[0].lease_expires_at
    page.clock.set_fixed_time("2030-01-01T09:15:20")
    with page.expect_response("**/claim/"):
        page.mouse.move(10, 10)
    assert screen.campaign.annotators[0].lease_expires_at > leased_until
    page.clock.set_fixed_time("2030-01-01T09:15:25")
    screen.press("2")
    [judgement] = screen.stored()
    assert (judgement.active_seconds, judgement.idle_seconds) == (20 + 60 + 5, 14 * 60)
    expect(page.get_by_text("85 s per item")).to_be_visible()


def test_instructions_are_open_for_a_newcomer_without_being_in_the_way(start):
    screen = start()
    instructions = screen.page.get_by_role("complementary", name="Instructions")
    expect(instructions).to_contain_text("Rate each translation from 1")
    screen.press("4", "4")
    assert len(screen.stored()) == 1
    screen.page.reload()
    screen.wait_for_task()
    expect(instructions).to_be_hidden()
    screen.press("i")
    expect(instructions).to_be_visible()


def test_a_judgement_points_to_the_instructions_that_were_on_the_page(start):
    screen = start("pairwise")
    campaign = Campaign.objects.get()
    save_protocol(campaign, campaign.protocol.model_copy(update={"instructions": "Read twice."}))
    screen.choose("A > B")
    screen.wait_until_saved()
    screen.page.reload()
    screen.choose("A > B")
    assert [judgement.protocol_version for judgement in screen.stored()] == [1, 2]


def test_closing_takes_away_a_screen_that_is_not_begun(start):
    screen = start("pairwise")
    campaigns.set_state(Campaign.objects.get(), "closed")
    screen.choose("A > B")
    screen.expect_heading(re.compile("closed"))
    assert [judgement.status for judgement in screen.stored()] == ["surplus"]


def test_an_emptied_post_edit_is_not_submitted_by_a_slip(start):
    screen = start("post-edit")
    screen.press("Control+a", "Delete", "Enter")
    expect(screen.message).to_contain_text("The text is empty")
    assert screen.stored() == []
