"""Chooses the judgements that a verdict may rest on, and hands them to `metrics.planning`."""

from itertools import combinations

import numpy as np

from annotation.protocols.goal import Goal
from annotation.protocols.preference import Preference
from annotation.protocols.question import RatingQuestion
from annotation.reports.observations import Observations
from annotation.reports.rows import NONE, Codes, Mask, codes
from annotation.reports.ties import counted_ties
from annotation.reports.verdicts.blocks import RELAY, Blocks
from metrics.planning import verdicts
from metrics.resampling import encode


class Evidence:
    """`systems` are those that have work or judgements, and arrays are in their order."""

    def __init__(self, question: RatingQuestion | Preference, observations: Observations) -> None:
        self.question, self._seen = question, observations.final
        campaign = observations.campaign
        self.unit = campaign.protocol.unit if campaign.protocol else "segment"
        self._blocks = Blocks(campaign)
        stored = {one.name: one for one in campaign.dataset.contestants}
        self._stored = [stored[name] for name in observations.systems]
        self._first_blocks = codes(one.first_block for one in self._stored)
        self.late: list[str] = []  # systems of which some judgements are left out
        self.hidden: list[str] = []  # systems of which owners' ratings are left out
        self.waits_for_others = False  # than owners, to answer the comparisons that those skip
        self.judgements = 0
        if isinstance(question, Preference):
            self._read_preferences(question)
        else:
            self._read_ratings(question)

    def verdict(self, goal: Goal) -> verdicts.Verdict | None:
        """None if there is nothing to compare."""
        if len(self.systems) < 2 or (goal.baseline and goal.baseline not in self.systems):
            return None
        baseline = self.systems.index(goal.baseline) if goal.baseline else None
        margin = goal.margin_for(self.question)
        return verdicts.verdict(self.gaps, verdicts.Goal(goal.aim, margin, baseline))

    @property
    def units_by_name(self) -> dict[str, int]:
        return dict(zip(self.systems, self.units.tolist(), strict=False))

    def in_judgements(self, values: int) -> int:
        """Screens for that many ratings or comparisons, at the rate so far."""
        return max(round(values * self.judgements / max(self._values, 1)), 1) if values else 0

    def _read_ratings(self, question: RatingQuestion) -> None:
        """A line for each segment and sitting, so that harshness cancels in the gaps."""
        ratings = self._seen.ratings(question)
        row, system = self._seen.credited(ratings.slot)
        position, judgement = self._choose_systems(system), ratings.judgement[row]
        sitting = self._blocks.sittings()[judgement]
        kept = (sitting != NONE) & self._in_time(judgement, system)
        kept &= self._in_plain_view(judgement, system, sitting)
        rows, system = ratings[row[kept]], position[system[kept]]
        place = rows.segment * (sitting.max(initial=0) + 1) + sitting[kept]
        _, first, line = np.unique(place, return_index=True, return_inverse=True)
        sums, counts = np.zeros((2, len(first), len(self.systems)))
        np.add.at(sums, (line, system), rows.value)
        np.add.at(counts, (line, system), 1)
        segment = rows.segment[first]
        self.gaps = verdicts.Gaps.of_ratings(
            sums / np.where(counts, counts, np.nan),
            higher_is_better=question.higher_is_better,
            bounds=question.bounds,
            sizes=1 / np.bincount(segment)[segment],
            unit=drawn_units(self._seen, segment),
        )
        self._count(drawn_units(self._seen, rows.segment), system)
        self.judgements = len(np.unique(rows.judgement))
        self._values = len(np.unique(rows.segment * len(self.systems) + system))

    def _read_preferences(self, question: Preference) -> None:
        judged = self._seen.comparisons(question)
        row, first = self._seen.credited(judged.first)
        again, second = self._seen.credited(judged.second[row])
        rows, pair = judged[row[again]], np.array([first[again], second])
        tied, tied_segment, counts = self._ties()
        position = self._choose_systems(np.r_[*pair, *tied])
        is_whole = self._blocks.imported | self._blocks.are_whole(self._blocks.block)
        kept = is_whole[rows.judgement] & self._in_time(rows.judgement, pair[0])
        kept &= self._in_time(rows.judgement, pair[1])
        rows, pair = rows[kept], position[np.c_[pair[:, kept], tied[:, counts]]]
        unit = drawn_units(self._seen, np.r_[rows.segment, tied_segment[counts]])
        outcome = np.r_[rows.outcome.astype(float), np.zeros(counts.sum())]
        self.gaps = verdicts.Gaps.of_preferences(pair[0], pair[1], outcome, unit, len(self.systems))
        self.waits_for_others = bool(self._blocks.owners.barred_by_team)
        self._count(np.r_[unit, unit], pair.ravel())
        self.judgements, self._values = len(np.unique(rows.judgement)), len(unit)

    def _ties(self) -> tuple[Codes, Codes, Mask]:
        """Between equal outputs: both systems, the segment, and whether the tie's block counts."""
        seen = self._seen
        people = seen.scored.annotator_codes.items()
        chosen = [pk for pk, code in people if seen.chosen_annotators[code]]
        ties = counted_ties(seen.campaign, None if seen.chosen_annotators.all() else chosen)
        rows = [(tie, pair) for tie in ties for pair in [*combinations(tie.outputs, 2)] * tie.times]
        system, segment, kept = seen.placed(pair for _, pair in rows)
        block, imported = (
            codes(tie.block for tie, _ in rows),
            codes(tie.imported for tie, _ in rows),
        )
        in_time = (block >= self._first_blocks[system]).all(axis=0)
        counts = (imported > 0) | (in_time & self._blocks.are_whole(block))
        return system[:, kept], segment[kept], counts[kept]

    def _count(self, unit: Codes, system: Codes) -> None:
        size = max(len(self.systems), 1)
        self.units = np.bincount(np.unique(unit * size + system) % size, minlength=size)

    def _choose_systems(self, judged: Codes) -> Codes:
        """Return each system's position among those chosen."""
        chosen = np.array([one.has_tasks for one in self._stored], bool)
        chosen[judged] = True
        self.systems = [one.name for one, takes in zip(self._stored, chosen, strict=True) if takes]
        return np.where(chosen, np.cumsum(chosen) - 1, NONE)

    def _in_time(self, judgement: Codes, system: Codes) -> Mask:
        """Leaves out a late system in the blocks that were begun without it.

        There it is credited at once wherever it equals a rival, and so would seem to equal them.
        """
        first_block = self._first_blocks[system]
        kept = self._blocks.imported[judgement] | (self._blocks.block[judgement] >= first_block)
        self.late = sorted(
            {*self.late, *(self._stored[at].name for at in np.unique(system[~kept]))}
        )
        return kept

    def _in_plain_view(self, judgement: Codes, system: Codes, sitting: Codes) -> Mask:
        """A system that is hidden from an owner counts only in blocks that someone else did alone.

        The owner sees it just where it differs from their own, which may be where it is worst.
        """
        blocks, names = self._blocks, self._seen.systems
        hidden = blocks.owners.hidden()
        kept = ~np.isin(names, [*set().union(*hidden.values())])[system]
        if kept.all():
            return kept
        kept |= (sitting != RELAY) & blocks.had_room()[judgement]
        annotator, is_unfair = blocks.annotator[judgement], np.zeros_like(kept)
        for owner, theirs in hidden.items():
            is_unfair |= (annotator == owner) & np.isin(names, [*theirs])[system]
        self.hidden = [names[at] for at in np.unique(system[is_unfair])]
        return kept & ~is_unfair


def drawn_units(observations: Observations, segment: Codes) -> Codes:
    """What the order of work drew: segments, or documents where screens show whole ones."""
    protocol = observations.campaign.protocol
    is_whole = protocol and protocol.unit == "document"
    documents = observations.segments.documents_of(segment) if is_whole else None
    return encode(segment if documents is None else documents)


def gap_interval(verdict: verdicts.Verdict, system: int, rival: int) -> tuple[float, float] | None:
    low, high = float(verdict.low[system, rival]), float(verdict.high[system, rival])
    return (low, high) if verdict.units[system, rival] and np.isfinite(high - low) else None
