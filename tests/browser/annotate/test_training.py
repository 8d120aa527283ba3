"""The tutorial and the qualification round, from the organiser's screen to the annotator's."""

from playwright.sync_api import expect

from annotation.actions.setup import gold
from annotation.models import Judgement
from tests.browser.annotate.driver import Screen
from tests.building import make_campaign, numbered_texts


def rate(screen, adequacy, fluency):
    screen.rate("Adequacy", adequacy)
    screen.rate("Fluency", fluency)


def test_a_lesson_waits_for_its_verdict_and_loses_nothing(site, page):
    campaign = make_campaign(texts=numbered_texts(1, 1), overlap=0)
    gold.add_built_in(campaign)
    screen = Screen(page, campaign.annotators[0])
    lesson = screen.task
    page.context.set_offline(True)
    rate(screen, 1, 5)
    expect(screen.feedback).to_contain_text("Your answer is kept")
    screen.press("Enter")
    page.context.set_offline(False)
    expect(screen.feedback).to_contain_text("2 tries left")
    expect(screen.feedback.get_by_role("listitem")).to_have_text(
        "Adequacy: Your rating is too low."
    )

    page.reload()
    expect(screen.feedback).to_contain_text("2 tries left")
    page.evaluate("localStorage.clear()")  # as on another computer
    page.reload()
    expect(screen.feedback).to_contain_text("2 tries left")
    assert screen.task == lesson
    rate(screen, 5, 5)
    screen.press("Enter")
    expect(screen.feedback).to_contain_text("That is right")
    assert [one.shown["adequacy"] for one in screen.stored()] == [[1], [5]]
    screen.press("Enter")

    screen.pass_tutorial(lambda: rate(screen, 3, 3))
    assert screen.outputs == ["output 0 of line 1"]
    expect(page.get_by_text("0 of 1 done")).to_be_visible()
    rate(screen, 4, 4)
    screen.wait_until_finished()
    assert Judgement.objects.scored().count() == 1


def test_a_comment_on_the_verdict_of_a_lesson_is_sent(site, page):
    campaign = make_campaign(texts=numbered_texts(1, 1), overlap=0)
    gold.add_built_in(campaign)
    screen = Screen(page, campaign.annotators[0])
    lesson = screen.task
    rate(screen, 5, 5)
    expect(screen.feedback).to_contain_text("That is right")
    screen.press("c")
    screen.type("I would give it 4")
    screen.click("Continue")
    assert [one.comment for one in screen.stored()] == ["", "I would give it 4"]
    screen.click("Continue")
    assert screen.task != lesson


def test_an_organiser_sets_a_test_that_is_failed_and_then_waived(organiser, browser):
    campaign = make_campaign("mqm", numbered_texts(2, 1))
    organiser.goto(f"{organiser.url}campaigns/study/training/")
    organiser.get_by_label("Source").fill("The dog barks.")
    organiser.get_by_label("Translation").fill("Die Katze bellt.")
    organiser.get_by_role("button", name="Annotate these texts").click()
    editor = Screen(organiser)
    editor.wait_for_task()
    editor.click("Save gold item")
    expect(editor.message).not_to_be_empty()
    editor.mark("Katze", "Accuracy/Mistranslation", "Major")
    editor.click("Save gold item")
    organiser.get_by_role("link", name="Die Katze bellt.").click()
    expect(editor.errors()).to_have_count(1)
    organiser.get_by_label("Use it in").select_option("Qualification round")
    editor.click("Save gold item")
    editor.click("Turn the qualification round on")
    expect(organiser.get_by_text("On", exact=True)).to_be_visible()

    with browser.new_context() as context:
        screen = Screen(context.new_page(), campaign.annotators[0])
        expect(screen.page.get_by_text("Qualification round.")).to_be_visible()
        screen.no_errors()
        screen.expect_heading("You did not pass the qualification round")
        expect(screen.feedback).to_be_empty()

        organiser.reload()
        expect(organiser.get_by_role("row", name="a01")).to_contain_text("0 of 1")
        editor.click("Let them work")
        expect(organiser.get_by_role("row", name="a01")).to_contain_text("Qualified")
        screen.page.reload()
        assert screen.outputs[0].startswith("output 0")


def test_a_preference_is_taught_and_its_answer_shown(site, page):
    campaign = make_campaign("pairwise", numbered_texts(1, 2))
    gold.add_built_in(campaign)
    screen = Screen(page, campaign.annotators[0])
    better = "A > B" if "younger" in screen.outputs[0] else "A < B"
    screen.choose("A = B")
    for title in ("2 tries left", "One more try"):
        expect(screen.feedback).to_contain_text(title)
        screen.click("Check")
    expect(screen.feedback).to_contain_text("The expected answer is now shown")
    expect(page.get_by_role("button", name=better)).to_have_attribute("aria-pressed", "true")
    screen.click("Continue")
    expect(page.get_by_text("3 screens left")).to_be_visible()
    screen.skip("I know this already")
    expect(page.get_by_text("2 screens left")).to_be_visible()
