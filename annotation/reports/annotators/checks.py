"""Each annotator's record on check items, made here or imported."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q

from annotation.models import Campaign
from annotation.models.quality import DAMAGED_HERE
from annotation.protocols.checks import Kind
from annotation.protocols.expected import Expected
from annotation.protocols.preference import Preference
from annotation.protocols.question import RatingQuestion
from annotation.reports.annotators.answered import Answered, Screen
from metrics.agreement.checks import Verdict, check_verdict, sign_test

DAMAGED = (Kind.DAMAGED, DAMAGED_HERE)
COPY_NUMBER = re.compile(r" #\d+$")  # an import's second way of damaging one output


class Check(NamedTuple):
    """One test of an annotator. `sound` and `damaged` are outputs; gold items have neither."""

    kind: Kind
    screen: Screen
    hit: bool
    tie: bool = False
    sound: int | None = None
    damaged: int | None = None
    ratings: tuple[float, float] | None = None  # of those two


@dataclass(frozen=True)
class Record:
    checks: Sequence[Check] = ()

    @property
    def hits(self) -> int:
        return sum(check.hit for check in self.checks)

    @property
    def p(self) -> float | None:
        return sign_test(self.hits, len(self.checks)) if self.checks else None

    @property
    def verdict(self) -> Verdict:
        return check_verdict(self.hits, len(self.checks))


def verdicts(campaign: Campaign) -> dict[int, Verdict]:
    """For each annotator who has answered. No filter and no exclusion changes a verdict."""
    if not has_checks(campaign):
        return {}
    answered = Answered(campaign, Q())
    return {one: record_of(answered, one).verdict for one in list(answered.by_annotator)}


def has_checks(campaign: Campaign) -> bool:
    return (
        campaign.dataset.systems.filter(purpose__in=DAMAGED).exists()
        or campaign.tasks.filter(expected__isnull=False).exclude(purpose="tutorial").exists()
    )


def record_of(answered: Answered, annotator: int) -> Record:
    screens, origins = answered.by_annotator[annotator], answered.origins
    damaged = {pk for one in screens for slot in one.slots for pk in slot[:1]}
    damaged = {pk for pk in damaged if origins[pk].purpose in DAMAGED}
    originals = _originals(answered, screens) if damaged else {}
    # Whoever meets one damaged text twice has still been tested once.
    checks: dict[object, Check] = {}
    for screen in screens:
        if screen.purpose == Kind.GOLD or (screen.expected or {}).get("silent"):
            stands = screen.expected and (screen.gold or not screen.purpose)
            if stands and (protocol := answered.campaign.protocol):
                misses = Expected.model_validate(screen.expected).misses(protocol, screen.answers)
                checks[screen.task] = Check(Kind.GOLD, screen, not misses)
            continue
        for at, slot in enumerate(screen.slots):
            if slot[0] not in damaged or not (question := answered.question(screen)):
                continue
            place = at if question.per == "segment" else at % screen.columns
            item = origins[screen.slots[place][0]].segment, origins[slot[0]].system, question.name
            if isinstance(question, Preference):
                found = _compared(answered, question, screen, at, place)
            else:
                found = _rated(answered, question, screen, at, place, originals)
            checks.update((item, check) for check in found)
    return Record(list(checks.values()))


Originals = dict[tuple[int, str, str], tuple[Screen, int]]  # by segment, system and question


def _originals(answered: Answered, screens: list[Screen]) -> Originals:
    origins = answered.origins
    return {
        (origin.segment, origin.system, question.name): (screen, at)
        for screen in screens
        if not screen.purpose and (question := answered.question(screen))
        for at, slot in enumerate(screen.slots)
        for origin in map(origins.__getitem__, slot)
        if not origin.purpose
    }


def _rated(
    answered: Answered,
    question: RatingQuestion,
    screen: Screen,
    at: int,
    place: int,
    originals: Originals,
) -> Iterator[Check]:
    """The copy at `at`, whose answer stands at `place`, against the rating of its original."""
    origins = answered.origins
    segment = origins[screen.slots[place][0]].segment
    names = [origins[pk].system for pk in screen.slots[at]]
    keys = ((segment, name, question.name) for name in [*names, COPY_NUMBER.sub("", names[0])])
    if original := next(filter(None, map(originals.get, keys)), None):
        sound, copy = answered.merit(question, *original), answered.merit(question, screen, place)
        if sound is not None and copy is not None:
            sign = 1 if question.higher_is_better else -1
            other, first = original
            outputs = (
                other.slots[min(first + at - place, len(other.slots) - 1)][0],
                screen.slots[at][0],
            )
            ratings = sign * sound, sign * copy
            yield Check(Kind.DAMAGED, screen, sound > copy, sound == copy, *outputs, ratings)


def _compared(
    answered: Answered, question: Preference, screen: Screen, at: int, place: int
) -> Iterator[Check]:
    """The copy against its original on the same screen, or else against the reference."""
    origins, ranks = answered.origins, screen.answers[question.name]
    copy = origins[screen.slots[at][0]]
    rivals = {
        Kind.REFERENCE if origin.purpose == "reference" else Kind.DAMAGED: other
        for other, slot in enumerate(screen.slots)
        for origin in map(origins.__getitem__, slot)
        if origin.segment == copy.segment and origin.purpose not in DAMAGED
        if origin.purpose == "reference" or origin.system == COPY_NUMBER.sub("", copy.system)
    }
    kind = Kind.DAMAGED if Kind.DAMAGED in rivals else Kind.REFERENCE
    if kind in rivals:
        pair = rivals[kind] - at + place, place
        # Best-worst gives no outcome for two texts that are both left in the middle.
        *_, outcome = next(question.comparisons(ranks, [pair]), (0,))
        outputs = screen.slots[rivals[kind]][0], screen.slots[at][0]
        yield Check(kind, screen, outcome > 0, outcome == 0, *outputs)
