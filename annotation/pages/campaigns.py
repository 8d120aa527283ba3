"""The list of campaigns, and watching and steering one."""

from datetime import timedelta

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from annotation import access, languages
from annotation.actions import goals, tallying
from annotation.actions.setup import campaigns
from annotation.models import Campaign, Role, State
from annotation.pages.forms import LanguagesForm
from annotation.pages.guards import account, needs_role
from annotation.reports import progress
from annotation.reports.charts.timeline import outline
from annotation.reports.inbox import remarks
from annotation.reports.texts import aligned_rows

PAGE_SIZE = 25
LINES_PER_PAGE = 10


@require_safe
@login_required
def home(request: HttpRequest) -> HttpResponse:
    mine = progress.with_totals(access.campaigns_for(account(request), Role.RESEARCHER))
    context = {
        "page": Paginator(mine, PAGE_SIZE).get_page(request.GET.get("page")),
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
        "page": Paginator(annotators, PAGE_SIZE).get_page(request.GET.get("page")),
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
    page = Paginator(segments, LINES_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "campaign": campaign,
        "page": page,
        "rows": aligned_rows(campaign.dataset, list(page)),
        "language_form": LanguagesForm(initial=vars(campaign.dataset)),
        "language_names": languages.language_names(),
    }
    return render(request, "campaigns/texts.html", context)


@require_POST
@needs_role(Role.ORGANISER)
def change_languages(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = LanguagesForm(request.POST)
    if form.is_valid():
        campaigns.correct_languages(campaign, form.languages)
        messages.success(request, "The languages are saved.")
    else:
        messages.error(request, "Give the language of the outputs.")
    return redirect("texts", campaign.name)
