"""The tables of scores that metrics have narrowed."""

from collections.abc import Iterator
from typing import Any

from annotation.reports.prose.phrases import counted, joined, listed
from annotation.reports.tables.labels import metric_label
from annotation.reports.tables.table import Cell, Column, Row, Table


def tables(criterion: dict[str, Any]) -> Iterator[Table]:
    if (sharpened := criterion["sharpened"]) and sharpened["systems"]:
        yield _scores(criterion, sharpened)
        yield _savings(sharpened)


def why_not(criterion: dict[str, Any]) -> str | None:
    reason = (criterion["sharpened"] or {}).get("reason")
    return reason and f"Scores are not sharpened with metrics. {reason}"


def _scores(criterion: dict[str, Any], sharpened: dict[str, Any]) -> Table:
    rows = [
        Row(
            plain["name"],
            [
                Cell(plain["score"], plain["interval"]),
                *(one and Cell.of(one, n=None) for one in (sharp["score"], sharp["gap_to_next"])),
            ],
            link={"system": plain["name"]},
        )
        for plain, sharp in zip(criterion["systems"], sharpened["systems"], strict=True)
    ]
    columns = [
        Column("plain_score", "Plain score"),
        Column("sharpened_score", "Sharpened score"),
        Column("sharpened_gap", "Less the next system’s"),
    ]
    note = [
        sharpened["caution"],
        "Both estimate the human score. The sharpened one allows for how the judged outputs differ"
        f" from the rest, going by {listed(map(metric_label, sharpened['predictors']), 20)}.",
        _worth(sharpened["judgements_saved"]),
        criterion["sequential"] and "All these intervals are widened to allow for stopping early.",
        "Ranks and tests use the plain score.",
    ]
    return Table("sharpened", "Sharpened with metrics", "System", columns, rows, joined(note), True)


def _worth(saved: dict[str, int | None]) -> str:
    gaps = "" if saved["gaps"] is None else f", and {saved['gaps']:,} for the gaps between them"
    return f"That saves about {counted(saved['scores'] or 0, 'judgement')} for the scores{gaps}."


def _savings(sharpened: dict[str, Any]) -> Table:
    rows = [
        Row(label, [gain, sharpened["judgements"], sharpened["judgements_saved"][key]])
        for key, label in [("scores", "Scores"), ("gaps", "Gaps between systems")]
        if (gain := sharpened["gain"][key])
    ]
    columns = [
        Column("gain", "Gain"),
        Column("judgements", "Judgements made"),
        Column("judgements_saved", "Judgements saved"),
    ]
    note = (
        "The gain is the plain variance over the sharpened one. Saved judgements are those that"
        " plain intervals would still need to be as narrow."
    )
    return Table("sharpening", "What sharpening saved", "Estimate", columns, rows, note)
