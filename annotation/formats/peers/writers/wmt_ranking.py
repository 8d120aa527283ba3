"""Writes WMT's ranking CSV: a row for each pair of systems."""

from collections.abc import Iterator
from itertools import combinations, product

from annotation.formats.language_pairs import three_letters
from annotation.formats.peers.export import Export, Writer, item_numbering, pick
from annotation.formats.records import Criterion
from annotation.formats.spreadsheet import csv_chunks
from annotation.protocols.preference import Preference

HEADER = (
    *("srclang", "trglang", "srcIndex", "segmentId", "judgeID"),
    *("system1Id", "system1rank", "system2Id", "system2rank", "rankingID"),
)
NO_JUDGE = "identical-outputs"


def _is_preference(criterion: Criterion) -> bool:
    return isinstance(criterion, Preference)


def _rows(export: Export) -> Iterator[tuple[object, ...]]:
    """Systems that shared a text get rows of their own, which is what WMT's rankers read."""
    yield HEADER
    question = pick(export, _is_preference)
    number_of = item_numbering(export)
    from_one = int(0 in map(number_of, export.items()))
    source, target = map(three_letters, export.languages)
    for serial, judged in enumerate(export.judgements, 1):
        item = judged.entries[0].item
        entries = [entry for entry in judged.entries if entry.item == item]
        ranks = judged.answers.get(question.name if question else "") if judged.annotator else [1]
        if not ranks or any(entry.purpose for entry in entries):
            continue
        line = number_of(item) + from_one
        screen = (source, target, line, line, judged.annotator or NO_JUDGE)
        names = [[system.replace("+", "_") for system in entry.systems] for entry in entries]
        pairs = combinations(range(len(entries)), 2) if judged.pairs is None else judged.pairs
        for first, second in pairs:
            # In best-worst, an output without a rank lies between the two that have one.
            if ranks[first] or ranks[second]:
                for one, other in product(names[first], names[second]):
                    yield (*screen, one, ranks[first] or 2, other, ranks[second] or 2, serial)
        for equal, rank in zip(names, ranks, strict=False):
            for one, other in combinations(equal, 2):
                yield (*screen, one, rank or 2, other, rank or 2, serial)


WRITER = Writer(
    "WMT rankings (CSV)",
    "csv",
    "text/csv",
    fits=lambda criteria: any(map(_is_preference, criteria)),
    write=lambda export: csv_chunks(_rows(export)),
)
