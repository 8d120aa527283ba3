"""Choosing what a campaign is to find out."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from annotation.actions import goals
from annotation.models import Campaign, Role, State
from annotation.pages.guards import needs_role
from annotation.pages.shortcuts import refusal_on, render_form
from annotation.protocols.goal import AIMS, Goal, usual_margin


class GoalForm(forms.Form):
    aim = forms.ChoiceField(label="Goal", choices=AIMS.items())
    baseline = forms.ChoiceField(required=False, help_text="For comparing with a baseline.")
    criterion = forms.ChoiceField(required=False, help_text="The verdict is about this alone.")
    margin = forms.FloatField(required=False, min_value=0)
    adaptive = forms.BooleanField(
        label="Adaptive mode",
        required=False,
        help_text="Systems that the verdict does not need get no more work, and comparisons go to"
        " the pairs that are least clear. Their other criteria then rest on fewer judgements too.",
    )
    closes_itself = forms.BooleanField(
        label="Close the campaign when the verdict is reached",
        required=False,
        help_text="Annotators first finish the screens that they have in hand.",
    )

    def __init__(self, campaign: Campaign, data: Any) -> None:
        goal, criteria = campaign.goal or Goal(), goals.criteria_of(campaign)
        super().__init__(data, initial=dict(goal))
        fields: dict[str, Any] = self.fields
        systems = campaign.dataset.contestants.values_list("name", flat=True)
        fields["baseline"].choices = [("", "None"), *((one, one) for one in systems)]
        fields["criterion"].choices = [(one.name, one.label) for one in criteria] or [
            (goal.criterion, goal.criterion or "The protocol’s main question")
        ]
        if criteria and not goal.criterion:
            self.initial["criterion"] = goal.question(criteria).name
        usual = ", ".join(f"{usual_margin(one):g} for {one.name}" for one in criteria)
        default = f"the usual: {usual}" if usual else "the usual one on the scale"
        fields["margin"].help_text = f"A gap too small to matter. Empty for {default}."
        if any(one.kind == "preference" for one in criteria):
            fields["margin"].help_text += " In comparisons, 0.1 is 55 wins to 45."

    def goal(self) -> Goal:
        chosen = self.cleaned_data
        return Goal.checked(chosen if chosen["aim"] == "baseline" else chosen | {"baseline": ""})


@needs_role(Role.ORGANISER)
def goal(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = GoalForm(campaign, request.POST or None)
    if "remove" in request.POST:
        goals.set_goal(campaign, None)
        messages.success(request, "The goal is removed.")
        return redirect("goal", campaign.name)
    if form.is_valid():
        with refusal_on(form):
            goals.set_goal(campaign, form.goal())
            messages.success(request, "The goal is saved.")
            is_imported = campaign.state == State.DRAFT and campaign.imports.exists()
            return redirect("goal", campaign.name) if is_imported else redirect(campaign)
    context = {"campaign": campaign, "form": form, "verdict": goals.verdict_of(campaign)}
    return render_form(request, "goals/page.html", context)


urlpatterns = [path("goal/", goal, name="goal")]
