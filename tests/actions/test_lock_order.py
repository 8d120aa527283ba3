"""Changes that meet one another. Only Postgres has row locks, so only there can these fail."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import User
from django.db import connection, transaction

from annotation.actions import audit
from annotation.actions.importing import files
from annotation.actions.members import accounts, erasing, people
from annotation.actions.setup import campaigns
from annotation.actions.work import places
from annotation.formats.records import Hints
from annotation.protocols.design import Design
from tests.building import make_campaign, numbered_texts, upload

pytestmark = pytest.mark.django_db(transaction=True)
RATINGS = "segment,system,annotator,score\n1,sys0,ann,3\n2,sys0,ann,4\n"


def meet(campaign, action, organiser=None):
    """Run `action` while another change has locked the annotators, but not yet the campaign."""

    def act():
        try:
            action()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        with transaction.atomic():
            list(campaign.annotators.select_for_update(no_key=True))
            acting = thread.submit(act)
            time.sleep(0.5)
            places.lock_campaign(campaign.pk)
            audit.record(campaign, "Changed something", by=organiser)
        acting.result()


@pytest.mark.parametrize(
    "action",
    [
        lambda draft: campaigns.start(draft, Design.chosen("da")),
        campaigns.discard_draft,
        lambda draft: files.remove_file(draft, draft.imports.get().pk),
    ],
    ids=["start", "discard", "remove a file"],
)
def test_what_rewrites_imported_annotators_does_not_deadlock(action):
    draft = campaigns.create_draft("study", numbered_texts(), ("en", "de"))
    files.import_more(draft, [upload("ratings.csv", RATINGS)], Hints())
    meet(draft, lambda: action(draft))


def test_erasing_an_account_does_not_deadlock_with_the_administrator():
    campaign, user = make_campaign(), User.objects.create_user("bo")
    people.add_member(campaign, "annotator", user)
    meet(campaign, lambda: erasing.erase_account(user), accounts.first_organiser())
    assert not User.objects.filter(username="bo").exists()
