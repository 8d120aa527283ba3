"""What an organiser chooses before the start. The actions decide what is allowed."""

from typing import Any

from django import forms

from annotation.actions.setup.planning import copied_choices
from annotation.actions.setup.prefilling import judges_with_spans
from annotation.models import Campaign
from annotation.protocols import catalogue
from annotation.protocols.checks import HIGHEST_RATE
from annotation.protocols.design import MOST_ANNOTATORS, NO_BUDGET, Design
from annotation.protocols.protocol import MOST_OUTPUTS, Protocol, presets
from annotation.protocols.spans import named_typology

OWN_PROTOCOL = "own"
USUAL_PROTOCOLS = ["adequacy-fluency", "pairwise", "mqm"]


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
