"""The criteria that other tools' judgements become."""

from collections import Counter
from functools import lru_cache

from annotation.formats.peers import cells
from annotation.formats.records import Judged
from annotation.protocols.measure import Measure
from annotation.protocols.preference import Preference
from annotation.protocols.protocol import preset
from annotation.protocols.spans import Spans


def _spans(protocol: str) -> Spans:
    return Spans.checked(preset(protocol).spans)


MQM = _spans("mqm")
ESA_SPANS = _spans("esa")
ESA = Measure(name="esa", label="Score", low=0, high=100)
DA = Measure(name="da", label="Score", low=0, high=100)
DOCUMENT = Measure(name="document_score", label="Whole document", per="document", low=0, high=100)
PREFERENCE = Preference(name="preference", label="Preference")
SEVERITIES = ("neutral", "minor", "major", "critical")
SKIPPED = "Skipped"


def folded(label: str) -> str:
    return label.casefold().replace("_", " ").replace("!", "").strip().rstrip(".")


CATEGORIES = {folded(path): path for path in (MQM.typology.paths if MQM.typology else ())}


@lru_cache(maxsize=4096)
def category(written: str) -> str:
    """In our typology's spelling, as far down the path as it matches."""
    path = [step.strip() for step in written.split("/") if step.strip()]
    for depth in range(min(len(path), 2), 0, -1):
        if known := CATEGORIES.get(folded("/".join(path[:depth]))):
            path[:depth] = [known]
            break
    return cells.name("/".join(path), "category") if path else ""


@lru_cache(maxsize=256)
def severity(written: str) -> str:
    return folded(written) if folded(written) in SEVERITIES else cells.name(written, "severity")


def ranks_from_one(ranks: list[int]) -> list[int]:
    """Close the gaps if a rank is past the last place, as when equal outputs were merged."""
    if max(ranks) <= len(ranks):
        return ranks
    places = {rank: place for place, rank in enumerate(sorted(set(ranks)), 1)}
    return [places[rank] for rank in ranks]


def weightless_notes(judgements: list[Judged], question: Spans) -> list[str]:
    found = Counter(
        span["severity"]
        for judged in judgements
        for spans in judged.answers.get(question.name, ())
        for span in spans or ()
    )
    free = [
        f"“{name}” ({count:,})"
        for name, count in found.most_common(20)
        if not question.weights.penalty(name, "")
    ]
    return [f"Marks of these severities are kept but weigh nothing: {', '.join(free)}."] * bool(
        free
    )
