import json

import pytest
from django.test import Client

from annotation.actions import scoring
from annotation.actions.members import accounts
from annotation.models import ScoringJob


class Api:
    """The organiser's program, with a worker that does its jobs at once."""

    def __init__(self, user):
        self.client = Client(headers={"Authorization": f"Token {accounts.renew_token(user)}"})

    def get(self, route):
        return json.loads(self.client.get(f"/api/v1/campaigns/study/{route}/").getvalue())

    def post(self, route, **fields):
        files = any(hasattr(value, "read") for value in fields.values())
        encoding = {} if files else {"content_type": "application/json"}
        return self.client.post(f"/api/v1/campaigns/study/{route}/", fields, **encoding)

    def work(self):
        for job in ScoringJob.objects.filter(finished_at=None):
            scoring.run_scoring.call(job.pk)

    def score(self, metric, **fields):
        response = self.post("scoring", metrics=[metric], **fields)
        assert response.status_code == 202, response.json()
        self.work()
        assert self.get("scoring")["error"] == ""
        return self.get(f"metrics/{metric}")

    def states(self):
        return {metric["name"]: metric["state"] for metric in self.get("metrics")["metrics"]}


@pytest.fixture
def api_of(db):
    return Api


@pytest.fixture
def api(api_of):
    return api_of(accounts.first_organiser())
