"""Works out, without a lock, what adaptive mode should make of the blocks ahead."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from django.utils import timezone

from annotation.actions.adapting.composing import Composer, NewTask, Pair
from annotation.actions.adapting.units import Stored, Unit
from annotation.models import Assignment, Campaign
from annotation.reports.loading import columns
from annotation.reports.snapshot import snapshot

# Blocks that are steered ahead. Whoever outruns them gets the planned ones, which does no harm.
HORIZON, HORIZON_PER_ANNOTATOR = 30, 12


@dataclass
class Change:
    """What becomes of one block, by the ids of its tasks."""

    block: int
    before: list[int]
    rest: list[int]
    wake: list[int]
    delete: list[int]
    add: list[NewTask]


class Rearrangement:
    """With `pairs`, blocks are to show those systems. Without, they go back to the plan."""

    @snapshot()
    def __init__(self, campaign: Campaign, pairs: set[Pair] | None) -> None:
        self.campaign, self.pairs = campaign, pairs
        self.has_changed = self.has_work_ahead = self.is_spent = False
        self._composer = Composer(campaign, pairs)
        self._read_tasks(self._composer.segment_of)
        given = Assignment.objects.pooled().filter(annotator__campaign=campaign)
        blocks = given.filter(task__imported=False).values_list("task__block", flat=True)
        self.begun = set(blocks.distinct())
        self.frontier = max(self.begun, default=-1)
        working = campaign.members.filter(lease_expires_at__gt=timezone.now()).count()
        self.horizon = HORIZON + HORIZON_PER_ANNOTATOR * working

    def _read_tasks(self, segment_of: dict[int, int]) -> None:
        own = self.campaign.tasks.laid_out()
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
        new = self._composer.tasks(unit, block, planned)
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


def _shown(slots: list[list[int]]) -> frozenset[frozenset[int]]:
    return frozenset(map(frozenset, slots))
