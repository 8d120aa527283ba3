"""The list of campaigns, and watching and steering one."""

from datetime import timedelta
from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from annotation import access, languages
from annotation.actions import goals, tallying
from annotation.actions.setup import campaigns
from annotation.errors import InputError
from annotation.models import Campaign, Role, State
from annotation.pages.design_forms import LanguagesForm
from annotation.pages.guards import account, button, needs_role
from annotation.pages.shortcuts import paged
from annotation.pages.totals import with_quick_totals
from annotation.reports.charts.timeline import outline
from annotation.reports.desk.inbox import remarks
from annotation.reports.desk.texts import aligned_rows

PAGE_SIZE = 25
LINES_PER_PAGE = 10


@require_safe
@login_required
def home(request: HttpRequest) -> HttpResponse:
    page = paged(request, access.campaigns_for(account(request), Role.RESEARCHER), PAGE_SIZE)
    listed = with_quick_totals(cast(QuerySet[Campaign], page.object_list))
    own = access.campaigns_for(account(request), Role.ORGANISER)
    own_ids = set(own.filter(pk__in=[one.pk for one in listed]).values_list("pk", flat=True))
    context = {
        "page": page,
        "own_ids": own_ids,
        "campaigns": listed,
        "is_behind": any(one.is_behind for one in listed),
        "may_create": access.may_create_campaigns(account(request)),
    }
    return render(request, "campaigns/home.html", context)


@require_safe
@needs_role(Role.RESEARCHER)
def overview(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if campaign.state == State.DRAFT:
        unfinished = access.organises(account(request), campaign) and not campaign.imports.exists()
        return redirect("set-up" if unfinished else "report", campaign.name)
    annotators = campaign.annotators.select_related("assessment").order_by("-answered", "id")
    tally = tallying.latest(campaign)
    context = {
        "campaign": campaign,
        "tally": tally,
        "verdict": goals.verdict_of(campaign),
        "lags": tally and timezone.now() - tally.counted_at > timedelta(seconds=1),
        "line": outline(tally.timeline) if tally else "",
        "page": paged(request, annotators, PAGE_SIZE),
        "remarks": remarks(campaign, handled=False).count(),
    }
    return render(request, "campaigns/overview.html", context)


@require_POST
@needs_role(Role.ORGANISER)
def change_state(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    changed = campaigns.set_state(campaign, request.POST.get("state", ""))
    if changed.goal != campaign.goal:
        messages.success(request, "It has its verdict already, so it will no longer close itself.")
    return redirect(changed)


@require_safe
@needs_role(Role.RESEARCHER)
def texts(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    segments = campaign.dataset.segments.order_by("number")
    page = paged(request, segments, LINES_PER_PAGE)
    context = {
        "campaign": campaign,
        "page": page,
        "rows": aligned_rows(campaign.dataset, list(page)),
        "language_form": LanguagesForm(initial=vars(campaign.dataset)),
        "language_names": languages.language_names(),
    }
    return render(request, "campaigns/texts.html", context)


@button("texts")
def change_languages(request: HttpRequest, campaign: Campaign) -> str:
    form = LanguagesForm(request.POST)
    if not form.is_valid():
        raise InputError("Give the language of the outputs.")
    campaigns.correct_languages(campaign, form.languages)
    return "The languages are saved."


urlpatterns = [
    path("", overview, name="campaign"),
    path("state/", change_state, name="state"),
    path("texts/", texts, name="texts"),
    path("languages/", change_languages, name="languages"),
]
site_urlpatterns = [path("", home, name="home")]
