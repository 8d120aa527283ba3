"""The Training tab, and the screen on which an organiser annotates a gold item."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_safe

from annotation.actions.setup import gold
from annotation.errors import InputError
from annotation.models import Campaign, Mark, Role, State, Use
from annotation.pages.annotating import screen_setup
from annotation.pages.guards import button, needs_role
from annotation.pages.shortcuts import paged, refusal_on, render_form
from annotation.protocols.lessons import built_in
from annotation.protocols.protocol import Protocol
from annotation.templatetags.figures import letter


class ChangeForm(forms.Form):
    """Each of the tab's buttons sends one of these."""

    built_in = forms.BooleanField(required=False)
    remove = forms.IntegerField(required=False)
    let_through = forms.CharField(required=False)
    tutorial = forms.NullBooleanField()
    qualification = forms.NullBooleanField()
    pass_mark = forms.IntegerField(min_value=0, max_value=100, required=False)


class SegmentForm(forms.Form):
    segment = forms.CharField(label="Segment", help_text="Its id, as on the Texts tab.")

    def __init__(self, campaign: Campaign, protocol: Protocol, data: Any) -> None:
        super().__init__(data)
        names = campaign.dataset.contestants.filter(derived=False).values_list("name", flat=True)
        choices = [("", "Any"), *((name, name) for name in names)]
        for at in range(protocol.outputs):
            self.fields[f"system{at}"] = forms.ChoiceField(
                choices=choices if at == 0 else [("", "Any, or none"), *choices[1:]],
                label=_lettered("System", at, protocol),
                required=False,
            )

    def material(self) -> gold.Material:
        segment, *systems = self.cleaned_data.values()
        return gold.Material(segment=segment, systems=[name for name in systems if name])


class TextsForm(forms.Form):
    def __init__(self, protocol: Protocol, data: Any) -> None:
        super().__init__(data)
        labels = {"source": protocol.source_label} if protocol.shows_source else {}
        labels |= {"reference": "Reference"} if protocol.shows_reference else {}
        needed = len(labels) + 1 + protocol.compares
        for at in range(protocol.outputs):
            labels[f"output{at}"] = _lettered(protocol.output_label, at, protocol)
        for at, (name, label) in enumerate(labels.items()):
            box = forms.Textarea({"rows": 2, "dir": "auto"})
            self.fields[name] = forms.CharField(label=label, required=at < needed, widget=box)

    def material(self) -> gold.Material:
        texts = {name: text.replace("\r\n", "\n") for name, text in self.cleaned_data.items()}
        source, reference = texts.pop("source", ""), texts.pop("reference", "")
        return gold.Material(
            source=source, reference=reference, outputs=[*filter(None, texts.values())]
        )


def _lettered(label: str, at: int, protocol: Protocol) -> str:
    return f"{label} {letter(at)}" if protocol.outputs > 1 else label


@needs_role(Role.ORGANISER)
def training(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """A POST chooses what a new gold item shows, and leads to its screen."""
    if campaign.state == State.DRAFT:
        raise InputError("Start the campaign first. Training comes before you hand out its links.")
    protocol = campaign.started_protocol
    on_segment = "segment" in request.POST
    segment_form = SegmentForm(campaign, protocol, request.POST if on_segment else None)
    texts_form = TextsForm(protocol, None if on_segment else request.POST or None)
    form = segment_form if on_segment else texts_form
    if form.is_valid():
        with refusal_on(form):
            screen, material = gold.blank_screen(campaign, form.material())
            url = reverse("api:gold-items", args=[campaign.name])
            return _editor(request, campaign, {"screen": screen}, "POST", url, material)
    items = gold.described(campaign, list(campaign.gold_items.select_related("task")))
    typed = [item.get("outputs") for item in items]
    context = {
        "campaign": campaign,
        "items": {use: [item for item in items if item["use"] == use] for use in Use.values},
        "offers_built_in": any(one.outputs not in typed for one in built_in(protocol)),
        "form": form,
        "segment_form": segment_form,
        "texts_form": texts_form,
        "page": paged(request, Mark.objects.in_campaign(campaign)),
    }
    return render_form(request, "training/page.html", context)


@require_safe
@needs_role(Role.ORGANISER)
def edit(request: HttpRequest, campaign: Campaign, number: int) -> HttpResponse:
    [item] = gold.described(campaign, [get_object_or_404(campaign.gold_items, pk=number)])
    url = reverse("api:gold-item", args=[campaign.name, number])
    return _editor(request, campaign, item, "PUT", url, {})


def _editor(
    request: HttpRequest,
    campaign: Campaign,
    item: dict[str, Any],
    method: str,
    url: str,
    material: dict[str, Any],
) -> HttpResponse:
    protocol = campaign.started_protocol
    saving = {"method": method, "url": url, "material": material}
    context = {
        "campaign": campaign,
        "protocol": protocol,
        "item": {"use": Use.TUTORIAL, "severity": True, "other_errors": 0} | item,
        "uses": Use.choices,
        "has_scale": any(one.kind == "scale" for one in protocol.questions),
        "setup": screen_setup(campaign.dataset, protocol) | {"item": item, "saving": saving},
    }
    return render(request, "training/editor.html", context)


@button("training")
def change(request: HttpRequest, campaign: Campaign) -> str:
    form = ChangeForm(request.POST)
    if not form.is_valid():
        raise InputError("The pass mark is a whole number from 0 to 100.")
    given = form.cleaned_data
    if given["built_in"]:
        gold.add_built_in(campaign)
    elif given["remove"]:
        gold.remove(campaign, given["remove"])
    elif given["let_through"]:
        gold.let_through(campaign, given["let_through"])
    else:
        gold.set_up(campaign, given["tutorial"], given["qualification"], given["pass_mark"])
    return "Saved."


urlpatterns = [
    path("training/", training, name="training"),
    path("training/change/", change, name="change-training"),
    path("training/gold/<int:number>/", edit, name="gold-item"),
]
