"""A segment's or document's tasks, as adaptive mode keeps track of them."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple


class Stored(NamedTuple):
    pk: int
    block: int
    slots: list[list[int]]
    columns: int
    wanted: int
    vacancies: int
    derived_tie: bool
    resting: bool
    steered: bool

    @property
    def cost(self) -> int:
        """In outputs to be read."""
        return 0 if self.derived_tie else self.wanted * len(self.slots)


@dataclass
class Unit:
    """A segment or document, with its tasks by block."""

    segments: list[int]
    blocks: dict[int, list[Stored]] = field(default_factory=lambda: defaultdict(list))

    @cached_property
    def planned(self) -> list[Stored]:
        return [task for tasks in self.blocks.values() for task in tasks if not task.steered]
