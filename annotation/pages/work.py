"""Changing a running campaign's work: who gets what, and what counts."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from annotation.actions.running import excluding, late_systems, sharing, withdrawing
from annotation.actions.setup import copying
from annotation.models import Assignment, Campaign, Role, State
from annotation.pages.guards import account, button, needs_role
from annotation.pages.planner import PlannerForm
from annotation.pages.shortcuts import paged, refusal_on, render_form
from annotation.reports.desk.shortfall import listed_places, shortfall


class SharingForm(forms.Form):
    fixed_lists = forms.TypedChoiceField(
        label="Annotators work from",
        coerce=lambda value: value == "True",
        choices=[(False, "A shared pool"), (True, "Fixed lists")],
        help_text="A list waits for its owner. The pool goes to whoever comes.",
    )
    judgements_per_item = forms.IntegerField(min_value=1, help_text="It can only go up.")
    quota = forms.IntegerField(
        label="Quota",
        min_value=0,
        required=False,
        help_text="Screens per annotator. Empty for no limit.",
    )
    lease_minutes = forms.FloatField(
        label="Idle minutes", help_text="After these, screens in hand are released."
    )
    budget = forms.IntegerField(
        min_value=1, required=False, help_text="Items to judge. It can only go up. Empty for all."
    )


class TermsForm(forms.Form):
    quota = forms.IntegerField(
        label="Quota",
        min_value=0,
        required=False,
        help_text="In screens. Leave it empty for the campaign’s quota.",
    )
    own_systems = forms.MultipleChoiceField(required=False)

    def __init__(self, campaign: Campaign, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.systems = list(campaign.dataset.contestants.values_list("name", flat=True))
        self.fields["own_systems"].choices = [(one, one) for one in self.systems]  # type: ignore[attr-defined]


class CopyForm(forms.Form):
    name = forms.CharField(label="Name of the new campaign")
    with_texts = forms.BooleanField(label="Copy the texts too", required=False)


@needs_role(Role.ORGANISER)
def work(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if campaign.state == State.DRAFT and not campaign.imports.exists():
        return redirect("set-up", campaign.name)
    now = sharing.sharing_of(campaign)
    initial = dict(now) | {"lease_minutes": f"{now.lease_minutes:g}"}
    form = SharingForm(request.POST or None, initial=initial)
    if campaign.budget is None:
        del form.fields["budget"]
    if form.is_valid():
        with refusal_on(form):
            sharing.change_sharing(campaign, **form.cleaned_data)
            messages.success(request, "The changes are saved.")
            return redirect("work", campaign.name)
    page = paged(request, campaign.annotators)
    leases = Assignment.objects.leased().filter(annotator__in=list(page))
    in_hand = dict(leases.values_list("annotator").annotate(Count("pk")))
    listed = listed_places(list(page))
    context = {
        "campaign": campaign,
        "form": form,
        "planner": PlannerForm(account(request)),
        "page": page,
        "rows": [(one, in_hand.get(one.pk, 0), listed[one.pk]) for one in page],
        "warning": shortfall(campaign).warning,
        "waiting_systems": late_systems.waiting_systems(campaign),
    }
    return render_form(request, "work/page.html", context)


@needs_role(Role.ORGANISER)
def terms(request: HttpRequest, campaign: Campaign, member: str) -> HttpResponse:
    annotator = get_object_or_404(campaign.annotators, name=member)
    form = TermsForm(campaign, request.POST or None, initial=vars(annotator))
    if form.is_valid():
        with refusal_on(form):
            sharing.change_terms(campaign, member, **form.cleaned_data)
            messages.success(request, f"The changes for {member} are saved.")
            return redirect("work", campaign.name)
    context = {"campaign": campaign, "annotator": annotator, "form": form}
    return render_form(request, "work/annotator.html", context)


@button("work")
def exclude(request: HttpRequest, campaign: Campaign, member: str) -> str:
    excluding.exclude(campaign, member, request.POST.get("reason", "").strip())
    _warn_of_shortfall(request, campaign)
    return f"{member} is excluded. Their answers are kept, but not scored."


@button("work")
def reinstate(request: HttpRequest, campaign: Campaign, member: str) -> str:
    excluding.reinstate(campaign, member)
    _warn_of_shortfall(request, campaign)
    return f"{member} is reinstated, and their answers count again."


@button("work")
def release(request: HttpRequest, campaign: Campaign, member: str) -> str:
    sharing.release(campaign, member)
    return f"The unfinished work of {member} is released."


@button("work")
def deal(request: HttpRequest, campaign: Campaign) -> str:
    sharing.deal_again(campaign)
    return "What is left is dealt out again."


@button("work")
def add_system(request: HttpRequest, campaign: Campaign) -> str:
    more = late_systems.add_system(campaign, name := request.POST.get("system", ""))
    return f"{name} joins the work. Judgements added: {more:,}."


@button("work")
def withdraw(request: HttpRequest, campaign: Campaign) -> str:
    keys = withdrawing.withdraw(campaign, request.POST.get("segment", "").strip())
    _warn_of_shortfall(request, campaign)
    return f"Withdrawn: {_segments(keys)}."


@button("work")
def restore(request: HttpRequest, campaign: Campaign) -> str:
    keys = withdrawing.restore(campaign, request.POST.get("segment", ""))
    return f"Restored: {_segments(keys)}."


@needs_role(Role.ORGANISER)
def copy(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = CopyForm(request.POST or None)
    if form.is_valid():
        with refusal_on(form, "name"):
            draft = copying.copy_campaign(campaign, **form.cleaned_data, organiser=account(request))
            messages.success(request, f"{draft.name} is set up like {campaign.name}.")
            return redirect("set-up" if form.cleaned_data["with_texts"] else "import", draft.name)
    context = {"campaign": campaign, "form": form}
    return render_form(request, "work/copy.html", context)


def _segments(keys: list[str]) -> str:
    return f"segment {keys[0]}" if len(keys) == 1 else f"{len(keys)} segments that share a screen"


def _warn_of_shortfall(request: HttpRequest, campaign: Campaign) -> None:
    """The Work page shows it anyway, but a button elsewhere leads back to its own page."""
    campaign.refresh_from_db()
    if "next" in request.POST and (warning := shortfall(campaign).warning):
        messages.warning(request, warning)


urlpatterns = [
    path("work/", work, name="work"),
    path("work/deal/", deal, name="deal"),
    path("work/add-system/", add_system, name="add-system"),
    path("work/withdraw/", withdraw, name="withdraw"),
    path("work/restore/", restore, name="restore"),
    path("people/<slug:member>/work/", terms, name="terms"),
    path("people/<slug:member>/exclude/", exclude, name="exclude"),
    path("people/<slug:member>/reinstate/", reinstate, name="reinstate"),
    path("people/<slug:member>/release/", release, name="release"),
    path("copy/", copy, name="copy"),
]
