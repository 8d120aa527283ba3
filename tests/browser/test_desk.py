"""An organiser runs a campaign from its dashboard and inbox."""

from playwright.sync_api import expect

from annotation.actions import reporting
from annotation.models import Adjudication
from tests.browser.annotate.test_access import violations
from tests.building import annotators, make_campaign, numbered_texts, valid_answers


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def rate(annotator, by_line):
    annotator.work(
        lambda task: {"adequacy": [by_line[int(task["outputs"][0]["text"][-1])]], "fluency": [4]}
    )


def test_an_organiser_excludes_someone_and_adjudicates_the_rest(organiser, site):
    campaign = make_campaign(texts=numbered_texts(3, 1), judgements_per_item=2, annotators=3)
    careful, careless, replacement = annotators(campaign)
    rate(careful, {1: 5, 2: 5, 3: 5})
    rate(careless, {1: 1, 2: 1, 3: 1})
    organiser.goto(site + campaign.get_absolute_url())
    expect(organiser.get_by_role("heading", name="6 of 6 judgements")).to_be_visible()
    assert violations(organiser) == []
    follow(organiser, "Work")
    follow(organiser, "a02")
    press(organiser, "Exclude")
    follow(organiser, "Progress")
    expect(organiser.get_by_role("heading", name="3 of 6 judgements")).to_be_visible()
    expect(organiser.get_by_role("row", name="a02")).to_contain_text("Excluded")

    rate(replacement, {1: 4, 2: 1, 3: 5})
    follow(organiser, "Inbox")
    follow(organiser, "Disagreements")
    expect(organiser.get_by_role("rowheader")).to_have_text(["Segment 2", "Segment 1"])
    assert violations(organiser) == []
    follow(organiser, "Segment 2")
    expect(organiser.get_by_text("output 0 of line 2", exact=True)).to_be_visible()
    expect(organiser.get_by_role("columnheader")).to_have_text(["a01", "a03"])
    assert violations(organiser) == []
    assert organiser.evaluate("document.activeElement.closest('#screen') !== null")
    organiser.get_by_label("Why").press("Enter")
    expect(organiser.get_by_role("status", name="Message")).to_contain_text("Adequacy")
    organiser.get_by_role("button", name="Edit a copy").first.click()
    organiser.keyboard.press("2")
    organiser.get_by_label("Why").fill("A clause is missing")
    press(organiser, "Save final answer")
    expect(organiser.get_by_text("output 0 of line 1", exact=True)).to_be_visible()
    press(organiser, "Take a01’s answer")
    expect(organiser.get_by_role("heading", name="No open disagreements")).to_be_visible()

    assert list(Adjudication.objects.order_by("pk").values_list("answers", "note")) == [
        ({"adequacy": [2], "fluency": [4]}, "A clause is missing"),
        ({"adequacy": [5], "fluency": [4]}, ""),
    ]
    assert reporting.report(campaign)["criteria"]["adequacy"]["systems"][0]["mean"] == 4
    follow(organiser, "Report")
    expect(organiser.get_by_text("gave the final answer to 2 items").first).to_be_visible()


def test_a_flagged_segment_is_withdrawn_from_the_inbox(organiser, site):
    campaign = make_campaign(overlap=0)
    annotator = annotators(campaign)[0]
    first, second = annotator.tasks()[:2]
    annotator.submit(first, valid_answers(campaign.protocol, first))
    annotator.submit(second, flag="The source is cut off")
    organiser.goto(f"{site}/campaigns/study/inbox/")
    expect(organiser.get_by_role("article")).to_contain_text(second["outputs"][0]["text"])
    assert violations(organiser) == []
    press(organiser, "Withdraw this segment")
    expect(organiser.get_by_role("article")).to_contain_text("Withdrawn")
    press(organiser, "Mark done")
    expect(organiser.get_by_role("heading", name="Nothing to read")).to_be_visible()
    follow(organiser, "Progress")
    expect(organiser.get_by_role("heading", name="0 of 15 judgements")).to_be_visible()
