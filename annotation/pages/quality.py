"""Annotators' checks and signals."""

import re

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_safe
from rapidfuzz.distance import Levenshtein

from annotation.actions import assessing
from annotation.models import Campaign, Role
from annotation.pages.guards import needs_role
from annotation.pages.shortcuts import paged, refusal_on, render_form
from annotation.protocols.checks import HIGHEST_RATE, default_rate
from annotation.writing import WORD

PIECE = re.compile(rf"(?:{WORD.pattern})\s*")


class RateForm(forms.Form):
    check_rate = forms.IntegerField(
        label="Hidden checks (% of screens)", min_value=0, max_value=HIGHEST_RATE
    )


@needs_role(Role.ORGANISER)
def everyone(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = RateForm(request.POST or None, initial={"check_rate": campaign.check_rate})
    if form.is_valid():
        with refusal_on(form):
            assessing.set_check_rate(campaign, form.cleaned_data["check_rate"])
            messages.success(
                request, "The rate is saved. It holds from each person’s next screens."
            )
            return redirect("quality", campaign.name)
    people = assessing.worst_first(campaign)
    context = {
        "campaign": campaign,
        "form": form,
        "usual_rate": campaign.protocol and default_rate(campaign.protocol),
        "counts": assessing.counts(campaign),
        "page": paged(request, people),
    }
    return render_form(request, "quality/everyone.html", context)


@require_safe
@needs_role(Role.ORGANISER)
def one_annotator(request: HttpRequest, campaign: Campaign, member: str) -> HttpResponse:
    annotator = get_object_or_404(campaign.annotators, name=member)
    quality = assessing.details(annotator)
    misses_first = sorted(quality["items"], key=lambda item: item["outcome"] == "hit")
    page = paged(request, misses_first)
    for item in page:
        item["pieces"] = _changes(item["text"] or "", item["damaged_text"] or "")
    context = {"campaign": campaign, "annotator": annotator, "quality": quality, "page": page}
    return render(request, "quality/annotator.html", context)


def _changes(sound: str, damaged: str) -> list[tuple[str, bool]]:
    """The damaged text in pieces, each with whether the sound text lacks it."""
    before, after = (PIECE.findall(text) for text in (sound, damaged))
    return [
        ("".join(after[step.dest_start : step.dest_end]), step.tag != "equal")
        for step in Levenshtein.opcodes(before, after)
        if step.tag != "delete"
    ]


urlpatterns = [
    path("quality/", everyone, name="quality"),
    path("quality/<slug:member>/", one_annotator, name="annotator-quality"),
]
