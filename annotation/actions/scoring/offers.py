"""The metrics that this site offers for a dataset, and the options that users may set."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from annotation.errors import InputError
from annotation.models import Dataset
from annotation.protocols.protocol import Protocol
from annotation.protocols.scale import Scale
from metrics.scores import METRICS, Metric, Need, Option, ScoringError
from metrics.scores.base import TRAINING
from metrics.scores.llm import Endpoint, Judge, RubricJudge


class Obstacle(NamedTuple):
    """Why a metric cannot be computed here."""

    state: str
    message: str
    is_lifted_by_upload: bool = False


HTER = "hter"
NO_POST_EDITS = Obstacle(
    "needs post-edits", "HTER compares outputs with annotators’ post-edits, and there are none."
)


class Holdings:
    """What a dataset has of the texts that metrics need."""

    def __init__(self, dataset: Dataset) -> None:
        self.references = dataset.has_references
        self.sources = dataset.segments.filter(source__isnull=False, media_type="").exists()
        self.training = dict(dataset.training_texts.values_list("metric", "digest"))

    def showable(self, wanted: str) -> str:
        """The nearest to `wanted` of what a judge can be shown."""
        held = {"source": self.sources, "reference": self.references, "neither": True}
        held["both"] = self.sources and self.references
        return next(show for show in (wanted, "source", "reference", "neither") if held[show])


@dataclass
class Offer:
    """One metric, as it stands for one dataset."""

    name: str
    label: str
    kind: type[Metric]
    dataset: Dataset
    holdings: Holdings
    show: str = "source"
    fixed: dict[str, Any] = field(default_factory=dict)  # options that the campaign decides

    @property
    def is_judge(self) -> bool:
        return issubclass(self.kind, Judge)

    @property
    def is_trained(self) -> bool:
        return not TRAINING.isdisjoint(self.kind.needs)

    @property
    def trains_on_pairs(self) -> bool:
        return Need.PARALLEL_TEXT in self.kind.needs

    @cached_property
    def options(self) -> dict[str, Option]:
        """An option that names a folder or a download takes only the administrator's values."""
        declared = self.kind.options()
        options = {
            name: option
            for name, option in declared.items()
            if not option.local and name not in self.fixed
        }
        if self.is_judge:
            options["show"] = replace(options["show"], default=self.holdings.showable(self.show))
        if "model" in declared and not self.obstacle:
            models = self._models()
            model = Option("model", "One that this site offers.", str, models[0], models)
            options = {"model": model} | options
        return options

    @cached_property
    def obstacle(self) -> Obstacle | None:
        if self.is_judge:
            try:
                Endpoint.from_environment()
            except ScoringError as error:
                return Obstacle("needs an endpoint", str(error))
            return None
        try:
            if "model" in self.kind.options() and not self._models():
                advice = f"The administrator names models for {self.label} in {self._variable}."
                return Obstacle("needs a model", advice)
        except ScoringError as error:
            return Obstacle("needs the extra", str(error))
        return self.lacking(self.kind.needs)

    def lacking(self, needs: frozenset[Need]) -> Obstacle | None:
        if Need.REFERENCES in needs and not self.holdings.references:
            message = f"{self.label} compares outputs with a reference, and none was uploaded."
            return Obstacle("needs a reference", message)
        if Need.SOURCES in needs and not self.holdings.sources:
            message = f"{self.label} reads the source text, and there is none."
            return Obstacle("needs a source", message)
        if self.is_trained and self.name not in self.holdings.training:
            message = f"{self.label} needs text to train on."
            return Obstacle("needs training text", message, is_lifted_by_upload=True)
        return None

    def parsed(self, given: Mapping[str, object]) -> dict[str, Any]:
        """Every option's value. Stored options come through here too: archives can hold any."""
        if unknown := [name for name in given if name not in self.options]:
            known = ", ".join(self.options) or "none"
            raise InputError(f"{self.label} has no option “{unknown[0]}”. It has: {known}.")
        try:
            return {name: option.parse(given.get(name)) for name, option in self.options.items()}
        except ScoringError as error:
            raise InputError(f"{self.label}: {error}") from error

    @property
    def _variable(self) -> str:
        return f"EVALSITE_{self.name.upper()}_MODELS"

    def _models(self) -> tuple[str, ...]:
        """The administrator's list, or else the metric's one usual model for the language."""
        usual = vars(self.kind(self.dataset.target_language))["model"]  # raises without the extra
        listed = os.environ.get(self._variable, usual).split(",")
        return tuple(filter(None, map(str.strip, listed)))


class Offers(dict[str, Offer]):
    def __init__(self, dataset: Dataset) -> None:
        holdings = Holdings(dataset)
        for name, kind in METRICS.items():
            self[name] = Offer(name, kind.label, kind, dataset, holdings)
        for scale, protocol in _scales(dataset):
            name, label = f"{RubricJudge.name}-{scale.name}", f"{RubricJudge.label}: {scale.label}"
            show = protocol.show if protocol else "source"
            self[name] = Offer(
                *(name, label, RubricJudge, dataset, holdings),
                show=show if scale.needs_original else "neither",
                fixed={"question": _rubric(scale, protocol), "low": scale.low, "high": scale.high},
            )

    def __missing__(self, name: str) -> Offer:
        if name == HTER:
            raise InputError(
                "Leave out “hter”: a campaign with post-edits always has it, in its report and "
                "among its metrics."
            )
        raise InputError(f"“{name}” is not one of the metrics: {', '.join(self)}.")


def is_judge(name: str) -> bool:
    kind = RubricJudge if name.startswith(f"{RubricJudge.name}-") else METRICS.get(name, Metric)
    return issubclass(kind, Judge)


def _scales(dataset: Dataset) -> Iterator[tuple[Scale, Protocol | None]]:
    for campaign in dataset.campaigns.select_related("protocol_version"):
        asked = campaign.protocol.questions if campaign.protocol else []
        for question in [*campaign.criteria, *asked]:
            if isinstance(question, Scale) and question.per == "segment":
                yield question, campaign.protocol if question in asked else None


def _rubric(scale: Scale, protocol: Protocol | None) -> str:
    """The question in the words that annotators are given."""
    lines = [": ".join(filter(None, [scale.label, scale.prompt]))]
    lines += [f"{one.value} = {one.label}. {one.definition}".strip() for one in scale.points]
    if protocol and protocol.instructions:
        lines += ["", "The guidelines for human annotators, for background:", protocol.instructions]
    return "\n".join(lines)
