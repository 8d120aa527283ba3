"""Limits on signing in, resetting, joining and the size of what is sent."""

import gzip
import io
import tracemalloc
import zlib
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from django.test import Client

from annotation.actions.importing import derived
from annotation.actions.members import accounts, recruiting, throttling
from annotation.errors import InputError
from annotation.formats import archive, bundles, media, upload
from annotation.formats.reading import read_files
from annotation.formats.records import Hints
from annotation.formats.tables import table
from annotation.models import Attempt, ImportedFile
from tests import building
from tests.building import OUTBOX
from tests.guards.walking import signed_in
from tests.importing.samples import zipped

pytestmark = pytest.mark.django_db

SCHOOL, ELSEWHERE = "192.0.2.1", "198.51.100.1"
MULTIPART, JSON = "multipart/form-data; boundary=x", "application/json"
MEGABYTE = 2**20


@pytest.fixture(autouse=True)
def behind_a_proxy(settings):
    settings.PROXIES = 1


@pytest.fixture
def ada():
    return User.objects.create_user("ada", "ada@example.org", "right")


def at(address):
    return Client(headers={"X-Forwarded-For": address})


def sign_in(address, name="ada", password="right"):
    return at(address).post("/sign-in/", {"username": name, "password": password}).status_code


def test_guessing_locks_one_account_at_one_address(ada):
    User.objects.create_user("bo", password="right")
    # The client chooses all but the last address.
    guesses = [sign_in(f"203.0.113.{at}, {SCHOOL}", password="wrong") for at in range(10)]
    assert guesses == [200] * 9 + [429]
    assert (sign_in(SCHOOL), sign_in(SCHOOL, "bo"), sign_in(ELSEWHERE)) == (429, 302, 302)


def test_guessing_from_many_addresses_locks_the_password_but_not_a_link(ada, monkeypatch):
    monkeypatch.setattr(throttling, "MOST_FOR_ACCOUNT", 12)
    for number in range(12):
        sign_in(f"203.0.113.{number}", password="wrong")
    assert sign_in(ELSEWHERE) == 429
    assert at(ELSEWHERE).get(accounts.sign_in_link(ada))["Location"] == "/"


def test_guessing_at_many_accounts_locks_the_address(ada, monkeypatch):
    monkeypatch.setattr(throttling, "MOST_FROM_ADDRESS", 12)
    for number in range(12):
        sign_in(f"2001:db8::{number}", f"name{number}")
    assert (sign_in("2001:db8::ffff"), sign_in("2001:db8:1::1")) == (429, 302)


def test_a_classroom_mistypes_and_opens_old_links_and_still_gets_in(ada):
    for pupil in range(40):
        at(SCHOOL).get("/sign-in/link/?key=expired")
        assert {sign_in(SCHOOL, f"pupil{pupil}") for _ in range(3)} == {200}
    assert sign_in(SCHOOL) == 302
    assert at(SCHOOL).get(accounts.sign_in_link(ada))["Location"] == "/"


@pytest.mark.parametrize(
    ("proxies", "header", "address"),
    [
        (0, SCHOOL, "127.0.0.1"),
        (1, "", "127.0.0.1"),
        (1, "unknown", "127.0.0.1"),
        (1, f"::ffff:{SCHOOL}", SCHOOL),
        (2, f"203.0.113.9, {SCHOOL}, {ELSEWHERE}", SCHOOL),
        (3, SCHOOL, "127.0.0.1"),
    ],
)
def test_only_our_own_proxies_are_believed(rf, settings, proxies, header, address):
    settings.PROXIES = proxies
    assert throttling.client_address(rf.get("/", headers={"X-Forwarded-For": header})) == address


def test_resets_are_limited_by_account_and_by_address(ada, settings, monkeypatch):
    settings.MAILERS = OUTBOX
    monkeypatch.setattr(throttling, "MOST_RESETS", 3)
    addresses = [SCHOOL] * 4 + [ELSEWHERE]
    asked = [at(one).post("/password/", {"email": ada.email}).status_code for one in addresses]
    assert (asked, len(mail.outbox)) == ([302, 302, 302, 429, 302], 1)


def test_one_address_cannot_take_every_place(monkeypatch):
    campaign = building.make_campaign(name="crowd", annotators=0)
    link = recruiting.set_join_link(campaign, {}).link
    monkeypatch.setattr(throttling, "MOST_JOINS", 3)

    def join(address, person):
        return at(address).post(link, {"ticket": f"{person:016}"}).status_code

    assert [join(SCHOOL, person) for person in (1, 1, 2, 3, 4, 3)] == [302] * 4 + [429, 302]
    assert join(ELSEWHERE, 4) == 302
    Attempt.objects.update(created_at=F("created_at") - timedelta(hours=1))
    assert join(SCHOOL, 5) == 302
    assert (campaign.annotators.count(), Attempt.objects.count()) == (5, 1)


class Unread(io.RawIOBase):
    def read(self, size=-1):
        raise AssertionError("The body was read.")


@pytest.mark.parametrize(
    ("who", "path", "content_type", "megabytes", "status"),
    [
        ("stranger", "/sign-in/", MULTIPART, 3, 403),
        ("stranger", "/sign-in/", "application/x-www-form-urlencoded", 3, 413),
        ("wrong token", "/sign-in/", MULTIPART, 3, 403),
        ("annotator", "/api/v1/campaigns/study/judgements/", MULTIPART, 3, 403),
        ("annotator", "/api/v1/campaigns/study/judgements/", JSON, 3, 413),
        ("token", "/api/v1/campaigns/study/members/", JSON, 3, 413),
        ("token", "/api/v1/campaigns/", MULTIPART, 2049, 413),
        ("session", "/new/", MULTIPART, 2049, 413),
    ],
)
def test_a_large_request_is_refused_unread(study, who, path, content_type, megabytes, status):
    client = signed_in(study.organiser) if who == "session" else Client(enforce_csrf_checks=True)
    client.cookies["csrftoken"] = "a" * 32
    if who == "annotator":
        client.get(study.annotators[0].member.link)
    token = {"token": study.token, "wrong token": "0" * 32}.get(who)
    body = {"CONTENT_LENGTH": str(megabytes * MEGABYTE), "wsgi.input": Unread()}
    headers = {"Authorization": f"Token {token}"} if token else {}
    response = client.generic("POST", path, b"-", content_type, headers=headers, **body)
    assert response.status_code == status


def test_an_account_uploads_more_than_a_stranger_may(study):
    by_token = Client(headers={"Authorization": f"Token {study.token}"})
    for client, path, field, status in [
        (by_token, "/api/v1/campaigns/", "files", 201),
        (signed_in(study.organiser), "/new/", "other_files", 302),
    ]:
        files = {"source": b"a.png", "systems": b"A cat."}
        form = {name: SimpleUploadedFile(f"{name}.txt", data) for name, data in files.items()}
        form[field] = SimpleUploadedFile("a.png", bytes(3 * MEGABYTE))
        assert client.post(path, form | {"name": field, "lang": "en-de"}).status_code == status


def test_the_api_says_when_a_form_has_too_many_files(study):
    files = [SimpleUploadedFile(f"{at}.txt", b"x") for at in range(251)]
    response = signed_in(study.organiser).post("/api/v1/campaigns/", {"files": files})
    assert (response.status_code, "Zip" in response.json()["detail"]) == (413, True)


@pytest.mark.parametrize(
    "body",
    ["[" * 100_000, '{"answers": {"\\ud800": 1}}', '{"answers": {"a\\u0000": 1}}', "9" * 5000],
    ids=["deep", "surrogate", "NUL", "long number"],
)
def test_json_that_cannot_be_kept_is_refused(study, body):
    annotator, organiser = study.annotators[0], signed_in(study.organiser)
    for send, path in [
        (annotator.client.post, "judgements"),
        (organiser.post, "gold"),
        (organiser.put, "goal"),
    ]:
        response = send(f"{annotator.api}/{path}/", body, content_type=JSON)
        assert (response.status_code, list(response.json())) == (400, ["detail"])


def test_a_text_may_spell_out_an_escape(study):
    body = {"consent": r"\u0000 and \\u0000", "questions": []}
    saved = signed_in(study.organiser).put("/api/v1/campaigns/study/consent/", body, JSON)
    assert saved.json() == body


def packed(megabytes):
    return gzip.compress(b"a line\n\n" * (MEGABYTE // 8)) * megabytes


def ratings(rows):
    return "\n".join(["annotator,system,item,criterion,score", *rows])


def nested_zips(levels):
    return zipped({"a.zip": nested_zips(levels - 1)} if levels > 1 else {"a.txt": "text"})


def with_entries(count):
    """A zip whose directory lists its one file many times."""
    one = zipped({"a.txt": "text"})
    start, end = one.index(b"PK\x01\x02"), one.index(b"PK\x05\x06")
    directory = one[start:end] * count
    size = len(directory).to_bytes(4, "little")
    return one[:start] + directory + one[end : end + 12] + size + one[end + 16 :]


@contextmanager
def refused_in_little_memory(message):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            yield
        assert tracemalloc.get_traced_memory()[1] < 15 * MEGABYTE
    finally:
        tracemalloc.stop()


PAST_A_LIMIT = {
    "a file": (lambda: {"a.txt": b"a line\n\n" * (3 * MEGABYTE)}, "limit of 20 MB"),
    "gzip": (lambda: {"a.txt.gz": packed(2000)}, "limit of 20 MB"),
    "many gzips": (
        lambda: dict.fromkeys(map("{}.txt.gz".format, range(200)), packed(15)),
        "limit of 20 MB",
    ),
    "gzip in a zip": (lambda: {"a.zip": zipped({"a.txt.gz": packed(200)})}, "limit of 20 MB"),
    "zip": (lambda: {"a.zip": zipped({"a.txt": bytes(24 * MEGABYTE)})}, "limit of 20 MB"),
    "workbook": (
        lambda: {"a.xlsx": zipped({"[Content_Types].xml": "", "xl/a": bytes(24 * MEGABYTE)})},
        "limit of 20 MB",
    ),
    "medium": (lambda: {"src.txt": b"a.png", "a.png": bytes(24 * MEGABYTE)}, "limit of 2 MB"),
    "systems": (lambda: {f"{at}.txt": b"text" for at in range(201)}, "200"),
    "XML": (lambda: {"a.xml": b"<dataset>" + b"<doc>" * 100_000}, "30 deep"),
    "JSON": (lambda: {"a.json": b"[" * 100_000}, "deep"),
    "columns": (lambda: {"a.csv": (b"system," * 2001 + b"score\n") * 2}, "2,000"),
    "cells": (lambda: {"a.csv": b"system,score\n" + b"a,1\n" * 300_000}, "100,000 cells"),
    "criteria": (lambda: {"a.csv": ratings(f"a,s,1,c{at},1" for at in range(101))}, "100 criteria"),
    "a system's name": (lambda: {"a.csv": ratings([f"a,{'s' * 201},1,c,1"])}, "200"),
    "an annotator's name": (lambda: {"a.csv": ratings([f"{'a' * 151},s,1,c,1"])}, "150"),
    "zip entries": (lambda: {"a.zip": with_entries(100_000)}, "20,000 files"),
    "nested zips": (lambda: {"a.zip": nested_zips(4)}, "3 deep"),
    "a text": (lambda: {"a.txt": b"word " * 20_001}, "100,000"),
}


@pytest.mark.parametrize(("files", "message"), PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_files_past_a_limit_are_refused_in_little_memory(monkeypatch, files, message):
    for module in (upload, bundles, media):
        monkeypatch.setattr(module, "MOST_MEGABYTES", 20)
    monkeypatch.setattr(media, "LARGEST_MEGABYTES", 2)
    monkeypatch.setattr(table, "MOST_CELLS", 100_000)
    read_files([building.upload("warm.txt", "Größe")], Hints())  # chardet loads its models
    uploads = [building.upload(name, content) for name, content in files().items()]
    with refused_in_little_memory(message):
        read_files(uploads, Hints())


@pytest.mark.parametrize(
    ("pieces", "message"), [(100, "limit of 5 MB"), (200, "limit of 0.125 GB")]
)
def test_an_archive_past_a_limit_is_refused_in_little_memory(monkeypatch, pieces, message):
    monkeypatch.setattr(archive, "MOST_MEGABYTES", 5)
    monkeypatch.setattr(archive, "MOST_GIGABYTES", 1 / 8)
    rows = [[1], *[bytes(archive.PIECE)] * pieces]
    file = building.upload("a.gz", b"".join(archive.write_archive([("Media", ["id"], rows)])))
    with refused_in_little_memory(message):
        [list(rows) for _, _, rows in archive.read_archive(file)]


def test_stored_records_are_unpacked_only_up_to_a_limit(monkeypatch):
    monkeypatch.setattr(derived, "MOST_RECORD_BYTES", 2**20)
    file = ImportedFile(filename="a.csv", contents=zlib.compress(bytes(100 * 2**20), 1))
    with refused_in_little_memory("too many records"):
        derived.unpacked(file)
