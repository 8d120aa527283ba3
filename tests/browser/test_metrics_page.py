"""Scoring a campaign from its Metrics tab."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.actions import scoring
from annotation.actions.setup import campaigns
from annotation.models import MetricScore, ScoringJob, Task
from tests.building import make_campaign, numbered_texts
from tests.judge_server import KEY


def work(page):
    expect(page.get_by_role("progressbar", name="Scoring")).to_be_visible()
    for job in ScoringJob.objects.filter(finished_at=None):
        scoring.run_scoring.call(job.pk)
    expect(page.get_by_role("progressbar", name="Scoring")).to_be_hidden(timeout=15_000)


def test_metrics_are_chosen_set_up_and_trained(organiser, site):
    texts = numbered_texts(2)
    texts.outputs["sys2"][1] = ""
    organiser.goto(site + make_campaign(texts=texts).get_absolute_url())
    organiser.get_by_role("link", name="Metrics").click()
    expect(organiser.get_by_role("row", name="sys2")).to_contain_text("1 (line 2)")
    organiser.get_by_role("checkbox", name="TER", exact=True).check()
    organiser.get_by_role("button", name="Compute").click()
    work(organiser)
    expect(organiser.locator("code", has_text="TER|")).to_be_visible()
    ter = MetricScore.objects.get(metric="ter", system__name="sys2").corpus
    scores = organiser.get_by_role("region", name="System scores")
    expect(scores.get_by_role("row", name="sys2")).to_contain_text(f"{ter:.2f}")
    assert not Axe().run(organiser).response["violations"]

    organiser.get_by_role("link", name="BLEU").click()
    organiser.get_by_label("Smooth", exact=True).select_option("floor")
    organiser.get_by_role("button", name="Compute").click()
    work(organiser)
    expect(organiser.locator("code", has_text="BLEU|")).to_contain_text("floor")

    organiser.goto(f"{site}/campaigns/study/metrics/ngram-perplexity/")
    file = {"name": "news.txt", "mimeType": "text/plain", "buffer": b"output of line"}
    organiser.get_by_label("Training text").set_input_files(file)
    organiser.get_by_role("button", name="Compute").click()
    work(organiser)
    organiser.goto(f"{site}/campaigns/study/metrics/ngram-perplexity/")
    expect(organiser.get_by_text("news.txt (1 line)")).to_be_visible()
    expect(organiser.get_by_role("row", name="sys0")).to_be_visible()


def test_a_forgotten_language_leads_to_its_form(organiser, site):
    campaigns.create_draft("study", numbered_texts(2), ("", ""))
    organiser.goto(f"{site}/campaigns/study/metrics/")
    organiser.get_by_text("language is not set").get_by_role("link").click()
    expect(organiser.get_by_label("Language of the outputs")).to_be_attached()


def test_a_judge_shows_its_size_then_runs_and_pre_fills(organiser, site, judge_server):
    campaigns.create_draft("study", numbered_texts(2), ("en", "de"))
    organiser.goto(f"{site}/campaigns/study/metrics/")
    organiser.get_by_role("link", name="LLM MQM").click()
    organiser.get_by_role("button", name="Show the size").click()
    expect(organiser.get_by_text("6 calls to small at 127.0.0.1")).to_be_visible()
    assert not Axe().run(organiser).response["violations"]
    assert not judge_server.requests
    assert KEY not in organiser.content()

    organiser.get_by_role("button", name="Send the texts").click()
    organiser.get_by_role("button", name="Stop").click()
    organiser.get_by_role("button", name="Try again").click()
    organiser.get_by_role("button", name="Show the size").click()
    organiser.get_by_role("button", name="Send the texts").click()
    work(organiser)
    expect(organiser.locator("code")).to_contain_text("model:small")
    assert len(judge_server.requests) == 6

    organiser.get_by_role("link", name="Set-up").click()
    organiser.get_by_role("radio", name="MQM error tagging").check()
    organiser.get_by_label("Pre-fill with a judge").select_option("llm-mqm")
    organiser.get_by_role("button", name="Start campaign").click()
    expect(organiser.get_by_text("The campaign is open")).to_be_visible()
    assert sum(len(spans) for task in Task.objects.all() for spans in task.suggestions) == 4
