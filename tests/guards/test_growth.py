"""Pages and lists cost the same on a larger campaign."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.actions import audit
from annotation.actions.members import accounts, people
from annotation.actions.setup import campaigns
from annotation.models import Campaign, Mark
from tests.guards.walking import Study, routes, signed_in, tried, undone

pytestmark = pytest.mark.django_db

LONGEST_LIST = 100


def query_counts(size):
    counts = {}
    with undone():
        study = Study(size=size)
        client = signed_in(accounts.first_organiser())
        client.get(study.annotators[0].member.link)
        for route in routes():
            with CaptureQueriesContext(connection) as queries:
                status = tried(client, "GET", study.address(route)).status_code
            counts[route] = status, len(queries)
    return counts


def test_no_page_makes_more_queries_on_a_larger_campaign():
    small, large = query_counts(1), query_counts(3)
    assert {
        route: (small[route], large[route]) for route in small if large[route] > small[route]
    } == {}


def test_long_lists_are_paged():
    study, many = Study(lines=60), range(LONGEST_LIST + 1)
    campaign = study.campaign
    people.invite(campaign, "researcher", [""] * len(many))
    annotators = people.invite(campaign, "annotator", [""] * len(many))
    Mark.objects.bulk_create(Mark(annotator=one, right=1, asked=1) for one in annotators)
    campaign.annotators.update(answered=1)
    file = campaign.imports.first()
    for number in many:
        audit.record(campaign, "Did something")
        campaigns.create_draft(f"draft-{number}")
        file.pk, file.fingerprint = None, str(number)
        file.save()
    Campaign.objects.update(group=campaign.group)
    client = signed_in(accounts.first_organiser())
    rows = {}
    for route in routes():
        response = tried(client, "GET", study.address(route))
        if response.get("Content-Type", "").startswith("text/html"):
            parts = response.body.split(b"<table")
            rows[route] = max(part.count(b"<tr") - 1 for part in parts)
        elif "Content-Disposition" not in response and route.startswith("/api/") and response.body:
            lists = [one for one in response.json().values() if isinstance(one, list)]
            rows[route] = max(map(len, lists), default=0)
    assert rows["/api/v1/campaigns/<name>/members/"] == LONGEST_LIST
    assert {route: count for route, count in rows.items() if count > LONGEST_LIST} == {}
