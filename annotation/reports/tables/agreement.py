"""The tables of how far annotators agree on one criterion."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from annotation.reports.document import Report
from annotation.reports.tables.table import Cell, Column, Row, Table

COLUMNS = {
    column.key: column
    for column in [
        Column("alpha", "Krippendorff’s α"),
        Column("wmt_kappa", "WMT’s κ"),
        Column("raw_agreement", "Same answer", 0, percent=True),
        Column("character_f1", "Same characters, F1"),
        Column("severity_f1", "With the same severity, F1"),
        Column("category_f1", "With the same category, F1"),
        Column("fleiss_kappa", "Fleiss’ κ"),
        Column("scott_pi", "Scott’s π"),
        Column("cohen_kappa", "Cohen’s κ"),
        Column("cohen_kappa_linear", "Cohen’s κ, linear weights"),
        Column("cohen_kappa_quadratic", "Cohen’s κ, quadratic weights"),
    ]
}
KAPPAS = ["fleiss_kappa", "cohen_kappa", "cohen_kappa_linear", "cohen_kappa_quadratic"]
MOST_NAMED_ANSWERS = 6
DISPUTED = {"sort": "annotators"}


def tables(criterion: dict[str, Any], report: Report) -> Iterator[Table]:
    between, within, details = (
        criterion[key] for key in ("agreement", "repeats", "agreement_details")
    )
    overall: list[tuple[str, dict[str, Any], Any]] = [("Between annotators", between, DISPUTED)]
    if within["alpha"]["n"]:
        strayed = {"segment": details["repeated_segments"]}
        overall.append(("Within one, on repeats", within, strayed if strayed["segment"] else None))
    rated = "the error penalties" if criterion["kind"] == "spans" else "the answers"
    yield _table(
        "agreement",
        "Overall agreement",
        "Agreement",
        overall,
        f"α treats {rated} as {criterion['agreement_level']}: 1 is perfect agreement, and 0 is"
        " chance. n counts the items that were judged more than once.",
        [key for key in between if key not in KAPPAS],
        main=True,
    )
    if not between["alpha"]["n"] and not within["alpha"]["n"]:
        return
    yield _table(
        "kappas",
        "Fleiss’ and Cohen’s κ",
        "Agreement",
        overall,
        "Without weights, only equal answers agree, which is harsh on a fine scale. Cohen’s κ is"
        " the mean over pairs of annotators, weighted by their shared items, which n adds up.",
        KAPPAS,
    )
    if details["categories"]:
        yield _categories(details["categories"])
    yield _by_annotator(
        "annotator_agreement",
        "Each annotator against the rest",
        details["annotators"],
        "Each one’s answers, paired with the others’ on the same items. Lowest α first.",
    )
    pairs = details["pairs"]
    some = f"Of {details['pair_count']:,} pairs, the {len(pairs)} that share most items."
    yield _table(
        "pair_agreement",
        "Each pair of annotators",
        "Annotators",
        [
            (" and ".join(one["annotators"]), one, DISPUTED | {"annotator": one["annotators"]})
            for one in pairs
        ],
        "Those that share most items come first." if len(pairs) == details["pair_count"] else some,
    )
    yield _by_annotator(
        "repeat_agreement",
        "Each annotator on repeats",
        details["repeats"],
        "Agreement with their own earlier answers. Lowest α first.",
    )
    yield _disputed(details["disputed"])


def _table(
    key: str,
    title: str,
    subject: str,
    rows: list[tuple[str, dict[str, Any], Any]],
    note: str,
    statistics: list[str] | None = None,
    main: bool = False,
) -> Table:
    """Each row has a name, its estimates, and a link."""
    shown = [one for one in COLUMNS if one in (statistics or (rows[0][1] if rows else ()))]
    return Table(
        key,
        title,
        subject,
        [COLUMNS[one] for one in shown],
        [
            Row(name, [Cell.of(figures[one]) if one in figures else None for one in shown], link)
            for name, figures, link in rows
        ],
        note,
        main,
    )


def _by_annotator(key: str, title: str, annotators: list[dict[str, Any]], note: str) -> Table:
    ordered = sorted(annotators, key=lambda one: (one["alpha"]["value"] is None, _alpha(one)))
    rows = [(one["name"], one, {"annotator": one["name"]}) for one in ordered]
    return _table(key, title, "Annotator", rows, note)


def _alpha(figures: dict[str, Any]) -> float:
    return figures["alpha"]["value"] or 0


def _categories(categories: list[dict[str, Any]]) -> Table:
    return Table(
        "category_agreement",
        "Agreement on each category",
        "Category",
        [Column("spans", "Spans"), COLUMNS["character_f1"], Column("alpha", "Found at all, α")],
        [
            Row(
                one["name"] or "No category",
                [one["spans"], Cell.of(one["character_f1"]), Cell.of(one["alpha"])],
                DISPUTED | ({"category": one["name"]} if one["name"] else {}),
            )
            for one in categories
        ],
        "α is about whether an output has any error of the category, wherever it was marked.",
    )


def _disputed(items: list[dict[str, Any]]) -> Table:
    return Table(
        "disputed",
        "The most disputed items",
        "Item",
        [Column("answers", "Answers"), Column("gap", "Mean gap")],
        [
            Row(
                f"Segment {one['id']}: "
                + " against ".join(map(" = ".join, filter(None, [one["systems"], one["against"]]))),
                [_answers(one), Cell(one["gap"], n=len(one["answers"]))],
                {"segment": one["segment"]},
            )
            for one in items
        ],
        "The gap is the mean distance between two annotators’ answers.",
    )


def _answers(item: dict[str, Any]) -> str:
    def said(value: float) -> str:
        return ("second", "tie", "first")[int(value) + 1] if item["against"] else f"{value:.4g}"

    answers = {name: said(value) for name, value in item["answers"].items()}
    if len(answers) <= MOST_NAMED_ANSWERS:
        return ", ".join(f"{name}: {answer}" for name, answer in answers.items())
    counts = Counter(answers.values())
    if len(counts) <= MOST_NAMED_ANSWERS:
        return ", ".join(f"{answer} ({count}×)" for answer, count in counts.items())
    lowest, *_, highest = counts
    return f"from {lowest} to {highest}"
