"""SQLite plans without statistics, and a careless subquery makes it read a table for each row."""

from itertools import count

import pytest
from django.db import connection

from annotation.models import Adjudication, Conflict
from annotation.reports.document import build_report
from annotation.reports.exports.downloads import export_file
from tests.building import annotators, make_campaign, numbered_texts

pytestmark = pytest.mark.django_db


def judged(segments):
    campaign = make_campaign("da", numbered_texts(segments, 2), f"s{segments}", annotators=1)
    annotators(campaign)[0].work(lambda task: {"da": [task["id"] % 100]})
    for task in campaign.tasks.all():
        Conflict.objects.create(task=task, system="sys0")
        Adjudication.objects.create(task=task, answers={"da": [task.pk % 100]})
    return campaign


def work_of(read, campaign):
    """SQLite's steps, in hundreds. Postgres has no such count, so there it is the queries."""
    steps = count()
    if connection.vendor == "sqlite":
        connection.connection.set_progress_handler(lambda: next(steps) < 0, 100)
    with connection.execute_wrapper(lambda execute, *query: (next(steps), execute(*query))[1]):
        read(campaign)
    if connection.vendor == "sqlite":
        connection.connection.set_progress_handler(None, 0)
    return next(steps)


def test_a_report_and_an_export_take_work_in_proportion_to_the_judgements():
    small, large = judged(20), judged(160)
    for read in (build_report, lambda campaign: list(export_file(campaign, "csv").encoded())):
        assert work_of(read, large) < 10 * work_of(read, small)
