"""Which hidden checks a protocol gets, and how many."""

import math
from collections.abc import Sequence
from enum import StrEnum

from annotation.errors import InputError
from annotation.protocols.preference import Preference
from annotation.protocols.protocol import Protocol
from annotation.protocols.question import Question, RatingQuestion

HIGHEST_RATE = 50
FAIR_TESTS = 16  # from here on, under 5% fail of those who are right on 90% of checks


class Kind(StrEnum):
    DAMAGED = "damaged"
    REPEAT = "repeat"
    REFERENCE = "reference"
    GOLD = "gold"


# Four in five test the annotator. The rest measure consistency, or show the top of the scale.
TESTS = (Kind.DAMAGED, Kind.DAMAGED, Kind.GOLD, Kind.DAMAGED)
ROTA = (*TESTS, Kind.REPEAT, *TESTS, Kind.REFERENCE, *TESTS, Kind.REPEAT)


def tested_questions(questions: Sequence[Question]) -> list[RatingQuestion | Preference]:
    """Those that can tell a damaged text from its original, the surest first."""
    able = [
        one
        for one in questions
        if isinstance(one, Preference) or (isinstance(one, RatingQuestion) and one.is_rated)
    ]
    # A score is surer than the spans marked on the way to it.
    return sorted(able, key=lambda one: (one.per != "segment", one.kind == "spans"))


def check_can_be_tested(protocol: Protocol) -> None:
    if not tested_questions(protocol.questions):
        raise InputError("Hidden checks need a question that rates or compares outputs.")


def default_rate(protocol: Protocol) -> int:
    """Percent of screens. It gives 20 tests in 100 screens, or 19 where guesses often tie."""
    tested = tested_questions(protocol.questions)
    often_ties = any(
        isinstance(one, RatingQuestion) and (one.kind == "spans" or one.level == "ordinal")
        for one in tested[:1]
    )
    return 23 if often_ties else 25


def checks_among(screens: int, rate: int) -> int:
    return math.ceil(screens * rate / 100)


def tests_among(screens: int, rate: int) -> int:
    return sum(ROTA[at % len(ROTA)] in TESTS for at in range(checks_among(screens, rate)))


def checks_beside(tasks: int, rate: int) -> int:
    """How many checks come with this many tasks of the pool."""
    return math.ceil(tasks * rate / (100 - rate))


def next_screens(done: int, tasks: int, rate: int, room: int | None) -> tuple[int, list[Kind]]:
    """After `done` screens, how many of these tasks fit into `room`, and the checks among them.

    `room` is what is left of a quota, or None. A check never comes without a task beside it.
    """
    taken, kinds = 0, list[Kind]()
    while taken < tasks and taken + len(kinds) != room:
        screen = done + taken + len(kinds)
        if checks_among(screen + 1, rate) > (before := checks_among(screen, rate)):
            kinds.append(ROTA[before % len(ROTA)])
        else:
            taken += 1
    return (taken, kinds) if taken else (min(tasks, len(kinds)), [])
