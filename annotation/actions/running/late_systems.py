"""Gives a system its share of the work in a campaign that has started."""

import random
from collections import defaultdict
from dataclasses import dataclass, field

from django.db import transaction

from annotation.actions import audit, bulk
from annotation.actions.running import sharing
from annotation.actions.work import places, recounting
from annotation.errors import ConflictError, InputError
from annotation.models import Assignment, Campaign, Output, State, System, Task
from annotation.protocols.layout import late_screens, opponents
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
Text = tuple[str | None, ...]  # a system's, for each segment of a unit


@dataclass
class Unit:
    """A segment or document, with the tasks that show it."""

    segments: tuple[int, ...]
    tasks: list[Task] = field(default_factory=list)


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
    recounting.recount(campaign, sharing.mark_conflicts(campaign))
    audit.record(campaign, "Added a system to the work", note=name)
    return sum(task.vacancies for task in layout.new)


class _Layout:
    """`shared` are the tasks that already rate one of the system's texts. `new` are the rest."""

    def __init__(self, campaign: Campaign, protocol: Protocol, system: System) -> None:
        self.protocol, self.system = protocol, system.pk
        self.shared: list[Task] = []
        self.new: list[Task] = []
        rivals = campaign.dataset.contestants.filter(has_tasks=True).values_list("pk", flat=True)
        self.systems = [*rivals, system.pk]
        rows = Output.objects.filter(system__in=self.systems, text__isnull=False)
        found = list(zip(*columns(rows, "pk", "segment", "system", "text"), strict=True))
        self.ids = {(segment, system): pk for pk, segment, system, _ in found}
        self.segment = {pk: segment for pk, segment, _, _ in found}
        self.text = {pk: text for pk, _, _, text in found}

        tasks = list(campaign.tasks.filter(imported=False, purpose="").order_by("block", "pk"))
        given = Assignment.objects.pooled().filter(annotator__campaign=campaign)
        self.begun = set(given.filter(task__imported=False).values_list("task__block", flat=True))
        self.last_block = tasks[-1].block if tasks else -1
        self.chance = random.Random(f"{campaign.seed} {system.name}")
        self.draws = opponents(len(self.systems) - 1, protocol.outputs - 1, self.chance)
        for unit in self._units(tasks):
            self._add(unit)

    def _units(self, tasks: list[Task]) -> list[Unit]:
        by_segments = defaultdict(list)
        for task in tasks:
            # Another tool's screens may also hold its tutorial and check items.
            if all(slot[0] in self.segment for slot in task.slots):
                rows = task.slots[:: task.columns]
                by_segments[tuple(self.segment[slot[0]] for slot in rows)].append(task)
        return [Unit(*one) for one in by_segments.items()]

    def _add(self, unit: Unit) -> None:
        texts = [self._text_of(system, unit) for system in self.systems]
        if (own := texts[-1]) is None:
            return
        on_screens = []
        for task in (one for one in unit.tasks if not one.derived_tie):
            by_column = [task.slots[at :: task.columns] for at in range(task.columns)]
            shown = [tuple(self.text[slot[0]] for slot in column) for column in by_column]
            on_screens.append(set(shown))
            if own in shown and not self.protocol.compares:
                for slot, segment in zip(by_column[shown.index(own)], unit.segments, strict=True):
                    slot.append(self.ids[segment, self.system])
                self.shared.append(task)
        drawn = next(self.draws) if self.protocol.compares else None
        screens = late_screens(texts, on_screens, drawn)
        first = unit.tasks[0]
        block, wanted = first.block, max(task.wanted for task in unit.tasks)
        # A tie counts as often as its block was judged, so in a begun one it would count too soon.
        if screens and self.protocol.compares and block in self.begun:
            block = self.last_block = self.last_block + 1
        for screen in screens:
            is_tie = self.protocol.compares and len(screen) == 1
            self.new.append(
                Task(
                    block=block,
                    position=self.chance.choice(unit.tasks).position,
                    slots=[
                        [self.ids[segment, self.systems[at]] for at in column]
                        for segment in unit.segments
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

    def _text_of(self, system: int, unit: Unit) -> Text | None:
        ids = [self.ids.get((segment, system)) for segment in unit.segments]
        return None if None in ids else tuple(map(self.text.get, ids))
