"""Writes mt-metrics-eval's files of segment scores and of system scores."""

from collections import defaultdict
from collections.abc import Iterator

from annotation.formats.peers.export import Export, Writer, in_chunks, pick
from annotation.formats.records import Criterion
from annotation.protocols.question import RatingQuestion


def _rates_segments(criterion: Criterion) -> bool:
    return (
        isinstance(criterion, RatingQuestion) and criterion.is_rated and criterion.per == "segment"
    )


def _ranks_systems(criterion: Criterion) -> bool:
    return not isinstance(criterion, RatingQuestion) or criterion.is_rated


def _line(system: str, score: float | None, criterion: Criterion | None) -> str:
    """In these files higher is always better, and a name has no spaces."""
    if score and isinstance(criterion, RatingQuestion) and not criterion.higher_is_better:
        score = -score
    return f"{'_'.join(system.split())}\t{score}\n"


def _segment_lines(export: Export) -> Iterator[str]:
    question = pick(export, _rates_segments)
    if not isinstance(question, RatingQuestion):
        return
    totals: dict[str, dict[str, tuple[float, int]]] = defaultdict(dict)
    for judged in export.judgements:
        for entry, value in zip(
            judged.entries, judged.answers.get(question.name, ()), strict=False
        ):
            if value is None or entry.purpose or (question.reads_output and entry.text is None):
                continue
            rating = question.rating(value, entry.text or "")
            for system in entry.systems:
                total, count = totals[system].get(entry.item, (0, 0))
                totals[system][entry.item] = (total + rating, count + 1)
    items = list(export.items())
    for system in sorted(totals):
        for item in items:
            total, count = totals[system].get(item, (0, 0))
            yield _line(system, total / count if count else None, question)


def _system_lines(export: Export) -> Iterator[str]:
    criterion = pick(export, _ranks_systems)
    return (_line(system, score, criterion) for system, score in export.system_scores.items())


SEGMENT_WRITER = Writer(
    "Segment scores for mt-metrics-eval",
    "seg.score",
    "text/plain",
    fits=lambda criteria: any(map(_rates_segments, criteria)),
    write=lambda export: in_chunks(_segment_lines(export)),
)
SYSTEM_WRITER = Writer(
    "System scores for mt-metrics-eval",
    "sys.score",
    "text/plain",
    fits=lambda criteria: any(map(_ranks_systems, criteria)),
    write=lambda export: in_chunks(_system_lines(export)),
)
