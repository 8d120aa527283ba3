"""How far annotators agree on one criterion. A slot that systems share is one thing."""

from typing import Any

import numpy as np

from annotation.protocols.preference import Preference
from annotation.protocols.question import RatingQuestion
from annotation.protocols.spans import Spans
from annotation.reports.criteria.answers import Answers
from annotation.reports.criteria.repeats import with_repeats
from annotation.reports.criteria.resampled import groups
from annotation.reports.criteria.span_agreement import span_agreement
from annotation.reports.observations import Observations
from annotation.reports.rows import Comparisons
from annotation.reports.settings import Settings
from metrics.agreement import Panel, alpha, most_disputed, preference_alpha, wmt_kappa
from metrics.codes import combined, sizes_of
from metrics.estimate import Estimate, plain

MOST_DISPUTED = 20


def agreement_section(
    question: RatingQuestion | Preference, observations: Observations, settings: Settings
) -> dict[str, Any]:
    preferences = isinstance(question, Preference)
    level = settings.level or usual_level(question)
    answers, names = Answers.to(question, observations), observations.annotators
    by_document = answers.by_document(observations)

    def panel(of: Answers, documents: bool = False) -> Panel:
        segment = groups(observations, of.segment, documents)
        return Panel(
            of.unit, of.annotator, of.value, level, segment=segment, preferences=preferences
        )

    # One or two people seldom have enough documents, so their figures always resample segments.
    people = panel(answers)
    overall = (panel(answers, documents=True) if by_document else people).overall()
    with_copies = with_repeats(question, observations)
    has_copies = len(with_copies) > len(answers.value)
    again = Answers.of(with_copies) if has_copies else answers
    repeats, own_repeats = (panel(again) if has_copies else people).on_repeats()
    categories: list[dict[str, Any]] = []
    if isinstance(question, Preference):
        judged = observations.comparisons(question)
        segment = groups(observations, judged.segment, by_document)
        written = combined(judged.first, judged.second)
        overall["wmt_kappa"] = wmt_kappa(written, judged.outcome, segment=segment)
        repeats["wmt_kappa"] = _wmt_kappa_on_repeats(with_copies)
    elif isinstance(question, Spans):
        marked, categories = span_agreement(question, observations, by_document)
        overall |= marked
    return {
        "agreement": plain(overall),
        "agreement_level": level,
        "agreement_method": _method(level, by_document),
        "repeats": plain(repeats),
        "agreement_details": {
            "pair_count": people.pair_count,
            "pairs": [
                {"annotators": [names[one] for one in pair]} | plain(figures)
                for pair, figures in people.by_pair().items()
            ],
            "annotators": _named(people.against_the_rest(), names),
            "repeats": _named(own_repeats, names),
            "repeated_segments": _repeated_segments(again),
            "categories": [one | plain(one.pop("figures")) for one in categories],
            "disputed": _disputed(answers, observations),
        },
    }


def usual_level(question: RatingQuestion | Preference) -> str:
    return "nominal" if isinstance(question, Preference) else question.level


def overall_alpha(
    question: RatingQuestion | Preference, observations: Observations, level: str
) -> Estimate:
    answers = Answers.to(question, observations)
    rows, measure = answers.is_first, preference_alpha if len(answers.slots) > 1 else alpha
    segment = groups(observations, answers.segment[rows], answers.by_document(observations))
    return measure(answers.unit[rows], answers.value[rows], level, segment=segment)


def _named(by_code: dict[int, dict[str, Estimate]], names: list[str]) -> list[dict[str, Any]]:
    return [{"name": names[code]} | plain(figures) for code, figures in by_code.items()]


def _wmt_kappa_on_repeats(judged: Comparisons) -> Estimate:
    """WMT counts ties over all that a judge said about a segment in which they repeated a pair."""
    unit = combined(judged.annotator, judged.first, judged.second)
    sitting = combined(judged.annotator, judged.segment)
    rows = np.isin(sitting, sitting[sizes_of(unit) > 1])
    return wmt_kappa(unit[rows], judged.outcome[rows], segment=judged.segment[rows])


def _repeated_segments(answers: Answers) -> list[int]:
    """Those in which an annotator strayed furthest from their own answer."""
    own = combined(answers.unit, answers.annotator)
    disputed = most_disputed(own, answers.value, MOST_DISPUTED)
    return sorted({int(answers.segment[rows[0]]) for rows, _ in disputed})


def _disputed(answers: Answers, observations: Observations) -> list[dict[str, Any]]:
    firsts, items = np.flatnonzero(answers.is_first), []
    for at, gap in most_disputed(answers.unit[firsts], answers.value[firsts], MOST_DISPUTED):
        rows = firsts[at]
        systems, *against = (
            [observations.systems[one] for one in observations.credited(slot)[1]]
            for slot in answers.slots[:, rows[:1]]
        )
        given = sorted(zip(answers.value[rows].tolist(), answers.annotator[rows], strict=True))
        items.append(
            {
                "segment": int(answers.segment[rows[0]]),
                "id": observations.segments.keys[answers.segment[rows[0]]],
                "systems": systems,
                "against": against[0] if against else None,
                "gap": gap,
                "answers": {observations.annotators[who]: value for value, who in given},
            }
        )
    return items


def _method(level: str, by_document: bool) -> str:
    return (
        f"Agreement is Krippendorff’s α at the {level} level, over each annotator’s first"
        " judgement of an item; an output that several systems share is one item. Its 95% interval"
        f" comes from a jackknife over {'documents' if by_document else 'segments'}."
    )
