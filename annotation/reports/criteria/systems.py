"""How the systems stand on one criterion."""

from dataclasses import asdict
from typing import Any

from django.db.models import Exists, OuterRef

from annotation.models import Campaign, Judgement
from annotation.protocols.preference import Preference
from annotation.protocols.question import RatingQuestion
from annotation.protocols.spans import Spans
from annotation.protocols.text import Text
from annotation.reports.criteria import ranking_method
from annotation.reports.criteria.credits import Credits, Figures
from annotation.reports.criteria.errors import error_figures
from annotation.reports.criteria.post_edits import post_edit_figures
from annotation.reports.criteria.preferences import best_worst, position, ranked_by_comparisons
from annotation.reports.desk.progress import WANTED
from annotation.reports.observations import Observations
from annotation.reports.settings import Settings
from metrics.estimate import Estimate
from metrics.ranking import Ranking, Standing, rank_ratings
from metrics.ranking.wmt import FOR_COMPARISONS, FOR_RATINGS

# The MQM Council's example: 10 penalty points in 1,000 words.
PASS_MARK = 99.0
NO_SOURCE = "Words are counted in the source, and these segments have none."
OWNED_SCREENS = (
    "Some screens have no answer from an annotator who does not own their system. Without those, a"
    " system that often has the same text is judged mainly where it differs."
)
# Why a system may have no rows for a figure.
LACKING = {
    "best_worst": "Its outputs have not been on a screen.",
    "per_word_score": NO_SOURCE,
    "j2450": NO_SOURCE,
    "hter": "None of its outputs has been edited.",
    "seconds": "No screen with this system alone was timed.",
    "seconds_per_word": "No screen with this system alone has both a time and a source.",
}


def systems_section(
    question: RatingQuestion | Preference, observations: Observations, settings: Settings
) -> dict[str, Any]:
    suitable = FOR_COMPARISONS if isinstance(question, Preference) else FOR_RATINGS
    procedure = settings.procedure if settings.procedure in suitable else None
    figures: Figures = {}
    more: dict[str, Any] = {}
    if isinstance(question, Preference):
        ranking = ranked_by_comparisons(question, observations.final, procedure, settings.seed)
        figures = {"best_worst": best_worst(question, observations.final)}
        more = position(question, observations)
        more["head_to_head"] = [asdict(match) for match in ranking.head_to_head]
    else:
        credits = Credits.of(observations.final.ratings(question), observations)
        ranking = rank_ratings(
            *credits.places,
            credits.rows.value,
            document=credits.document,
            higher_is_better=question.higher_is_better,
            bounds=question.bounds,
            procedure=procedure,
            seed=settings.seed,
        )
        if isinstance(question, Spans):
            figures, more = error_figures(question, credits)
        elif isinstance(question, Text):
            figures = post_edit_figures(credits)

    systems = [_system(standing, figures) for standing in ranking.systems]
    if "per_word_score" in figures:
        mark = more["pass_mark"] = PASS_MARK if settings.pass_mark is None else settings.pass_mark
        for system in systems:
            score = system["per_word_score"]
            system["passes"] = None if score is None else round(score, 9) >= mark
    has_documents = any(observations.segments.documents)
    return {
        "systems": systems,
        "differences": [asdict(difference) for difference in ranking.differences],
        "meaning": ranking_method.meaning(question, procedure),
        "method": ranking_method.method(question, ranking, procedure, has_documents),
        "procedure": procedure,
        "note": _note(ranking, observations, settings.procedure, procedure),
        "resampled": ranking.resampled,
        "signature": ranking.signature,
    } | more


def _system(standing: Standing, figures: Figures) -> dict[str, Any]:
    system = asdict(standing)
    estimates = system.pop("measures") | {
        key: asdict(found.get(standing.name) or Estimate.undefined(0, LACKING[key]))
        for key, found in figures.items()
    }
    return system | {key: one["value"] for key, one in estimates.items()} | {"figures": estimates}


def _note(
    ranking: Ranking, observations: Observations, asked: str, followed: str | None
) -> str | None:
    unsuitable = f"The {asked.upper()} procedure is not for this kind of question, so ours is used."
    sentences: list[Any] = [
        ranking.reason,
        not followed and asked != "default" and unsuitable,
        ranking.systems and _owned_screens_wait(observations.campaign) and OWNED_SCREENS,
    ]
    return " ".join(filter(None, sentences)) or None


def _owned_screens_wait(campaign: Campaign) -> bool:
    answered = Judgement.objects.scoring(OuterRef("pk"))
    return campaign.tasks.filter(~Exists(answered), conflicts__isnull=False, **WANTED).exists()
