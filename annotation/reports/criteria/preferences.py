"""The figures that come from ranking outputs against each other."""

from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.protocols.preference import Preference
from annotation.reports.criteria.credits import Credits, credited_pairs
from annotation.reports.observations import Observations
from annotation.reports.rows import NONE, Codes
from metrics.estimate import Estimate
from metrics.ranking import Ranking, best_worst_scores, position_bias, rank_comparisons
from metrics.resampling import encode


def ranked_by_comparisons(
    question: Preference, observations: Observations, procedure: str | None, seed: int
) -> Ranking:
    first, second, outcome, segment, document = comparison_rows(question, observations)
    return rank_comparisons(
        first, second, outcome, segment, document=document, procedure=procedure, seed=seed
    )


def comparison_rows(
    question: Preference, observations: Observations
) -> tuple[NDArray[Any], NDArray[Any], Codes, Codes, Codes | None]:
    """Both systems' names, the outcome, the segment and the document."""
    first, second, outcome, segment = coded_comparisons(question, observations)
    names, documents = np.array(observations.systems, object), observations.segments.documents_of
    return names[first], names[second], outcome, segment, documents(segment)


def coded_comparisons(question: Preference, observations: Observations) -> Codes:
    """Rows for both systems, the outcome and the segment. Equal outputs tie."""
    judged = observations.comparisons(question)
    rows, first, second = credited_pairs(judged, observations)
    *tied, tied_segment = observations.derived_ties()
    stated = [first, second, judged.outcome[rows], judged.segment[rows]]
    return np.hstack([stated, [*tied, np.zeros_like(tied_segment), tied_segment]])


def best_worst(question: Preference, observations: Observations) -> dict[str, Estimate]:
    credits = Credits.of(observations.ranks(question), observations)
    credits = credits.where(question.best_worst | ~np.isnan(credits.rows.value))
    rows = credits.rows
    screen = encode(rows.judgement * len(observations.segments) + rows.segment)
    first, last = np.full((2, screen.max(initial=0) + 1), np.nan)
    np.fmin.at(first, screen, rows.value)
    np.fmax.at(last, screen, rows.value)
    vote = 1 * (rows.value == first[screen]) - (rows.value == last[screen])
    return best_worst_scores(credits.system, vote, rows.segment, document=credits.document)


def position(question: Preference, observations: Observations) -> dict[str, Any]:
    """By the order on our screens, or else by that in the imported files."""
    judged = observations.comparisons(question)
    on_screen = judged.first_position != NONE
    from_files = len(judged) and not on_screen.any()
    if not from_files:
        judged = judged[on_screen]
    swapped = judged.first_position > judged.second_position
    first, second = map(observations.first_system, (judged.first, judged.second))
    bias = position_bias(
        np.where(swapped, second, first),
        np.where(swapped, first, second),
        np.where(swapped, -judged.outcome, judged.outcome),
        judged.segment,
        document=observations.segments.documents_of(judged.segment),
    )
    return {"position_bias": asdict(bias) | {"order": "file" if from_files else "screen"}}
