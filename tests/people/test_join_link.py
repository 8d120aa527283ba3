"""The join link, crowd platforms, consent and completion codes."""

import csv
import gzip
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client

from annotation.actions.members import people, recruiting
from annotation.actions.running import excluding
from annotation.actions.setup import archives, campaigns, copying, gold
from annotation.actions.work import admission
from annotation.models import Campaign, Stop
from annotation.reports.exports.archive import archive_chunks
from tests.building import Annotator, make_campaign, numbered_texts, upload, valid_answers

CODES = {"done": "C-DONE", "failed": "C-FAILED", "no_consent": "C-DECLINED", "no_work": "C-FULL"}
FINISH = "/annotate/study/finish/"


def shown_codes(response):
    return [ending for ending, code in CODES.items() if code in response.text]


@pytest.fixture
def prolific(study, api):
    settings = {"platform": "prolific", "screens_each": 4, "most_people": 9, "codes": CODES}
    link = api("patch", "join-link/", settings).json()["link"]

    def address(person, session=None):
        filled = link.replace("{{%PROLIFIC_PID%}}", person).replace("{{%STUDY_ID%}}", "1")
        return filled.replace("{{%SESSION_ID%}}", session or f"{person}-0123456789abcdef")

    return address


def join(study, address):
    browser = Client()
    assert browser.post(address, {"ticket": ""}).status_code == 302
    return browser, Annotator(study.annotators.last())


def work(study, annotator):
    return annotator.work(lambda task: valid_answers(study.protocol, task))


def test_previews_reloads_and_resends_take_one_place(study, client):
    link = recruiting.set_join_link(study, {"most_people": 2}).link
    ticket = client.get(link).context["ticket"]
    client.head(link)
    assert not study.annotators.exists()
    for browser in (client, Client()):
        assert browser.post(link, {"ticket": ticket})["Location"] == "/annotate/study/"
    assert client.post(link, {"ticket": "another-ticket-of-this-browser"}).status_code == 302
    assert study.annotators.count() == 1


@pytest.mark.django_db(transaction=True)
def test_the_cap_on_people_is_exact_in_a_rush():
    study = make_campaign(annotators=0)
    link = recruiting.set_join_link(study, {"most_people": 5}).link

    def rush(number):
        try:
            return Client().post(link, {"ticket": f"{number:032}"}).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as crowd:
        assert sorted(crowd.map(rush, range(16))) == [200] * 11 + [302] * 5
    assert study.annotators.count() == 5
    people.revoke_link(study, "a01")
    assert Client().post(link, {"ticket": "9" * 32}).status_code == 302


def test_the_code_comes_only_when_the_work_is_saved(study, prolific):
    assert shown_codes(Client().get(prolific("p1"))) == []
    browser, annotator = join(study, prolific("p1"))
    for page in (FINISH, "/annotate/study/"):
        assert shown_codes(browser.get(page)) == []
    campaigns.set_state(study, "paused")
    assert shown_codes(browser.get(FINISH)) == []
    campaigns.set_state(study, "open")
    assert len(work(study, annotator)) == 4
    end = browser.get(FINISH)
    assert shown_codes(end) == ["done"]
    assert 'href="https://app.prolific.com/submissions/complete?cc=C-DONE"' in end.text
    assert shown_codes(Client().get(prolific("p1"), follow=True)) == ["done"]


def test_a_participant_id_alone_opens_nothing(study, prolific):
    join(study, prolific("p1"))
    for session in ("p1", "another-0123456789abcdef", "{{%SESSION_ID%}}"):
        for method in ("get", "post"):
            response = getattr(Client(), method)(prolific("p1", session))
            assert (response.status_code, "annotator-study" in response.cookies) == (403, False)
    assert Client().get(prolific("p1")).status_code == 302
    people.renew_link(study, "a01")
    assert Client().get(prolific("p1")).status_code == 403
    assert Client().get(prolific("{{%PROLIFIC_PID%}}")).status_code == 400


@pytest.mark.parametrize("fault", ["unqualified", "excluded", "skipping"])
def test_failing_gives_its_own_code(study, prolific, fault):
    browser, annotator = join(study, prolific("p1"))
    if fault == "unqualified":
        admission.set_stop(annotator.member, Stop.UNQUALIFIED)
    elif fault == "excluded":
        excluding.exclude(study, "a01")
    while tasks := annotator.tasks():
        assert annotator.submit(tasks[0], flag="no").status_code == 200
    assert shown_codes(browser.get(FINISH)) == ["failed"]


@pytest.mark.django_db
def test_a_constant_answer_fails_the_hidden_checks_and_gets_that_code():
    study = make_campaign("da", numbered_texts(40), annotators=0, check_rate=30)
    settings = {"platform": "other", "id_parameter": "id", "screens_each": 80, "codes": CODES}
    browser, annotator = join(study, recruiting.set_join_link(study, settings).link + "?id=p1")
    assert len(annotator.work(lambda task: {"da": [50]})) == 80
    assert shown_codes(browser.get(FINISH)) == ["failed"]


def test_latecomers_get_the_code_for_no_work(study, prolific):
    idle, _ = join(study, prolific("idle"))
    work(study, Annotator(people.invite(study, "annotator", [""])[0]))
    assert shown_codes(idle.get(FINISH)) == ["no_work"]
    assert shown_codes(Client().post(prolific("late"))) == ["no_work"]
    assert study.annotators.count() == 2


def test_another_platform_has_its_own_parameter_and_address(study, api):
    settings = {"platform": "other", "id_parameter": "worker", "screens_each": 1, "codes": CODES}
    assert api("patch", "join-link/", settings | {"return_address": "nowhere"}).status_code == 400
    settings["return_address"] = "https://crowd.example/end?who={id}&code={code}"
    link = api("patch", "join-link/", settings).json()["link"]
    browser, annotator = join(study, f"{link}?worker=a@b")
    work(study, annotator)
    assert "https://crowd.example/end?who=a%40b&amp;code=C-DONE" in browser.get(FINISH).text


def test_consent_and_answers_come_before_work_and_are_exported(study, prolific, api, client):
    questions = [{"text": "German", "choices": ["Native", "Basic"]}, {"text": "Job"}]
    assert api("put", "consent/", {"consent": "May we?", "questions": questions}).status_code == 200
    assert shown_codes(Client().post(prolific("p1"), {"decline": ""})) == ["no_consent"]
    assert Client().post(prolific("p1"), {"q0": "Other", "q1": "x"}).status_code == 200
    assert not study.annotators.exists()

    [member] = people.invite(study, "annotator", ["Bo"])
    assert "May we?" in client.get(member.link, follow=True).text
    declined = client.post("/annotate/study/welcome/", {"decline": ""}, follow=True)
    assert "chosen not to take part" in declined.text
    assert Annotator(member).tasks() == []
    client.post("/annotate/study/welcome/", {"q0": "Native", "q1": "=1+1"})
    assert Annotator(member).tasks()
    [row] = csv.DictReader(io.StringIO(api("get", "participants/").getvalue().decode()))
    assert (row["consent"], row["German"], row["Job"]) == ("May we?", "Native", "'=1+1")


def test_a_participant_who_declines_and_then_agrees_gets_the_code_for_their_work(study, prolific):
    browser, annotator = join(study, prolific("p1"))
    recruiting.set_welcome(study, "May we?", [])
    welcome = "/annotate/study/welcome/"
    assert shown_codes(browser.post(welcome, {"decline": ""}, follow=True)) == ["no_consent"]
    browser.post(welcome, {"agree": ""})
    assert len(work(study, annotator)) == 4
    assert shown_codes(browser.get(FINISH)) == ["done"]


def test_overruling_a_failed_qualification_gives_a_participant_their_work(study, prolific):
    browser, annotator = join(study, prolific("p1"))
    admission.set_stop(annotator.member, Stop.UNQUALIFIED)
    assert shown_codes(browser.get(FINISH)) == ["failed"]
    gold.let_through(study, "a01")
    assert browser.get("/annotate/study/").status_code == 200
    assert len(work(study, annotator)) == 4
    assert shown_codes(browser.get(FINISH)) == ["done"]


def test_a_job_too_short_for_a_fair_verdict_is_warned_of(study, api, pages):
    def warning(screens):
        return api("patch", "join-link/", {"screens_each": screens}).json()["checks_warning"]

    assert warning(60) == ""
    Campaign.objects.update(check_rate=23)
    assert warning(100) == ""
    assert "about 12 times" in warning(60)
    assert "about 12 times" in pages.get("/campaigns/study/join-link/").text


def test_a_copy_and_an_archive_keep_consent_and_settings_but_no_link_or_code(study, prolific):
    recruiting.set_welcome(study, "May we?", [{"text": "Town"}])
    archive = b"".join(archive_chunks(study))
    assert b"C-DONE" not in gzip.decompress(archive)
    restored = archives.restore("restored", upload("study.gz", archive))
    for twin in (restored, copying.copy_campaign(study, "copy")):
        twin.refresh_from_db()
        kept = recruiting.recruitment_of(twin)
        assert twin.steps == ["consent", "questionnaire"]
        assert (kept.consent, kept.questions[0]["text"]) == ("May we?", "Town")
        assert (kept.platform, kept.most_people, kept.screens_each) == ("prolific", 9, 4)
        assert (kept.link, kept.open, kept.codes) == (None, False, {})


@pytest.mark.django_db
def test_receipts_do_not_tell_an_excluded_person_which_screens_were_checks():
    study = make_campaign("da", annotators=1, overlap=0, check_rate=30)
    annotator = Annotator(study.annotators.get())
    done = annotator.work(lambda task: {"da": [50]})
    assert study.judgements.filter(status="test").exists()
    excluding.exclude(study, "a01")
    assert {annotator.submit(task, {"da": [60]}).json()["status"] for task in done} == {"surplus"}


def test_training_is_paid_but_is_no_part_of_the_time_per_item(study, prolific, api, pages):
    gold.add_built_in(study)
    _, annotator = join(study, prolific("p1"))

    def pace():
        assert pages.get("/campaigns/study/").status_code == 200
        return api("get", "members/").json()["results"][-1]["seconds_per_item"]

    lessons = annotator.tasks()
    for task in lessons:
        annotator.submit(task, flag="too hard", active_seconds=900)
    assert pace() is None
    task = annotator.tasks()[0]
    annotator.submit(task, valid_answers(study.protocol, task), active_seconds=36)
    assert pace() == 36
    sheet = api("get", "pay/?rate=100&per=hour").getvalue().decode()
    assert sheet.split()[-1].endswith(f",{25 * len(lessons) + 1}.00")


def test_a_participant_is_shown_their_own_number_of_screens(study, prolific):
    browser, _ = join(study, prolific("ann"))
    assert browser.get("/annotate/study/").context["setup"]["annotator"]["share"] == 4


def test_nobody_joins_and_trains_while_all_the_work_is_on_others_lists(study, prolific, api):
    api("post", "members/", {"count": 1})
    api("patch", "work/", {"fixed_lists": True})
    assert shown_codes(Client().post(prolific("ann"))) == ["no_work"]
    api("delete", "members/a01/link/")
    _, annotator = join(study, prolific("ann"))
    assert len(work(study, annotator)) == 4


def test_the_pace_that_an_annotator_is_shown_leaves_training_out(study, prolific):
    gold.add_built_in(study)
    browser, annotator = join(study, prolific("ann"))
    for lesson in annotator.tasks():
        annotator.submit(lesson, flag="Skipped", active_seconds=60)
    task = annotator.tasks()[0]
    annotator.submit(task, valid_answers(study.protocol, task), active_seconds=5)
    shown = browser.get("/annotate/study/").context["setup"]["annotator"]
    assert (shown["answered"], shown["active_seconds"]) == (1, 5)
