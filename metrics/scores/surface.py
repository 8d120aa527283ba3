"""Metrics that compare an output's words or characters with its references', chunk by chunk."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Annotated, ClassVar

import numpy as np

from metrics.scores.base import Columns, Metric, Run
from metrics.scores.encoders import Chunk

Lowercase = Annotated[bool, "Ignore case."]


class SurfaceMetric(Metric):
    # Enough text to hide NumPy's cost per call, and little enough to stay in the CPU's cache.
    chunk_characters: ClassVar[int] = 120_000

    @abstractmethod
    def count(self, chunk: Chunk) -> np.ndarray:
        """The statistics of one chunk of segments, indexed [statistic, system, segment]."""

    def prepare(self, run: Run) -> None:
        """Check the whole run, and learn what the metric needs from it, before the first chunk."""

    def statistics(self, run: Run) -> np.ndarray:
        return count_together([self], [run])[0]

    def version(self) -> str:
        """The version of sacreBLEU, whose tokenisers and values most of these metrics follow."""
        return sacrebleu_version()


class FractionMetric(SurfaceMetric):
    """A surface metric whose corpus score is the mean of its segment scores."""

    @abstractmethod
    def fractions(self, chunk: Chunk) -> np.ndarray:
        """Scores from 0 to 1 for one chunk of segments, indexed [system, segment]."""

    def count(self, chunk: Chunk) -> np.ndarray:
        fractions = self.fractions(chunk)
        return np.array([fractions, np.ones_like(fractions)])

    def corpus_score(self, statistics: np.ndarray) -> np.ndarray:
        return 100 * statistics[0] / statistics[1]


def count_together(metrics: Sequence[SurfaceMetric], runs: Sequence[Run]) -> list[np.ndarray]:
    """Each metric's statistics, in one pass. The runs differ only in their notes."""
    for metric, run in zip(metrics, runs, strict=True):
        metric.prepare(run)
    # Freeing one large block makes glibc keep each chunk's memory for the next (mallopt(3),
    # M_MMAP_THRESHOLD). Otherwise page faults take 40% of chrF's time in a new process.
    np.empty(16 << 20, np.uint8)
    size, total = min(metric.chunk_characters for metric in metrics), len(run.outputs[0])
    statistics: dict[Metric, np.ndarray] = {}
    for span in _chunks([*run.references, *run.outputs], size):
        chunk = Chunk([each[span] for each in run.outputs], [each[span] for each in run.references])
        for metric in metrics:
            counts = metric.count(chunk)
            if metric not in statistics:
                # Halves what a large run holds. No segment has two billion n-grams.
                kind = np.int32 if counts.dtype.kind == "i" else float
                statistics[metric] = np.empty((*counts.shape[:2], total), kind)
            statistics[metric][..., span] = counts
        run.progress(span.stop, total)
    return [statistics[metric] for metric in metrics]


@cache
def sacrebleu_version() -> str:
    from importlib.metadata import version

    return version("sacrebleu")


def _chunks(columns: Columns, characters: int) -> Iterator[slice]:
    """Runs of whole segments, each with about that many characters over all columns."""
    longest = np.max([np.fromiter(map(len, texts), np.intp) for texts in columns], axis=0)
    # Every text weighs something, so that a run of empty ones ends too.
    chunk_of_segment = np.cumsum((longest + 8) * len(columns)) // characters
    starts = np.flatnonzero(np.diff(chunk_of_segment, prepend=-1)).tolist()
    return (slice(start, stop) for start, stop in pairwise([*starts, len(longest)]))
