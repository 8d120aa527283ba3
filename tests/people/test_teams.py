"""Pasted lists, mail, passwords, tokens, the audit log, erasing, deleting and the admin."""

import re
import zlib
from smtplib import SMTPDataError

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.mail.backends import locmem
from django.db import connection
from django.test import Client

from annotation.actions.importing.files import import_more
from annotation.actions.members import accounts, people, recruiting
from annotation.actions.running import excluding
from annotation.formats.contacts import read_contacts
from annotation.formats.records import Hints
from annotation.models import Adjudication, AuditEntry, ImportedFile
from tests.building import OUTBOX, Annotator, annotators, make_campaign, upload, valid_answers

RATINGS = "segment,system,annotator,score\n1,sys0,{0},3\n2,sys0,{0},4\n1,sys0,other,2\n"


def everything_stored():
    rows = [list(model._base_manager.values()) for model in apps.get_models()]
    files = [zlib.decompress(one.contents) for one in ImportedFile.objects.all()]
    return repr((rows, files)).lower()


@pytest.mark.parametrize(
    "pasted",
    [
        "Li, Bo <bo@example.org>\r\n\r\ncy@example.org\n",
        '"Li, Bo" <bo@example.org>; cy@example.org',
        "Li, Bo\tbo@example.org\n\tcy@example.org",
        "bo@example.org,Li, Bo\nmailto:cy@example.org,",
        "Name\tE-mail\nLi, Bo\tbo@example.org\n\tcy@example.org\n\t",
        'Our raters,\n"email","name"\n"bo@example.org","Li, Bo"\ncy@example.org,\n,\n',
        "| Name | Email |\n|---|---|\n| Li, Bo | bo@example.org |\n| | cy@example.org |",
        "\ufeffLi, Bo (bo@example.org)\n\u202acy@example.org\u202c",
    ],
)
def test_a_list_reads_the_same_however_it_was_pasted(pasted):
    assert read_contacts(pasted) == [("Li, Bo", "bo@example.org"), ("", "cy@example.org")]


def test_names_are_kept_as_they_are_written(study, api):
    names = ["Bo Li (UK)", "Emaili O'Name", "علی\u200cرضا"]
    api("post", "members/", {"labels": ["Name", f"{names[0]} <bo@example.org>", *names[1:]]})
    assert [one.label for one in study.annotators] == names


def test_a_message_that_is_refused_holds_up_nobody_else(study, api, settings, monkeypatch):
    def send(backend, messages):
        if messages[0].to == ["full@example.org"]:
            raise SMTPDataError(552, "Mailbox full")

    monkeypatch.setattr(locmem.EmailBackend, "send_messages", send)
    settings.MAILERS = OUTBOX
    api("post", "members/", {"labels": ["full@example.org", "bo@example.org"]})
    said = api("post", "links/mail/", {}).json()["detail"]
    assert said == "1 sent. The mail server refused full@example.org."


def test_each_person_is_mailed_their_own_link_once(study, api, pages, settings, mailoutbox):
    for labels in (["Bo <bo@example>"], ["bo@example.org", "BO@example.org"]):
        assert api("post", "members/", {"labels": labels}).status_code in (400, 409)
    api("post", "members/", {"labels": ["Bo <bo@example.org>", "No Address", "cy@example.org"]})
    settings.MAILERS = {}
    assert "no mail server" in pages.get("/campaigns/study/people/").text
    assert api("post", "links/mail/", {}).status_code == 409
    settings.MAILERS = OUTBOX
    assert [api("post", "links/mail/", {}).json()["sent"] for _ in range(2)] == [2, 0]
    bo, _, cy = study.annotators
    assert [one.to for one in mailoutbox] == [["bo@example.org"], ["cy@example.org"]]
    assert (bo.link in mailoutbox[0].body, cy.link in mailoutbox[0].body) == (True, False)


def test_revoking_frees_the_work_and_is_logged(study, api):
    api("post", "members/", {"count": 1})
    [annotator] = annotators(study)
    assert annotator.tasks()
    assert api("delete", "members/a01/link/").status_code == 204
    assert "tasks" not in annotator.claim()
    assert not study.tasks.filter(vacancies=0).exists()
    latest = api("get", "audit/").json()["results"][0]
    assert (latest["actor"], latest["action"]) == ("ada", "Revoked the link of a01")
    api("post", "members/a01/link/")
    assert annotators(study)[0].tasks()


@pytest.mark.parametrize("shut_out", [("delete", "link/"), ("post", "erase/")])
def test_the_list_of_someone_who_is_shut_out_goes_to_the_others(study, api, shut_out):
    method, route = shut_out
    api("post", "members/", {"count": 2})
    api("patch", "work/", {"fixed_lists": True})
    api(method, f"members/a01/{route}")
    assert len(annotators(study)[1].work(lambda task: valid_answers(study.protocol, task))) == 18
    work = api("patch", "work/", {"judgements_per_item": 2}).json()
    assert work["shortfall"]["nobody_allowed"] == 18


def test_a_password_is_reset_by_a_mailed_link_that_works_once(ada, client, settings, mailoutbox):
    settings.MAILERS = OUTBOX
    for address in (ada.email, ada.email, "nobody@example.org"):
        assert client.post("/password/", {"email": address}).status_code == 302
    [mail] = mailoutbox
    link = re.search(r"http\S+", mail.body)[0]
    new = dict.fromkeys(["new_password1", "new_password2"], "another phrase")
    client.post(client.get(link)["Location"], new)
    assert User.objects.get(pk=ada.pk).check_password("another phrase")
    assert "not valid" in Client().get(link, follow=True).text


def test_tokens_are_revoked_one_by_one_and_never_stored(api):
    token = api("post", "/api/v1/tokens/", {"name": "nightly"}).json()["token"]
    script = Client(headers={"Authorization": f"Token {token}"})
    number = script.get("/api/v1/tokens/").json()["results"][-1]["id"]
    assert token not in everything_stored()
    assert api("delete", f"/api/v1/tokens/{number}/").status_code == 204
    assert script.get("/api/v1/tokens/").status_code == 401
    assert api("get", "/api/v1/tokens/").json()["count"] == 1


def test_erasing_leaves_no_trace_and_keeps_the_judgements(study, api):
    recruiting.set_welcome(study, "May we?", [{"text": "Town"}])
    link = recruiting.set_join_link(study, {"platform": "other", "id_parameter": "id"}).link
    Client().post(f"{link}?id=zorro1", {"q0": "Zorroville"})
    Annotator(study.annotators.get()).work(lambda task: valid_answers(study.protocol, task))
    api("post", "members/", {"labels": ["Zorro Two <zorro2@example.org>"]})
    excluding.exclude(study, "a02", "Zorro rushed")
    api("post", "members/", {"labels": ["Someone Else"]})
    excluding.exclude(study, "a03", "Lives with Zorro Two (Zorro2@example.org) and zorro1")
    Adjudication.objects.create(task=study.tasks.first(), answers={}, note="As ZORRO1 says")
    import_more(study, [upload("zorro3.csv", RATINGS.format("zorro3"))], Hints())
    judged = api("get", "export/?format=csv").getvalue().replace(b"ZORRO1", b"erased-a01")

    for name in study.annotators.filter(label__istartswith="zorro").values_list("name", flat=True):
        assert api("post", f"members/{name}/erase/").status_code == 204
    assert "zorro" not in everything_stored()
    assert api("get", "export/?format=csv").getvalue() == judged

    counts = list(study.annotators.values_list("name", "answered"))
    import_more(study, [upload("again.csv", RATINGS.format("zorro3"))], Hints())
    assert "zorro" not in everything_stored()
    assert list(study.annotators.values_list("name", "answered")) == counts


def test_erasing_an_account_needs_its_password_and_clears_the_logs(study, pages, api):
    pages.post("/campaigns/study/annotate/")
    pages.post("/account/erase/", {"password": "wrong"})
    assert "'ada'" in everything_stored()
    pages.post("/account/erase/", {"password": "a long phrase"})
    assert not re.search("'ada['@]", everything_stored())
    assert study.annotators.count() == 1


def test_deleting_needs_the_name_and_leaves_other_campaigns_whole(study, api):
    def counts():
        tables = set(apps.get_app_config("annotation").get_models()) - {AuditEntry}
        return {model.__name__: model._base_manager.count() for model in tables}

    before = counts()
    doomed = make_campaign(name="doomed")
    annotators(doomed)[0].work(lambda task: valid_answers(doomed.protocol, task))
    import_more(doomed, [upload("more.csv", RATINGS.format("bo"))], Hints())
    recruiting.set_join_link(doomed, {})
    client = Client()
    client.force_login(accounts.first_organiser())
    assert "format=archive" in client.get("/campaigns/doomed/delete/").text
    assert client.post("/campaigns/doomed/delete/", {"name": "study"}).status_code == 400
    assert client.post("/campaigns/doomed/delete/", {"name": "doomed"}).status_code == 302
    connection.check_constraints()
    assert counts() == before
    assert AuditEntry.objects.first().campaign_name == "doomed"
    assert api("post", "delete/", {"name": "study"}).status_code == 204


def test_the_admin_is_the_administrators_alone_and_erases_accounts(ada, pages, client):
    assert pages.get("/admin/").status_code == 403
    signing_in = client.post("/admin/login/", {"username": "ada", "password": "a long phrase"})
    assert signing_in["Location"].startswith("/sign-in/")
    administrator = accounts.first_organiser()
    client.force_login(administrator)
    client.post(f"/admin/auth/user/{administrator.pk}/delete/", {"post": "yes"})
    client.post(f"/admin/auth/user/{ada.pk}/change/", {"email": "ada@example.com"})
    assert client.post(f"/admin/auth/user/{ada.pk}/delete/", {"post": "yes"}).status_code == 302
    assert list(User.objects.all()) == [administrator]
    assert not re.search("'ada['@]", everything_stored())


def test_deleting_their_only_campaign_leaves_an_organiser_able_to_create_one(study, api, pages):
    reader = User.objects.create_user("bo")
    people.add_member(study, "researcher", reader)
    assert api("post", "delete/", {"name": "study"}).status_code == 204
    assert pages.get("/new/").status_code == 200
    pages.force_login(reader)
    assert pages.get("/new/").status_code == 403
