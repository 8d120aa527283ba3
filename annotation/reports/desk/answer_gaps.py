"""How far apart several answers to one task are, on a scale from 0 to 1."""

from itertools import combinations
from typing import Any

from rapidfuzz.distance import Levenshtein

from annotation.protocols.preference import Preference
from annotation.protocols.scale import Scale
from annotation.protocols.spans import Spans
from annotation.protocols.text import Text
from annotation.writing import words

Answers = dict[str, list[Any]]
Errors = list[dict[str, Any]]


def answer_gap(questions: list[Any], answers: list[Answers]) -> float:
    """The widest gap between two answers, averaged over the questions."""
    if len(answers) < 2:
        return 0
    gaps = (_widest_gap(one, [each[one.name] for each in answers]) for one in questions)
    return sum(gaps) / len(questions)


def _widest_gap(question: Any, given: list[list[Any]]) -> float:
    """On a screen of several outputs, the worst of them decides."""
    by_slot = zip(*given, strict=True)
    pairs = (pair for values in by_slot for pair in combinations(values, 2))
    match question:
        case Scale():
            return max(max(one) - min(one) for one in by_slot) / (question.high - question.low)
        case Preference():
            return max(_share_reversed(question, a, b) for a, b in combinations(given, 2))
        case Spans():
            return max(_error_gap(question, a, b) for a, b in pairs)
        case Text(post_edit=True):
            return max(Levenshtein.normalized_distance(words(a), words(b)) for a, b in pairs)
    return 0  # free remarks neither agree nor disagree


def _share_reversed(question: Preference, first: list[Any], second: list[Any]) -> float:
    ours, theirs = (
        {(a, b): outcome for a, b, outcome in question.comparisons(ranks)}
        for ranks in (first, second)
    )
    shared = ours.keys() & theirs.keys()
    return sum(abs(ours[pair] - theirs[pair]) for pair in shared) / max(2 * len(shared), 1)


def _error_gap(question: Spans, first: Errors, second: Errors) -> float:
    """The penalty of the errors that only one of them marked. One of the gravest kind gives 0.5."""
    alone = [one for one in first if not any(_same_error(one, other) for other in second)]
    alone += [one for one in second if not any(_same_error(one, other) for other in first)]
    difference = abs(question.rating(first, "") - question.rating(second, ""))
    penalty = max(question.rating(alone, ""), difference)
    gravest = question.weights.penalty(question.severities[-1].name, "")
    return penalty / (penalty + gravest) if penalty > 0 else 0


def _same_error(one: dict[str, Any], other: dict[str, Any]) -> bool:
    alike = all(one[part] == other[part] for part in ("side", "category", "severity"))
    overlap = one["start"] < other["end"] and other["start"] < one["end"]
    return alike and (overlap or one["side"] == "missing")
