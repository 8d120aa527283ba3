import pytest
from django.contrib.auth.models import User
from django.test import Client

from annotation.actions.members import accounts, people
from tests.building import make_campaign


@pytest.fixture
def study(db):
    return make_campaign(annotators=0, overlap=0, check_rate=0)


@pytest.fixture
def ada(study):
    user = User.objects.create_user("ada", "ada@example.org", "a long phrase")
    people.add_member(study, "organiser", user)
    return user


@pytest.fixture
def pages(ada):
    client = Client()
    client.force_login(ada)
    return client


@pytest.fixture
def api(ada):
    client = Client(headers={"Authorization": f"Token {accounts.renew_token(ada)}"})

    def call(method, path, body=None):
        url = path if path.startswith("/") else f"/api/v1/campaigns/study/{path}"
        return getattr(client, method)(url, body, content_type="application/json")

    return call
