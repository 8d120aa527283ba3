"""How well each metric follows people on one criterion. Higher always means better."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from annotation.protocols.preference import Preference
from annotation.protocols.question import RatingQuestion
from annotation.reports.criteria.answers import rated_cells
from annotation.reports.criteria.ceiling import ceilings
from annotation.reports.criteria.credits import credited_pairs
from annotation.reports.criteria.judged_references import judged_references
from annotation.reports.criteria.resampled import enough_documents, groups
from annotation.reports.observations import Observations
from annotation.reports.rows import Floats
from annotation.reports.settings import Settings
from annotation.reports.stored_scores import Metric
from metrics.correlation import (
    JudgedPairs,
    MetricRanking,
    RatedOutputs,
    SegmentContest,
    family_bias,
    preference_soft_accuracy,
    rank_by_systems,
    system_correlations,
)
from metrics.correlation.coefficients import FEWEST_ROWS
from metrics.estimate import Estimate, plain


def correlation_section(
    question: RatingQuestion | Preference,
    observations: Observations,
    settings: Settings,
    earlier: dict[str, Any],
) -> dict[str, Any]:
    """`earlier` is what the other sections found."""
    direction = 1 if earlier["higher_is_better"] else -1
    scored = {one["name"]: one["score"] for one in earlier["systems"] if one["score"] is not None}
    human = direction * np.array(list(scored.values()), float)
    references = judged_references(observations) if observations.metrics else []
    metrics = {
        name: _without(references, metric, observations.systems)
        for name, metric in observations.metrics.items()
    }
    corpus = {
        name: metric.direction * np.array([metric.corpus.get(one, np.nan) for one in scored])
        for name, metric in metrics.items()
    }
    estimates = {
        name: system_correlations(human[~np.isnan(scores)], scores[~np.isnan(scores)])
        for name, scores in corpus.items()
    }
    if len(scored) < FEWEST_ROWS <= len(earlier["systems"]):
        why = f"Too few of the systems have a human score. {earlier['note'] or ''}".strip()
        unscored = Estimate.undefined(len(scored), why)
        estimates = {name: dict.fromkeys(one, unscored) for name, one in estimates.items()}
    tagged = observations.campaign.dataset.families
    families = {name: tagged[name] for name in observations.systems if name in tagged}
    section: dict[str, Any] = {"ceiling": {}, "tie_calibration": {}}
    rankings, by_document = {}, None
    if question.per == "segment" and corpus:
        contest, by_document = (
            _on_preferences(question, observations, metrics, settings.seed)
            if isinstance(question, Preference)
            else _on_ratings(question, observations, metrics, settings.seed)
        )
        estimates = {name: one | contest.estimates[name] for name, one in estimates.items()}
        rankings = contest.rankings()
        section["tie_calibration"] = {
            name: {"threshold": one.calibrated.threshold} | plain({"all_ties": one.all_ties})
            for name, one in contest.metrics.items()
        }
    if corpus:
        found = ceilings(question, observations, earlier["systems"], references, bool(by_document))
        section["ceiling"] = plain(found)
    rankings["system_pearson"] = rank_by_systems(human, corpus)
    return section | {
        "correlation": {name: plain(one) for name, one in estimates.items()},
        "correlation_method": _method(by_document),
        "metric_ranking": {key: _plain_ranking(one) for key, one in rankings.items() if one.ranks},
        "judged_references": references,
        "families": families,
        "family_bias": {
            name: _by_family(human, scores, np.array([families.get(one, "") for one in scored]))
            for name, scores in corpus.items()
        },
    }


def _without(references: list[str], metric: Metric, systems: list[str]) -> Metric:
    corpus = {name: score for name, score in metric.corpus.items() if name not in references}
    hidden = np.array([name in references for name in systems], bool)[:, None]
    return replace(metric, corpus=corpus, segments=np.where(hidden, np.nan, metric.segments))


def _on_ratings(
    question: RatingQuestion, observations: Observations, metrics: dict[str, Metric], seed: int
) -> tuple[SegmentContest, bool]:
    cells = rated_cells(question, observations)
    by_document = enough_documents(observations, cells.segment)
    group = groups(observations, cells.segment, by_document)
    contest = SegmentContest(
        {name: one.at(cells.system, cells.segment) for name, one in metrics.items()},
        lambda rows, scores: RatedOutputs(
            cells.segment[rows],
            cells.human[rows],
            scores,
            system=cells.system[rows],
            document=group[rows],
        ),
        seed,
    )
    return contest, by_document


def _on_preferences(
    question: Preference, observations: Observations, metrics: dict[str, Metric], seed: int
) -> tuple[SegmentContest, bool]:
    judged = observations.final.comparisons(question)
    by_document = enough_documents(observations, judged.segment)
    group = groups(observations, judged.segment, by_document)
    first, second = map(observations.first_system, (judged.first, judged.second))
    contest = SegmentContest(
        {
            name: one.at(first, judged.segment) - one.at(second, judged.segment)
            for name, one in metrics.items()
        },
        lambda rows, gaps: JudgedPairs(
            judged.segment[rows], judged.outcome[rows], gaps, document=group[rows]
        ),
        seed,
    )
    # Soft accuracy is about systems, so here a shared slot counts for each of them.
    rows, first, second = credited_pairs(judged, observations)
    segment, outcome = judged.segment[rows], judged.outcome[rows]
    for name, metric in metrics.items():
        gap = metric.at(first, segment) - metric.at(second, segment)
        known = (column[~np.isnan(gap)] for column in (segment, first, second, outcome, gap))
        contest.estimates[name]["system_soft_accuracy"] = preference_soft_accuracy(*known)
    return contest, by_document


def _by_family(human: Floats, scores: Floats, family: np.ndarray) -> dict[str, Any]:
    known, names = ~np.isnan(scores), sorted(set(family.tolist()) - {""})
    return plain(
        {name: family_bias(human[known], scores[known], family[known] == name) for name in names}
    )


def _plain_ranking(ranking: MetricRanking) -> dict[str, Any]:
    return {
        "test": ranking.test,
        "metrics": [{"name": name, "rank": rank} for name, rank in ranking.ranks.items()],
        "pairs": [*map(asdict, ranking.pairs)],
    }


def _method(by_document: bool | None) -> str:
    systems = (
        "System-level correlations set each metric’s corpus scores against the human scores, and"
        " are compared with Williams’s test."
    )
    segments = (
        " Segment-level figures have jackknife intervals, and are compared with a permutation"
        f" test, both over {'documents' if by_document else 'segments'}."
    )
    holm = " Tests are two-sided, with Holm’s correction at 5%."
    return systems + ("" if by_document is None else segments) + holm
