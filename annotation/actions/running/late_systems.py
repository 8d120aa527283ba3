"""Gives a system its share of the work in a campaign that has started."""

import random
from collections import defaultdict

from django.db import transaction

from annotation.actions import audit, bulk
from annotation.actions.running.own_systems import mark_conflicts
from annotation.actions.work import places, recounting
from annotation.errors import ConflictError, InputError
from annotation.models import Assignment, Campaign, Output, State, System, Task
from annotation.protocols.layout import Column, comparison_screens, equal_columns, opponents
from annotation.protocols.protocol import Protocol
from annotation.reports.loading import columns

FIELDS = (
    "block",
    "position",
    "slots",
    "columns",
    "wanted",
    "vacancies",
    "derived_tie",
    "withdrawn",
    "reserve",
)
Unit = tuple[int, ...]  # the segments on one screen: one, or a document's
Text = tuple[str | None, ...]  # a system's, for each segment of a unit


def waiting_systems(campaign: Campaign) -> list[System]:
    """Those that have texts, but are on no screen."""
    if campaign.state == State.DRAFT:
        return []
    with_text = Output.objects.filter(system__in=campaign.dataset.contestants, text__isnull=False)
    systems = campaign.dataset.contestants.filter(derived=False, pk__in=with_text.values("system"))
    return list(systems.filter(has_tasks=False))


@transaction.atomic
def add_system(campaign: Campaign, name: str) -> int:
    """Return how many more judgements are wanted."""
    campaign = places.lock_everyone(campaign.pk)
    if campaign.state == State.DRAFT or campaign.protocol is None:
        raise ConflictError(f"{campaign.name} is a draft. Starting it lays out all its systems.")
    system = next((one for one in waiting_systems(campaign) if one.name == name), None)
    if system is None:
        raise InputError(f"“{name}” is not a system that has texts and no work yet.")
    layout = _Layout(campaign, campaign.protocol, system)
    Task.objects.bulk_update(layout.shared, ["slots"], 500)
    rows = ([getattr(task, one) for one in FIELDS] for task in layout.new)
    bulk.insert(Task, FIELDS, rows, campaign=campaign)
    first_block = max(layout.begun, default=-1) + 1
    System.objects.filter(pk=system.pk).update(has_tasks=True, first_block=first_block)
    recounting.recount(campaign, mark_conflicts(campaign))
    audit.record(campaign, "Added a system to the work", note=name)
    return sum(task.vacancies for task in layout.new)


class _Layout:
    """`shared` are the tasks that already rate one of the system's texts. `new` are the rest."""

    def __init__(self, campaign: Campaign, protocol: Protocol, system: System) -> None:
        self.shared: list[Task] = []
        self.new: list[Task] = []
        rivals = campaign.dataset.contestants.filter(has_tasks=True).values_list("pk", flat=True)
        self.systems = [*rivals, system.pk]
        self.late = len(self.systems) - 1  # the new system's place among them
        rows = Output.objects.filter(system__in=self.systems, text__isnull=False)
        found = list(zip(*columns(rows, "pk", "segment", "system", "text"), strict=True))
        self.ids = {(segment, system): pk for pk, segment, system, _ in found}
        self.segment = {pk: segment for pk, segment, _, _ in found}
        self.text = {pk: text for pk, _, _, text in found}

        tasks = list(campaign.tasks.laid_out().order_by("block", "pk"))
        given = Assignment.objects.pooled().filter(annotator__campaign=campaign)
        self.begun = set(given.filter(task__imported=False).values_list("task__block", flat=True))
        self.last_block = tasks[-1].block if tasks else -1
        self.chance = random.Random(f"{campaign.seed} {system.name}")
        self.draws = opponents(self.late, protocol.outputs - 1, self.chance)
        lay_out = self._compare if protocol.compares else self._rate
        for unit, its_tasks in self._units(tasks).items():
            texts = [self._text_of(one, unit) for one in self.systems]
            if texts[self.late] is not None:
                lay_out(unit, its_tasks, texts)

    def _units(self, tasks: list[Task]) -> dict[Unit, list[Task]]:
        found = defaultdict(list)
        for task in tasks:
            # Another tool's screens may also hold its tutorial and check items.
            if all(slot[0] in self.segment for slot in task.slots):
                rows = task.slots[:: task.columns]
                found[tuple(self.segment[slot[0]] for slot in rows)].append(task)
        return found

    def _text_of(self, system: int, unit: Unit) -> Text | None:
        ids = [self.ids.get((segment, system)) for segment in unit]
        return None if None in ids else tuple(map(self.text.get, ids))

    def _rate(self, unit: Unit, tasks: list[Task], texts: list[Text | None]) -> None:
        """It joins every screen that shows its text already, or else gets one of its own."""
        is_shown = False
        for task in tasks:
            by_column = [task.slots[at :: task.columns] for at in range(task.columns)]
            shown = [tuple(self.text[slot[0]] for slot in column) for column in by_column]
            if (own := texts[self.late]) and own in shown:
                for slot, segment in zip(by_column[shown.index(own)], unit, strict=True):
                    slot.append(self.ids[segment, self.systems[self.late]])
                self.shared.append(task)
                is_shown = True
        if not is_shown:
            screen = [column for column in equal_columns(texts) if self.late in column]
            self._add(unit, tasks, screen, tasks[0].block)

    def _compare(self, unit: Unit, tasks: list[Task], texts: list[Text | None]) -> None:
        screens = comparison_screens(equal_columns(texts), [[*next(self.draws), self.late]])
        block = tasks[0].block
        # A tie counts as often as its block was judged, so in a begun one it would count too soon.
        if screens and block in self.begun:
            block = self.last_block = self.last_block + 1
        for screen in screens:
            self._add(unit, tasks, screen, block, is_tie=len(screen) == 1)

    def _add(
        self, unit: Unit, tasks: list[Task], screen: list[Column], block: int, is_tie: bool = False
    ) -> None:
        """A new task is set up like the unit's other `tasks`."""
        first, wanted = tasks[0], max(task.wanted for task in tasks)
        self.new.append(
            Task(
                block=block,
                position=self.chance.choice(tasks).position,
                slots=[
                    [self.ids[segment, self.systems[at]] for at in column]
                    for segment in unit
                    for column in screen
                ],
                columns=len(screen),
                wanted=wanted,
                vacancies=0 if is_tie or first.withdrawn else wanted,
                derived_tie=is_tie,
                withdrawn=first.withdrawn,
                reserve=first.reserve,
            )
        )
