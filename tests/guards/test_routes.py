"""Every route, with every method, tried by everyone who has no business there."""

import gzip
import re
from itertools import product

import pytest
from django.test import Client

from annotation.actions.members import accounts, people
from annotation.reports.exports.archive import archive_chunks
from annotation.task_ids import shown_id, stored_id
from tests.guards.audiences import (
    ADMINISTRATOR,
    ANNOTATORS,
    ANY_ACCOUNT,
    ANY_ORGANISER,
    ORGANISERS,
    PAGE,
    PUBLIC,
    RESEARCHERS,
    RESEARCHERS_ALSO,
)
from tests.guards.walking import Study, routes, signed_in, tried, undone

pytestmark = pytest.mark.django_db

METHODS = ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE")
OWN_TOKENS = {route for route in ANY_ACCOUNT if "<number>" in route}


@pytest.fixture(scope="module")
def other(study):
    return Study("other")


def admitted(client, study, among=None):
    """The (method, route) pairs that did anything but turn this client away."""
    found = set()
    for route in among or set(routes()) - PUBLIC:
        for method in METHODS:
            response = tried(client, method, study.address(route))
            to_sign_in = response.get("Location", "").startswith("/sign-in/?next=")
            if response.status_code not in (401, 403, 404, 405) and not to_sign_in:
                found.add((method, route))
    return found


def reached(client, study, among=None):
    return {route for _, route in admitted(client, study, among)}


def test_every_route_has_an_audience():
    known = PUBLIC | ANNOTATORS | ANY_ACCOUNT | ANY_ORGANISER | RESEARCHERS | ORGANISERS
    assert set(routes()) == known | ADMINISTRATOR


def test_an_organiser_reaches_all_of_their_campaign_and_nothing_of_the_admin(study):
    """So a 404 in the other tests is a refusal, and not an id that is missing."""
    expected = ANY_ACCOUNT | ANY_ORGANISER | RESEARCHERS | ORGANISERS
    assert reached(signed_in(study.organiser), study) == expected


def test_a_stranger_gets_nowhere(study):
    assert admitted(Client(), study) == set()


def test_the_api_refuses_a_stranger_before_any_lookup(client, django_assert_num_queries):
    for route in {route for route in routes() if route.startswith("/api/")} - PUBLIC:
        with django_assert_num_queries(0):
            assert client.post(re.sub(r"<\w+>", "404", route)).status_code == 401


def test_an_annotator_reaches_only_their_own_work(study, client):
    client.get(study.annotators[0].member.link)
    assert reached(client, study) == ANNOTATORS


def test_a_link_is_good_for_one_campaign_only_and_until_it_is_renewed(study, other):
    replaced = study.annotators[0].member.key
    people.renew_link(study.campaign, "a01")
    for key in (replaced, other.annotators[0].member.key):
        by_cookie = Client()
        by_cookie.cookies["annotator-study"] = key
        for client in (by_cookie, Client(headers={"Authorization": f"Link {key}"})):
            assert admitted(client, study, ANNOTATORS) == set()


def test_a_researcher_reads_results_and_changes_nothing(study):
    found = admitted(signed_in(study.researcher), study)
    found = {(method, route) for method, route in found if route not in ANY_ACCOUNT}
    allowed = {("GET", route) for route in RESEARCHERS} | RESEARCHERS_ALSO
    assert {(method.replace("HEAD", "GET"), route) for method, route in found} == allowed


def test_a_researcher_never_sees_links_or_real_names(study):
    client = signed_in(study.researcher)
    pages = b"".join(tried(client, "GET", study.address(route)).body for route in RESEARCHERS)
    hidden = ["person 0", "0@example.org", "said a01", study.recruitment.key]
    hidden += study.campaign.members.exclude(key=None).values_list("key", flat=True)
    assert b"a01" in pages
    assert [one for one in hidden if one.encode() in pages] == []


def test_another_campaigns_organiser_sees_nothing_of_this_one(study, other):
    client = signed_in(other.organiser)
    assert reached(client, study) - OWN_TOKENS == (ANY_ACCOUNT | ANY_ORGANISER) - OWN_TOKENS
    offering_others = [f"{PAGE}{page}/" for page in ("compare", "advice", "set-up")]
    addresses = [*map(study.address, ANY_ACCOUNT | ANY_ORGANISER)]
    for address in [*addresses, *map(other.address, offering_others)]:
        assert b"study-" not in tried(client, "GET", address).body, address


def stored(study):
    """All that belongs to the campaign, and its organiser's tokens."""
    campaign = study.campaign
    lists = campaign.members, study.organiser.tokens, campaign.imports.defer("contents")
    return [
        gzip.decompress(b"".join(archive_chunks(campaign))),
        *(list(one.values("pk")) for one in lists),
    ]


@pytest.mark.parametrize("part", ["<file>", "<number>", "<task>"])
def test_ids_from_another_campaign_are_refused_in_ones_own(study, other, part):
    client, before = signed_in(other.organiser), stored(study)
    chosen = [one for one in (ORGANISERS | OWN_TOKENS) if part in one]
    for route, method in product(chosen, METHODS):
        theirs = study.value(route, part[1:-1])
        if part == "<task>":
            theirs = shown_id(other.campaign.seed, stored_id(study.campaign.seed, theirs))
        address = other.address(route, **{part[1:-1]: theirs})
        with undone():
            response = client.generic(method, address)
            assert response.status_code in (302, 400, 404, 405), (method, route)
            assert method in ("GET", "HEAD", "OPTIONS") or stored(study) == before, (method, route)
    assert len(chosen) >= 2


def test_ids_from_another_campaign_are_refused_in_a_request(study, other):
    client, root = signed_in(other.organiser), "/api/v1/campaigns/other"
    theirs = study.campaign.judgements.scored().exclude(comment="").first().pk

    def send(method, address, **body):
        return tried(client, method, address, data=body, content_type="application/json")

    assert send("PATCH", f"{root}/inbox/", judgements=[theirs]).json() == {"found": 0}
    assert send("PUT", f"{root}/disagreements/{other.task}/", judgement=theirs).status_code == 409
    for address in ("/api/v1/plan/", f"{root}/plan/"):
        assert send("POST", address, pilot="study", gap=1).status_code == 404
    for address in (f"{root}/comparison/", "/campaigns/other/compare/"):
        assert client.get(address, {"other": "study"}).status_code == 404


def test_an_annotator_answers_no_task_that_is_not_theirs(study, other):
    me, colleague = study.annotators
    mine = set(me.member.assignments.values_list("task", flat=True))
    elsewhere = other.annotators[0].member.assignments.first().task_id
    unheld = study.campaign.tasks.exclude(pk__in=mine).first().pk
    for task in (elsewhere, unheld):
        response = me.submit({"id": shown_id(study.campaign.seed, task)}, flag="Broken")
        assert response.status_code in (400, 404, 409)
    # A key is the client's choice, so knowing another's must not fetch their receipt.
    key = colleague.member.assignments.exclude(judgements=None).first().judgements.first().key
    assert me.submit({"id": 1}, flag="Broken", key=str(key)).status_code in (400, 404, 409)


def test_the_cookie_alone_does_not_let_another_site_change_anything(study):
    client = signed_in(accounts.first_organiser())
    client.get(study.annotators[0].member.link)
    client.handler.enforce_csrf_checks = True
    for route, method in product(routes(), ("POST", "PUT", "PATCH", "DELETE")):
        response = tried(client, method, study.address(route), data="", content_type="text/plain")
        assert response.status_code == (405 if "/schema/" in route else 403), (method, route)
    token = {"X-CSRFToken": client.cookies["csrftoken"].value}
    assert client.post("/api/v1/campaigns/study/claim/", headers=token).status_code == 200


@pytest.mark.parametrize("query", ["format=archive", "format=csv&names=true"])
@pytest.mark.parametrize("route", ["/campaigns/study/download/", "/api/v1/campaigns/study/export/"])
def test_only_organisers_export_annotators_names(study, route, query):
    assert signed_in(study.researcher).get(f"{route}?{query}").status_code == 403
    assert signed_in(study.organiser).get(f"{route}?{query}").status_code == 200
