"""How often each tie between equal outputs counts.

Nobody sees these ties. They count as often as their block has been judged, for counting them all
at once would swamp the real answers of a half-finished campaign.
"""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count, Max

from annotation.models import Campaign


class Tie(NamedTuple):
    task: int
    outputs: list[int]
    times: int
    imported: bool
    block: int


def counted_ties(campaign: Campaign, annotators: list[int] | None = None) -> list[Tie]:
    """With `annotators`, only their judgements count."""
    ties = campaign.tasks.filter(derived_tie=True, withdrawn=False, resting=False).order_by("pk")
    ties = ties.exclude(assignments__annotator__excluded=True)  # one from an imported screen
    rows = list(ties.values_list("pk", "slots", "block", "imported"))
    drawn_here = any(not imported for *_, imported in rows)
    rounds = _rounds_by_block(campaign, annotators) if drawn_here else {}
    counted = [
        Tie(task, slots[0], 1 if imported else rounds[block], imported, block)
        for task, slots, block, imported in rows
    ]
    if annotators is not None and (from_files := [tie for tie in counted if tie.imported]):
        counted = [tie for tie in counted if not tie.imported]
        counted += _share_of(from_files, campaign, set(annotators))
    return [tie for tie in counted if tie.times]


def _share_of(ties: list[Tie], campaign: Campaign, annotators: set[int]) -> list[Tie]:
    """A file has a tie each time that someone saw the text, so these people keep their own.

    Of a text that nobody saw, they keep as large a share as they have of all that was seen.
    """
    seen: Counter[frozenset[int]] = Counter()
    own: Counter[frozenset[int]] = Counter()
    scored = campaign.judgements.scored().filter(assignment__task__imported=True)
    for annotator, slots in scored.values_list("assignment__annotator", "assignment__task__slots"):
        seen.update(map(frozenset, slots))
        if annotator in annotators:
            own.update(map(frozenset, slots))
    usual = own.total() / max(seen.total(), 1)
    times = Counter(frozenset(tie.outputs) for tie in ties)
    return [
        tie._replace(times=round(times[text] * (own[text] / seen[text] if seen[text] else usual)))
        for text, tie in {frozenset(tie.outputs): tie for tie in ties}.items()
    ]


def _rounds_by_block(campaign: Campaign, annotators: list[int] | None) -> dict[int, int]:
    scored = campaign.judgements.scored().filter(assignment__task__imported=False)
    if annotators is not None:
        scored = scored.filter(assignment__annotator__in=annotators)
    by_task = scored.values_list("assignment__task__block", "assignment__task").annotate(
        Count("pk")
    )
    tasks = campaign.tasks.laid_out().filter(withdrawn=False, resting=False)
    wanted = dict(tasks.values_list("block").annotate(Max("wanted")))
    rounds = dict.fromkeys(tasks.filter(derived_tie=False).values_list("block", flat=True), 0)
    for block, _, count in by_task:
        rounds[block] = max(rounds[block], count)
    # A block whose outputs are all equal has no screen, so it keeps step with the one before it.
    if not rounds:
        return dict.fromkeys(wanted, 0)
    pace = min(rounds)
    for block in sorted(wanted):
        if block in rounds:
            pace = block
        else:
            finished = rounds[pace] == wanted[pace]
            rounds[block] = wanted[block] if finished else min(wanted[block], rounds[pace])
    return rounds
