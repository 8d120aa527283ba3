"""What each annotator is owed."""

from collections.abc import Callable, Iterator
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from django.db.models import Count, Q

from annotation.errors import InputError
from annotation.formats.spreadsheet import csv_chunks, xlsx_chunks
from annotation.models import Campaign
from annotation.models.work import TRAINING
from annotation.reports.desk.progress import LIVE
from annotation.reports.exports.downloads import Download, check_format, own_file
from annotation.reports.snapshot import snapshot

WRITERS: dict[str, Callable[[Any], Iterator[str] | Iterator[bytes]]] = {
    "csv": csv_chunks,
    "xlsx": xlsx_chunks,
}
UNITS = ("hour", "item")
HIGHEST_RATE = 10**9
HEADINGS = [
    *("annotator", "name", "participant_id", "excluded", "checks"),
    *("answers", "training_answers", "skipped", "active_hours", "rate", "per", "amount"),
]


def payment_sheet(campaign: Campaign, rate: Decimal, per: str, format: str) -> Download:
    check_format(format, WRITERS)
    if per not in UNITS:
        raise InputError("A rate is per hour or per item.")
    if not (rate.is_finite() and 0 <= rate <= HIGHEST_RATE):
        raise InputError(f"A rate is a number from 0 to {HIGHEST_RATE:,}.")
    with snapshot():
        rows = [HEADINGS, *_rows(campaign, rate, per)]
    return own_file(f"{campaign.name}-pay", format, WRITERS[format](rows))


def _rows(campaign: Campaign, rate: Decimal, per: str) -> Iterator[list[Any]]:
    """A screen that was ever answered counts once, whatever became of the answer."""

    def screens(**conditions: Any) -> Count:
        return Count("assignment", distinct=True, filter=Q(**conditions))

    by_annotator = campaign.judgements.filter(**LIVE).values_list("assignment__annotator")
    counts = by_annotator.annotate(
        given=screens(flag=""),
        training=screens(flag="", assignment__task__purpose__in=TRAINING),
        seen=screens(),
    )
    screens_of = {pk: rest for pk, *rest in counts}
    people = campaign.invited_annotators.filter(simulated=False)
    for pk, *who, seconds in people.values_list(
        "pk",
        "name",
        "label",
        "participant__platform_id",
        "excluded",
        "assessment__verdict",
        "active_seconds",
    ):
        answers, training, seen = screens_of.get(pk, (0, 0, 0))
        owed = rate * answers if per == "item" else rate * Decimal(f"{seconds:.3f}") / 3600
        amount = owed.quantize(Decimal("0.01"), ROUND_HALF_UP)
        yield [*who, answers, training, seen - answers, round(seconds / 3600, 4), rate, per, amount]
