"""From a draft to an open campaign: check, choose, start."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation import languages, transfers
from annotation.actions.setup import campaigns, planning
from annotation.errors import InputError
from annotation.models import Campaign, Role, State
from annotation.pages.forms import DesignForm, LanguagesForm
from annotation.pages.guards import account, go_on, needs_role
from annotation.pages.planner import PlannerForm
from annotation.reports.texts import sample_rows


@needs_role(Role.ORGANISER)
def set_up(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if campaign.state != State.DRAFT:
        return redirect(campaign)
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = DesignForm(campaign, *posted)
    language_form = LanguagesForm(*posted, initial=vars(campaign.dataset))  # type: ignore[misc]
    if form.is_valid() and language_form.is_valid():
        try:
            suggestions = transfers.uploaded_suggestions(form.cleaned_data)
            campaigns.start(campaign, form.design(), language_form.languages, suggestions)
            messages.success(request, "The campaign is open. Send each annotator their own link.")
            return go_on(request, "people", campaign.name)
        except InputError as error:
            form.add_error(None, str(error))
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
    return render(request, "setup/design.html", context, status=400 if posted else 200)


@require_safe
@needs_role(Role.ORGANISER)
def workload(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """The part of the set-up page that follows the organiser's choices."""
    form = DesignForm(campaign, request.GET)
    try:
        work = planning.workload(campaign, form.design()) if form.is_valid() else None
    except InputError as error:
        work = None
        form.add_error(None, str(error))
    return render(request, "setup/workload.html", {"work": work, "form": form})


@require_POST
@needs_role(Role.ORGANISER)
def discard(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    campaigns.discard_draft(campaign)
    messages.success(request, f"The draft {campaign.name} is discarded.")
    return redirect("home")
