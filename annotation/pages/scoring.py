"""Automatic metrics on a campaign."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_safe

from annotation import access
from annotation.actions import scoring
from annotation.actions.scoring.offers import Offer
from annotation.actions.scoring.runs import Options, last_asked_options
from annotation.actions.scoring.states import campaign_states, flagged_outputs
from annotation.errors import ConflictError, InputError
from annotation.models import Campaign, Role
from annotation.pages.campaigns import LINES_PER_PAGE
from annotation.pages.guards import account, needs_role
from annotation.pages.shortcuts import posted, render_form
from annotation.transfers import uploaded_training_text
from metrics.scores import Option
from metrics.scores.flags import MEANINGS

FIELDS: dict[type, type[forms.Field]] = {
    bool: forms.BooleanField,
    int: forms.IntegerField,
    float: forms.FloatField,
    str: forms.CharField,
}
LINES_LINKED = 8


class OptionsForm(forms.Form):
    def __init__(self, offer: Offer, *given: Any, initial: dict[str, Any]) -> None:
        super().__init__(*given)
        self.initial = initial
        self._offer = offer
        self.fields |= {name: _field(option) for name, option in offer.options.items()}
        if offer.is_trained:
            self.fields["train"] = forms.FileField(
                label="Training text",
                help_text="In the outputs' language, with one segment on each line.",
                required=offer.name not in offer.holdings.training,
            )
        if offer.trains_on_pairs:
            self.fields["train_source"] = forms.FileField(
                label="Its source",
                help_text="Line by line.",
                required=self.fields["train"].required,
            )

    @property
    def options(self) -> dict[str, dict[str, object]]:
        return {self._offer.name: {name: self.cleaned_data[name] for name in self._offer.options}}


def _field(option: Option) -> forms.Field:
    shared = {"required": False, "initial": option.default, "help_text": option.help}
    if option.choices:
        unset = [] if option.default in option.choices else [("", "As usual")]
        return forms.ChoiceField(choices=unset + [(one, one) for one in option.choices], **shared)
    if option.name == "question":
        shared["widget"] = forms.Textarea({"rows": 4})
    return FIELDS[option.kind](**shared)


@require_safe
@needs_role(Role.RESEARCHER)
def metrics(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    # The job is read first: if it ends while the page is built, the page will refresh.
    job = scoring.current_job(campaign.dataset)
    states = campaign_states(campaign).values()
    flags = flagged_outputs(campaign.dataset)
    scored = [state for state in states if state.scores]
    columns = [state.corpus for state in scored]
    systems = dict.fromkeys(system for column in columns for system in column)
    context = {
        "campaign": campaign,
        "job": job,
        "scored": scored,
        "table": [(system, [column.get(system) for column in columns]) for system in systems],
        "others": [state for state in states if not state.scores],
        "meanings": MEANINGS,
        "checked": len(flags),
        # Pairs, because a template would read `flags.items` as a system called items.
        "flags": [
            (system, [_linked(numbers) for numbers in found.values()])
            for system, found in flags.items()
            if any(found.values())
        ],
    }
    return render(request, "metrics/all.html", context)


def _linked(numbers: list[int]) -> dict[str, object]:
    lines = {number: (number - 1) // LINES_PER_PAGE + 1 for number in numbers[:LINES_LINKED]}
    return {"count": len(numbers), "pages": lines}


@needs_role(Role.RESEARCHER)
def metric(request: HttpRequest, campaign: Campaign, metric: str) -> HttpResponse:
    dataset = campaign.dataset
    if not (state := campaign_states(campaign).get(metric)):
        raise Http404("There is no such metric.")
    context: dict[str, object] = {
        "campaign": campaign,
        "metric": state,
        "scores": state.corpus.items(),
    }
    offer = state.offer
    if not offer or (offer.obstacle and not offer.obstacle.is_lifted_by_upload):
        return render(request, "metrics/one.html", context)
    stored = state.scores[0].options if state.scores else {}
    form = OptionsForm(offer, *posted(request), initial=last_asked_options(offer) or stored)
    if form.is_bound and offer.is_judge:
        access.campaign_for(account(request), campaign.name, Role.ORGANISER)
    if form.is_valid():
        # A judge runs only after its size was shown; the button then sends that many calls.
        agreed = request.POST.get("calls", "")
        try:
            if offer.is_judge and not (agreed.isdecimal() and len(agreed) < 10):
                context["sizes"] = scoring.judge_sizes(dataset, [metric], form.options)
            else:
                uploads = uploaded_training_text(form.cleaned_data)
                scoring.set_training_text(dataset, [metric], *uploads)
                calls = int(agreed) if offer.is_judge else 0
                scoring.queue_scoring(dataset, [metric], form.options, calls)
                return redirect("metrics", campaign.name)
        except ConflictError:  # the run has grown since its size was shown
            context["sizes"] = scoring.judge_sizes(dataset, [metric], form.options)
        except InputError as error:
            form.add_error(None, str(error))
    trained_on = dataset.training_texts.filter(metric=metric).values("filename", "lines").first()
    context |= {"form": form, "trained_on": trained_on, "sized": "sizes" in context}
    return render_form(request, "metrics/one.html", context)


@needs_role(Role.RESEARCHER)
def scoring_job(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    job = scoring.current_job(campaign.dataset)
    if request.method != "POST":
        return render(request, "report/scoring.html", {"campaign": campaign, "job": job})
    chosen = request.POST.getlist("metric")
    options: Options = {name: {} for name in chosen}
    if "again" in request.POST and job:
        chosen, options = job.metrics, job.options
    if judge := next(filter(scoring.is_judge, chosen), None):  # its size is shown there first
        return redirect("metric", campaign.name, judge)
    if "stop" in request.POST:
        scoring.stop_scoring(campaign.dataset)
    elif chosen:
        scoring.queue_scoring(campaign.dataset, chosen, options)
    else:
        scoring.keep_up_to_date(campaign.dataset)
    return redirect("metrics", campaign.name)


urlpatterns = [
    path("metrics/", metrics, name="metrics"),
    path("metrics/<path:metric>/", metric, name="metric"),
    path("scoring/", scoring_job, name="scoring"),
]
