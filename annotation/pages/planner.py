"""The part of the set-up and Work pages that says how many items are enough."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import path
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from annotation import access
from annotation.actions import sizing
from annotation.errors import InputError
from annotation.models import Campaign, Judgement, Role, State
from annotation.pages.design_forms import DesignForm
from annotation.pages.guards import account, needs_role
from annotation.protocols.advice import Advice, advise
from annotation.protocols.checks import tested_questions
from annotation.protocols.design import Design
from annotation.protocols.sizing import LIMITS, Aim
from annotation.reports.charts import power


def _number(label: str, help_text: str, **limits: Any) -> forms.FloatField:
    return forms.FloatField(label=label, help_text=help_text, required=False, **limits)


class PlannerForm(forms.Form):
    gap = _number("Gap to detect", "The smallest that matters, in points.")
    win_rate = _number(
        "Win rate to detect (%)", "Such as 55. A tie is half a win.", min_value=50.1, max_value=100
    )
    power = _number("Power (%)", "The chance of detecting it.", min_value=10, max_value=99.9)
    pilot = forms.ChoiceField(required=False, help_text="It shows the variance and the pace.")
    amount = _number("At most", "What you can afford, if you know.")
    limit = forms.ChoiceField(
        label="Counted in", required=False, choices=[(one, one.capitalize()) for one in LIMITS]
    )
    rate = _number("Hourly rate", "In any currency.")
    criterion = forms.CharField(required=False)

    def __init__(self, user: User, given: QueryDict | None = None) -> None:
        super().__init__(given, initial={"power": 80, "limit": "hours"})
        judged = Exists(Judgement.objects.scored().filter(campaign=OuterRef("pk")))
        self.pilots = access.campaigns_for(user, Role.RESEARCHER).filter(judged)
        names = self.pilots.values_list("name", "name")
        self.fields["pilot"].choices = [("", "None: rough defaults"), *names]  # type: ignore[attr-defined]
        for field in self.fields.values():  # so that a slip here never stops the campaign's form
            field.widget.attrs["form"] = "planner"

    def advice(self, campaign: Campaign, design: Design, criteria: list[Any]) -> Advice:
        given = self.cleaned_data
        shares = {name: given[name] and given[name] / 100 for name in ("win_rate", "power")}
        # The choice may be left over from another protocol.
        criterion = next((one.name for one in criteria if one.name == given["criterion"]), None)
        limit = {given["limit"] or "items": given["amount"]}
        aim = Aim.among(given | shares | limit | {"criterion": criterion})
        pilot = self.pilots.filter(name=given["pilot"]).first()
        return advise(sizing.for_texts(campaign, design, aim, pilot))


@require_safe
@needs_role(Role.ORGANISER)
def advice(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = PlannerForm(account(request), request.GET)
    context: dict[str, Any] = {"campaign": campaign, "form": form}
    try:
        if (design := _design(request, campaign)) and form.is_valid():
            criteria = context["criteria"] = tested_questions(design.adjusted_protocol().questions)
            found = context["advice"] = form.advice(campaign, design, criteria)
            context["chart"] = mark_safe(power.chart(found).svg())
            context["budget"] = min(found["items"], found["items_available"])
    except InputError as error:
        context["refusal"] = str(error)
    return render(request, "setup/advice.html", context)


def _design(request: HttpRequest, campaign: Campaign) -> Design:
    if campaign.state != State.DRAFT and campaign.protocol:
        return Design(protocol=campaign.protocol)
    if not (form := DesignForm(campaign, request.GET)).is_valid():
        raise InputError("Correct the choices above first.")
    return form.design()


urlpatterns = [path("advice/", advice, name="advice")]
