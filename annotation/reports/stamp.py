"""Tells, in a few quick queries, whether anything that a report reads has changed."""

import hashlib
import json
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, Max, QuerySet

import annotation
import metrics
from annotation.models import Adjudication, Campaign, Dataset, Judgement, MetricScore


def stamp(campaign: Campaign) -> str:
    """Every answer, edit and import adds rows with new ids, so a submit has nothing to update."""
    own: Any = Campaign.objects.filter(pk=campaign.pk).values().get()
    del own["queue_version"]
    scores = MetricScore.objects.filter(system__dataset=campaign.dataset_id).order_by("pk")
    return digest(
        CODE_VERSION,
        own,
        Dataset.objects.filter(pk=campaign.dataset_id).values().get(),
        list(campaign.annotators.values_list("name", "simulated")),
        list(scores.values_list("pk", "signature", "corpus")),
        judgements_stamp(campaign.judgements.all()),
        list(campaign.gold_items.values_list("task", "task__expected")),
        campaign.tasks.aggregate(Max("pk")),
        Adjudication.objects.filter(task__campaign=campaign).aggregate(Count("pk"), Max("pk")),
    )


class JudgementsStamp(NamedTuple):
    """Postgres may commit them out of the order of their ids, and a restore uses ids again."""

    total: int
    last_id: int
    last_key: UUID | None


def judgements_stamp(judgements: QuerySet[Judgement]) -> JudgementsStamp:
    total, last = judgements.aggregate(total=Count("pk"), last=Max("pk", default=0)).values()
    key = judgements.filter(pk=last).values_list("key", flat=True).first()
    return JudgementsStamp(total, last, key)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str, sort_keys=True).encode()).hexdigest()


def _code_version() -> str:
    """An upgrade may change the figures, even one that keeps the version's number."""
    found = hashlib.sha256(version("numpy").encode())
    for package in (annotation, metrics):
        for path in sorted(Path(package.__path__[0]).rglob("*")):
            if path.suffix in (".py", ".toml"):
                found.update(path.read_bytes())
    return found.hexdigest()


# Taken as the code loads, for an upgrade may replace the files under a running site.
CODE_VERSION = _code_version()
