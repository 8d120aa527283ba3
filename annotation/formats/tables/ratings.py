"""Ratings in a table: a column for each criterion, for each annotator or for each system."""

from collections.abc import Sequence

from annotation.errors import InputError
from annotation.formats.hints import said_about
from annotation.formats.naming import LONGEST_ANNOTATOR, LONGEST_NAME, criterion_name, is_name
from annotation.formats.records import Criterion, Entry, Hints, Judged, Purpose, Rating
from annotation.formats.tables import headings
from annotation.formats.tables.headings import spaced
from annotation.formats.tables.numbers import Numbers, read_numbers
from annotation.formats.tables.places import Places
from annotation.formats.tables.roles import RATINGS, Roles, split_at_system
from annotation.formats.tables.table import Table
from annotation.protocols.measure import Measure

MOST_CRITERIA = 100


def table_ratings(
    table: Table, roles: Roles, places: Places, hints: Hints, lone_annotator: str
) -> tuple[list[Criterion], list[Judged]]:
    count = len(table.row_numbers)
    measures: dict[str, Measure] = {}
    # The columns that make one judgement in each row, by the annotator and system that they name.
    groups: dict[tuple[str, str], list[tuple[list[str], Numbers]]] = {}
    for heading, values in read_numbers(table, roles.all(*RATINGS)).items():
        annotator, system, label = _parts(table, heading, roles, hints)
        labels = _labels(table, roles, label)
        names = {label: criterion_name(label) for label in dict.fromkeys(labels)}
        if len(measures.keys() | names.values()) > MOST_CRITERIA:
            raise InputError(f"{table.filename} has more than {MOST_CRITERIA} criteria.")
        for label, name in names.items():
            measures.setdefault(name, measure(label, said_about(hints, label, heading)))
        criteria = [names[label] for label in labels]
        check_ranges(table, measures, criteria, values)
        group = groups.setdefault((annotator, system), [])
        if any(criteria == earlier for earlier, _ in group):
            raise InputError(f"{table.filename}: two columns would be the criterion {criteria[0]}.")
        group.append((criteria, values))

    who = roles.one("annotator")
    annotators = table.typed_names(who, LONGEST_ANNOTATOR) if who else [lone_annotator] * count
    sources, purposes = table.texts(roles.one("source")), _purposes(table, roles.one("purpose"))
    comments, domains = table.labels(roles.one("comment")), table.labels(roles.one("domain"))
    # With a column of ratings for each system, outputs go to the table's texts instead.
    outputs = table.texts(None if roles.one("system-rating") else roles.one("output"))
    judgements = []
    for at, number in enumerate(table.row_numbers):
        for (annotator, system), group in groups.items():
            given = {
                criteria[at]: [values[at]] for criteria, values in group if values[at] is not None
            }
            if not given:
                continue
            if len(given) < len(measures):
                given = {name: given.get(name, [None]) for name in measures}
            entry = Entry(
                places.items[at],
                (system or places.systems[at],),
                places.documents[at],
                sources[at] or None,
                outputs[at] or None,
                purposes[at],
                domain=domains[at],
            )
            who = annotator or annotators[at]
            judgements.append(Judged(who, [entry], given, number, comment=comments[at]))
    if not judgements:
        raise InputError(f"{table.filename} has columns for ratings, but they are empty.")
    return list(measures.values()), judgements


def measure(label: str, said: Rating) -> Measure:
    is_lower = said.lower_is_better
    if is_lower is None:
        is_lower = bool(headings.LOWER_IS_BETTER.search(spaced(label)))
    name = criterion_name(label)
    return Measure(
        name=name,
        label=label,
        low=said.low,
        high=said.high,
        lower_is_better=is_lower,
        direction_given=said.lower_is_better is not None,
    )


def check_ranges(
    table: Table, measures: dict[str, Measure], criteria: Sequence[str], values: Numbers
) -> None:
    if all(one.bounds == (None, None) for one in measures.values()):
        return
    for index, (name, value) in enumerate(zip(criteria, values, strict=True)):
        low, high = measures[name].bounds
        if value is not None and low is not None and value < low:
            raise table.fault(index, f"{value:g} is below {low:g}, the lowest rating for {name}.")
        if value is not None and high is not None and value > high:
            raise table.fault(index, f"{value:g} is above {high:g}, the highest rating for {name}.")


def _parts(table: Table, heading: str, roles: Roles, hints: Hints) -> tuple[str, str, str]:
    """The annotator, system and criterion that a heading names, as `rater1 fluency` names two."""
    role = roles.by_heading[heading]
    if role == "rating":
        is_general = spaced(heading) in headings.GENERAL_RATINGS
        return "", "", hints.criterion if is_general and hints.criterion else heading
    longest = LONGEST_NAME if role == "system-rating" else LONGEST_ANNOTATOR
    if not is_name(heading, longest):
        raise InputError(f"{table.filename}: a name can have at most {longest} characters.")
    label = hints.criterion or "rating"
    if role == "system-rating":
        system, rest = split_at_system(heading, roles.all("output"))
        return "", system or heading, label if rest in {"", *headings.GENERAL_RATINGS} else rest
    if not (rater := headings.RATER.search(heading)):
        return heading, "", label
    rest = spaced(heading.replace(rater[0], " "))
    return rater[0], "", label if rest in {"", *headings.GENERAL_RATINGS} else rest


def _labels(table: Table, roles: Roles, label: str) -> list[str]:
    """Each row's criterion. A column of criteria tells what a plain `score` is a score of."""
    if not (heading := roles.one("criterion")):
        return [label] * len(table.row_numbers)
    given = table.names(heading, 80)
    is_lone = len(roles.all("rating")) == 1 and spaced(label) in headings.GENERAL_RATINGS
    if is_lone or label == "rating":
        return given
    if len(set(given)) == 1:
        return [label] * len(given)
    return [f"{one} {label[:100]}" for one in given]


def _purposes(table: Table, heading: str | None) -> list[Purpose]:
    kinds = [label.upper() for label in table.labels(heading)]
    if unknown := set(kinds) - set(headings.PURPOSES):
        index = min(map(kinds.index, sorted(unknown)[:100]))
        known = ", ".join(filter(None, headings.PURPOSES))
        raise table.fault(index, f"the item type “{kinds[index][:40]}” is not one of {known}.")
    return [headings.PURPOSES[kind] for kind in kinds]
