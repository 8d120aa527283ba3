import pytest

from annotation.actions.members import accounts


@pytest.fixture
def boss(client, db):
    client.force_login(accounts.first_organiser())
    return client
