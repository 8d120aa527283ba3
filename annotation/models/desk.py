"""What an organiser's desk keeps while a campaign runs."""

from django.db import models
from django.utils import timezone

from annotation.models.campaigns import Campaign
from annotation.models.work import Task


class Adjudication(models.Model):
    """The final answer to a task. System scores use it in place of each scored judgement."""

    task = models.OneToOneField(Task, models.CASCADE, related_name="adjudication")
    answers = models.JSONField()  # as in a judgement: question name -> one value per slot
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)


class KeptTally(models.Model):
    """The last count of a large campaign's progress. Deleting one loses nothing."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True)
    content = models.TextField(blank=True)  # a `reports.desk.tally.Tally` as JSON
    fresh_until = models.DateTimeField(default=timezone.now)
    asked_at = models.DateTimeField(null=True)  # set while it waits for the worker
