"""What a participant sees before and after the work."""

from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods, require_safe

from annotation import access
from annotation.actions.members import joining, keys, recruiting, throttling
from annotation.models import Ending, Member, Platform, Recruitment, State, Step, Stop
from annotation.models.recruiting import JOIN_PATH
from annotation.pages.annotating import enter, joined, link_needed

page_methods = require_http_methods(["GET", "HEAD", "POST"])


class Questionnaire(forms.Form):
    def __init__(self, request: HttpRequest, questions: list[dict[str, Any]]) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        for number, question in enumerate(questions):
            choices = [(one, one) for one in ["", *question["choices"]]]
            self.fields[f"q{number}"] = (
                forms.ChoiceField(label=question["text"], choices=choices)
                if question["choices"]
                else forms.CharField(label=question["text"], max_length=1000)
            )

    @property
    def answers(self) -> dict[str, str]:
        return {str(field.label): self.cleaned_data[field.name] for field in self}


@page_methods
@never_cache
@ensure_csrf_cookie
def join(request: HttpRequest, key: str) -> HttpResponse:
    """Only a POST takes a place, so a link preview cannot."""
    recruitment = Recruitment.objects.select_related("campaign").filter(key=key).first()
    if recruitment is None:
        return _refuse(request, "link", 404)
    campaign, query = recruitment.campaign, request.GET
    platform_id = query.get(recruitment.id_parameter, "") if recruitment.id_parameter else ""
    if recruitment.id_parameter and not joining.PLATFORM_ID.fullmatch(platform_id):
        return _refuse(request, "id", 400)
    known = access.annotator_in_cookie(request, campaign.name)
    if known and (not platform_id or _platform_id(known) == platform_id):
        return enter(known)
    # Where the platform gives no secret, the form's own tells a resend from a new person.
    ticket = request.POST.get("ticket", "")
    secret = query.get(recruitment.secret_parameter, "") if recruitment.secret_parameter else ""
    visitor = joining.Visitor(platform_id, secret, throttling.client_address(request))
    visitor = visitor if visitor.digest else replace(visitor, secret=ticket)
    form = Questionnaire(request, recruitment.questions)
    try:
        if member := joining.returning(campaign, visitor):
            return enter(member)
        if "decline" in request.POST:
            return _end(request, recruitment, Ending.NO_CONSENT, platform_id)
        if campaign.state == State.PAUSED:
            return _refuse(request, "paused", 200)
        if form.is_valid():
            return enter(joining.join(recruitment, visitor, form.answers))
        joining.check_place(recruitment)
    except joining.IdTakenError:
        return _refuse(request, "taken", 403)
    except throttling.TooOftenError:
        return _refuse(request, "often", 429)
    except joining.NoPlaceError:
        return _end(request, recruitment, Ending.NO_WORK, platform_id)
    context = {"campaign": campaign, "form": form, "consent": recruitment.consent}
    context |= {"ticket": ticket or keys.new_key(), "screens": recruitment.screens_each}
    return render(request, "joining/welcome.html", context)


@page_methods
@never_cache
def welcome(request: HttpRequest, name: str) -> HttpResponse:
    """Consent and the questionnaire, for someone who has a personal link."""
    if (annotator := access.annotator_in_cookie(request, name)) is None:
        return link_needed(request)
    if not (steps := joining.steps_left(annotator)):
        return redirect("annotate", name)
    recruitment = recruiting.recruitment_of(annotator.campaign)
    if "decline" in request.POST:
        joining.decline(annotator)
        return redirect("finish", name)
    form = Questionnaire(request, recruitment.questions if Step.QUESTIONNAIRE in steps else [])
    if form.is_valid():
        joining.admit(recruitment, annotator, form.answers)
        return redirect("annotate", name)
    consent = recruitment.consent if Step.CONSENT in steps else ""
    context = {"campaign": annotator.campaign, "form": form, "consent": consent}
    return render(request, "joining/welcome.html", context)


@require_safe
@never_cache
def finish(request: HttpRequest, name: str) -> HttpResponse:
    if (annotator := access.annotator_in_cookie(request, name)) is None:
        return link_needed(request)
    recruitment = recruiting.recruitment_of(annotator.campaign)
    if participant := joined(annotator):
        return _end(request, recruitment, joining.finish(participant), participant.platform_id)
    return _end(request, recruitment, Ending.NO_CONSENT if annotator.stop == Stop.DECLINED else "")


def _platform_id(annotator: Member) -> str:
    return participant.platform_id if (participant := joined(annotator)) else ""


def _end(
    request: HttpRequest, recruitment: Recruitment, ending: str, platform_id: str = ""
) -> HttpResponse:
    context: dict[str, Any] = {"campaign": recruitment.campaign, "ending": ending}
    if ending and platform_id:
        context["code"] = recruitment.codes[ending]
        context["way_back"] = recruitment.way_back(ending, platform_id)
        context["prolific"] = recruitment.platform == Platform.PROLIFIC
    return render(request, "joining/end.html", context)


def _refuse(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    return render(request, "joining/refused.html", {"reason": reason}, status=status)


urlpatterns = [
    path(f"{JOIN_PATH}/<slug:key>", join, name="join"),
    path("annotate/<campaign:name>/welcome/", welcome, name="welcome"),
    path("annotate/<campaign:name>/finish/", finish, name="finish"),
]
