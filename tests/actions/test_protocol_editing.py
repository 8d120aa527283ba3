"""What an edit may change, through the action, the API and the editor's requests."""

import json

import pytest
from django.contrib.auth.models import User

from annotation.actions.members import accounts, people
from annotation.actions.setup import campaigns
from annotation.actions.setup.protocols import save_protocol
from annotation.errors import ConflictError, InputError
from annotation.models import Campaign, Judgement, ProtocolVersion, Role, State
from annotation.protocols.protocol import Protocol, preset
from annotation.protocols.revision import EDITABLE_ONCE_STARTED
from tests.building import annotators, make_campaign, numbered_texts

pytestmark = pytest.mark.django_db

PAGE = "/campaigns/study/protocol/"
ESA = preset("esa").model_dump(mode="json")
SPANS, SCALE = ESA["questions"]
GUIDANCE = {
    "name": "ours",
    "title": "Ours",
    "summary": "For contracts.",
    "instructions": "Take your time.",
    "source_label": "Original",
    "output_label": "Draft",
    "layout": "beside",
    "context": 3,
    "highlight_differences": True,
    "seconds_per_word": 2,
}
MEANING = [
    {"show": "reference"},
    {"outputs": 2},
    {"unit": "document"},
    {"questions": [SCALE]},
    {"questions": [SPANS, SCALE | {"high": 200}]},
    {"questions": [SPANS, SCALE | {"prompt": "How bad is it?"}]},
    {"questions": [SPANS | {"weights": "wmt24"}, SCALE]},
    {"questions": [SPANS | {"typology": "wmt"}, SCALE]},
]


@pytest.fixture
def organiser(client):
    client.force_login(accounts.first_organiser(), "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def draft():
    return campaigns.create_draft("study", numbered_texts(systems=1, references={}), ("en", "de"))


@pytest.fixture(params=["action", "api", "page"])
def save(request, organiser):
    """Save a definition by one of the three ways, and give the status."""

    def by_action(definition):
        try:
            save_protocol(Campaign.objects.get(), Protocol.checked(definition))
        except InputError as error:
            return 409 if isinstance(error, ConflictError) else 400
        return 200

    def by_api(definition):
        address = "/api/v1/campaigns/study/protocol/"
        return organiser.put(address, json.dumps(definition), "application/json").status_code

    def by_page(definition):
        return post(organiser, "save/", definition).status_code

    return {"action": by_action, "api": by_api, "page": by_page}[request.param]


def post(client, address, definition):
    return client.post(PAGE + address, json.dumps(definition), "application/json")


def test_every_key_is_tried_as_guidance_or_as_meaning():
    assert set(GUIDANCE) == EDITABLE_ONCE_STARTED
    assert set(GUIDANCE).union(*MEANING) == set(Protocol.model_fields)


def test_after_the_start_the_meaning_is_fixed(save):
    campaign = make_campaign("esa")
    for state in (State.OPEN, State.PAUSED, State.CLOSED):
        campaigns.set_state(campaign, state)
        assert [save(ESA | GUIDANCE | edit) for edit in MEANING] == [409] * len(MEANING)
    assert ProtocolVersion.objects.get().definition == ESA


def test_new_guidance_is_a_new_version_and_judgements_keep_theirs(save):
    annotator = annotators(make_campaign("esa"))[0]
    annotator.submit(annotator.tasks()[0], {"esa_spans": [[]], "esa": [70]})
    assert [save(ESA | GUIDANCE), save(ESA | GUIDANCE)] == [200, 200]
    current = Campaign.objects.get().protocol_version
    assert (current.number, current.definition) == (2, ESA | GUIDANCE)
    shown = ProtocolVersion.objects.get(number=Judgement.objects.get().protocol_version)
    assert shown.definition == ESA


def test_a_draft_can_change_everything(save, draft):
    assert [save(ESA), save(preset("mqm").model_dump())] == [200, 200]
    assert Campaign.objects.get().protocol == preset("mqm")


def test_what_a_database_cannot_hold_is_refused(save, draft):
    edits = [{"summary": "a\0"}, {"summary": "\ud800"}, {"seconds_per_word": float("inf")}]
    assert [save(ESA | edit) for edit in edits] == [400] * 3
    assert not ProtocolVersion.objects.exists()


def test_faults_are_in_the_words_of_the_form(organiser, draft):
    for question, sentence in [
        (SCALE | {"low": None}, "Question 1, low: give a whole number."),
        (SCALE | {"low": 100}, "Question 1: the lowest score must be below the highest."),
        (
            SCALE | {"name": "A"},
            "Question 1, name: use up to 40 of a-z, 0-9 and _, a letter first.",
        ),
        (SPANS | {"severities": []}, "Question 1, severities: add at least one."),
        (
            SPANS | {"severities": [{"name": ""}]},
            "Question 1, severity 1, name: give a name without / or *.",
        ),
        (
            SPANS | {"weights": {"rules": {"minor": None}}},
            "Question 1, weight of minor: give a number.",
        ),
    ]:
        response = post(organiser, "preview/", ESA | {"questions": [question]})
        assert (response.status_code, response.json()) == (400, {"detail": sentence})


def test_the_editor_refuses_what_the_texts_do_not_allow(organiser, draft):
    for definition, cause in [
        (ESA | {"show": "both"}, "reference"),
        (ESA | {"unit": "document"}, "document ids"),
        (preset("pairwise").model_dump(), "two systems"),
    ]:
        for address in ("preview/", "save/"):
            assert cause in post(organiser, address, definition).json()["detail"]


def test_the_preview_points_out_what_has_no_effect(organiser, draft):
    fluency_only = preset("adequacy-fluency").model_dump() | {"show": "neither"}
    reply = post(organiser, "preview/", fluency_only).json()
    assert [one["name"] for one in reply["setup"]["protocol"]["questions"]] == ["fluency"]
    assert "“Adequacy” is left out" in reply["cautions"][0]

    rules = {"minor": 1, "major": 5, "major/fluency": 2, "major/Acuracy": 9}
    spans = SPANS | {"typology": "wmt", "weights": {"rules": rules}}
    reply = post(organiser, "preview/", ESA | {"questions": [spans]}).json()
    assert reply["cautions"] == ["No error can match these weights: major/Acuracy."]


def test_only_organisers_get_in(client, draft):
    def statuses():
        pages = [client.get(PAGE + address) for address in ("", "frame/")]
        asked = [post(client, one, ESA) for one in ("preview/", "save/", "to-toml/", "from-toml/")]
        return {response.status_code for response in pages + asked}

    assert statuses() == {302}
    user = User.objects.create_user("reader")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    assert statuses() == {404}
    people.add_member(draft, Role.RESEARCHER, user)
    assert statuses() == {403}


def test_only_the_preview_can_be_framed(organiser, draft):
    for address, option, ancestors in [("", "DENY", "'none'"), ("frame/", "SAMEORIGIN", "'self'")]:
        headers = organiser.get(PAGE + address).headers
        assert headers["X-Frame-Options"] == option
        assert f"frame-ancestors {ancestors}" in headers["Content-Security-Policy"].split("; ")
