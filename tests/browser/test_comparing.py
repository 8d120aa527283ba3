"""Tagging families and comparing campaigns, as an organiser does."""

from playwright.sync_api import expect

from annotation.actions import scoring
from tests.building import annotators, make_campaign, numbered_texts, valid_answers


def test_tag_a_family_then_compare_two_campaigns(organiser, site):
    for name, protocol in (("study", "da"), ("other", "mqm")):
        campaign = make_campaign(protocol, name=name)
        protocol = campaign.protocol
        annotators(campaign)[0].work(lambda task, asked=protocol: valid_answers(asked, task))
    organiser.goto(f"{site}/campaigns/study/families/")
    organiser.get_by_label("sys1").select_option("Rule-based")
    organiser.get_by_role("button", name="Save families").click()
    expect(organiser.get_by_text("The families are saved.")).to_be_visible()
    expect(organiser.get_by_label("sys1")).to_have_value("rule-based")

    organiser.goto(f"{site}/campaigns/study/compare/")
    organiser.get_by_role("button", name="Compare").click()
    expect(organiser.get_by_text("3 systems and 6 segments in common")).to_be_visible()
    expect(organiser.get_by_role("row", name="Over systems")).to_contain_text("1.00")


def rated(name, texts, rating):
    """`rating` takes the annotator's number, the system's number and the source."""
    campaign = make_campaign("da", texts, name, judgements_per_item=2)
    scoring.score_dataset(campaign.dataset, ["chrf"], lambda share: None)
    place = {
        text: (system, texts.sources[line])
        for system, lines in enumerate(texts.outputs.values())
        for line, text in enumerate(lines)
    }
    for who, annotator in enumerate(annotators(campaign)[:2]):
        annotator.work(
            lambda task, who=who: {"da": [rating(who, *place[o["text"]]) for o in task["outputs"]]}
        )


def test_a_comparison_leads_to_each_campaigns_own_segments(organiser, site):
    texts = numbered_texts()
    odd = texts.sources[1]
    backwards = {name: lines[::-1] for name, lines in texts.outputs.items()}
    rated("study", texts, lambda who, system, source: 30 * system)
    rated(
        "other",
        numbered_texts(sources=texts.sources[::-1], outputs=backwards),
        lambda who, system, source: 30 * (2 - system if source == odd else system),
    )
    page, compared = organiser, f"{site}/campaigns/study/compare/?other=other"

    def follow(row, link):
        page.goto(compared)
        page.get_by_text("Where they differ most").click()
        page.get_by_role("row", name=row).first.get_by_role("link").nth(link).click()
        return page.url.removeprefix(f"{site}/campaigns/")

    assert follow("sys1", 1) == "study/explore/?criterion=da&system=sys1"
    assert follow("sys1", 3) == "other/explore/?criterion=da&system=sys1"
    for row, link, campaign in [("Over all outputs", 1, "study"), ("Segment 2: sys0", -1, "other")]:
        assert follow(row, link).startswith(campaign)
        expect(page.get_by_role("article")).to_have_count(1)
        expect(page.get_by_role("article")).to_contain_text(odd)


def test_the_yardsticks_lead_to_disputed_and_to_tied_segments(organiser, site):
    texts = numbered_texts()
    disputed, tied = texts.sources[2], texts.sources[4]
    rated(
        "study",
        texts,
        lambda who, system, source: (
            30 * system * (source != tied) + 30 * who * (source == disputed)
        ),
    )
    for name, source in (("Human ceiling", disputed), ("Calling every pair a tie", tied)):
        organiser.goto(f"{site}/campaigns/study/report/")
        organiser.get_by_role("link", name=name).first.click()
        expect(organiser.get_by_role("article").first).to_contain_text(source)
