"""System families, and two campaigns side by side."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_safe

from annotation import access
from annotation.actions.running.families import families_of, set_families
from annotation.errors import InputError
from annotation.models import Campaign, Role
from annotation.models.texts import Family
from annotation.pages.guards import account, needs_role
from annotation.reports.comparison import compare_campaigns
from annotation.reports.renderings.html import chapter_context
from annotation.reports.tables.comparison import chapters


@needs_role(Role.ORGANISER)
def families(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    systems = families_of(campaign.dataset)
    if request.method == "POST":
        chosen = {name: request.POST.get(f"family-{name}", was) for name, was in systems.items()}
        set_families(campaign.dataset, chosen)
        messages.success(request, "The families are saved.")
        return redirect("families", campaign.name)
    context = {"campaign": campaign, "systems": systems.items(), "families": Family.choices}
    return render(request, "comparing/families.html", context)


@require_safe
@needs_role(Role.RESEARCHER)
def compare(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    user, chosen = account(request), request.GET.get("other")
    others = access.campaigns_for(user, Role.RESEARCHER).exclude(pk=campaign.pk)
    context: dict[str, Any] = {"campaign": campaign, "others": others, "chosen": chosen}
    if chosen:
        other = next((one for one in others if one.name == chosen), None)
        if other is None:
            raise Http404("There is no such campaign, or you are not part of it.")
        try:
            comparison = compare_campaigns(campaign, other)
            explorers = [reverse("explore", args=[one.name]) for one in (campaign, other)]
            context |= {
                "comparison": comparison,
                "chapters": [*map(chapter_context, chapters(comparison, explorers))],
            }
        except InputError as error:
            context["errors"] = [str(error)]
    return render(request, "comparing/campaigns.html", context)


urlpatterns = [
    path("families/", families, name="families"),
    path("compare/", compare, name="compare"),
]
