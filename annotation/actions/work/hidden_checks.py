"""Mixes hidden checks into an annotator's work.

But for a gold item, a check is a new task, copied from one of the pool that they also judge.
`protocols/checks.py` says which kinds are due.
"""

import random
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import cast

from django.db.models import Exists, OuterRef

from annotation.actions.work.damaged_outputs import damaged_copy, moved_spans
from annotation.models import Member, Output, Task
from annotation.protocols.checks import Kind, next_screens

REPEAT_DISTANCE = 10  # screens back, so that the answer is not simply remembered
ATTEMPTS = 5  # to find an output that suits a check


def mixed_in(annotator: Member, tasks: list[Task], in_hand: int, room: int | None) -> list[Task]:
    """Those of the pool's tasks that fit into `room` with their checks, in the order of showing."""
    rate = annotator.campaign.check_rate
    taken, kinds = next_screens(annotator.answered + in_hand, len(tasks), rate, room)
    if not kinds:
        return tasks[:taken]
    maker = _Maker(annotator, tasks[:taken])
    checks = [check for kind in kinds if (check := maker.make(kind))]
    return _interleaved(tasks[:taken], checks)


def _interleaved(tasks: list[Task], checks: list[Task]) -> list[Task]:
    """A copy hides among its segment's screens, as likely before its original as after it."""
    blocks = {block: list(run) for block, run in groupby(tasks, lambda task: task.block)}
    runs = list(blocks.values())
    for check in checks:
        own = blocks.get(check.block, []) if check.purpose in (Kind.DAMAGED, Kind.REFERENCE) else []
        run = own if len(own) > 1 else []
        if not run:
            runs.insert(random.randint(0, len(runs)), run)
        run.insert(random.randint(0, len(run)), check)
    return [task for run in runs for task in run]


class _Maker:
    """Makes the checks that go with some tasks of the pool."""

    def __init__(self, annotator: Member, tasks: list[Task]) -> None:
        self.annotator, self.campaign = annotator, annotator.campaign
        self.protocol = self.campaign.started_protocol
        self.unused = [
            (task, column) for task in tasks if not task.expected for column in range(task.columns)
        ]
        random.shuffle(self.unused)

    def make(self, kind: Kind) -> Task | None:
        """That kind if it can be had, and otherwise the next best."""
        match kind:
            case Kind.GOLD:
                return next(self._gold, None) or self.make(Kind.DAMAGED)
            case Kind.REFERENCE:
                return self._reference() or self.make(Kind.REPEAT)
            case Kind.REPEAT:
                return next(self._repeats, None) or self._damaged()
        return self._damaged() or next(self._gold, None)

    def _damaged(self) -> Task | None:
        for _ in range(min(ATTEMPTS, len(self.unused))):
            if check := self._with_damage(*self.unused.pop()):
                return check
        return None

    def _with_damage(self, task: Task, column: int) -> Task | None:
        check = _copy(task, Kind.DAMAGED)
        # A preference sets the copy beside its original. A rating meets that on its own screen.
        if self.protocol.compares:
            for row in range(0, len(task.slots), task.columns):
                check.slots[row + (column + 1) % task.columns] = task.slots[row + column]
        places = range(column, len(task.slots), task.columns)
        done = False
        for at in random.sample(places, (len(places) + 2) // 3):  # a third of a document
            if found := damaged_copy(self.campaign, task.slots[at][0]):
                original, copy = found
                check.slots[at], done = [copy.pk], True
                if check.suggestions:
                    check.suggestions[at] = moved_spans(check.suggestions[at], original, copy)
        return check if done else None

    def _reference(self) -> Task | None:
        """Never where the reference stands on the screen already."""
        if self.protocol.shows_reference or not self.unused:
            return None
        task, column = self.unused[-1]
        outputs = Output.objects.in_bulk([slot[0] for slot in task.slots])
        rows = Output.objects.filter(
            segment__in={one.segment_id for one in outputs.values()}, system__is_reference=True
        )
        by_segment = {one.segment_id: one for one in rows.order_by("-system") if one.text}
        places = range(column, len(task.slots), task.columns)
        references = [by_segment.get(outputs[task.slots[at][0]].segment_id) for at in places]
        shown = {one.text for one in outputs.values()}
        if None in references or all(one and one.text in shown for one in references):
            return None
        self.unused.pop()
        # In a comparison it meets a damaged output, for a sound one may well be its equal.
        rival = (column - 1) % task.columns
        check = self._with_damage(task, rival) if self.protocol.compares else _copy(task, "")
        if check:
            check.purpose = Kind.REFERENCE
            for at, reference in zip(places, references, strict=True):
                check.slots[at] = [cast(Output, reference).pk]
                if check.suggestions:
                    check.suggestions[at] = []
        return check

    @cached_property
    def _repeats(self) -> Iterator[Task]:
        answered = self.annotator.assignments.filter(
            answered=True, holds_place=True, task__expected__isnull=True
        )
        recent = answered.select_related("task").order_by("-id")[:REPEAT_DISTANCE]
        return (_copy(one.task, Kind.REPEAT) for one in reversed(list(recent)))

    @cached_property
    def _gold(self) -> Iterator[Task]:
        had = self.annotator.assignments.had().filter(task=OuterRef("pk"))
        gold = Task.objects.filter(gold__campaign=self.campaign, purpose=Kind.GOLD)
        unseen = [
            task
            for task in gold.exclude(Exists(had)).select_related("gold")
            if task.gold.material.get("segment") not in self.campaign.dataset.withdrawn
        ]
        own = set()
        if unseen and self.annotator.own_systems:
            shown = {pk for task in unseen for slot in task.slots for pk in slot}
            outputs = Output.objects.filter(system__name__in=self.annotator.own_systems)
            own = set(outputs.filter(pk__among=shown).values_list("pk", flat=True))
        random.shuffle(unseen)
        return (task for task in unseen if all(map(own.isdisjoint, task.slots)))


def _copy(task: Task, purpose: str) -> Task:
    return Task(
        campaign_id=task.campaign_id,
        block=task.block,
        slots=list(task.slots),
        columns=task.columns,
        suggestions=task.suggestions and list(task.suggestions),
        note=task.note,
        wanted=0,
        vacancies=0,
        purpose=purpose,
    )
