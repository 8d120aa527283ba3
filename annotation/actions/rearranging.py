"""Works out, without a lock, what adaptive mode should make of the blocks ahead."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, count
from typing import Any, NamedTuple, cast

from django.utils import timezone

from annotation.actions.setup.planning import TaskRow
from annotation.models import Assignment, Campaign, Output, Task
from annotation.protocols.layout import Column, screens_for_pairs, screens_of
from annotation.protocols.protocol import Protocol
from annotation.reports.loading import columns
from annotation.reports.snapshot import snapshot

# Blocks that are steered ahead. Whoever outruns them gets the planned ones, which does no harm.
HORIZON, HORIZON_PER_ANNOTATOR = 30, 12

Pair = tuple[int, int]  # of systems' ids, the lower first
Screen = list[Column]  # by systems' ids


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


class NewTask(NamedTuple):
    row: TaskRow
    conflicts: set[str]


@dataclass
class Change:
    """What becomes of one block, by the ids of its tasks."""

    block: int
    before: list[int]
    rest: list[int]
    wake: list[int]
    delete: list[int]
    add: list[NewTask]


@dataclass
class Unit:
    """A segment or document, with its tasks by block."""

    segments: list[int]
    blocks: dict[int, list[Stored]] = field(default_factory=lambda: defaultdict(list))

    @cached_property
    def planned(self) -> list[Stored]:
        return [task for tasks in self.blocks.values() for task in tasks if not task.steered]


class Rearrangement:
    """With `pairs`, blocks are to show those systems. Without, they go back to the plan."""

    @snapshot()
    def __init__(self, campaign: Campaign, pairs: set[Pair] | None) -> None:
        self.campaign, self.pairs = campaign, pairs
        self.protocol = cast(Protocol, campaign.protocol)
        self.has_changed = self.has_work_ahead = self.is_spent = False
        systems = campaign.dataset.contestants.filter(has_tasks=True)
        self.systems = {one.pk: one for one in systems}
        self.owned = set().union(*campaign.annotators.values_list("own_systems", flat=True))
        outputs = Output.objects.filter(system__in=systems, text__isnull=False)
        ids, segments, owners = columns(outputs, "pk", "segment", "system")
        self.system_of = dict(zip(ids, owners, strict=True))
        self.output = dict(zip(zip(segments, owners, strict=True), ids, strict=True))
        self._read_tasks(dict(zip(ids, segments, strict=True)))
        given = Assignment.objects.pooled().filter(annotator__campaign=campaign)
        blocks = given.filter(task__imported=False).values_list("task__block", flat=True)
        self.begun = set(blocks.distinct())
        self.frontier = max(self.begun, default=-1)
        working = campaign.members.filter(lease_expires_at__gt=timezone.now()).count()
        self.horizon = HORIZON + HORIZON_PER_ANNOTATOR * working

    def _read_tasks(self, segment_of: dict[int, int]) -> None:
        own = self.campaign.tasks.filter(imported=False, purpose="")
        last = own.order_by("-block").values_list("block", flat=True).first() or 0
        self.new_blocks = count(last + 1)
        rows = own.filter(withdrawn=False, wanted__gt=0).order_by("block", "pk")
        self.units: dict[int, Unit] = {}
        self.unit_of: dict[int, Unit] = {}  # by block, in order
        self.spare = 0  # what resting has saved, which is all that new blocks may cost
        for task in map(Stored._make, zip(*columns(rows, *Stored._fields), strict=True)):
            self.spare += task.cost * (task.resting - task.steered)
            # Another tool's screens may also hold its tutorial and check items.
            if (first := segment_of.get(task.slots[0][0])) is None:
                continue
            if first not in self.units:
                shown = task.slots[:: task.columns]
                self.units[first] = Unit([segment_of.get(slot[0], first) for slot in shown])
            self.unit_of[task.block] = self.units[first]
            self.units[first].blocks[task.block].append(task)

    def changes(self) -> Iterator[Change]:
        # Blocks that someone had to pass over have a horizon of their own.
        filled: Counter[bool] = Counter()
        for block, unit in self._open_blocks():
            is_ahead = block > self.frontier
            if self.pairs is not None and filled[is_ahead] >= self.horizon:
                if is_ahead:
                    return
                continue
            change = self._change(unit, block)
            if any(task.cost and not task.resting for task in unit.blocks[block]):
                filled[is_ahead] += 1
                self.has_work_ahead = self.pairs is not None
            if change.rest or change.wake or change.delete or change.add:
                self.has_changed = True
                yield change

    def _open_blocks(self) -> Iterator[tuple[int, Unit]]:
        """Those that nobody has been given, and then a new one for each unit that has none."""
        served = set()
        for block, unit in self.unit_of.items():
            is_waiting = block > self.frontier or any(one.vacancies for one in unit.blocks[block])
            if is_waiting and block not in self.begun:
                served.add(unit.segments[0])
                yield block, unit
        block = next(self.new_blocks)
        for first, unit in self.units.items():
            if self.pairs is not None and (self.is_spent or self.spare <= 0):
                return
            if first not in served:
                yield block, unit
                block = next(self.new_blocks) if unit.blocks[block] else block

    def _change(self, unit: Unit, block: int) -> Change:
        """Also notes the outcome in `unit` and `spare`, for the blocks that follow."""
        before = unit.blocks[block]
        planned = [task for task in before if not task.steered]
        new = self._tasks(unit, block, planned)
        if new is None:
            kept, added = planned, []
        else:
            spent = sum(task.cost for task in before if not task.resting)
            cost = sum(one.row.vacancies * len(one.row.slots) for one in new)
            if not planned and self.pairs is not None and cost > self.spare + spent:
                new, self.is_spent = [], True
            there = {_shown(task.slots): task for task in reversed(before)}
            kept = [there[key] for one in new if (key := _shown(one.row.slots)) in there]
            added = [one for one in new if _shown(one.row.slots) not in there]
        after = [
            *(task._replace(resting=task not in kept) for task in planned),
            *(task for task in kept if task.steered),
            *(Stored(0, *one.row[:6], resting=False, steered=True) for one in added),
        ]
        unit.blocks[block] = after
        self.spare += sum(task.cost for task in before if not task.resting)
        self.spare -= sum(task.cost for task in after if not task.resting)
        return Change(
            block,
            before=[task.pk for task in before],
            rest=[task.pk for task in planned if not task.resting and task not in kept],
            wake=[task.pk for task in kept if task.resting],
            delete=[task.pk for task in before if task.steered and task not in kept],
            add=added,
        )

    def _tasks(self, unit: Unit, block: int, planned: list[Stored]) -> list[NewTask] | None:
        """What the block should hold, or None for what was planned."""
        others = [
            task
            for other, tasks in unit.blocks.items()
            for task in tasks
            if other != block and not task.resting
        ]
        present = [
            system
            for system in self.systems
            if all((segment, system) in self.output for segment in unit.segments)
        ]
        if self.pairs is None:
            if planned:
                return None
            pairs, needed = [], self._missed(unit, others)
        else:
            every = set(combinations(present, 2))
            pairs = sorted((every & self.pairs) - self._met(others))
            needed = {system for pair in pairs for system in pair}
            is_whole = len(pairs) == len(every) if self._by_pairs else len(needed) == len(present)
            if planned and is_whole:
                return None
        if not needed:
            return []
        texts = self._texts(unit, present)
        chance = random.Random(f"{self.campaign.seed} {block}")
        if pairs and self._by_pairs:
            screens = screens_for_pairs(texts, pairs, chance)
        else:
            screens = screens_of({one: texts[one] for one in sorted(needed)}, self.protocol, chance)
        # Task ids are sent to annotators, so their order must say nothing about systems.
        chance.shuffle(screens)
        spans = self._suggestions(unit)
        return [self._task(unit, block, screen, texts, spans) for screen in screens]

    def _missed(self, unit: Unit, others: list[Stored]) -> set[int]:
        """The systems that rested and are on no other screen, with rivals if they need some."""
        rested = [self._systems_in([task]) for task in unit.planned if task.resting]
        missed = set().union(*rested) - self._systems_in(others)
        if missed and self.protocol.compares and len({*self._texts(unit, [*missed]).values()}) == 1:
            return missed.union(next(screen for screen in rested if screen & missed))
        return missed

    @property
    def _by_pairs(self) -> bool:
        return self.protocol.compares and self.protocol.outputs == 2

    def _systems_in(self, tasks: list[Stored]) -> set[int]:
        outputs = (pk for task in tasks for slot in task.slots[: task.columns] for pk in slot)
        return {self.system_of[pk] for pk in outputs if pk in self.system_of}

    def _met(self, tasks: list[Stored]) -> set[Pair]:
        """The pairs that these tasks let a verdict compare: on one screen, or in one block."""
        together = defaultdict(list)
        for at, task in enumerate(tasks):
            together[at if self.protocol.compares else task.block].append(task)
        met: set[Pair] = set()
        for group in together.values():
            systems = sorted(self._systems_in(group))
            in_time = [one for one in systems if self.systems[one].first_block <= group[0].block]
            met.update(combinations(in_time, 2))
        return met

    def _texts(self, unit: Unit, systems: list[int]) -> dict[int, tuple[str, ...]]:
        rows = Output.objects.filter(segment__pk__among=unit.segments)
        text = dict(zip(*columns(rows, "pk", "text"), strict=True))
        return {
            system: tuple(text[self.output[segment, system]] for segment in unit.segments)
            for system in systems
        }

    def _suggestions(self, unit: Unit) -> dict[int, Any] | None:
        """The pre-filled spans of each output, if the unit has any."""
        if self.protocol.spans is None:
            return None
        rows = Task.objects.filter(
            pk__among=[task.pk for task in unit.planned], suggestions__isnull=False
        )
        found = {
            output: spans
            for slots, suggestions in rows.values_list("slots", "suggestions")
            for slot, spans in zip(slots, suggestions or (), strict=True)
            for output in slot
        }
        return found or None

    def _task(
        self,
        unit: Unit,
        block: int,
        screen: Screen,
        texts: dict[int, tuple[str, ...]],
        spans: dict[int, Any] | None,
    ) -> NewTask:
        """A resting system is left out of a slot even where its text is the same.

        Otherwise it would be judged only where it equals a rival, which would hide their gap.
        """
        slots = [
            [self.output[segment, system] for system in column]
            for segment in unit.segments
            for column in screen
        ]
        wanted = max(task.wanted for task in unit.planned)
        is_tie = self.protocol.compares and len(screen) == 1
        vacancies = 0 if is_tie else wanted
        row = TaskRow(block, slots, len(screen), wanted, vacancies, is_tie, reserve=False)
        if spans:
            row = row._replace(suggestions=[spans.get(slot[0], []) for slot in slots])
        shown = {texts[column[0]] for column in screen if not is_tie}
        authors = {self.systems[system].name for system, text in texts.items() if text in shown}
        return NewTask(row, authors & self.owned)


def _shown(slots: list[list[int]]) -> frozenset[frozenset[int]]:
    return frozenset(map(frozenset, slots))
