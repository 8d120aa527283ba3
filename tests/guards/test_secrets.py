"""What must not reach an annotator, a log or another site."""

import gzip
import json
import logging
import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from django.test import Client

from annotation.actions.members import accounts
from annotation.actions.setup import archives
from annotation.errors import InputError
from annotation.formats.reading import read_files
from annotation.formats.records import Hints
from annotation.protocols import catalogue
from annotation.reports.exports.archive import archive_chunks
from tests.building import annotators, make_campaign, numbered_texts, upload, valid_answers
from tests.conftest import CHECKOUT
from tests.guards.walking import routes, signed_in, tried

pytestmark = pytest.mark.django_db


def test_an_annotator_is_sent_no_system_no_check_and_nobody_elses_work(study):
    me, other = study.annotators
    browser = Client()
    browser.get(me.member.link)
    sent, screens = [], []
    while tasks := me.tasks():
        screens += tasks
        sent += [study.answer(me, task, 3).text for task in tasks]
        sent.append(me.submit(tasks[0], {"quality": [9]}).text)
    for route in routes():
        sent += [
            str(tried(browser, method, study.address(route)).body)
            for method in ("GET", "POST")
            if route != "/api/v1/schema/"
        ]
    everything = json.dumps(screens) + "".join(sent)

    purposes = set(me.member.assignments.values_list("task__purpose", flat=True))
    assert {"", "gold", "damaged"} <= purposes
    assert len({tuple(screen) for screen in screens}) == 1
    assert "work of a01" in everything
    hidden = ["secret-system", "damaged", '"gold', '"purpose', '"expected', "final words"]
    hidden += ["work of a02", "said a02", other.member.key, study.organiser.email]
    assert [one for one in hidden if one in everything] == []


def test_every_answer_has_a_strict_policy_and_names_no_referrer(study):
    client = signed_in(accounts.first_organiser())
    for address in ["/nowhere", "/?a=%00", *map(study.address, routes())]:
        headers = tried(client, "GET" if "frame" in address else "PUT", address).headers
        policy = headers["Content-Security-Policy"]
        assert "default-src 'self'" in policy
        assert not any(source in policy for source in ("unsafe-", "*", "data:", "http"))
        assert headers["Referrer-Policy"] == "strict-origin"
        assert headers["X-Content-Type-Options"] == "nosniff"


def test_a_failure_is_logged_without_its_link(study, monkeypatch, caplog):
    [stderr] = [one for one in logging.getLogger().handlers if one.name == "stderr"]
    caplog.handler.setFormatter(stderr.formatter)

    def fail(*arguments):
        raise RuntimeError(f"Key (key)=({study.token}) already exists.")

    monkeypatch.setattr("evalsite.gate._not_text", fail)
    key = study.recruitment.key[:-1]  # cut short, which would leave 16 guesses
    for path in (f"/a/{key}", f"/join/{key}", f"/invitation/{key}", f"/password/MQ/{key}/"):
        assert Client(raise_request_exception=False).get(path).status_code == 500
    assert caplog.text.count("RuntimeError: Key") == 4
    assert key not in caplog.text
    assert study.token not in caplog.text


@pytest.mark.parametrize("claimed", ["text/html", "image/svg+xml", "text/javascript"])
def test_an_archives_media_cannot_run_as_a_page(study, claimed):
    archive = gzip.decompress(b"".join(archive_chunks(study.campaign)))
    changed = archive.replace(b"image/png", claimed.encode())
    archives.restore("restored", upload("a.jsonl", changed), study.organiser)
    response = signed_in(study.organiser).get("/media/restored/1")
    assert (response.content, response["Content-Type"]) == (b"picture", "application/octet-stream")


@pytest.mark.parametrize("name", ["a.svg", "a.html", "a.png.html"])
def test_an_upload_that_could_run_as_a_page_is_not_taken_as_a_medium(name):
    files = {"source": name, "system": "A cat."}
    uploads = [replace(upload(f"{role}.txt", text), role=role) for role, text in files.items()]
    with pytest.raises(InputError, match="types are accepted"):
        read_files([*uploads, replace(upload(name, "<script></script>"), role="media")], Hints())


@pytest.mark.parametrize("protocol", catalogue.names("presets"))
def test_no_preset_shows_a_systems_name(protocol):
    campaign = make_campaign(protocol, numbered_texts(segments=2), "blind", annotators=1)
    [me] = annotators(campaign)
    screens = me.work(lambda task: valid_answers(campaign.protocol, task))
    sent = [me.client.get(me.member.link, follow=True), me.client.get(f"{me.api}/judgements/")]
    assert screens
    assert not re.search(r"sys\d", json.dumps(screens) + "".join(one.text for one in sent))


def test_djangos_deployment_check_is_clean_behind_a_proxy():
    environment = os.environ | {"EVALSITE_BASE_URL": "https://evalsite.example.org"}
    del environment["DJANGO_ALLOW_ASYNC_UNSAFE"]  # the tests' own
    check = ["check", "--deploy", "--fail-level", "WARNING", "--settings", "evalsite.settings"]
    result = subprocess.run(
        [sys.executable, CHECKOUT / "manage.py", *check], env=environment, capture_output=True
    )
    assert result.returncode == 0, result.stderr.decode()
