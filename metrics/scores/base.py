"""What metrics share: checked input, and scores that follow from segments' statistics."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import repeat
from typing import ClassVar

import numpy as np

from metrics.scores.errors import ScoringError
from metrics.scores.options import Option, read_options

Columns = Sequence[Sequence[str]]
"""One sequence of texts for each system or reference, aligned by segment."""
Progress = Callable[[int, int], object]
"""Is given the work done and its total."""


class Need(StrEnum):
    REFERENCES = "references"
    SOURCES = "sources"
    TARGET_TEXT = "target text"  # to train on
    PARALLEL_TEXT = "parallel text"  # to train on


TRAINING = frozenset({Need.TARGET_TEXT, Need.PARALLEL_TEXT})


@dataclass(frozen=True)
class Scores:
    """One metric's scores by system. Only scores with equal signatures are comparable.

    A score that is missing is NaN. `statistics` are indexed [statistic, segment], and their sum
    over any segments gives those segments' score through `Metric.corpus_score`.
    """

    signature: str
    corpus: dict[str, float]
    segments: dict[str, np.ndarray]
    statistics: dict[str, np.ndarray]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Run:
    """The checked texts of one call. A metric appends to `notes` what its user should know."""

    systems: list[str]
    outputs: Columns
    references: Columns
    sources: Sequence[str] | None
    progress: Progress
    notes: list[str] = field(default_factory=list)


class Metric(ABC):
    """A metric whose corpus score follows from the sum of its segments' statistics."""

    name: ClassVar[str]
    label: ClassVar[str]
    higher_is_better: ClassVar[bool] = True
    needs: ClassVar[frozenset[Need]] = frozenset({Need.REFERENCES})

    def __init__(self, language: str = "", source_language: str = "") -> None:
        self.language = language
        self.source_language = source_language

    @classmethod
    def options(cls) -> dict[str, Option]:
        return read_options(cls)

    @abstractmethod
    def settings(self) -> str:
        """The metric's own part of the signature."""

    @abstractmethod
    def version(self) -> str:
        """The version of whatever decides the metric's values."""

    @abstractmethod
    def statistics(self, run: Run) -> np.ndarray:
        """Indexed [statistic, system, segment]. All are 0 for a segment that got no score."""

    @abstractmethod
    def corpus_score(self, statistics: np.ndarray) -> np.ndarray:
        """Scores from summed statistics, indexed [statistic, ...]."""

    def segment_score(self, statistics: np.ndarray) -> np.ndarray:
        return self.corpus_score(statistics)

    def train(self, targets: Sequence[str], sources: Sequence[str] = ()) -> None:
        """Learn from the target or parallel text that `needs` asks for, before `score`."""
        raise ScoringError(f"{self.label} is not trained on text.")

    def score(
        self,
        outputs: Mapping[str, Sequence[str]],
        references: Columns = (),
        progress: Progress | None = None,
        *,
        sources: Sequence[str] | None = None,
    ) -> Scores:
        """Score every system's outputs, which line up with each reference and the sources."""
        run = self.checked_run(outputs, references, progress, sources=sources)
        return self.scores(run, self.statistics(run))

    def scores(self, run: Run, statistics: np.ndarray) -> Scores:
        by_system = dict(zip(run.systems, statistics.swapaxes(0, 1), strict=True))
        corpus = self.corpus_score(statistics.sum(axis=-1, dtype=float))
        return Scores(
            signature=self.signature(len(run.references)),
            corpus=dict(zip(run.systems, corpus.tolist(), strict=True)),
            segments={system: self.segment_score(each) for system, each in by_system.items()},
            statistics=by_system,
            notes=tuple(run.notes),
        )

    def checked_run(
        self,
        outputs: Mapping[str, Sequence[str]],
        references: Columns = (),
        progress: Progress | None = None,
        *,
        sources: Sequence[str] | None = None,
    ) -> Run:
        check_alignment(outputs, references, sources)
        given = {Need.REFERENCES: references, Need.SOURCES: [] if sources is None else [sources]}
        for need, columns in given.items():
            if need in self.needs and not any(text.strip() for each in columns for text in each):
                noun = need.removesuffix("s")
                raise ScoringError(f"{self.label} needs a {noun}, and there is no {noun} text.")
        if not any(map(len, outputs.values())):
            raise ScoringError("There is no segment to score.")
        report = progress or (lambda done, total: None)
        return Run(list(outputs), list(outputs.values()), references, sources, report)

    def signature(self, reference_count: int) -> str:
        references = f"nrefs:{reference_count}|" * (Need.REFERENCES in self.needs)
        return f"{self.label}|{references}{self.settings()}|version:{self.version()}"


class MeanMetric(Metric):
    """A metric whose corpus score is the mean over the segments that have a score."""

    @abstractmethod
    def values(self, run: Run) -> np.ndarray:
        """Segment scores, indexed [system, segment]. NaN where there is none."""

    def statistics(self, run: Run) -> np.ndarray:
        values = self.values(run)
        scored = ~np.isnan(values)
        return np.array([np.where(scored, values, 0), scored], float)

    def corpus_score(self, statistics: np.ndarray) -> np.ndarray:
        return mean_score(statistics)


def mean_score(statistics: np.ndarray) -> np.ndarray:
    """The first two statistics are a total and a count."""
    total, count = statistics[:2]
    return total / np.where(count > 0, count, np.nan)


def best_reference(candidates: np.ndarray, merits: np.ndarray) -> np.ndarray:
    """Of [statistic, reference, system, segment], the first reference with the highest merit."""
    return np.take_along_axis(candidates, merits.argmax(axis=0)[None, None], axis=1)[:, 0]


def check_alignment(
    outputs: Mapping[str, Sequence[str]], references: Columns, sources: Sequence[str] | None
) -> None:
    if not outputs:
        raise ScoringError("There is no system to score.")
    columns = {f"Reference {number}": texts for number, texts in enumerate(references, 1)}
    columns |= {} if sources is None else {"The source": sources}
    columns |= {f"System {name!r}": texts for name, texts in outputs.items()}
    first = next(iter(columns))
    for name, texts in columns.items():
        if isinstance(texts, str):
            raise ScoringError(f"{name} must be a list of texts, one for each segment.")
        if len(texts) != len(columns[first]):
            raise ScoringError(
                f"{name} and {first[0].lower()}{first[1:]} differ in their number of segments: "
                f"{len(texts)} and {len(columns[first])}."
            )
        is_text = list(map(isinstance, texts, repeat(str)))
        if not all(is_text):
            raise ScoringError(f"{name} has no text for segment {is_text.index(False) + 1}.")
