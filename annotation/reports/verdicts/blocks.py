"""Which judgements come from whole blocks.

In part of a block, two systems with the same text always appear together and two with different
texts only sometimes. Counting such parts would make systems seem more alike than they are.
"""

from collections import Counter, defaultdict

import numpy as np

from annotation.models import Campaign, Output, Status
from annotation.reports.desk.progress import WANTED
from annotation.reports.loading import columns
from annotation.reports.rows import NONE, Codes, Mask, codes
from annotation.reports.verdicts.owners import Owners

RELAY = 0  # in place of an annotator's id, for a block that took several to finish
# If owners pass over this many blocks in a row, they do so whatever the texts are.
LONGEST_RUN = 20


class Blocks:
    """Its arrays have an entry for each scored judgement, as in `ScoredJudgements`."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        given = campaign.judgements.filter(
            superseded=False, status__in=[Status.SCORED, Status.FLAGGED]
        )
        where = [f"assignment__{name}" for name in ("task", "task__block", "task__imported")]
        status, *rest = columns(given.order_by("id"), "status", *where, "assignment__annotator")
        task, block, imported, annotator = map(codes, rest)
        scored = np.array([one == Status.SCORED for one in status], bool)
        self.block: Codes = block[scored]
        self.imported: Mask = imported[scored].astype(bool)
        self.annotator: Codes = annotator[scored]
        self._answered: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        # By block and annotator: their answers from the block's first to their latest.
        self._room: dict[tuple[int, int], int] = {}
        since: Counter[int] = Counter()
        for one, at, by in np.c_[task, block, annotator][imported == 0][::-1].tolist():
            self._answered[at][by].add(one)
            self._room[at, by] = since[by] = since[by] + 1
        self.owners = Owners(campaign, since)
        self._read_tasks()

    def are_whole(self, blocks: Codes) -> Mask:
        """Every screen has an answer from someone. A block without screens is like the one before.

        None is whole after the first that waits for a screen which an owner may not see. Otherwise
        owners would run ahead with just those blocks in which no text is like their own.
        """
        numbers, found, is_held_up = sorted(self._due), [], False
        for block in numbers:
            waiting = self._waiting(block)
            is_held_up |= any(waiting & barred for barred in self.owners.barred_by_team.values())
            found.append(not (waiting or is_held_up))
        place = np.searchsorted(numbers[1:], blocks, "right")
        return np.array(found or [False])[place]

    def sittings(self) -> Codes:
        """Ratings in a block are paired if they have the same code, and left out if it is `NONE`.

        The code is the annotator, if they answered every screen of the block that they may see.
        Failing that, it is `RELAY` once the screens that all its annotators may see are answered.
        """
        found: dict[tuple[int, int], int] = {}
        is_in_step, run = True, 0
        for block, by_annotator in sorted(self._answered.items()):
            due = self._due.get(block, set())
            barred = {one: due & self.owners.barred(one) for one in by_annotator}
            sittings = {one: one for one in by_annotator if due <= by_annotator[one] | barred[one]}
            is_seen_whole = any(not barred[one] for one in sittings)
            # Quotas cut long blocks more often than short ones, which have more equal texts.
            # Screens come in random order, so harshness is noise on those that anyone could get.
            if not sittings and self._waiting(block) <= set().union(*barred.values()):
                sittings = dict.fromkeys(by_annotator, RELAY)
            # Owners pass over a block with their own text on every screen, so it is never split.
            # It counts as often as the blocks around it are seen whole.
            if not any(map(due.issubset, self.owners.barred_by_team.values())):
                is_in_step, run = is_seen_whole, 0
            elif not is_in_step and (run := run + 1) <= LONGEST_RUN:
                continue
            found |= {(block, annotator): code for annotator, code in sittings.items()}
        pairs = zip(self.block.tolist(), self.annotator.tolist(), strict=True)
        return np.where(self.imported, self.annotator, codes(found.get(at, NONE) for at in pairs))

    def had_room(self) -> Mask:
        """Its annotator went on long enough to finish the block, had it been the longest.

        A cut block loses the systems hidden from an owner who helps to finish it. Leaving them out
        wherever a cut was possible keeps them from being judged mainly on short blocks.
        """
        longest = max(map(len, self._due.values()), default=0)
        pairs = zip(self.block.tolist(), self.annotator.tolist(), strict=True)
        return self.imported | (codes(self._room.get(at, 0) for at in pairs) >= longest)

    def _waiting(self, block: int) -> set[int]:
        return self._due.get(block, set()).difference(*self._answered.get(block, {}).values())

    def _read_tasks(self) -> None:
        tasks = self.campaign.tasks.filter(**WANTED, block__lte=max(self._answered, default=0))
        late = Output.objects.filter(
            system__dataset=self.campaign.dataset_id, system__first_block__gt=0
        )
        first_block = dict(late.values_list("pk", "system__first_block"))
        self._due: dict[int, set[int]] = defaultdict(set)
        for task, block, slots in zip(*columns(tasks, "pk", "block", "slots"), strict=True):
            # A late system's screen does not undo a block that was whole without it.
            if first_block.get(slots[0][0], 0) <= block:
                self._due[block].add(task)
