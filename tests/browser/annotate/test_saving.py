"""Nothing is lost, and nothing arrives twice."""

import json
import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.shortcuts import redirect
from django.utils import timezone
from playwright.sync_api import expect

from annotation.actions.members import people
from annotation.actions.setup import campaigns
from annotation.api.annotating import Judgements
from annotation.models import Assignment, Judgement, Member, Output, Task
from tests.browser.annotate.driver import Screen, stored_judgements
from tests.browser.annotate.samples import one_segment
from tests.building import Annotator, numbered_texts

JUDGEMENTS = "**/judgements/"


def ratings(judgements):
    return [(*one.shown["adequacy"], *one.shown["fluency"]) for one in judgements]


def test_a_draft_survives_a_reload_and_a_closed_tab(start, context):
    screen = start(outputs_per_screen=3, on=context.new_page())
    task = screen.task
    screen.press(*"123", "c")
    screen.type("a hard one")
    screen.page.reload()
    screen.wait_for_task()
    screen.press("4")
    screen.page.close()

    screen = Screen(context.new_page(), screen.campaign.annotators[0])
    screen.press("5", "1", "Enter")
    [judgement] = screen.stored()
    assert (judgement.task, judgement.comment) == (task, "a hard one")
    assert judgement.shown == {"adequacy": [1, 3, 5], "fluency": [2, 4, 1]}


def test_finished_waits_until_the_network_is_back(start, context):
    screen = start(texts=numbered_texts(1, 2))
    context.set_offline(True)
    screen.press(*"1234")
    expect(screen.save_state).to_have_text("2 answers wait to be sent")
    screen.expect_heading("Waiting for the server")
    assert stored_judgements() == []
    context.set_offline(False)
    screen.expect_heading("You have finished")
    assert ratings(stored_judgements()) == [(1, 2), (3, 4)]


def test_unsent_answers_outlive_their_tab_while_the_server_restarts(start, context):
    screen = start(on=context.new_page())
    context.route(JUDGEMENTS, lambda route: route.fulfill(status=502, body="<h1>Bad gateway"))
    answered = screen.task
    screen.press(*"12", "u", *"34")
    expect(screen.save_state).to_have_text("2 answers wait to be sent")
    screen.page.close()
    context.unroute_all()

    screen = Screen(context.new_page(), screen.campaign.annotators[0])
    assert screen.task != answered
    judgements = screen.stored()
    assert ratings(judgements) == [(1, 2), (3, 4)]
    assert [one.superseded for one in judgements] == [True, False]


def test_a_lost_reply_does_not_double_the_answer(start):
    screen = start()

    def lose_reply(route):
        route.fetch()
        route.abort()

    screen.page.route(JUDGEMENTS, lose_reply, times=1)
    screen.press("2", "5")
    expect(screen.save_state).to_have_text("1 answer waits to be sent")
    assert ratings(screen.stored()) == [(2, 5)]
    expect(screen.page.get_by_text("1 of 18 done")).to_be_visible()


@pytest.mark.parametrize("reply", [{"body": "<p>Sign in"}, {"json": {"captive": True}}], ids=str)
def test_a_reply_from_a_portal_or_proxy_is_no_receipt(start, reply):
    screen = start()
    screen.page.route(JUDGEMENTS, lambda route: route.fulfill(**reply), times=1)
    screen.press("2", "5")
    assert ratings(screen.stored()) == [(2, 5)]


def test_a_redirect_is_no_receipt(start, monkeypatch):
    """The browser follows it with a GET, which lists the answers so far."""
    screen, post, redirects = start(), Judgements.post, [redirect(".")]
    monkeypatch.setattr(
        Judgements,
        "post",
        lambda *given, name: redirects.pop() if redirects else post(*given, name),
    )
    screen.press("2", "5")
    assert ratings(screen.stored()) == [(2, 5)]
    assert not redirects


def test_answers_since_a_backup_are_sent_again_to_the_restored_site(start):
    screen = start("pairwise", numbered_texts(40, 2))
    tables = [Member, Task, Assignment, Judgement]
    backup = [list(model.objects.all()) for model in tables]

    def prefer_the_first_system(screens):
        for _ in range(screens):
            first = screen.page.get_by_text(re.compile(r"^output \d of line")).first.inner_text()
            screen.press("1" if first.startswith("output 0") else "3")
            screen.wait_until_saved()

    prefer_the_first_system(8)
    Judgement.objects.all().delete()
    Assignment.objects.all().delete()
    for rows in backup:
        for row in rows:
            row.save()
    prefer_the_first_system(8)

    expect(screen.page.get_by_text("16 of 40 done")).to_be_visible()
    best = Output.objects.filter(text__startswith="output 0").values_list("pk", flat=True)
    for judgement in Judgement.objects.all():
        ranks = zip(judgement.assignment.task.slots, judgement.answers["preference"], strict=True)
        assert all((slot[0] in best) == (rank == 1) for slot, rank in ranks)
    assert Judgement.objects.count() == 16


def test_leaving_while_an_answer_is_on_its_way_is_questioned(start):
    screen = start()
    screen.page.route(JUDGEMENTS, lambda route: None)
    screen.press("2", "5")
    expect(screen.save_state).to_have_text("Saving…")
    asked = []
    screen.page.on("dialog", lambda dialog: asked.append(dialog.type) or dialog.accept())
    screen.page.reload()
    assert asked == ["beforeunload"]


def test_work_goes_on_without_the_cookie_and_waits_for_a_renewed_link(start, context):
    screen = start()
    context.clear_cookies()
    screen.press("1", "2")
    screen.wait_until_saved()
    annotator = screen.campaign.annotators[0]
    old_key = annotator.key
    annotator = people.renew_link(screen.campaign, annotator.name)
    screen.press("3", "4")
    expect(screen.page.get_by_role("alert")).to_contain_text("Your link is no longer valid")
    assert old_key not in screen.page.evaluate("JSON.stringify(localStorage)")

    screen = Screen(context.new_page(), annotator)
    assert ratings(screen.stored()) == [(1, 2), (3, 4)]


def test_a_draft_can_be_finished_after_its_lease_went_to_another(start):
    screen = start(texts=one_segment(), annotators=2)
    screen.press("2")
    Member.objects.update(lease_expires_at=timezone.now() - timedelta(seconds=1))
    Annotator(screen.campaign.annotators[1]).work(lambda _: {"adequacy": [5], "fluency": [5]})
    screen.page.reload()
    screen.wait_for_task()
    screen.press("3")
    judgements = screen.stored()
    assert ratings(judgements) == [(5, 5), (2, 3)]
    assert [one.status for one in judgements] == ["scored", "surplus"]


def test_a_refused_answer_is_kept_and_holds_nothing_up(start):
    screen = start(texts=numbered_texts(1, 2))
    first, refusals = screen.task, []

    def refuse_first(route):
        if route.request.post_data_json["task"] != first:
            return route.continue_()
        refusals.append(route.request)
        return route.fulfill(status=400, json={"detail": "Not like that."})

    screen.page.route(JUDGEMENTS, refuse_first)
    screen.press(*"1234")
    screen.expect_heading("Not everything is saved")
    assert len(refusals) <= 2
    with screen.page.expect_response(JUDGEMENTS):  # each page tries it once more
        screen.page.reload()
    expect(screen.page.get_by_role("alert")).to_contain_text("not accepted: Not like that.")
    with screen.page.expect_download() as download:
        screen.click("Download")
    [kept] = json.loads(Path(download.value.path()).read_text())
    assert kept["answers"] == {"adequacy": [1], "fluency": [2]}

    screen.expect_heading("Not everything is saved")
    screen.page.unroute_all()
    screen.click("Review")
    screen.submit()
    screen.expect_heading("You have finished")
    assert ratings(stored_judgements()) == [(3, 4), (1, 2)]


def test_an_answer_on_which_the_server_fails_holds_up_no_other(start):
    screen = start(texts=numbered_texts(1, 2))
    first = screen.task

    def fail_on_first(route):
        if route.request.post_data_json["task"] == first:
            return route.fulfill(status=500, body="Server error")
        return route.continue_()

    screen.page.route(JUDGEMENTS, fail_on_first)
    screen.press(*"1234")
    expect(screen.page.get_by_text("2 of 2 done")).to_be_visible()
    expect(screen.save_state).to_have_text("1 answer waits to be sent")
    screen.page.unroute_all()
    assert ratings(screen.stored()) == [(3, 4), (1, 2)]


def test_full_storage_is_announced_and_answers_still_arrive(start):
    screen = start()
    screen.page.evaluate("() => { Storage.prototype.setItem = () => { throw Error('full'); }; }")
    screen.press("1")
    expect(screen.page.get_by_role("alert")).to_contain_text("not storing your work")
    screen.press("2")
    assert ratings(screen.stored()) == [(1, 2)]


def test_two_tabs_keep_in_step(start, context):
    first = start()
    second = Screen(context.new_page(), first.campaign.annotators[0])
    first.press("1")
    expect(second.page.get_by_role("button", name="1 None", pressed=True)).to_be_visible()
    second.press("2")
    expect(first.page.locator("#screen")).to_have_attribute("data-task", str(second.task))
    first.press("3", "4")
    judgements = first.stored()
    assert ratings(judgements) == [(1, 2), (3, 4)]
    assert [one.revision for one in judgements] == [1, 1]


def test_two_people_on_one_browser_stay_apart(start, context):
    first = start(texts=numbered_texts(2, 1), judgements_per_item=2)
    first.press("1")
    second = Screen(context.new_page(), first.campaign.annotators[1])
    second.press("3", "4")
    second.wait_until_saved()
    first.press("2")
    judgements = first.stored()
    names = [one.assignment.annotator.name for one in judgements]
    assert dict(zip(names, ratings(judgements), strict=True)) == {"a01": (1, 2), "a02": (3, 4)}
    first.page.reload()
    first.expect_heading("This browser is now signed in as a02")
    assert first.page.locator(".screen").count() == 0
    Screen(first.page, first.campaign.annotators[0]).expect_heading("a01")


def test_a_pause_stops_the_work_and_loses_none(start):
    screen = start()
    campaigns.set_state(screen.campaign, "paused")
    with screen.page.expect_response("**/claim/"):
        screen.press("1", "2")
    screen.wait_until_saved()
    screen.press("3", "4")
    screen.expect_heading("The campaign is paused")
    assert ratings(stored_judgements()) == [(1, 2), (3, 4)]
