"""The segments behind the figures, with all their outputs side by side."""

from statistics import fmean
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from annotation import languages, waiting
from annotation.models import Campaign, Role
from annotation.pages.filters import filter_context
from annotation.pages.guards import needs_role
from annotation.pages.results import WAIT_SECONDS, patient
from annotation.protocols.spans import Spans
from annotation.reports.explorer.details import details
from annotation.reports.explorer.index import Index
from annotation.reports.explorer.marking import pieces
from annotation.reports.explorer.query import Exploration
from annotation.reports.explorer.selecting import Selection
from annotation.reports.record import selection as selection_sentence
from annotation.reports.tables.labels import metric_label

SEGMENTS_PER_PAGE = 10
ALWAYS_SHOWN = {"search", "sort", "criterion", "metric", "page", "weights"}
SORTS = {
    "order": "In order",
    "worst": "Worst output first",
    "best": "Best output first",
    "annotators": "Annotators differ most",
    "metric": "Metric against people",
    "ties": "Most ties first",
}


@require_safe
@needs_role(Role.RESEARCHER)
@patient("explore")
def explore(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    query = Exploration.from_query(waiting.choices(request.GET))
    ready = waiting.ready(request, campaign, "index", query.index_settings, WAIT_SECONDS)
    index = Index(ready.content)
    selection = Selection(campaign.dataset, index, query)
    page = Paginator(selection.numbers(), SEGMENTS_PER_PAGE).get_page(query.page)
    grave = _grave_severities(campaign)
    first_page = query.model_copy(update={"page": 1})
    source_language, target_language = map(languages.describe, campaign.dataset.languages)
    context = filter_context(campaign, query) | {
        "campaign": campaign,
        "index": index,
        "page": page,
        # Later pages keep this one's order, even if judgements arrive meanwhile.
        "page_query": f"{first_page.as_query(build=ready.build)}&",
        "query": query.as_query(),
        "outdated": ready.outdated,
        "filtered": selection_sentence(query),
        "sorts": {key: text for key, text in SORTS.items() if _can_sort(index, key)},
        "metrics": [(name, metric_label(name)) for name in index.metrics],
        "criteria": list(index.criteria.items()),
        "error_filters": [
            ("category", "Error category", index.categories, query.category),
            ("severity", "Severity", index.severities, query.severity),
        ],
        "narrowed": query.model_dump(exclude_defaults=True).keys() - ALWAYS_SHOWN,
        "source_language": source_language,
        "target_language": target_language,
        "segments": [
            _segment(segment, selection, grave)
            for segment in details(campaign, selection, page.object_list)  # type: ignore[arg-type]
        ],
    }
    return render(request, "explore/page.html", context)


def _grave_severities(campaign: Campaign) -> set[str]:
    """Those that cost more than the cheapest one that costs anything."""
    costs = {
        severity.name.casefold(): question.weights.penalty(severity.name, "")
        for question in campaign.criteria
        if isinstance(question, Spans)
        for severity in question.severities
    }
    least = min(filter(None, costs.values()), default=0)
    return {name for name, cost in costs.items() if cost > least}


def _can_sort(index: Index, sort: str) -> bool:
    people, metrics = bool(index.criteria), bool(index.metrics)
    needs = {"order": True, "annotators": people, "ties": people, "metric": people and metrics}
    return needs.get(sort, people or metrics)


def _segment(segment: dict[str, Any], selection: Selection, grave: set[str]) -> dict[str, Any]:
    search = selection.query.search
    return segment | {
        "source_pieces": pieces(segment["source"] or "", search),
        "references": [
            {"name": name, "text": text, "pieces": pieces(text, search)}
            for name, text in segment["references"].items()
        ],
        "outputs": [_output(output, selection, grave) for output in segment["outputs"]],
    }


def _output(output: dict[str, Any], selection: Selection, grave: set[str]) -> dict[str, Any]:
    query, index = selection.query, selection.index
    judgements = output["judgements"]
    answers = [(one["annotator"], said) for one in judgements for said in one["answers"].values()]
    errors = [
        error
        | {
            "annotator": annotator,
            "grave": error["severity"].casefold() in grave,
            "title": f"{annotator}: {error['severity']} {error['category']}".strip(),
        }
        for annotator, said in answers
        for error in said.get("errors", ())
        if selection.is_wanted(error["category"], error["severity"])
    ]
    in_output = [error for error in errors if error["side"] == "output"]
    return output | {
        "chosen": output["system"] in query.system,
        "pieces": pieces(output["text"] or "", query.search, in_output, output["matches"]),
        "errors": errors,
        "post_edits": [(name, said["post_edit"]) for name, said in answers if "post_edit" in said],
        "comments": [(one["annotator"], one["comment"]) for one in judgements if one["comment"]],
        "criteria": [_verdicts(judgements, name) for name in index.criteria],
        "scores": [_shown(output["scores"].get(metric)) for metric in index.metrics],
    }


def _verdicts(judgements: list[dict[str, Any]], criterion: str) -> dict[str, Any]:
    said = [
        one["answers"][criterion] | {"annotator": one["annotator"]}
        for one in judgements
        if criterion in one["answers"]
    ]
    values = [one["value"] for one in said if "value" in one]
    return {
        "mean": f"{round(fmean(values), 2):g}" if values else "",
        "each": [one | {"shown": f"{round(one.get('value', 0), 2):g}"} for one in said],
    }


def _shown(score: float | None) -> str:
    return "" if score is None else f"{score:.3f}" if 0 < abs(score) < 1 else f"{score:.1f}"


urlpatterns = [path("explore/", explore, name="explore")]
