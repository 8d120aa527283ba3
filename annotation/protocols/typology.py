"""Error categories, and what an error of each category and severity costs."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Annotated, Any

from pydantic import AfterValidator, Field, StringConstraints, field_validator

from annotation.protocols.mappings import Counterparts, ItsType, J2450Code
from annotation.protocols.question import Definition

MOST_LEVELS = 10
MOST_CATEGORIES = 2000
LONGEST_NAME = 100
LONGEST_DEFINITION = 2000
UNMAPPED = Counterparts()


def _with_distinct_names(siblings: list[Category]) -> list[Category]:
    # Weights and mappings ignore case, so they could not tell such siblings apart.
    seen = set()
    for sibling in siblings:
        if sibling.name.casefold() in seen:
            raise ValueError(f"“{sibling.name}” is there twice, ignoring case")
        seen.add(sibling.name.casefold())
    return siblings


Siblings = Annotated[list["Category"], AfterValidator(_with_distinct_names)]


class Category(Definition):
    name: Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_NAME)]
    definition: str = Field("", max_length=LONGEST_DEFINITION)
    # An error of this category covers the whole output, at the highest severity.
    whole_output: bool = False
    # Where either is absent, the nearest ancestor that has it decides.
    its: ItsType | None = None
    j2450: J2450Code | None = None
    categories: Siblings = []

    @field_validator("name")
    @classmethod
    def check_name(cls, name: str) -> str:
        if not name:
            raise ValueError("a category needs a name")
        if "/" in name:
            raise ValueError(f"“{name}” cannot contain “/”, which separates the levels of a path")
        return name


class Typology(Definition):
    title: str
    categories: Siblings = Field(min_length=1)

    @field_validator("categories", mode="before")
    @classmethod
    def check_size(cls, given: object) -> object:
        """Measure the tree as it was given, so that an oversized one is never built."""
        level = _children({"categories": given})
        count = len(level)
        for _ in range(MOST_LEVELS):
            below = []
            for category in level:
                children = _children(category)
                if (count := count + len(children)) > MOST_CATEGORIES:
                    raise ValueError(f"a typology can have at most {MOST_CATEGORIES:,} categories")
                below += children
            level = below
        if level:
            raise ValueError(f"a typology can have at most {MOST_LEVELS} levels")
        return given

    @cached_property
    def paths(self) -> frozenset[str]:
        """Every category, parents too, as `Accuracy/Omission`."""
        return frozenset(path for path, _, _ in _walk(self.categories))

    @cached_property
    def whole_output_paths(self) -> frozenset[str]:
        return frozenset(path for path, one, _ in _walk(self.categories) if one.whole_output)

    @cached_property
    def counterparts(self) -> dict[str, Counterparts]:
        return {path.casefold(): one for path, _, one in _walk(self.categories)}

    def standard_types(self, category: str, severity: str) -> dict[str, str | None]:
        """An error's `its` type, and its `j2450` code and `j2450_severity` if J2450 counts it."""
        path = category.casefold()
        while path and path not in self.counterparts:  # an imported category may not be ours
            path = path.rpartition("/")[0]
        return self.counterparts.get(path, UNMAPPED).at_severity(severity)


def _children(category: object) -> list[Any]:
    if isinstance(category, Category):
        return category.categories
    children = category.get("categories") if isinstance(category, dict) else None
    return children if isinstance(children, list) else []


def _walk(
    categories: list[Category], prefix: str = "", inherited: Counterparts = UNMAPPED
) -> Iterator[tuple[str, Category, Counterparts]]:
    for category in categories:
        own = Counterparts(category.its or inherited.its, category.j2450 or inherited.j2450)
        yield prefix + category.name, category, own
        yield from _walk(category.categories, f"{prefix}{category.name}/", own)


class Weights(Definition):
    """Rules such as `minor/Fluency/Punctuation = 0.1`. A severity of `*` matches any."""

    name: str = "custom"
    rules: dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]]

    @field_validator("rules")
    @classmethod
    def check_rules_differ(cls, rules: dict[str, float]) -> dict[str, float]:
        if len({rule.casefold() for rule in rules}) < len(rules):
            raise ValueError("two rules are the same, ignoring case")
        return rules

    @field_validator("rules")
    @classmethod
    def order_rules(cls, rules: dict[str, float]) -> dict[str, float]:
        """Postgres reorders an object's keys, and a report must read the same on any database."""
        order = sorted(rules, key=lambda rule: ("/" in rule, -rules[rule], rule))
        return {rule: rules[rule] for rule in order}

    @cached_property
    def folded_rules(self) -> dict[str, float]:
        return {rule.casefold(): weight for rule, weight in self.rules.items()}

    def penalty(self, severity: str, category: str) -> float:
        """The most specific rule wins, ignoring case. With no rule, the error is free."""
        rule = self._rule(severity, category)
        return 0.0 if rule is None else self.folded_rules[rule]

    def unused(self, errors: Iterable[tuple[str, str]]) -> list[str]:
        """The rules that decide none of these pairs of category and severity."""
        used = {self._rule(severity, category) for category, severity in errors}
        return [rule for rule in self.rules if rule.casefold() not in used]

    def _rule(self, severity: str, category: str) -> str | None:
        path = category.casefold().split("/")
        for depth in range(len(path), -1, -1):
            for head in (severity.casefold(), "*"):
                if (rule := "/".join([head, *path[:depth]])) in self.folded_rules:
                    return rule
        return None
