"""An organiser finds out how many items are enough, and makes that the budget."""

from playwright.sync_api import expect

from annotation.actions.setup import campaigns
from tests.actions.pool import fresh
from tests.api.test_planning import imported_pilot
from tests.browser.annotate.test_access import violations
from tests.building import numbered_texts


def test_a_plan_becomes_the_budget_and_raises_it(organiser, site):
    imported_pilot(top=5)
    draft = campaigns.create_draft("study", numbered_texts(300, 3), ("en", "de"))
    advice = organiser.locator("#advice")
    organiser.goto(f"{site}/campaigns/study/set-up/")
    organiser.get_by_text("How many items are enough?").click()
    expect(advice).to_contain_text("With 300 segments")
    organiser.get_by_label("Gap to detect").fill("0.1")
    expect(advice).to_contain_text("too small for this gap")
    organiser.get_by_label("Pilot").select_option("pilot")
    organiser.get_by_label("Gap to detect").fill("0.6")
    organiser.get_by_label("Plan for").select_option("Fluency")
    expect(advice).to_contain_text("a gap of 0.6 in “Fluency”")
    expect(advice).to_contain_text("40 segments of pilot")
    assert violations(organiser) == []

    organiser.get_by_role("radio", name="Pairwise").check()
    expect(advice).to_contain_text("pilot measured nothing on the scale")
    organiser.get_by_label("Pilot").select_option("")
    organiser.get_by_label("Win rate to detect").fill("65")
    expect(advice).to_contain_text("a win rate of 65%")
    items = int(advice.get_by_role("button").get_attribute("data-budget"))
    advice.get_by_role("button", name=f"Use {items} as the budget").click()
    expect(organiser.locator("#workload")).to_contain_text(f"draws {items} of 300 items")
    organiser.get_by_label("Power (%)").fill("800")  # a slip here does not stand in the way
    organiser.get_by_role("button", name="Start campaign").click()
    expect(organiser.get_by_text("The campaign is open.")).to_be_visible()
    assert fresh(draft).budget == items

    organiser.get_by_role("link", name="Progress").click()
    organiser.get_by_role("link", name="Raise it").click()
    organiser.get_by_text("How many items are enough?").click()
    organiser.get_by_label("At most").fill("250")
    organiser.get_by_label("Counted in").select_option("Items")
    advice.get_by_role("button", name="Use 250 as the budget").click()
    expect(organiser.get_by_text("The changes are saved.")).to_be_visible()
    assert fresh(draft).budget == 250
