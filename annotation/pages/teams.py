"""The audit log, and deleting a campaign."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_safe

from annotation.actions.setup import deleting
from annotation.errors import InputError
from annotation.models import Campaign, Role
from annotation.pages.guards import needs_role
from annotation.pages.shortcuts import paged


@require_safe
@needs_role(Role.ORGANISER)
def audit_log(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    entries = campaign.audit_entries.select_related("actor")
    page = paged(request, entries)
    return render(request, "teams/audit.html", {"campaign": campaign, "page": page})


@needs_role(Role.ORGANISER)
def delete(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    errors = []
    if request.method == "POST":
        try:
            deleting.delete_campaign(campaign, request.POST.get("name", ""))
            messages.success(request, f"{campaign.name} is deleted.")
            return redirect("home")
        except InputError as error:
            errors.append(str(error))
    context = {"campaign": campaign, "errors": errors, "judgements": campaign.judgements.count()}
    return render(request, "teams/delete.html", context, status=400 if errors else 200)


urlpatterns = [path("audit/", audit_log, name="audit"), path("delete/", delete, name="delete")]
