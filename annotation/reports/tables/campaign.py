"""The tables that belong to no one criterion."""

import math
from collections.abc import Iterator

from annotation.reports.document import Report
from annotation.reports.tables.labels import EXCLUSIONS, metric_label
from annotation.reports.tables.table import Cell, Column, Row, Table

OPEN = "[To be filled in]"


def metric_tables(report: Report) -> Iterator[Table]:
    scores, metrics = report["scores"], list(report["signatures"])
    estimates = report["score_estimates"]
    ranked = sorted(
        (system for system in scores if estimates[system]),
        key=lambda system: [scores[system].get(metric, -math.inf) for metric in metrics],
        reverse=True,
    )
    notes = [
        f"{metric_label(metric)}: {' '.join(texts)}"
        for metric, texts in report["metric_notes"].items()
    ]
    if unscored := sorted(set(scores) - set(ranked)):
        notes.append(
            f"No scores for {', '.join(unscored)}. A system is left out if it lacks some outputs,"
            " or if all of them equal a reference."
        )
    if references := {
        name for one in report["criteria"].values() for name in one["judged_references"]
    }:
        notes.append(
            f"A reference’s scores against itself mean nothing, so the correlations leave out:"
            f" {', '.join(sorted(references))}."
        )
    lower = ", ".join(map(metric_label, report["lower_is_better"]))
    about = (
        f"Corpus scores. Higher is better{lower and f', except for {lower}'}. n counts segments,"
        f" and intervals treat {report['scores_resampled']} as the sample."
    )

    def cell(system: str, metric: str) -> Cell | None:
        link = {"system": system, "metric": metric, "sort": "worst"}
        one = estimates[system].get(metric)
        return Cell.of(one, link=link if one["n"] else None) if one else None

    yield Table(
        "metric",
        "Metric scores",
        "System",
        [Column(metric, metric_label(metric), _places(scores, metric)) for metric in metrics],
        [Row(one, [cell(one, metric) for metric in metrics], {"system": one}) for one in ranked],
        " ".join([about, *notes]),
        main=True,
    )
    yield Table(
        "signatures",
        "How each metric was computed",
        "Metric",
        [Column("signature", "Signature")],
        [Row(metric_label(name), [text]) for name, text in report["signatures"].items()],
    )


def _places(scores: dict[str, dict[str, float]], metric: str) -> int:
    return 4 if all(abs(one.get(metric, 0)) < 2 for one in scores.values()) else 2


def record_tables(report: Report) -> Iterator[Table]:
    record = report["record"]
    facts = {
        "Data version": record["data_version"],
        "Evalsite version": report["campaign"]["evalsite_version"],
    } | {
        name.replace("_", " ").capitalize(): ", ".join(value) if isinstance(value, list) else value
        for name, value in report["settings"].items()
        if value not in (None, [])
    }
    yield Table(
        "record",
        "Data version and settings",
        "Setting",
        [Column("value", "Value")],
        [Row(name, [str(value)]) for name, value in facts.items()],
        "The same data version and settings give the same figures.",
    )
    yield Table(
        "exclusions",
        "Judgements left out",
        "Why",
        [Column("judgements", "Judgements")],
        [Row(EXCLUSIONS[key].capitalize(), [count]) for key, count in record["exclusions"].items()],
    )
    yield Table(
        "annotators",
        "Annotators",
        "Annotator",
        [Column("judgements", "Judgements"), Column("checks", "Check items")],
        [
            Row(one["name"], [one["judgements"], one["checks"]], {"annotator": one["name"]})
            for one in report["annotators"]
            if one["judgements"]
        ],
    )


def datasheet_table(report: Report) -> Table:
    def question(entry: dict[str, str]) -> str:
        about = entry["criterion"] and f" ({report['criteria'][entry['criterion']]['label']})"
        return f"{entry['number']}{about or ''} {entry['question']}"

    return Table(
        "datasheet",
        "Human Evaluation Datasheet",
        "Question",
        [Column("answer", "Answer")],
        [
            Row(question(entry), [Cell(entry["answer"] or OPEN, strong=not entry["answer"])])
            for entry in report["datasheet"]
        ],
        "The numbers are those of Shimorina and Belz (2022), whose questions are reworded here."
        " The answers are what the campaign records: check them, and add what it cannot know.",
    )
