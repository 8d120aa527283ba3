"""Reports are kept, never stale, and never in an annotator's way."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connections
from django.utils import timezone

from annotation.actions import reporting, scoring
from annotation.actions.importing.files import import_more, remove_file
from annotation.actions.members import people
from annotation.actions.setup import campaigns
from annotation.api import results as api
from annotation.formats.hints import typed_hints
from annotation.models import Build, Campaign
from annotation.pages import results as pages
from annotation.reports import document
from tests.building import (
    annotators,
    make_campaign,
    numbered_texts,
    signed_in,
    upload,
    valid_answers,
)

pytestmark = pytest.mark.django_db
API, PAGE = "/api/v1/campaigns/study/report/", "/campaigns/study/report/"


@pytest.fixture
def large(monkeypatch):
    """Every report is left to a worker, and no request waits for it."""
    monkeypatch.setattr(reporting, "SMALL", -1)
    for module in (api, pages):
        monkeypatch.setattr(module, "WAIT_SECONDS", 0)


def answer_one(campaign, person=0):
    annotator = annotators(campaign)[person]
    task = annotator.tasks()[0]
    assert annotator.submit(task, valid_answers(campaign.protocol, task)).status_code == 200
    return annotator, task


def test_every_change_makes_a_new_report_and_nothing_else_does():
    campaign = make_campaign(texts=numbered_texts(3))
    annotator, task = answer_one(campaign)

    def add(name, rows):
        import_more(Campaign.objects.get(), [upload(name, rows)], typed_hints())

    changes = [
        lambda: answer_one(campaign, 1),
        lambda: annotator.submit(task, {"adequacy": [1], "fluency": [1]}),
        lambda: annotator.submit(task, flag="unclear"),
        lambda: scoring.score_dataset(campaign.dataset, ["chrf"], lambda share: None),
        lambda: add("more.csv", "item,system,annotator,adequacy\n1,sys0,p,2\n"),
        lambda: remove_file(campaign, campaign.imports.get().pk),
        lambda: add("texts.csv", "id,domain,source\n1,news,source of line 1\n"),
        lambda: campaigns.correct_languages(campaign, ("en", "fr")),
        lambda: people.invite(campaign, "annotator", ["Someone"]),
        lambda: campaigns.set_state(campaign, "closed"),
    ]
    before = reporting.report(campaign)
    for change in changes:
        change()
        now = Campaign.objects.get()
        kept = reporting.report(now)
        assert kept == json.loads(json.dumps(document.build_report(now))) != before
        latest, before = Build.objects.last().pk, kept
        annotator.claim()
        assert reporting.report(now) == kept
        assert Build.objects.last().pk == latest


def test_a_large_report_arrives_although_judgements_keep_coming(large):
    campaign = make_campaign()
    client = signed_in(campaign, "researcher")
    answer_one(campaign)
    asked = client.get(API)
    assert asked.status_code == client.get(asked["Location"]).status_code == 202
    page = client.get(PAGE)["Refresh"].partition("url=")[2]
    assert reporting.work_once()
    assert not reporting.work_once()
    assert "The data has changed" not in client.get(page).text
    answer_one(campaign)
    assert json.loads(client.get(asked["Location"]).getvalue())["campaign"]["judgements"] == 1
    assert "The data has changed" in client.get(page).text
    assert client.get(API).status_code == 202


def test_the_worker_passes_on_a_refusal_and_takes_up_an_abandoned_build(large):
    client = signed_in(make_campaign(), "researcher")
    asked = client.get(f"{API}?domain=news")
    Build.objects.update(started_at=timezone.now())
    assert not reporting.work_once()
    Build.objects.update(started_at=timezone.now() - 2 * Build.PATIENCE)
    assert reporting.work_once()
    assert "no domain called" in client.get(asked["Location"]).json()["detail"]


def test_a_build_that_keeps_killing_its_worker_is_given_up(large):
    client = signed_in(make_campaign(), "researcher")
    asked = client.get(API)
    abandoned = timezone.now() - 2 * Build.PATIENCE
    Build.objects.update(started_at=abandoned, asked_at=abandoned - 6 * Build.PATIENCE)
    assert reporting.work_once()
    assert "running out of memory" in client.get(asked["Location"]).json()["detail"]
    assert client.get(API).status_code == 202, "asking anew must try anew"


def test_a_request_that_waits_gets_what_the_worker_built(large, monkeypatch):
    monkeypatch.setattr(api, "WAIT_SECONDS", 5)
    monkeypatch.setattr(reporting, "stand_in_for_worker", lambda build: reporting.work_once())
    report = signed_in(make_campaign(), "researcher").get(API)
    assert json.loads(report.getvalue())["campaign"]["name"] == "study"


def test_a_site_without_a_worker_still_gets_its_report(large, monkeypatch):
    monkeypatch.setattr(api, "WAIT_SECONDS", 5)
    monkeypatch.setattr(reporting, "WORKER_IS_LATE", timedelta(0))
    assert signed_in(make_campaign(), "researcher").get(API).status_code == 200


def test_a_build_is_not_shown_under_another_campaign():
    reporting.report(make_campaign(name="other"))
    foreign = Build.objects.get().pk
    report = signed_in(make_campaign(), "researcher").get(f"{API}?build={foreign}")
    assert json.loads(report.getvalue())["campaign"]["name"] == "study"


@pytest.mark.django_db(transaction=True)
def test_annotators_work_on_while_a_report_is_half_built(monkeypatch):
    campaign = make_campaign()
    answer_one(campaign)
    halfway, answered, record = threading.Event(), threading.Event(), document.record

    def paused(observations):
        halfway.set()
        assert answered.wait(20), "the report held up a submit"
        return record(observations)

    def build():
        try:
            return reporting.report(campaign)
        finally:
            connections.close_all()

    monkeypatch.setattr(document, "record", paused)
    with ThreadPoolExecutor(1) as pool:
        building = pool.submit(build)
        assert halfway.wait(20)
        annotator, task = answer_one(campaign, 1)
        annotator.submit(task, {"adequacy": [1], "fluency": [1]})
        answered.set()
        report = building.result()
    assert (report["campaign"]["judgements"], report["record"]["exclusions"]["superseded"]) == (
        1,
        0,
    )
    assert reporting.report(campaign)["campaign"]["judgements"] == 2
