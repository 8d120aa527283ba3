"""What a table holds, once its columns are known: texts, ratings, scores or all of them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from annotation.errors import InputError
from annotation.formats.language_pairs import UNKNOWN, Pair, chosen_pairs
from annotation.formats.naming import LONGEST_ANNOTATOR, is_name, system_names
from annotation.formats.records import Contents, Hints
from annotation.formats.tables.headings import CRITERIA, GENERAL_RATINGS, spaced
from annotation.formats.tables.places import Places, row_places
from annotation.formats.tables.ratings import table_ratings
from annotation.formats.tables.roles import RATINGS, Roles, column_roles
from annotation.formats.tables.scores import table_scores
from annotation.formats.tables.table import Table
from annotation.formats.tables.texts import table_texts
from annotation.formats.upload import Upload
from annotation.languages import split_pair


def table_contents(table: Table, upload: Upload, hints: Hints) -> Contents:
    roles = column_roles(table, hints)
    contents = Contents(table.filename, table.format, notes=[_account(table, roles)])
    count, every_row = len(table.row_numbers), table.row_numbers
    contents.languages = _keep_one_pair(table, roles, hints)
    if others := count - len(table.row_numbers):
        contents.notes.append(f"Rows in other languages were left out: {others:,}.")

    is_rated = bool(roles.all(*RATINGS))
    places = row_places(table, roles, _lone_system(table, roles, upload, hints))
    contents.first_item = 1 if places.is_by_line else hints.first_item
    if is_rated:
        if places.is_by_line and not roles.all("source", "output"):
            _check_no_gap(table.filename, every_row)
        _add_ratings(contents, table, roles, places, upload, hints)
    if roles.one("metric"):
        contents.scores = table_scores(table, roles, places, hints)
    # A judgement carries its own source and output, but no other text.
    beyond = roles.all("reference", "domain") or roles.one("system-rating")
    has_texts = any(any(table.columns[one]) for one in roles.all("source", "reference", "output"))
    if has_texts and (not is_rated or beyond):
        if roles.one("purpose"):  # a damaged copy is not its system's output
            roles.give(roles.all("output"), "ignore")
        contents.texts, gaps = table_texts(table, roles, places)
        contents.notes += gaps
    if not (contents.texts or contents.judgements or contents.scores):
        raise InputError(f"{table.filename} has no texts, ratings or scores in its columns.")
    return contents


def _add_ratings(
    contents: Contents, table: Table, roles: Roles, places: Places, upload: Upload, hints: Hints
) -> None:
    """The name of the sheet or file stands in for a column of annotators or of criteria."""
    contents.title = table.name or upload.path.stem
    annotator = contents.title[:LONGEST_ANNOTATOR]
    if not (roles.all("system", "system-rating") or hints.system or upload.name):
        contents.unsaid.append("system")
    if not roles.all("annotator", "annotator-rating"):
        contents.unsaid.append("annotator")
    name = spaced(contents.title)
    if not hints.criterion and CRITERIA.fullmatch(name) and name not in GENERAL_RATINGS:
        hints = replace(hints, criterion=name)  # as in `fluency.csv`, with a column `score`
    contents.criteria, contents.judgements = table_ratings(
        table, roles, places, hints, annotator if is_name(annotator) else "annotator"
    )
    rated = {judged.row for judged in contents.judgements}
    if unrated := len(table.row_numbers) - len(rated):
        contents.notes.append(f"Rows with no rating were left out: {unrated:,}.")
    lower = [one.name for one in contents.criteria if getattr(one, "lower_is_better", False)]
    contents.notes += [f"Lower is taken to be better for {name}." for name in lower]


def _check_no_gap(filename: str, rows: Sequence[int]) -> None:
    if gap := next((row + 1 for row, following in pairwise(rows) if following > row + 1), None):
        raise InputError(
            f"{filename}: row {gap} is empty, and with no segment ids it is not clear whether it"
            " stands for a segment. Add a column of ids, or take the row out."
        )


def _lone_system(table: Table, roles: Roles, upload: Upload, hints: Hints) -> str:
    """The name for a table with no system column. Files of ratings share one, so that they join."""
    if roles.one("system"):
        return ""
    name = hints.system or upload.name or ("system" if roles.all(*RATINGS) else table.name)
    if name and not is_name(name):
        raise InputError(f"{table.filename}: {name[:80]!r} cannot be a system's name.")
    return name or system_names([upload], hints.name_ends)[0]


def _keep_one_pair(table: Table, roles: Roles, hints: Hints) -> Pair:
    if heading := roles.one("pair"):
        cells = table.labels(heading)
        halves = {cell: _halves(cell) for cell in set(cells)}
        pairs = [halves[cell] for cell in cells]
    elif roles.all("source-language", "target-language"):
        sides = (table.labels(roles.one(f"{side}-language")) for side in ("source", "target"))
        pairs = list(zip(*sides, strict=True))
    else:
        return UNKNOWN
    kept, languages = chosen_pairs(pairs, hints.languages, table.filename)
    if not kept.issuperset(pairs):
        table.keep([pair in kept for pair in pairs])
    return languages


def _halves(cell: str) -> Pair:
    if re.fullmatch(r"[a-z]{2,3}[-_][A-Z]{2}", cell):  # `pt-BR` is not Portuguese into Breton
        return "", cell
    for separator in ("->", "→", "-", "_", "2"):
        if cell.count(separator) == 1:
            source, target = cell.split(separator)
            return source.strip(), target.strip()
    try:
        return split_pair(cell) if cell.count("-") > 1 else (cell, "")
    except InputError:
        return cell, ""


def _account(table: Table, roles: Roles) -> str:
    used = dict.fromkeys(role for role in roles.by_heading.values() if role != "ignore")
    read = "; ".join(f"{', '.join(roles.all(role))} as {role}" for role in used)
    ignored = f" Left out: {', '.join(roles.all('ignore'))}." if roles.one("ignore") else ""
    return f"Columns used: {read}.{ignored}"
