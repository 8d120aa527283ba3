"""Makes the explorer's index."""

import io
import json
from typing import Any

import numpy as np

from annotation.models import Campaign
from annotation.protocols.preference import Preference
from annotation.protocols.question import RatingQuestion
from annotation.protocols.spans import Spans
from annotation.reports.criteria import analysed
from annotation.reports.criteria.credits import credited_pairs
from annotation.reports.explorer.index import Opinions
from annotation.reports.observations import Observations
from annotation.reports.rows import NONE, Codes, Floats, Rows, codes
from annotation.reports.settings import Settings


def build_index(campaign: Campaign, settings: Settings) -> bytes:
    observations = Observations(campaign, settings)
    arrays: dict[str, Any] = {}
    criteria = {}
    error_types: dict[tuple[str, str], int] = {}
    for question in analysed(campaign, settings):
        if isinstance(question, Preference):
            opinions = _comparisons(question, observations)
        else:
            opinions = _ratings(question, observations)
        arrays |= {f"{question.name}.{name}": column for name, column in vars(opinions).items()}
        if isinstance(question, Spans):
            arrays[f"{question.name}.errors"] = _errors(question, observations, error_types)
        criteria[question.name] = question.model_dump(include={"label", "kind", "per"}) | {
            "higher_is_better": isinstance(question, Preference) or question.higher_is_better
        }
    metrics = observations.metrics
    arrays |= {f"metric {at}": metric.segments for at, metric in enumerate(metrics.values())}
    names = {
        "systems": observations.systems,
        "annotators": observations.annotators,
        "criteria": criteria,
        "metrics": {name: metric.higher_is_better for name, metric in metrics.items()},
        "error_types": list(error_types),
    }
    packed = io.BytesIO()
    np.savez_compressed(packed, names=np.frombuffer(json.dumps(names).encode(), np.uint8), **arrays)
    return packed.getvalue()


def _ratings(question: RatingQuestion, observations: Observations) -> Opinions:
    ratings = observations.ratings(question)
    rows, system = observations.credited(ratings.slot)
    ratings, rival = ratings[rows], np.full_like(system, NONE)
    return _opinions(observations, ratings, system, rival, ratings.place, ratings.value)


def _comparisons(question: Preference, observations: Observations) -> Opinions:
    judged = observations.comparisons(question)
    rows, first, second = credited_pairs(judged, observations)
    outcome = np.r_[judged.outcome[rows], -judged.outcome[rows]]
    system, rival = np.r_[first, second], np.r_[second, first]
    no_place = np.full_like(system, NONE)
    return _opinions(
        observations, judged[np.tile(rows, 2)], system, rival, no_place, (1 + outcome) / 2
    )


def _opinions(
    observations: Observations, rows: Rows, system: Codes, rival: Codes, place: Codes, value: Floats
) -> Opinions:
    width = len(observations.systems) + 1
    unit = np.unique((rows.segment * width + system) * width + rival, return_inverse=True)[1]
    judgement = observations.scored.ids[rows.judgement]
    return Opinions(
        system, rival, rows.segment, rows.annotator, judgement, place, rows.repeat, unit, value
    )


def _errors(
    question: Spans, observations: Observations, error_types: dict[tuple[str, str], int]
) -> Codes:
    ratings = observations.ratings(question)
    marked = ratings.answer[observations.credited(ratings.slot)[0]]
    types = codes(
        error_types.setdefault((span["category"], span["severity"]), len(error_types))
        for spans in marked
        for span in spans
    )
    return np.array([np.repeat(np.arange(len(marked)), codes(map(len, marked))), types])
