"""Lays out the screens that one block should hold in adaptive mode."""

import random
from collections import defaultdict
from itertools import combinations
from typing import Any, NamedTuple

from annotation.actions.adapting.units import Stored, Unit
from annotation.actions.setup.planning import TaskRow
from annotation.models import Campaign, Output, Task
from annotation.protocols.layout import Column, screens_for_pairs, screens_of
from annotation.reports.loading import columns

Pair = tuple[int, int]  # of systems' ids, the lower first
Screen = list[Column]  # by systems' ids


class NewTask(NamedTuple):
    row: TaskRow
    conflicts: set[str]


class Composer:
    """With `pairs`, blocks are to show those systems. Without, they make up what was missed."""

    def __init__(self, campaign: Campaign, pairs: set[Pair] | None) -> None:
        self.campaign, self.pairs = campaign, pairs
        self.protocol = campaign.started_protocol
        systems = campaign.dataset.contestants.filter(has_tasks=True)
        self.systems = {one.pk: one for one in systems}
        self.owned = set().union(*campaign.annotators.values_list("own_systems", flat=True))
        outputs = Output.objects.filter(system__in=systems, text__isnull=False)
        ids, segments, owners = columns(outputs, "pk", "segment", "system")
        self.system_of = dict(zip(ids, owners, strict=True))
        self.output = dict(zip(zip(segments, owners, strict=True), ids, strict=True))
        self.segment_of = dict(zip(ids, segments, strict=True))

    def tasks(self, unit: Unit, block: int, planned: list[Stored]) -> list[NewTask] | None:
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
