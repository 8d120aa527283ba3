"""The right answers that Appraise's and Pearmut's tutorials give, in our own terms."""

from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter

from annotation.formats.offsets import Span
from annotation.formats.peers import pearmut_items, screens
from annotation.formats.trees import Shape, Storable
from annotation.protocols.expected import Expected
from annotation.protocols.question import Question
from annotation.protocols.scale import Scale
from annotation.protocols.spans import MOST_SPANS, Spans

Offset = int | tuple[int, int]


class WantedMark(Shape):
    start_i: Offset | None = None
    end_i: Offset | None = None
    severity: str | None = None

    def spans(self, text: str, question: Spans) -> list[Span]:
        """As wide as its ranges allow. One without a place cannot be matched by overlap."""
        if self.start_i is None or self.end_i is None:
            return []
        first = self.start_i if isinstance(self.start_i, int) else self.start_i[0]
        last = self.end_i if isinstance(self.end_i, int) else self.end_i[1]
        mark = pearmut_items.Mark(start_i=first, end_i=last, severity=self.severity)
        found = screens.suggestions([mark.span(text)], text, question)
        return found if self.severity else [span | {"severity": ""} for span in found]


class Rule(Shape):
    warning: Storable | None = None
    score: tuple[float, float] | None = None
    score_greaterthan: str | None = None
    error_spans: list[WantedMark] | None = None


RULES = TypeAdapter(list[Rule])


def expected(
    questions: Sequence[Question], scores: list[Any], errors: list[list[Span] | None], **rest: Any
) -> dict[str, Any] | None:
    """`scores` and `errors` have a value for each slot, which is None where any answer will do."""
    answers = {}
    for kind, values in [(Scale, scores), (Spans, errors)]:
        fitting = [one for one in questions if isinstance(one, kind) and one.per == "segment"]
        if fitting and any(value is not None for value in values):
            answers[fitting[0].name] = values
    if not (answers or rest.get("above")):
        return None
    return Expected(answers=answers, **rest).model_dump(mode="json")


def from_validations(
    grid: list[tuple[pearmut_items.Item, str]], questions: Sequence[Question], is_welcome: bool
) -> dict[str, Any] | None:
    """A rule without a warning is one of Pearmut's silent checks, unless it welcomes people."""
    marking = next((one for one in questions if isinstance(one, Spans)), None)
    slots = {(id(item), model): slot for slot, (item, model) in enumerate(grid)}
    scores: list[Any] = [None] * len(grid)
    errors: list[list[Span] | None] = [None] * len(grid)
    above, warnings = [], []
    for slot, (item, model) in enumerate(grid):
        given = item.validation.get(model) if isinstance(item.validation, dict) else None
        for rule in RULES.validate_python(given if isinstance(given, list) else [given or {}]):
            warnings.append(screens.plain_text(rule.warning or ""))
            if rule.score:
                low, high = scores[slot] or rule.score
                scores[slot] = [max(low, rule.score[0]), min(high, rule.score[1])]
            if (id(item), rule.score_greaterthan) in slots:
                above.append((slot, slots[id(item), str(rule.score_greaterthan)]))
            for mark in rule.error_spans or ():
                if marking and (spans := mark.spans(item.tgt[model], marking)):
                    errors[slot] = [*(errors[slot] or ()), *spans]
    explanation = "\n".join(dict.fromkeys(filter(None, warnings)))
    return expected(
        questions,
        scores,
        errors,
        above=above,
        other_errors=MOST_SPANS,
        explanation=explanation,
        silent=not (explanation or is_welcome),
    )
