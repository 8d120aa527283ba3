"""Automatic metric scores, and the jobs that compute them."""

import zlib
from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING

from django.db import models
from django.utils import timezone

from annotation.models.texts import Dataset, System

if TYPE_CHECKING:
    import numpy as np


class MetricScore(models.Model):
    system = models.ForeignKey(System, models.CASCADE, related_name="scores", db_index=False)
    metric = models.CharField(max_length=200)
    signature = models.TextField()
    corpus = models.FloatField(null=True)
    segments = models.JSONField(null=True)  # in the order of segment numbers; None where unscored
    higher_is_better = models.BooleanField(default=True)
    imported = models.BooleanField(default=False)
    options = models.JSONField(default=dict)
    basis = models.CharField(max_length=64, blank=True)  # a hash of the settings and segments used
    notes = models.JSONField(default=list)
    spans = models.JSONField(null=True)  # the errors that a judge marked
    statistics = models.BinaryField(null=True)  # [statistic, segment], as `packed` makes them

    class Meta:
        constraints = [models.UniqueConstraint(fields=["system", "metric"], name="one_score")]

    @staticmethod
    def packed(statistics: np.ndarray, numbers: list[int]) -> bytes:
        """Laid out like `segments`, with 0 for those that are not among `numbers`."""
        import numpy as np

        spread = np.zeros((len(statistics), numbers[-1]), "<f8")
        spread[:, np.array(numbers) - 1] = statistics
        return zlib.compress(spread.tobytes(), 1)

    def statistics_on(self, numbers: np.ndarray) -> np.ndarray:
        """Indexed [statistic, place in `numbers`], with 0 where there is no score."""
        import numpy as np

        if self.statistics is None or not self.segments:
            return np.zeros((0, len(numbers)))
        flat = np.frombuffer(zlib.decompress(self.statistics), "<f8")
        count = len(self.segments)
        return flat.reshape(-1, count).take(numbers - 1, axis=1, mode="clip") * (numbers <= count)

    def formula(self) -> Callable[[np.ndarray], np.ndarray] | None:
        """What turns sums of the statistics into corpus scores."""
        from metrics.scores import METRICS, ScoringError
        from metrics.scores.base import MeanMetric, mean_score

        kind = METRICS.get(self.metric, MeanMetric)  # the others are judges of a question
        if issubclass(kind, MeanMetric):
            return mean_score
        options = {
            name: self.options.get(name, one.default) for name, one in kind.options().items()
        }
        try:
            return kind(**options).corpus_score
        except ScoringError:  # scored on a site that has more installed
            return None


class TrainingText(models.Model):
    dataset = models.ForeignKey(
        Dataset, models.CASCADE, related_name="training_texts", db_index=False
    )
    metric = models.CharField(max_length=200)
    filename = models.TextField()
    lines = models.PositiveIntegerField()
    digest = models.CharField(max_length=64)
    targets = models.JSONField()
    sources = models.JSONField()  # empty unless the metric trains on parallel text

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "metric"], name="one_training")]


class JudgeReply(models.Model):
    dataset = models.ForeignKey(
        Dataset, models.CASCADE, related_name="judge_replies", db_index=False
    )
    key = models.CharField(max_length=64)  # a hash of the request
    reply = models.TextField()  # as a JSON string, which can spell what a database refuses

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "key"], name="one_reply")]


class ScoringJob(models.Model):
    """Progress lives on our own row, because the task queue cannot tell slow from killed."""

    SILENCE = timedelta(seconds=30)  # after which its worker is taken for dead

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="jobs")
    metrics = models.JSONField()
    options = models.JSONField(default=dict)  # by metric, where any were given
    calls = models.PositiveIntegerField(default=0)  # to a judge, that someone has agreed to
    progress = models.FloatField(default=0)  # from 0 to 1
    error = models.TextField(blank=True)
    queued_at = models.DateTimeField(default=timezone.now)  # the last time
    attempts = models.PositiveIntegerField(default=0)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    @property
    def state(self) -> str:
        if self.finished_at:
            return "failed" if self.error else "done"
        if self.heartbeat_at is None:
            return "queued"
        return "stalled" if timezone.now() - self.heartbeat_at > self.SILENCE else "running"

    @property
    def is_active(self) -> bool:
        return self.finished_at is None
