"""What each column of a table is, from its heading, its cells and the user's word."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from annotation.errors import InputError
from annotation.formats.language_pairs import known_tag
from annotation.formats.records import COLUMN_ROLES, Hints, MappingNeededError
from annotation.formats.tables import headings as names
from annotation.formats.tables.headings import hinted, is_missing, is_numeric, spaced, squeezed
from annotation.formats.tables.table import Table
from annotation.writing import words

SAMPLE_CELLS, PREVIEW_ROWS = 200, 5
RATINGS = ("rating", "annotator-rating", "system-rating")
# A mapping cannot name these, so its "ignore" must not switch them off and pool their rows.
IMPLIED = {"purpose", "criterion", "comment", "pair", "source-language", "target-language"}
SINGLE = ("item", "document", "domain", "source", "system", "annotator", *sorted(IMPLIED))
NUMBERS, TEXTS = "some numbers", "some texts"  # until the other columns tell what they are


@dataclass
class Roles:
    by_heading: dict[str, str]

    def all(self, *roles: str) -> list[str]:
        return [heading for heading, role in self.by_heading.items() if role in roles]

    def one(self, role: str) -> str | None:
        return next(iter(self.all(role)), None)

    def give(self, headings: Sequence[str], role: str) -> None:
        self.by_heading |= dict.fromkeys(headings, role)


def column_roles(table: Table, hints: Hints) -> Roles:
    told = {heading: role for heading in table.columns if (role := hinted(heading, hints))}
    roles = Roles({heading: _guess(heading, cells) for heading, cells in table.columns.items()})
    for heading, role in told.items():
        if role != "ignore" or roles.by_heading[heading] not in IMPLIED - {"comment"}:
            roles.give([heading], role)
    _keep_one_of_each(table, roles, told)
    _pair_ratings_with_outputs(roles)
    doubts = [_settle_numbers(roles, hints), _settle_texts(roles, told)]
    doubts += [_lack(roles), "you asked to choose them" * hints.choose_columns]
    if doubt := next(filter(None, doubts), None):
        raise _mapping_needed(table, roles, doubt)
    return roles


def _guess(heading: str, cells: Sequence[str]) -> str:
    sample = list(islice((cell.strip() for cell in cells if not is_missing(cell)), SAMPLE_CELLS))
    name, role = spaced(heading), names.usual_role(heading)

    def mostly(facts: Sequence[object]) -> bool:
        return 2 * sum(map(bool, facts)) > len(sample)

    is_prose = mostly([_is_prose(cell) for cell in sample])
    is_numbers = mostly([is_numeric(cell) for cell in sample])
    if squeezed(heading) in ("src", "tgt") and mostly([_is_code(cell) for cell in sample]):
        return "source-language" if squeezed(heading) == "src" else "target-language"
    if name in ("segment", "sentence", "document") and is_prose:
        return "source"
    if role == "purpose" and name == "type":
        return role if mostly([cell.upper() in names.PURPOSES for cell in sample]) else "ignore"
    if role == "target-language" and is_prose:
        role = ""
    if role in ("output", "reference") and is_numbers and len(sample) > 1:
        role = ""  # ratings of the system or the reference that the heading names
    if role:
        return role
    if (not sample and name not in names.GENERAL_RATINGS) or heading.startswith("column "):
        return "ignore"
    if names.RATER.search(heading) and is_numbers:
        return "ignore" if names.BOOKKEEPING.search(name) else "annotator-rating"
    if names.METRICS.search(name) and is_numbers:
        return "metric"
    if names.BOOKKEEPING.search(name) and not (is_prose or names.RATED_AFTER_ALL.search(name)):
        return "ignore"
    if is_numbers or name in names.GENERAL_RATINGS or names.CRITERIA.fullmatch(name):
        return NUMBERS
    is_labels = not is_prose and 2 * len(set(sample)) <= len(sample)
    return "ignore" if is_labels or mostly([c.startswith(("[{", '{"')) for c in sample]) else TEXTS


def _is_prose(cell: str) -> bool:
    """In a script without spaces, each character counts as a word."""
    return cell.count(" ") > 1 or len(cell) > 100 or len(words(cell)) > 8


def _is_code(cell: str) -> bool:
    """Whether this is a language's tag, such as `eng` or `zh_CN`."""
    language = cell.replace("_", "-").partition("-")[0]
    return len(language) <= 3 and cell[0].islower() and bool(known_tag(cell))


def _keep_one_of_each(table: Table, roles: Roles, told: dict[str, str]) -> None:
    for role in SINGLE:
        found = roles.all(role)
        if len(chosen := [heading for heading in found if told.get(heading) == role]) > 1:
            raise InputError(f"{table.filename}: only one of {', '.join(chosen)} can be {role}.")
        found.sort(key=lambda one: (one not in chosen, names.RANKED.get(squeezed(one), ("", 0))[1]))
        roles.give(found[1:], "ignore")
    # Where systems have a row each, an `id` that never repeats counts rows and not segments.
    item, system = roles.one("item"), roles.one("system")
    if item and item not in told and squeezed(item) in ("id", "index", "idx", "no", "key"):
        ids = table.columns[item]
        is_row_number = system and len(set(table.columns[system])) > 1 and len(set(ids)) == len(ids)
        # Or it numbers the systems, as submissions are numbered.
        pairs = set(zip(ids, table.columns[system], strict=True)) if system else set()
        is_of_system = len(pairs) == len(set(ids)) == len({name for _, name in pairs}) > 1
        if (is_row_number and roles.all("document", "source")) or (
            is_of_system and not roles.all("annotator", "source", "output")
        ):
            roles.give([item], "ignore")


def split_at_system(heading: str, systems: Sequence[str]) -> tuple[str, str]:
    """`DeepL fluency` is DeepL's fluency, if a column `DeepL` holds its outputs."""
    for system in sorted(systems, key=len, reverse=True):
        if spaced(heading).startswith(f"{spaced(system)} "):
            return system, spaced(heading).removeprefix(f"{spaced(system)} ")
    return "", ""


def _pair_ratings_with_outputs(roles: Roles) -> None:
    texts = roles.all(TEXTS, "output")
    owners = {one: split_at_system(one, texts)[0] for one in roles.all(NUMBERS)}
    systems = set(owners.values()) - {""}
    if len(systems) > 1 and not roles.one("system"):
        roles.give([heading for heading, system in owners.items() if system], "system-rating")
        roles.give(sorted(systems), "output")


def _settle_numbers(roles: Roles, hints: Hints) -> str:
    """Give roles to numbers under unusual headings. Say what is in doubt, if anything."""
    found = roles.all(NUMBERS)
    criteria = [one for one in found if names.CRITERIA.search(spaced(one))]
    are_systems = all(names.NUMBERED_SYSTEM.fullmatch(spaced(one)) for one in found)
    if not found or roles.all("annotator-rating", "system-rating"):
        roles.give(found, "ignore")
    elif roles.one("rating"):  # the user has said that such columns are criteria
        roles.give(found, "rating")
    elif squeezed(roles.one("criterion") or "").startswith("metric") and not roles.one("annotator"):
        roles.give(found, "metric")
    elif roles.one("annotator"):
        is_long = roles.one("system") or hints.system or criteria or len(found) == 1
        roles.give(found, "rating" if is_long else "system-rating")
        if not is_long and not are_systems:
            return f"{_listed(found)} could be systems or criteria"
    elif criteria:
        roles.give(found, "ignore")
        roles.give(criteria, "rating")
        return f"no column says who gave {_listed(criteria)}"
    elif roles.all("source", "output", "reference", "metric"):
        roles.give(found, "ignore")
    else:
        roles.give(found, "annotator-rating")
        # A table of reliability data has its `unit`s down the side and its coders along the top.
        if squeezed(roles.one("item") or "") != "unit":
            return f"{_listed(found)} could be annotators, systems or metrics"
    return ""


def _settle_texts(roles: Roles, told: dict[str, str]) -> str:
    found = roles.all(TEXTS)
    targets = [
        one
        for one in roles.all("output")
        if squeezed(one) in ("target", "tgt", "targettext") and one not in told
    ]
    is_wide = not roles.all("system", "annotator", "rating", "annotator-rating")
    roles.give(found, "output" if is_wide and "output" not in told.values() else "ignore")
    if len(roles.all("output")) > len(targets):
        roles.give(targets, "reference")
    elif targets and is_wide and not roles.all("reference", "metric"):
        return f"{_listed(targets)} could be a reference or a system's output"
    if is_wide and set(found) & set(roles.all("output")) and not roles.all("source", "reference"):
        return f"{_listed(found)} could be sources, references or outputs"
    return ""


def _lack(roles: Roles) -> str:
    kinds = {role for role in RATINGS if roles.one(role)}
    if not kinds and roles.one("annotator"):
        return "none holds the annotators' ratings"
    if not kinds and not roles.all("source", "reference", "output", "metric"):
        return "none is known to hold texts, ratings or scores"
    named = [one for one in roles.all("ignore") if names.NUMBERED_SYSTEM.fullmatch(spaced(one))]
    if "rating" in kinds and named and not roles.one("system"):
        return f"{_listed(named)} name several systems for one rating, where a row can have one"
    if len(kinds) > 1:
        return f"they mix the roles {' and '.join(sorted(kinds))}"
    if len(roles.all("output")) > 1 and (roles.one("system") or kinds - {"system-rating"}):
        return f"only one of {_listed(roles.all('output'))} can be a row's output"
    needs_item = "rating" in kinds or (roles.one("system") and roles.all("output", *RATINGS))
    if (needs_item or roles.one("annotator")) and not roles.all("item", "document", "source"):
        return "none says which segment a row is about"
    return ""


def _mapping_needed(table: Table, roles: Roles, doubt: str) -> MappingNeededError:
    message = (
        f"{table.filename}: its columns are not clear, as {doubt}. The columns are"
        f" {_listed(list(table.columns))}. On the command line, give --column HEADING=ROLE for"
        f" each, where ROLE is one of {', '.join(COLUMN_ROLES)}."
    )
    guesses = {
        heading: role if role in COLUMN_ROLES else "ignore"
        for heading, role in roles.by_heading.items()
    }
    rows = islice(zip(*map(table.texts, table.columns), strict=True), PREVIEW_ROWS)
    return MappingNeededError(message, table.filename, guesses, [list(row) for row in rows])


def _listed(headings: Sequence[str]) -> str:
    return ", ".join(f"“{heading}”" for heading in headings[:30]) + " ..." * (len(headings) > 30)
