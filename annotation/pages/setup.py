"""From a draft to an open campaign: check, choose, start."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from annotation import languages, transfers
from annotation.actions.setup import campaigns, planning
from annotation.models import Campaign, Role, State
from annotation.pages.design_forms import DesignForm, LanguagesForm
from annotation.pages.guards import account, needs_role
from annotation.pages.planner import PlannerForm
from annotation.pages.shortcuts import go_on, posted, refusal_on
from annotation.reports.desk.texts import sample_rows


@needs_role(Role.ORGANISER)
def set_up(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if campaign.state != State.DRAFT:
        return redirect(campaign)
    form = DesignForm(campaign, *posted(request))
    language_form = LanguagesForm(*posted(request), initial=vars(campaign.dataset))  # type: ignore[misc]
    if form.is_valid() and language_form.is_valid():
        with refusal_on(form):
            suggestions = transfers.uploaded_suggestions(form.cleaned_data)
            campaigns.start(campaign, form.design(), language_form.languages, suggestions)
            messages.success(request, "The campaign is open. Send each annotator their own link.")
            return go_on(request, "people", campaign.name)
    segments = campaign.dataset.segments.filter(tutorial=False)
    rows = sample_rows(campaign.dataset)
    context = {
        "campaign": campaign,
        "form": form,
        "planner": PlannerForm(account(request)),
        "language_form": language_form,
        "language_names": languages.language_names(),
        "segment_count": segments.count(),
        "has_documents": segments.exclude(document="").exists(),
        "rows": rows,
        "files": list(zip(*(row.labelled_texts for row in rows), strict=True)),
    }
    return render(request, "setup/design.html", context, status=400 if form.is_bound else 200)


@require_safe
@needs_role(Role.ORGANISER)
def workload(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """The part of the set-up page that follows the organiser's choices."""
    form = DesignForm(campaign, request.GET)
    work = None
    if form.is_valid():
        with refusal_on(form):
            work = planning.workload(campaign, form.design())
    return render(request, "setup/workload.html", {"work": work, "form": form})


@require_POST
@needs_role(Role.ORGANISER)
def discard(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    campaigns.discard_draft(campaign)
    messages.success(request, f"The draft {campaign.name} is discarded.")
    return redirect("home")


urlpatterns = [
    path("set-up/", set_up, name="set-up"),
    path("workload/", workload, name="workload"),
    path("discard/", discard, name="discard"),
]
