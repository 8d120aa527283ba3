"""One overview of related campaigns."""

from urllib.parse import urlencode

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from annotation import access
from annotation.actions.running.grouping import set_group
from annotation.models import Campaign, Role
from annotation.pages.guards import account, button
from annotation.pages.shortcuts import paged
from annotation.pages.totals import with_quick_totals


@require_safe
@login_required
def overview(request: HttpRequest) -> HttpResponse:
    name = request.GET.get("name", "")
    readable = access.campaigns_for(account(request), Role.RESEARCHER).exclude(group="")
    campaigns = with_quick_totals(readable.filter(group=name).order_by("name"))
    if not campaigns:
        raise Http404("There is no such group, or you are not part of it.")
    context = {
        "name": name,
        "page": paged(request, campaigns),
        "page_query": urlencode({"name": name}) + "&",
        "is_behind": any(one.is_behind for one in campaigns),
        "scored": sum(one.scored for one in campaigns),
        "wanted": sum(one.wanted for one in campaigns),
    }
    return render(request, "desk/group.html", context)


@button("campaign")
def change_group(request: HttpRequest, campaign: Campaign) -> str:
    set_group(campaign, request.POST.get("group", ""))
    return "The group is saved."


urlpatterns = [path("group/", change_group, name="change-group")]
site_urlpatterns = [path("group/", overview, name="group")]
