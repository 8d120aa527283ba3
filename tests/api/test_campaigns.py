"""An organiser's whole job through the REST API."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client

from annotation.actions import scoring
from annotation.actions.members import accounts
from annotation.models import Campaign, Dataset, ScoringJob
from tests.building import annotators

pytestmark = pytest.mark.django_db
STUDY = "/api/v1/campaigns/study"


@pytest.fixture
def api():
    return Client(
        headers={"Authorization": f"Token {accounts.renew_token(accounts.first_organiser())}"}
    )


def files(**changes):
    def file(name, text):
        return SimpleUploadedFile(name, text.encode())

    return {
        "name": "study",
        "lang": "en-de",
        "source": file("source.en", "one\ntwo\n"),
        "references": [file("ref.de", "eins\nzwei\n")],
        "systems": [
            file("out.A.de", "eins\nzwei\n"),
            file("out.B.de", changes.pop("second", "\nzwo\n")),
        ],
    } | changes


def test_from_a_draft_to_its_results(api):
    assert api.post("/api/v1/campaigns/", files()).json()["state"] == "draft"
    assert api.get(f"{STUDY}/segments/").json()["results"][0]["outputs"] == {"A": "eins", "B": ""}
    design = {"protocol": "pairwise", "judgements_per_item": 3}
    work = api.post(f"{STUDY}/workload/", design, content_type="application/json").json()
    started = api.post(f"{STUDY}/start/", design, content_type="application/json").json()
    assert (len(started["links"]), started["target_language"]) == (3, "de")
    assert api.post(f"{STUDY}/start/", design).status_code == 409
    assert api.delete(f"{STUDY}/").status_code == 409

    annotator = annotators(Campaign.objects.get())[0]
    annotator.submit(annotator.tasks()[0], {"preference": [1, 1]}, active_seconds=7)
    done = api.get(f"{STUDY}/progress/").json()
    assert (done["scored"], done["leased"], done["wanted"]) == (1, 1, work["judgements"])
    members = {one["name"]: one for one in api.get(f"{STUDY}/members/").json()["results"]}
    assert (members["a01"]["answered"], members["a01"]["seconds_per_item"]) == (1, 7)

    assert api.get(f"{STUDY}/scoring/").json()["state"] == "queued"
    scoring.run_scoring.call(ScoringJob.objects.get().pk)
    assert api.get(f"{STUDY}/scoring/").json()["progress"] == 1
    assert json.loads(api.get(f"{STUDY}/report/").getvalue())["scores"]["A"]["chrf"] == 100
    assert len(api.get(f"{STUDY}/export/?format=csv").getvalue().splitlines()) == 3
    closed = api.patch(f"{STUDY}/", {"state": "closed"}, content_type="application/json")
    assert closed.json()["state"] == "closed"


def test_one_call_can_start_a_campaign_with_named_systems(api):
    created = api.post(
        "/api/v1/campaigns/", files(protocol="mqm", annotators=4, system_names=["x", "y"])
    )
    assert (created.status_code, len(created.json()["links"])) == (201, 4)
    assert list(api.get(f"{STUDY}/segments/").json()["results"][0]["outputs"]) == ["x", "y"]
    assert api.post("/api/v1/campaigns/", files()).status_code == 409
    assert Dataset.objects.count() == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"second": "1\n2\n3\n"}, "out.B.de has 3 lines, but source.en has 2"),
        ({"second": "eins\nzwei\n", "protocol": "pairwise"}, "nothing to compare"),
        ({"protocol": "mqm", "whole_documents": True}, "need document ids"),
        ({"protocol": "mqm", "overlap": 101}, "Overlap"),
        ({"name": "my study"}, "part of its links"),
    ],
)
def test_a_refused_upload_leaves_nothing_behind(api, changes, message):
    response = api.post("/api/v1/campaigns/", files(**changes))
    assert response.status_code == 400
    assert message in response.json()["detail"]
    assert not Dataset.objects.exists()


def test_a_misspelt_field_is_refused(api):
    response = api.post("/api/v1/campaigns/", files(protocol="mqm", judgments_per_item=3))
    assert "Unknown field" in response.json()["judgments_per_item"][0]
    assert not Dataset.objects.exists()


def test_what_a_form_leaves_out_stays_as_it_is(api):
    api.post("/api/v1/campaigns/", files(protocol="da"))
    before = api.patch(f"{STUDY}/join-link/", {}, "application/json").json()
    after = api.patch(f"{STUDY}/join-link/", "most_people=7", "application/x-www-form-urlencoded")
    assert before["open"]
    assert after.json() == before | {"most_people": 7}


def test_a_discarded_draft_takes_its_texts_with_it(api):
    api.post("/api/v1/campaigns/", files())
    assert api.delete(f"{STUDY}/").status_code == 204
    assert not Dataset.objects.exists()


def test_the_schema_is_public_and_valid(client, tmp_path):
    assert "/api/v1/campaigns/{name}/judgements/" in client.get("/api/v1/schema/").json()["paths"]
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema")


def test_files_are_added_listed_and_taken_back(api):
    def ratings():
        return SimpleUploadedFile("r.csv", b"who,line,maker,faults\nKim,1,A,0\nKim,1,B,3\n")

    api.post("/api/v1/campaigns/", files())
    assert "HEADING=ROLE" in api.post(f"{STUDY}/imports/", {"files": ratings()}).json()["detail"]
    columns = ["who=annotator", "line=item", "maker=system", "faults=rating"]
    added = api.post(
        f"{STUDY}/imports/", {"files": ratings(), "columns": columns, "lower_is_better": "faults"}
    )
    assert added.json()["files"][0]["judgements"] == {"scored": 2}
    criterion = json.loads(api.get(f"{STUDY}/report/").getvalue())["criteria"]["faults"]
    assert (criterion["higher_is_better"], criterion["systems"][0]["name"]) == (False, "A")
    [listed] = api.get(f"{STUDY}/imports/").json()["results"]
    assert api.delete(f"{STUDY}/imports/{listed['id']}/").status_code == 204
    assert json.loads(api.get(f"{STUDY}/report/").getvalue())["criteria"] == {}
