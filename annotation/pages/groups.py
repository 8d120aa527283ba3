"""One overview of related campaigns."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation import access
from annotation.actions.running.grouping import set_group
from annotation.models import Campaign, Role
from annotation.pages.guards import account, needs_role
from annotation.reports.progress import with_totals

PAGE_SIZE = 50


@require_safe
@login_required
def overview(request: HttpRequest) -> HttpResponse:
    name = request.GET.get("name", "")
    readable = access.campaigns_for(account(request), Role.RESEARCHER).exclude(group="")
    campaigns: list[Any] = list(with_totals(readable.filter(group=name).order_by("name")))
    if not campaigns:
        raise Http404("There is no such group, or you are not part of it.")
    context = {
        "name": name,
        "page": Paginator(campaigns, PAGE_SIZE).get_page(request.GET.get("page")),
        "page_query": urlencode({"name": name}) + "&",
        "scored": sum(one.scored for one in campaigns),
        "wanted": sum(one.wanted for one in campaigns),
    }
    return render(request, "desk/group.html", context)


@require_POST
@needs_role(Role.ORGANISER)
def change_group(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    set_group(campaign, request.POST.get("group", ""))
    messages.success(request, "The group is saved.")
    return redirect(campaign)
