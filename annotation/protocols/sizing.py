"""Works out the items that a gap needs, the gap that a budget can show, or the power of both."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import harmonic_mean
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from annotation.errors import InputError
from annotation.protocols.checks import checks_beside, tested_questions
from annotation.protocols.design import Design
from annotation.protocols.effort import CYCLE, Material
from annotation.protocols.layout import wanted_in
from annotation.protocols.preference import Preference
from annotation.protocols.protocol import Protocol
from annotation.protocols.question import Definition, Question, RatingQuestion
from annotation.protocols.usual import usual_variation
from metrics.planning.power import (
    MOST_ITEMS,
    Pilot,
    Study,
    Variation,
    comparison_layout,
    sd_of_preferences,
)
from metrics.resampling import LEVEL

Criterion = RatingQuestion | Preference
Amount = Annotated[float | None, Field(ge=1e-6, le=1e12, allow_inf_nan=False)]
LIMITS = ("items", "judgements", "hours", "money")


class Given(Definition):
    @classmethod
    def among(cls, given: dict[str, Any]) -> Self:
        """Take its own fields from a form, a request or a command. None asks for the default."""
        own = {name: given.get(name) for name in cls.model_fields}
        return cls.checked({name: one for name, one in own.items() if one not in (None, "")})


class Aim(Given):
    """What an organiser asks, and what they know."""

    criterion: str | None = None
    gap: Amount = None
    win_rate: float | None = Field(None, gt=0.5, le=1)  # a tie is half a win
    power: float = Field(0.8, ge=0.1, le=0.999)
    level: float | None = Field(None, ge=1e-6, le=0.5)
    sd: Amount = None
    ties: float | None = Field(None, ge=0, lt=1)
    like: tuple[str, ...] = ()  # the pilot's systems that matter
    seconds: Amount = None  # for one judgement
    rate: Amount = None  # for one hour
    items: int | None = Field(None, ge=1, le=MOST_ITEMS)
    judgements: Amount = None
    hours: Amount = None
    money: Amount = None

    @model_validator(mode="after")
    def check_together(self) -> Self:
        if sum(getattr(self, name) is not None for name in LIMITS) > 1:
            raise ValueError("give the budget once: in items, judgements, hours or money")
        if self.money and not self.rate:
            raise ValueError("a budget in money needs the hourly rate")
        if len(set(self.like)) == 1:
            raise ValueError("a gap takes two systems, so name at least two of the pilot's")
        if self.gap and self.win_rate:
            raise ValueError("give a gap or a win rate, not both")
        if self.sd and self.ties is not None:
            raise ValueError("give the SD or the share of ties, not both")
        return self

    @property
    def limit(self) -> str | None:
        return next((name for name in LIMITS if getattr(self, name)), None)

    @property
    def compares(self) -> bool:
        return self.win_rate is not None or self.ties is not None

    def chosen_among(self, questions: Sequence[Question]) -> Criterion:
        if not (able := tested_questions(questions)):
            raise InputError("Planning needs a question that rates or compares outputs.")
        if found := [one for one in able if self.criterion in (None, one.name)]:
            return found[0]
        raise InputError(f"The criterion is one of: {', '.join(one.name for one in able)}.")


@dataclass(frozen=True)
class Evidence:
    """What an earlier campaign showed."""

    campaign: str
    label: str  # of its criterion
    pilot: Pilot
    simulated: bool
    seconds: float | None  # for an average output
    words: float | None


class Cost(NamedTuple):
    items: int
    judgements: int
    checks: int  # hidden ones, beside the judgements
    hours: float | None
    money: float | None


@dataclass(frozen=True)
class Sizing:
    """With `bare`, no protocol was named, so nothing is assumed of the ratings or the time."""

    aim: Aim
    design: Design
    criterion: Criterion
    material: Material
    evidence: Evidence | None = None
    bare: bool = False

    @cached_property
    def protocol(self) -> Protocol:
        return self.design.adjusted_protocol()

    def study(self) -> Study:
        protocol, variation = self.protocol, self._variation()
        layout = 1.0
        if isinstance(question := self.criterion, Preference):
            ties = max(1 - (variation.sd / 100) ** 2, 0)
            systems = self.material.systems
            layout = comparison_layout(systems, protocol.outputs, ties, question.best_worst)
        return Study(
            variation,
            self.material.systems,
            self.aim.level or LEVEL,
            # An answer about a whole document is one observation, however long that is.
            () if question.per == "document" else self.material.documents,
            protocol.unit == "document",
            harmonic_mean([wanted_in(block, self.design) for block in range(CYCLE)]),
            layout,
        )

    def _variation(self) -> Variation:
        aim, compares = self.aim, isinstance(self.criterion, Preference)
        if aim.compares and not compares:
            raise InputError("Win rates and ties are for protocols that compare outputs.")
        if aim.like and not self.evidence:
            raise InputError("Systems can be named only together with their pilot.")
        if aim.ties and self.forbids_ties:
            raise InputError("This protocol allows no ties.")
        if self.bare and not (aim.sd or compares):
            raise InputError("Say how much gaps vary: give the SD, a protocol or a pilot.")
        variation = usual_variation(self.criterion, self.material.words)
        if self.evidence:
            variation = self.evidence.pilot.variation
        elif self.bare:
            variation = Variation(variation.sd)
        if aim.ties is not None or (self.forbids_ties and not aim.sd):
            return replace(variation, sd=sd_of_preferences(aim.ties or 0), field=1)
        return replace(variation, sd=aim.sd, field=1) if aim.sd else variation

    @property
    def sd_is_measured(self) -> bool:
        is_fixed = self.aim.sd or self.aim.ties is not None or self.forbids_ties
        return bool(self.evidence and not is_fixed)

    @property
    def forbids_ties(self) -> bool:
        return isinstance(one := self.criterion, Preference) and (one.best_worst or not one.ties)

    def gap(self) -> float | None:
        aim = self.aim
        gap = round(200 * aim.win_rate - 100, 9) if aim.win_rate else aim.gap
        if gap and gap > self.widest_gap:
            raise InputError(f"A gap can be {self.widest_gap:g} at most here.")
        return gap

    @property
    def widest_gap(self) -> float:
        if isinstance(self.criterion, Preference):
            return round(100 * (1 - (self.aim.ties or 0)), 9)
        low, high = self.criterion.bounds
        return math.inf if self.bare or low is None or high is None else high - low

    def cost(self, items: int) -> Cost:
        effort, aim, evidence = self.material.effort(items), self.aim, self.evidence
        judgements = round(effort.judgements)
        checks = checks_beside(judgements, self._rate_of_checks)
        if aim.seconds:
            seconds = aim.seconds * judgements
        elif evidence and evidence.seconds:
            outputs = effort.words / evidence.words if evidence.words else effort.outputs
            seconds = evidence.seconds * outputs
        elif self.bare:
            return Cost(items, judgements, checks, None, None)
        else:
            seconds = self.design.protocol.seconds_per_word * effort.words
        hours = seconds * (1 + checks / max(judgements, 1)) / 3600
        return Cost(items, judgements, checks, hours, aim.rate and hours * aim.rate)

    @cached_property
    def _rate_of_checks(self) -> int:
        return self.design.rate_of_checks()

    def affordable(self, limit: str) -> int:
        """The most items within the budget. Hidden checks are paid for too."""

        def spent(items: int) -> float:
            cost = self.cost(items)
            amount = getattr(cost, limit) + cost.checks * (limit == "judgements")
            return round(amount, 6)

        most = self.material.available or MOST_ITEMS
        return bisect_right(range(1, most + 1), getattr(self.aim, limit), key=spent)
