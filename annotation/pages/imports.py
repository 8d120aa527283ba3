"""Uploading files, to a new campaign or to one that exists."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation import access, transfers
from annotation.actions.importing import files
from annotation.errors import InputError
from annotation.formats.hints import typed_hints
from annotation.formats.records import COLUMN_ROLES, Hints, MappingNeededError
from annotation.models import Campaign, Role, State
from annotation.pages.guards import account, button, needs_role
from annotation.pages.shortcuts import go_on, paged, posted

Importer = Callable[..., tuple[Campaign, list[files.Outcome]]]


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFiles(forms.FileField):
    widget = ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [one for file in data or [None] if (one := clean_one(file)) is not None]


def _files(label: str, help_text: str) -> ManyFiles:
    return ManyFiles(required=False, allow_empty_file=True, label=label, help_text=help_text)


def _typed(label: str, help_text: str) -> forms.CharField:
    return forms.CharField(required=False, label=label, help_text=help_text)


class FilesForm(forms.Form):
    source = forms.FileField(
        required=False,
        allow_empty_file=True,
        label="Source",
        help_text="The text that the systems were given.",
    )
    systems = _files("System outputs", "One file for each system, which is named after its file.")
    references = _files("References", "Optional. BLEU and chrF need at least one.")
    documents = forms.FileField(
        required=False,
        allow_empty_file=True,
        label="Document ids",
        help_text="Optional. For each line, the document that it belongs to.",
    )
    other_files = _files(
        "Other files",
        "Spreadsheets, JSON, WMT XML or SGML, zips, the media that source lines name, Appraise or"
        " Pearmut campaigns, judgements, metric scores, or an archive. The format is recognised.",
    )
    lang = _typed("Language pair", "Such as en-de. It picks one pair from a file that has several.")
    first_item = forms.TypedChoiceField(
        label="Items count from",
        required=False,
        coerce=int,
        empty_value=None,
        choices=[("", "Work it out"), (0, 0), (1, 1)],
    )
    system = _typed("System", "For a table that names none.")
    criterion = _typed("Criterion", "For a table with a column for each annotator or system.")
    ranges = _typed("Ranges of ratings", "Such as: adequacy=1..5, score=0..100")
    lower_is_better = _typed("Lower is better for", "Ratings or metrics, such as: errors, TER")
    choose_columns = forms.BooleanField(label="Let me say what each column holds", required=False)

    def hints(self) -> Hints:
        given, columns = self.cleaned_data, self.data.getlist("columns")  # type: ignore[attr-defined]
        hints = typed_hints(
            columns=columns,
            **{name: given[name] for name in ("lang", "system", "criterion", "first_item")},
            ranges=_listed(given["ranges"]),
            lower_is_better=_listed(given["lower_is_better"]),
        )
        return replace(hints, choose_columns=given["choose_columns"] and not columns)


class NewCampaignForm(FilesForm):
    name = forms.CharField(
        label="Campaign name",
        help_text="It becomes part of the links, so no spaces: wmt23-en-de, for example.",
        widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}),
    )


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


@login_required
def new_campaign(request: HttpRequest) -> HttpResponse:
    organiser = account(request)
    access.require_campaign_creator(organiser)
    form = NewCampaignForm(*posted(request))
    return _upload_page(
        request,
        "setup/upload.html",
        {"form": form},
        lambda *given: files.import_new(form.cleaned_data["name"], *given, organiser),  # type: ignore[call-arg]
    )


@needs_role(Role.ORGANISER)
def add_files(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    imported = campaign.imports.defer("contents")
    context = {
        "campaign": campaign,
        "form": FilesForm(*posted(request)),
        "page": paged(request, imported),
    }
    return _upload_page(
        request, "setup/import.html", context, lambda *given: files.import_more(campaign, *given)
    )


@button("import")
def remove_file(request: HttpRequest, campaign: Campaign, file: int) -> str:
    files.remove_file(campaign, file)
    return "The file’s judgements and scores are taken out."


def _upload_page(
    request: HttpRequest, template: str, context: dict[str, Any], importer: Importer
) -> HttpResponse:
    form = context["form"]
    if form.is_valid():
        try:
            campaign, outcomes = importer(transfers.uploads(form.cleaned_data), form.hints())
        except MappingNeededError as needed:
            context.update(mapping=needed, columns=needed.roles.items(), roles=COLUMN_ROLES.items())
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "\n".join(map(str, outcomes)))
            return go_on(request, _next_page(campaign), campaign.name)
    return render(request, template, context, status=400 if form.is_bound else 200)


def _next_page(campaign: Campaign) -> str:
    if campaign.judgements.exists() or campaign.imports.filter(has_screens=False).exists():
        return "report"
    return "set-up" if campaign.state == State.DRAFT else "people"


urlpatterns = [
    path("import/", add_files, name="import"),
    path("import/<int:file>/remove/", remove_file, name="remove-file"),
]
site_urlpatterns = [path("new/", new_campaign, name="upload")]
