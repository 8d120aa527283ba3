"""The organiser's forms. They only parse; the actions decide what is allowed."""

from dataclasses import replace
from typing import Any

from django import forms

from annotation.actions.setup.planning import copied_choices
from annotation.actions.setup.prefilling import judges_with_spans
from annotation.formats.hints import typed_hints
from annotation.formats.records import Hints
from annotation.models import Campaign
from annotation.protocols import catalogue
from annotation.protocols.checks import HIGHEST_RATE
from annotation.protocols.design import MOST_ANNOTATORS, NO_BUDGET, Design
from annotation.protocols.protocol import MOST_OUTPUTS, Protocol, presets
from annotation.protocols.spans import named_typology

OWN_PROTOCOL = "own"
USUAL_PROTOCOLS = ["adequacy-fluency", "pairwise", "mqm"]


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


def _language_field(label: str, **options: Any) -> forms.CharField:
    box = forms.TextInput(
        {"list": "languages", "autocomplete": "off", "placeholder": "Name or code"}
    )
    return forms.CharField(label=label, widget=box, **options)


class LanguagesForm(forms.Form):
    source_language = _language_field("Source language", required=False)
    target_language = _language_field("Language of the outputs")

    @property
    def languages(self) -> tuple[str, str]:
        return self.cleaned_data["source_language"], self.cleaned_data["target_language"]


class DesignForm(forms.Form):
    protocol = forms.ChoiceField(initial=USUAL_PROTOCOLS[0])
    show = forms.ChoiceField(
        label="Annotators see",
        initial="source",
        choices=[
            ("source", "The source"),
            ("reference", "The reference"),
            ("both", "The source and the reference"),
            ("neither", "Neither (fluency only)"),
        ],
    )
    outputs_per_screen = forms.TypedChoiceField(
        required=False,
        coerce=int,
        choices=[("", "As usual for the protocol"), *((n, n) for n in range(1, MOST_OUTPUTS + 1))],
    )
    forced_choice = forms.BooleanField(label="Forced choice: allow no ties", required=False)
    typology = forms.ChoiceField(label="Error categories", required=False)
    prefill = forms.FileField(
        label="Pre-filled spans",
        required=False,
        help_text="Optional. JSON Lines with system, segment, start, end, category and severity.",
    )
    prefill_from = forms.ChoiceField(label="Pre-fill with a judge's spans", required=False)
    whole_documents = forms.BooleanField(label="Show whole documents", required=False)
    document_score = forms.BooleanField(label="Also score each document as a whole", required=False)
    judgements_per_item = forms.IntegerField(min_value=1)
    overlap = forms.IntegerField(
        label="Judged twice (%)",
        help_text="Agreement is measured on these.",
        min_value=0,
        max_value=100,
    )
    annotators = forms.IntegerField(
        min_value=0, max_value=MOST_ANNOTATORS, initial=2, help_text="You can add more later."
    )
    budget = forms.IntegerField(
        label="Budget (items)",
        required=False,
        min_value=1,
        help_text="A random sample. You can raise it.",
        widget=forms.NumberInput({"placeholder": "All"}),
    )

    checks = forms.BooleanField(
        label="Mix in hidden checks",
        required=False,
        help_text="Damaged outputs, repeats and references show who works with care.",
    )
    check_rate = forms.IntegerField(
        label="Checks (% of screens)",
        required=False,
        min_value=1,
        max_value=HIGHEST_RATE,
        widget=forms.NumberInput({"placeholder": "As usual for the protocol"}),
    )

    def __init__(self, draft: Campaign, *args: Any) -> None:
        super().__init__(*args)
        usual_first = {name: index for index, name in enumerate(USUAL_PROTOCOLS)}
        ordered = sorted(presets(), key=lambda one: usual_first.get(one.name, len(usual_first)))
        self.protocols: dict[str, Protocol] = {protocol.name: protocol for protocol in ordered}
        self.initial.update(copied_choices(draft), checks=bool(draft.check_rate))
        if draft.protocol:
            self.protocols = {OWN_PROTOCOL: draft.protocol} | self.protocols
            self.initial.update(protocol=OWN_PROTOCOL, show=draft.protocol.show)
        typologies = [(name, named_typology(name).title) for name in catalogue.names("typologies")]
        self._set_choices("protocol", [(name, name) for name in self.protocols])
        self._set_choices("typology", [("", "As usual for the protocol"), *typologies])
        self.judges = [(name, name) for name in judges_with_spans(draft.dataset)]
        self._set_choices("prefill_from", [("", "No"), *self.judges])

    def design(self) -> Design:
        chosen = self.cleaned_data
        protocol = self.protocols[chosen["protocol"]]
        choices = {name: chosen[name] for name in Design.model_fields if name in chosen}
        # An emptied field must overrule the budget that a copy came with.
        choices["budget"] = chosen["budget"] or NO_BUDGET
        return Design.chosen(**choices | {"protocol": protocol})

    def _set_choices(self, field: str, choices: list[tuple[str, str]]) -> None:
        self.fields[field].choices = choices  # type: ignore[attr-defined]
