"""Signs of careless work that need no check items. They prompt a look, and decide nothing."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator
from statistics import StatisticsError, correlation, fmean
from typing import NamedTuple

from annotation.protocols.preference import Preference
from annotation.reports.annotators.answered import Answered, Screen
from annotation.writing import words
from metrics.agreement.checks import sign_test

RECENT = 300  # screens
FEWEST = 20  # observations behind a signal
WORDS_PER_SECOND = 10  # about twice as fast as people read
SHORTEST_SECONDS = 1
RUSHED_SHARE = 0.5
CONSTANT_SHARE = 0.95
SIDE_SHARE, SIDE_LEVEL = 0.65, 0.01
LEAST_CORRELATION = 0.1

Item = tuple[str | int, ...]  # a question, and an output or a pair of them
Opinions = dict[Item, dict[int, float]]  # by annotator


class Signal(NamedTuple):
    name: str
    value: float | None
    n: int
    raised: bool
    finding: str


def signals_of(answered: Answered, annotator: int, others: Opinions) -> list[Signal]:
    screens = recent(answered, annotator)
    return [
        _rushing(answered, screens),
        _constant_answers(answered, screens),
        _side_bias(answered, screens),
        _disagreement(answered, screens, others),
    ]


def recent(answered: Answered, annotator: int) -> list[Screen]:
    """Without typed gold items, which have no stored outputs."""
    return [one for one in answered.by_annotator[annotator][-RECENT:] if all(one.slots)]


def opinions(answered: Answered, ignored: Container[int]) -> Opinions:
    found: Opinions = defaultdict(dict)
    for screen in (one for one in answered.screens if one.annotator not in ignored):
        for item, value in _opinions(answered, screen):
            found[item].setdefault(screen.annotator, value)
    return found


def _rushing(answered: Answered, screens: list[Screen]) -> Signal:
    # The clock starts afresh for an edit, which is rightly quick.
    rushed = [
        one.active_seconds < _reading_seconds(answered, one)
        for one in screens
        if one.active_seconds is not None and one.revision == 1
    ]
    if len(rushed) < FEWEST:
        return _unknown("rushing", len(rushed), "timed screens")
    share = fmean(rushed)
    finding = f"{share:.0%} of {len(rushed)} screens were answered faster than they can be read."
    return Signal("rushing", share, len(rushed), share > RUSHED_SHARE, finding)


def _reading_seconds(answered: Answered, screen: Screen) -> float:
    """For one column, since people skim texts that are nearly the same."""
    column = " ".join(answered.texts[slot[0]] or "" for slot in screen.slots[:: screen.columns])
    # Two characters of an unspaced script make about a word.
    count = (len(words(column)) + len(column.split())) / 2
    return max(count / WORDS_PER_SECOND, SHORTEST_SECONDS)


def _constant_answers(answered: Answered, screens: list[Screen]) -> Signal:
    given: Counter[Hashable] = Counter()
    for screen in screens:
        if isinstance(question := answered.question(screen), Preference):
            ranks = screen.answers[question.name]
            # A file need not say where each text stood, and may list the winner first.
            if not screen.imported:
                given[tuple(ranks[slot] for slot in screen.screen_order[: len(ranks)])] += 1
        elif question:
            merits = (answered.merit(question, screen, at) for at in range(len(screen.slots)))
            given.update(merit for merit in merits if merit is not None)
    if (count := given.total()) < FEWEST:
        return _unknown("constant answers", count, "answers")
    share = max(given.values()) / count
    finding = f"The commonest answer makes up {share:.0%} of {count}."
    return Signal("constant answers", share, count, share >= CONSTANT_SHARE, finding)


def _side_bias(answered: Answered, screens: list[Screen]) -> Signal:
    """Texts are placed at random, so the first should beat the last half of the time."""
    outcomes = Counter(
        _first_against_last(answered, one)
        for one in screens
        if one.columns > 1 and not one.imported
    )
    first, last = outcomes[1], outcomes[-1]
    if (count := first + last) < FEWEST:
        return _unknown("side bias", count, "choices between texts side by side")
    most = max(first, last)
    raised = most / count >= SIDE_SHARE and 2 * sign_test(most, count) <= SIDE_LEVEL
    finding = f"The first text beat the last in {first / count:.0%} of {count} choices."
    return Signal("side bias", first / count, count, raised, finding)


def _first_against_last(answered: Answered, screen: Screen) -> int:
    pair = screen.screen_order[0], screen.screen_order[screen.columns - 1]
    if isinstance(question := answered.question(screen), Preference):
        return next(question.comparisons(screen.answers[question.name], [pair]), (0,))[-1]
    first, last = (answered.merit(question, screen, at) if question else None for at in pair)
    return 0 if first is None or last is None else (first > last) - (first < last)


def _disagreement(answered: Answered, screens: list[Screen], others: Opinions) -> Signal:
    own, theirs, items = [], [], set()
    for screen in screens:
        for item, value in _opinions(answered, screen):
            if rest := [v for who, v in others.get(item, {}).items() if who != screen.annotator]:
                items.add(frozenset(item))
                own.append(value)
                theirs.append(fmean(rest))
    if (count := len(items)) < FEWEST:
        return _unknown("disagreement", count, "items that others judged too")
    try:
        r = correlation(own, theirs)
    except StatisticsError:
        finding = "Unknown: their answers to shared items do not vary, or the others’ do not."
        return Signal("disagreement", None, count, False, finding)
    finding = f"On {count} shared items, their answers correlate at {r:.2f} with the others’."
    return Signal("disagreement", r, count, r < LEAST_CORRELATION, finding)


def _opinions(answered: Answered, screen: Screen) -> Iterator[tuple[Item, float]]:
    """A pair comes both ways round, so that a correlation does not depend on its order."""
    if screen.purpose or not (question := answered.question(screen)):
        return
    outputs = [min(slot) for slot in screen.slots]
    if isinstance(question, Preference):
        for *pair, outcome in question.comparisons(screen.answers[question.name], screen.pairs):
            first, second = (outputs[at] for at in pair)
            yield (question.name, first, second), outcome
            yield (question.name, second, first), -outcome
    else:
        for at, output in enumerate(outputs):
            if (merit := answered.merit(question, screen, at)) is not None:
                yield (question.name, output), merit


def _unknown(name: str, count: int, what: str) -> Signal:
    return Signal(name, None, count, False, f"Unknown: it takes {FEWEST} {what}.")
