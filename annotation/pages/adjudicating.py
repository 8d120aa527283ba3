"""Disagreements, and the screen on which one is settled."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_safe

from annotation.actions.running import adjudicating
from annotation.errors import InputError
from annotation.models import Campaign, Role, Task
from annotation.pages.annotating import screen_setup
from annotation.pages.guards import needs_role
from annotation.pages.shortcuts import paged, refusal_as_message
from annotation.reports.desk.disagreements import disagreements
from annotation.reports.desk.side_by_side import side_by_side
from annotation.task_ids import shown_id

PAGE_SIZE = 25


class FinalAnswerForm(forms.Form):
    answers = forms.JSONField(required=False)
    judgement = forms.IntegerField(required=False)
    note = forms.CharField(required=False)

    def clean_answers(self) -> dict[str, Any] | None:
        if not isinstance(answers := self.cleaned_data["answers"], dict | None):
            raise forms.ValidationError("Answers go by question.")
        return answers


@require_safe
@needs_role(Role.ORGANISER)
def listing(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    done = "done" in request.GET
    page = paged(request, disagreements(campaign, done), PAGE_SIZE)
    context = {
        "campaign": campaign,
        "done": done,
        "page": page,
        "page_query": "done=1&" if done else "",
        "rows": adjudicating.listed(campaign, list(page)),
    }
    return render(request, "desk/disagreements.html", context)


@needs_role(Role.ORGANISER)
def adjudicate(request: HttpRequest, campaign: Campaign, task: int) -> HttpResponse:
    found = adjudicating.task_called(campaign, task)
    if found is None:
        raise Http404("There is no such item.")
    if request.method == "POST":
        with refusal_as_message(request):
            return _change(request, campaign, found)
        return redirect(request.path)
    protocol, case = campaign.started_protocol, adjudicating.case(campaign, found)
    setup = screen_setup(campaign.dataset, protocol)
    people = [*case["judgements"], *filter(None, [case["final"]])]
    context = {
        "campaign": campaign,
        "case": case,
        "people": people,
        "rows": side_by_side(protocol, case["task"], [one["answers"] for one in people]),
        "setup": setup | case,
    }
    return render(request, "desk/adjudicate.html", context)


def _change(request: HttpRequest, campaign: Campaign, task: Task) -> HttpResponse:
    if "remove" in request.POST:
        adjudicating.reopen(campaign, task)
        messages.success(request, "The final answer is removed.")
        return redirect(request.path)
    form = FinalAnswerForm(request.POST)
    if not form.is_valid():
        raise InputError("That answer could not be read. Nothing was saved.")
    adjudicating.adjudicate(campaign, task, **form.cleaned_data)
    if left := disagreements(campaign):
        messages.success(request, f"The final answer is saved. This is the next of {len(left):,}.")
        return redirect("adjudicate", campaign.name, shown_id(campaign.seed, left[0].task))
    messages.success(request, "The final answer is saved.")
    return redirect("disagreements", campaign.name)


urlpatterns = [
    path("disagreements/", listing, name="disagreements"),
    path("disagreements/<int:task>/", adjudicate, name="adjudicate"),
]
