"""Decides which outputs meet on a screen, in which order the work is done, and how often."""

import math
import random
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from annotation.protocols.design import Design
from annotation.protocols.protocol import Protocol
from metrics.planning.order import balanced_order

Column = list[int]  # the systems, by index, that share one text


class PlannedTask(NamedTuple):
    block: int
    unit: int
    columns: list[Column]
    wanted: int
    derived_tie: bool


class Stratum(NamedTuple):
    """What the order of work is balanced on."""

    domain: str = ""
    document: str = ""
    length: int = 0


def plan_tasks(
    texts: Mapping[int, Sequence[Hashable]],
    protocol: Protocol,
    design: Design,
    seed: int,
    strata: Mapping[int, Stratum] | None = None,
) -> Iterator[PlannedTask]:
    """Lay out one block per unit: a segment or a document, with each system's text or None.

    Blocks come in random order, so that the finished part is always a random sample, which is
    balanced on the units' `strata`.
    """
    chance = random.Random(seed)
    units = _in_order({unit: strata[unit] if strata else Stratum() for unit in texts}, chance)
    draws = _draws(max(map(len, texts.values()), default=0), protocol.outputs, chance)
    compares = protocol.compares
    for block, unit in enumerate(units):
        columns, wanted = equal_columns(texts[unit]), wanted_in(block, design)
        if compares:
            screens = comparison_screens(columns, next(draws))
        else:
            screens = _deal(columns, protocol.outputs, chance)
        # Task ids are sent to annotators, so their order must say nothing about systems.
        chance.shuffle(screens)
        for screen in screens:
            yield PlannedTask(block, unit, screen, wanted, compares and len(screen) == 1)


def screens_of(
    texts: Mapping[int, Hashable], protocol: Protocol, chance: random.Random
) -> list[list[Column]]:
    """One unit's screens for just these systems."""
    columns = _columns_of(texts)
    if protocol.compares:
        return comparison_screens(columns, _deal(list(texts), protocol.outputs, chance))
    return _deal(columns, protocol.outputs, chance)


def screens_for_pairs(
    texts: Mapping[int, Hashable], pairs: Sequence[tuple[int, int]], chance: random.Random
) -> list[list[Column]]:
    """One unit's screens for some of these pairs, at most as many as a planned block has."""
    rivals: dict[tuple[int, Hashable], Column] = defaultdict(list)  # that one screen can serve
    ties = []
    for first, second in chance.sample(pairs, min(len(pairs), len(texts) // 2)):
        if texts[first] == texts[second]:
            ties.append([[first, second]])
        else:
            rivals[first, texts[second]].append(second)
    return ties + [[[first], sorted(equal)] for (first, _), equal in rivals.items()]


def _columns_of(texts: Mapping[int, Hashable]) -> list[Column]:
    systems = list(texts)
    return [[systems[at] for at in column] for column in equal_columns(list(texts.values()))]


def opponents(systems: int, most: int, chance: random.Random) -> Iterator[list[int]]:
    """For each unit, whom a late system meets. It meets all about equally often."""
    while True:
        ring = chance.sample(range(systems), systems)
        for start in range(max(systems, 1)):
            yield (ring[start:] + ring[:start])[:most]


def wanted_in(block: int, design: Design) -> int:
    """Spread double judgements evenly from the first block on, so agreement shows early."""
    doubled = block * design.overlap % 100 < design.overlap
    return max(design.judgements_per_item, 1 + doubled)


def _in_order(strata: Mapping[int, Stratum], chance: random.Random) -> list[int]:
    if not (units := sorted(strata)):
        return []
    domains, documents, lengths = zip(*map(strata.__getitem__, units), strict=True)
    generator = np.random.default_rng(chance.getrandbits(64))
    return [units[at] for at in balanced_order(domains, documents, lengths, generator).tolist()]


def equal_columns(texts: Sequence[Hashable]) -> list[Column]:
    """One for each different text. A system without a text is in none."""
    columns = defaultdict(list)
    for system, text in enumerate(texts):
        if text is not None:
            columns[text].append(system)
    return list(columns.values())


def _deal[Member](
    members: Sequence[Member], most: int, chance: random.Random
) -> list[list[Member]]:
    """Deal at random into as few groups as will do, of nearly equal size."""
    if most == 1:
        return [[member] for member in members]
    shuffled = chance.sample(members, len(members))
    groups = math.ceil(len(members) / most)
    return [shuffled[start::groups] for start in range(groups)]


def comparison_screens(columns: list[Column], groups: list[list[int]]) -> list[list[Column]]:
    """A screen for each group's different texts. A single column stands for a tie.

    A screen counts only for the systems that were drawn for it. Crediting all that share a text
    would sample a pair more often on the segments where many systems agree.
    """
    screens = []
    for group in groups:
        met = [drawn for column in columns if (drawn := [one for one in column if one in group])]
        if len(met) > 1:
            screens.append(met)
        screens += [[equal] for equal in met if len(equal) > 1]
    return screens


def _draws(systems: int, most: int, chance: random.Random) -> Iterator[list[list[int]]]:
    """For each block, the groups of systems to compare. A system is in at most one."""
    while most != 2:
        yield _deal(range(systems), most, chance)
    while True:
        # A round robin meets every pair once. With an odd number, the one facing -1 sits out.
        ring = [*chance.sample(range(systems), systems), *[-1] * (systems % 2)]
        for _ in range(len(ring) - 1):
            facing = zip(ring[: len(ring) // 2], reversed(ring), strict=False)
            yield [list(pair) for pair in facing if -1 not in pair]
            ring.insert(1, ring.pop())
