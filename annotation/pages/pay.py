"""The payment sheet."""

from django import forms
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from annotation.actions.running.paying import payment_sheet
from annotation.models import Campaign, Role
from annotation.pages.guards import needs_role
from annotation.reports.exports.pay import HIGHEST_RATE
from annotation.transfers import attachment


class PayForm(forms.Form):
    rate = forms.DecimalField(min_value=0, max_value=HIGHEST_RATE, decimal_places=4)
    per = forms.ChoiceField(choices=[("hour", "Hour of active time"), ("item", "Item answered")])
    format = forms.ChoiceField(choices=[("csv", "CSV"), ("xlsx", "Excel")])


@require_safe
@needs_role(Role.ORGANISER)
def pay(request: HttpRequest, campaign: Campaign) -> HttpResponseBase:
    form = PayForm(request.GET or None)
    if form.is_valid():
        return attachment(payment_sheet(campaign, **form.cleaned_data), for_people=True)
    return render(request, "desk/pay.html", {"campaign": campaign, "form": form})


urlpatterns = [path("pay/", pay, name="pay")]
