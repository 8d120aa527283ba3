"""Where an organiser sets the join link, consent and the questionnaire."""

from typing import Any

from django import forms
from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_safe

from annotation.actions.members import recruiting
from annotation.models import Campaign, Ending, Platform, Role
from annotation.pages.guards import button, needs_role
from annotation.pages.shortcuts import refusal_on, render_form
from annotation.transfers import attachment, exported_participants


def _optional(label: str, longest: int, help_text: str = "", **options: Any) -> forms.CharField:
    return forms.CharField(
        label=label, max_length=longest, help_text=help_text, required=False, **options
    )


class JoinLinkForm(forms.Form):
    platform = forms.ChoiceField(label="People come from", choices=Platform.choices)
    most_people = forms.IntegerField(
        label="Most people", help_text="Allow for drop-outs. Revoking a link frees its place."
    )
    screens_each = forms.IntegerField(
        label="Screens for each", help_text="With hidden checks, and without training."
    )
    open = forms.BooleanField(label="Let new people join", required=False)
    id_parameter = _optional("Parameter with the participant id", 50, "Such as workerId.")
    secret_parameter = _optional(
        "Parameter with a secret", 50, "Optional. It lets people resume in another browser."
    )
    return_address = _optional("Return address", 500, "Optional. {code} and {id} are filled in.")
    done = _optional("Done", 100)
    failed = _optional("Failed checks", 100)
    no_consent = _optional("No consent", 100)
    no_work = _optional("No work left", 100)


class WelcomeForm(forms.Form):
    consent = _optional(
        "Consent text",
        20_000,
        "Plain text. People must agree to it before they work. Leave it empty to ask nothing.",
        widget=forms.Textarea({"rows": 8, "dir": "auto"}),
    )
    questions = _optional(
        "Questionnaire",
        20_000,
        "One question a line. Put any choices after it: Your German | Native | Fluent | Basic",
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
    )

    def clean_questions(self) -> list[dict[str, Any]]:
        lines = filter(str.strip, self.cleaned_data["questions"].splitlines())
        parts = ([part.strip() for part in line.split("|")] for line in lines)
        return [{"text": text, "choices": list(filter(None, rest))} for text, *rest in parts]


@needs_role(Role.ORGANISER)
def join_link(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    recruitment = recruiting.recruitment_of(campaign)
    initial = model_to_dict(recruitment) | recruitment.codes
    initial["open"] |= recruitment.key is None
    form = JoinLinkForm(request.POST or None, initial=initial)
    if form.is_valid():
        codes = {ending: form.cleaned_data.pop(ending) for ending in Ending.values}
        with refusal_on(form):
            recruiting.set_join_link(campaign, form.cleaned_data | {"codes": codes})
            messages.success(request, "The join link is saved.")
            return redirect("join-link", campaign.name)
    context = {"campaign": campaign, "form": form, "recruitment": recruitment}
    context["checks_warning"] = recruiting.checks_warning(recruiting.recruitment_of(campaign))
    context["joined"] = recruitment.places_taken()
    return render_form(request, "joining/link.html", context)


@button("join-link")
def renew_join_link(request: HttpRequest, campaign: Campaign) -> str:
    recruiting.renew_join_link(campaign)
    return "The join link is new. The old one no longer works."


@needs_role(Role.ORGANISER)
def consent(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    recruitment = recruiting.recruitment_of(campaign)
    lines = (" | ".join([one["text"], *one["choices"]]) for one in recruitment.questions)
    initial = {"consent": recruitment.consent, "questions": "\n".join(lines)}
    form = WelcomeForm(request.POST or None, initial=initial)
    if form.is_valid():
        with refusal_on(form):
            recruiting.set_welcome(campaign, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("consent", campaign.name)
    context = {"campaign": campaign, "form": form}
    return render_form(request, "joining/consent.html", context)


@require_safe
@needs_role(Role.ORGANISER)
def participants(request: HttpRequest, campaign: Campaign) -> StreamingHttpResponse:
    return attachment(exported_participants(campaign), for_people=True)


urlpatterns = [
    path("join-link/", join_link, name="join-link"),
    path("join-link/renew/", renew_join_link, name="renew-join-link"),
    path("consent/", consent, name="consent"),
    path("participants.csv", participants, name="participants"),
]
