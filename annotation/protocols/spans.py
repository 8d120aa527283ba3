from collections.abc import Iterator
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, ValidationError, field_validator, model_validator

from annotation.errors import InputError
from annotation.protocols import catalogue
from annotation.protocols.question import Definition, Leeway, RatingQuestion, Reason, Shown
from annotation.protocols.typology import Typology, Weights

MOST_SPANS = 200
LEAST_OVERLAP = 1 / 3  # of the longer of a mark and the error that it finds


class Severity(Definition):
    name: str = Field(pattern=r"^[^/*]+$")
    definition: str = ""


class Span(Definition):
    """One marked error. Offsets are half-open and count code points."""

    model_config = ConfigDict(strict=True)

    side: Literal["output", "source", "missing"] = "output"  # the missing marker has no text
    start: int
    end: int
    text: str
    category: str = ""
    severity: str
    suggestion: int | None = None  # which pre-filled span this began as
    origin: Literal["kept", "edited", "added"] | None = None  # set here, never by the client

    def mark(self) -> dict[str, Any]:
        return self.model_dump(exclude={"suggestion", "origin"})


class Spans(RatingQuestion):
    """A list of errors for each output. An empty list states that there is none."""

    kind: Literal["spans"] = "spans"
    typology: Typology | None = None
    severities: list[Severity] = Field(min_length=1, max_length=9)  # mildest first
    weights: Weights
    mark_source: bool = True
    missing_marker: bool = False  # a mark after the text, for content that was left out

    @field_validator("typology", mode="before")
    @classmethod
    def look_up_typology(cls, given: object) -> object:
        return named_typology(given) if isinstance(given, str) else given

    @field_validator("weights", mode="before")
    @classmethod
    def look_up_weights(cls, given: object) -> object:
        if isinstance(given, str):
            return named_weights(given)
        if isinstance(given, dict) and given.get("name") in catalogue.names("weights"):
            # Reports name their weights, so changed rules cannot keep a standard name.
            is_standard = given.get("rules") == named_weights(given["name"]).rules
            return given if is_standard else given | {"name": "custom"}
        return given

    @model_validator(mode="after")
    def check_weights(self) -> Self:
        """An error must never be free just because its weight was forgotten or misspelt."""
        names = [severity.name.casefold() for severity in self.severities]
        if len(set(names)) < len(names):
            raise ValueError("two severities have the same name")
        for name in names:
            if name not in self.weights.folded_rules:
                raise ValueError(f"the {self.weights.name} weights have no rule for “{name}”")
        return self

    def with_typology(self, name: str) -> Spans:
        """Swap the categories. Some typologies bring severities and weights of their own."""
        scoring = catalogue.read("typologies", name).get("scoring", {})
        return Spans.checked(dict(self) | scoring | {"typology": name})

    def clean_value(self, value: object, shown: Shown) -> list[dict[str, Any]]:
        if not isinstance(value, list):
            raise InputError("every output needs a list of errors, empty if it has none.")
        if len(value) > MOST_SPANS:
            raise InputError(f"an output can have at most {MOST_SPANS} errors.")
        spans = [self.checked_span(span, shown) for span in value]
        if self.typology and not all(span.category for span in spans):
            raise InputError("every error needs a category.")
        return [span.mark() | _origin(span, shown) for span in spans]

    def checked_span(self, given: object, shown: Shown) -> Span:
        try:
            span = Span.model_validate(given)
        except ValidationError as error:
            parts = "side, start, end, text, category and severity"
            raise InputError(f"an error is made of {parts}.") from error
        self._check_place(span, shown)
        if span.category and not (self.typology and span.category in self.typology.paths):
            raise InputError(f"{span.category!r} is not one of this campaign's categories.")
        if span.severity not in (known := [severity.name for severity in self.severities]):
            raise InputError(f"{span.severity!r} is not a severity: {', '.join(known)}.")
        if self.typology and span.category in self.typology.whole_output_paths:
            return self._widened(span, shown)
        return span

    def _widened(self, span: Span, shown: Shown) -> Span:
        """Put right and not refused, for the category leaves no doubt about what was meant."""
        side, text = "output", shown.output
        if not text and self.mark_source:  # an empty output has nothing to cover
            side, text = "source", shown.source or ""
        place = {"side": side, "start": 0, "end": len(text), "text": text} if text else {}
        return span.model_copy(update=place | {"severity": self.severities[-1].name})

    def _check_place(self, span: Span, shown: Shown) -> None:
        if span.side == "missing":
            offered = self.missing_marker or not shown.output.strip()
            if not offered or (span.start, span.end, span.text) != (0, 0, ""):
                raise InputError("a missing marker, where there is one, runs from 0 to 0.")
            return
        text = shown.source if span.side == "source" else shown.output
        if text is None or (span.side == "source" and not self.mark_source):
            raise InputError("the source cannot be marked in this campaign.")
        if not 0 <= span.start < span.end <= len(text) or text[span.start : span.end] != span.text:
            raise InputError(
                f"the {span.side} does not have {span.text!r} from {span.start} to {span.end}."
                " Offsets count code points and leave out the end."
            )

    def faults(
        self,
        value: list[dict[str, Any]],
        expected: list[dict[str, Any]],
        output: str,
        leeway: Leeway,
    ) -> Iterator[tuple[Reason, str]]:
        for error in expected:
            marks = [mark for mark in value if _overlap(mark, error) >= LEAST_OVERLAP]
            if not marks:
                yield "unmarked", ""
                continue
            filed = [mark for mark in marks if not leeway.category or _is_within(mark, error)]
            severities = {"", *(mark["severity"] for mark in filed or marks)}
            if not filed:
                yield "category", marks[0]["text"]
            if leeway.severity and error["severity"] not in severities:
                yield "severity", marks[0]["text"]
        others = [mark for mark in value if not any(_overlap(mark, one) for one in expected)]
        if len(others) > leeway.other_errors:
            yield from (("no_error", mark["text"]) for mark in others)

    def solution(self, answer: list[Any], expected: list[Any]) -> list[Any]:
        """An imported error may leave its severity open."""
        mildest = self.severities[0].name
        return [
            [span | {"severity": span["severity"] or mildest} for span in spans]
            for spans in super().solution(answer, expected)
        ]

    def rating(self, value: list[dict[str, Any]], output: str) -> float:
        return sum(self.weights.penalty(span["severity"], span["category"]) for span in value)

    @property
    def higher_is_better(self) -> bool:
        return False

    @property
    def bounds(self) -> tuple[float, None]:
        return 0, None


def _overlap(mark: dict[str, Any], error: dict[str, Any]) -> float:
    """The share of the longer that both cover."""
    if mark["side"] != error["side"] or mark["side"] == "missing":
        return mark["side"] == error["side"]
    shared = min(mark["end"], error["end"]) - max(mark["start"], error["start"])
    return max(shared, 0) / max(one["end"] - one["start"] for one in (mark, error))


def _is_within(mark: dict[str, Any], error: dict[str, Any]) -> bool:
    return not error["category"] or f"{mark['category']}/".startswith(f"{error['category']}/")


def named_typology(name: str) -> Typology:
    definition = catalogue.read("typologies", name)
    return Typology(title=definition["title"], categories=definition["categories"])


def named_weights(name: str) -> Weights:
    return Weights(name=name, **catalogue.read("weights", name))


def j2450_penalty(typology: Typology, category: str, severity: str) -> float:
    """0 for an error that J2450 does not count."""
    types = typology.standard_types(category, severity)
    if not (types["j2450"] and types["j2450_severity"]):
        return 0
    [name] = (one.name for one in _J2450.categories if one.j2450 == types["j2450"])
    return _J2450_WEIGHTS.penalty(types["j2450_severity"], name)


_J2450, _J2450_WEIGHTS = named_typology("sae-j2450"), named_weights("sae-j2450")


def removed_suggestions(
    spans: list[dict[str, Any]], suggestions: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    used = {span.get("suggestion") for span in spans}
    return [one | {"origin": "removed"} for at, one in enumerate(suggestions) if at not in used]


def _origin(span: Span, shown: Shown) -> dict[str, Any]:
    suggestions = shown.suggestions or []
    index = suggestions.index(span.mark()) if span.mark() in suggestions else span.suggestion
    if index is None:
        return {} if shown.suggestions is None else {"origin": "added"}
    if not 0 <= index < len(suggestions):
        raise InputError(f"there is no pre-filled span number {index}.")
    return {
        "origin": "kept" if span.mark() == suggestions[index] else "edited",
        "suggestion": index,
    }
