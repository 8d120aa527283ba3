"""Lists the tasks whose annotators disagree, worst first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q, QuerySet
from numpy.typing import NDArray

from annotation.models import Adjudication, Campaign
from annotation.reports.desk.answer_gaps import answer_gap
from annotation.reports.loading import column_chunks
from annotation.reports.snapshot import snapshot
from annotation.reports.stamp import JudgementsStamp, judgements_stamp

MOST_KEPT = 4  # campaigns, in each process
ROW = np.dtype([("task", np.int64), ("size", float), ("judgements", np.int32)])


class Disagreement(NamedTuple):
    task: int
    size: float
    judgements: int


class Disagreements(Sequence[Disagreement]):
    """Held in an array, because an object for each of a large campaign's would take tens of MB."""

    def __init__(self, rows: NDArray[Any]) -> None:
        self._rows = rows[np.lexsort((rows["task"], -rows["size"]))]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, at: Any) -> Any:
        found = self._rows[at].tolist()
        return [*map(Disagreement._make, found)] if isinstance(at, slice) else Disagreement(*found)


@dataclass(frozen=True)
class _Kept:
    rules: tuple[Any, ...]  # what changes which of the old judgements count, or their gaps
    judgements: JudgementsStamp
    rows: NDArray[Any]


_kept: dict[int, _Kept] = {}


@snapshot()
def disagreements(campaign: Campaign, adjudicated: bool = False) -> Disagreements:
    """A task that has a final answer is listed even if its annotators now agree, or are gone."""
    finals = Adjudication.objects.filter(task__campaign=campaign)
    settled = np.fromiter(finals.values_list("task", flat=True), np.int64)
    if not adjudicated:
        rows = _up_to_date(campaign)
        return Disagreements(rows[(rows["size"] > 0) & ~np.isin(rows["task"], settled)])
    rows = _measured(campaign, Q(assignment__task__adjudication__isnull=False))
    unjudged = [(task, 0, 0) for task in np.setdiff1d(settled, rows["task"])]
    return Disagreements(np.append(rows, np.array(unjudged, ROW)))


def _up_to_date(campaign: Campaign) -> NDArray[Any]:
    """An adjudicator asks again after every item, so only newly answered tasks are read again."""
    judgements, shared = campaign.judgements.all(), Q(assignment__task__wanted__gt=1)
    own = Campaign.objects.values_list("created_at", "recounts", "protocol_version")
    rules, now = own.get(pk=campaign.pk), judgements_stamp(judgements)
    kept = _kept.pop(campaign.pk, None)
    if kept and kept.rules == rules and _only_added_to(judgements, kept.judgements, now):
        added = judgements.filter(pk__gt=kept.judgements.last_id)
        changed = list(added.values_list("assignment__task", flat=True))
        fresh = _measured(campaign, shared & Q(assignment__task__pk__among=changed))
        rows = np.append(kept.rows[~np.isin(kept.rows["task"], changed)], fresh)
    else:
        rows = _measured(campaign, shared)
    _kept[campaign.pk] = _Kept(rules, now, rows)
    for oldest in list(_kept)[:-MOST_KEPT]:
        _kept.pop(oldest, None)
    return rows


def _only_added_to(judgements: QuerySet[Any], then: JudgementsStamp, now: JudgementsStamp) -> bool:
    return (
        judgements.filter(pk=then.last_id, key=then.last_key).exists()
        and then.total + judgements.filter(pk__gt=then.last_id).count() == now.total
    )


def _measured(campaign: Campaign, only: Q) -> NDArray[Any]:
    scored, questions = campaign.judgements.scored().filter(only), campaign.questions
    chunks = column_chunks(scored.order_by("assignment__task"), "assignment__task", "answers")
    judgements = chain.from_iterable(zip(*columns, strict=True) for columns in chunks)

    def rows() -> Iterator[Disagreement]:
        for task, own in groupby(judgements, itemgetter(0)):
            answers = [given for _, given in own]
            yield Disagreement(task, answer_gap(questions, answers), len(answers))

    return np.fromiter(rows(), ROW)
