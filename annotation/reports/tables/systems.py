"""The tables of how systems did on one criterion."""

from collections.abc import Iterator
from typing import Any

from annotation.reports.document import Report
from annotation.reports.tables import sharpened
from annotation.reports.tables.table import Cell, Column, Row, Table
from metrics.resampling import LEVEL

Criterion = dict[str, Any]

ANYTIME = "So intervals and ranks are anytime-valid, and wider than ordinary ones."
MEAN, Z = Column("mean", "Mean"), Column("z", "Mean z", 3)
SHARE_WON = Column("mean", "Mean share won", 1, percent=True)
EXPECTED_WINS = Column("expected_wins", "Expected Wins", 3)
TRUESKILL = Column("trueskill", "TrueSkill", 3)
PER_WORD = Column("per_word_score", "Per-word score")
EFFORT = [
    Column("hter", "Corpus HTER", 1),
    Column("seconds", "Seconds per segment", 1),
    Column("seconds_per_word", "Seconds per source word"),
]
PREFERENCES = [
    Column("bradley_terry", "Bradley–Terry", 3),
    Column("best_worst", "Best–worst", 3),
]


def tables(criterion: Criterion, report: Report) -> Iterator[Table]:
    yield _ranking(criterion, report)
    yield from sharpened.tables(criterion)
    if criterion["kind"] == "preference":
        note = (
            "Best–worst is how often a system was best on its screen, less how often it was worst,"
            " over the times that it was shown."
        )
        yield _figures(criterion, "preferences", "Other scores", PREFERENCES, note)
        yield _head_to_head(criterion)
        yield _position_bias(criterion)
    elif criterion["kind"] == "text":
        note = (
            "Corpus HTER is all of a system’s edits per 100 words of all its post-edits. Seconds"
            " per segment are adjusted for who edited which segments."
        )
        yield _figures(criterion, "effort", "Editing effort", EFFORT, note)
    elif criterion["kind"] == "spans":
        if "pass_mark" in criterion:
            yield _per_word(criterion)
        yield _errors(criterion)
    yield _differences(criterion)


def _ranking(criterion: Criterion, report: Report) -> Table:
    compared = criterion["kind"] == "preference"
    measures = [SHARE_WON, EXPECTED_WINS, TRUESKILL] if compared else [MEAN, Z]
    rows = [
        Row(
            system["name"],
            [
                tuple(system["rank"]),
                Cell(system["score"], system["interval"]),
                *(_with_own_n(system["figures"][column.key], system["n"]) for column in measures),
                system["n"],
            ],
            link={"system": system["name"]},
            group=system["cluster"],
        )
        for system in criterion["systems"]
    ]
    places = 3 if compared or criterion["procedure"] == "wmt21" else 2
    count = Column("n", "Comparisons" if compared else "n")
    columns = [Column("rank", "Rank"), Column("score", "Score", places), *measures, count]
    return Table("system", "Ranking", "System", columns, rows, _note(criterion, report), main=True)


def _with_own_n(estimate: dict[str, Any], row_n: int) -> Cell:
    return Cell.of(estimate | {"n": None} if estimate["n"] == row_n else estimate)


def _note(criterion: Criterion, report: Report) -> str:
    judged = {system["name"] for system in criterion["systems"]}
    unjudged = [system for system in report["campaign"]["systems"] if system not in judged]
    better = "higher" if criterion["higher_is_better"] else "lower"
    weights, procedure = criterion.get("weights", {}).get("name"), criterion["procedure"]
    # One of the organiser's own rules may be misspelt.
    unused = weights == "custom" and judged and ", ".join(criterion["unused_weights"])
    tests = (
        f"Ranks and clusters follow the {procedure.upper()} procedure. Intervals"
        if procedure
        else "A heavy line separates clusters: each system above it is significantly better than"
        " each below. Intervals and tests"
    )
    sentences: list[Any] = [
        f"Score: {criterion['meaning']}; {better} is better.",
        criterion["kind"] == "preference" and "In the share won, a tie is half a win.",
        weights and f"Error weights: {weights}.",
        unused and f"No error matches these rules: {unused}.",
        f"{tests} treat {criterion['resampled']} as the sample.",
        criterion["sequential"] and f"{criterion['sequential']} {ANYTIME}",
        unjudged and f"Not judged yet: {', '.join(unjudged)}.",
        criterion["note"],
        sharpened.why_not(criterion),
    ]
    return " ".join(filter(None, sentences))


def _figures(criterion: Criterion, key: str, title: str, columns: list[Column], note: str) -> Table:
    rows = [
        Row(
            system["name"],
            [Cell.of(system["figures"][column.key]) for column in columns],
            link={"system": system["name"]},
        )
        for system in criterion["systems"]
    ]
    return Table(key, title, "System", columns, rows, note)


def _per_word(criterion: Criterion) -> Table:
    mark = criterion["pass_mark"]

    def verdict(system: dict[str, Any]) -> str | None:
        if system["passes"] is None:
            return None
        low, high = system["figures"]["per_word_score"]["interval"] or (mark, mark)
        return ("pass" if system["passes"] else "fail") + ", not certain" * (low <= mark <= high)

    note = f"The per-word score is 100 × (1 − penalty / source words); the pass mark is {mark:g}."
    standard = []
    if "j2450_unscored" in criterion:
        standard = [Column("j2450", "SAE J2450", 4)]
        note += (
            " J2450 is its own penalty per source word, so lower is better. Errors that it does"
            f" not count, such as those of style: {criterion['j2450_unscored']:,}."
        )
    rows = [
        Row(
            system["name"],
            [
                Cell.of(system["figures"][PER_WORD.key]),
                verdict(system),
                *(Cell.of(system["figures"][column.key]) for column in standard),
            ],
            link={"system": system["name"]},
        )
        for system in criterion["systems"]
    ]
    columns = [PER_WORD, Column("passes", "Result"), *standard]
    return Table("per_word", "Scores per word", "System", columns, rows, note)


def _errors(criterion: Criterion) -> Table:
    names = [system["name"] for system in criterion["systems"]]

    def row(entry: dict[str, Any]) -> Row:
        is_total = entry["category"] is None
        category = "All" if is_total else entry["category"] or "No category"
        kind = {key: entry[key] for key in ("category", "severity") if entry[key]}
        cells = [
            Cell.of(found | {"n": found["count"]}, link={"system": name} | kind)
            for name in names
            for found in [entry["systems"][name]]
        ]
        return Row(f"{category}, {entry['severity']}", [entry["weight"], *cells], kind, is_total)

    columns = [Column("weight", "Weight", 1), *(Column(name, name, 1) for name in names)]
    rows = [*map(row, criterion["errors"])]
    note = "Errors per 100 judged outputs; n is the number of errors."
    return Table("errors", "Errors by category and severity", "Error", columns, rows, note)


def _head_to_head(criterion: Criterion) -> Table:
    names = [system["name"] for system in criterion["systems"]]
    shares = {(one["system"], one["rival"]): one["share"] for one in criterion["head_to_head"]}
    cells = {pair: Cell.of(share, link={"system": pair}) for pair, share in shares.items()}
    rows = [
        Row(name, [cells.get((name, rival)) for rival in names], {"system": name}) for name in names
    ]
    columns = [Column(name, name, 0, percent=True) for name in names]
    note = "How often the row’s system beat the column’s, leaving out ties."
    return Table("head_to_head", "Head to head", "System", columns, rows, note)


def _position_bias(criterion: Criterion) -> Table:
    bias = criterion["position_bias"]
    name = "Shown earlier" if bias["order"] == "screen" else "Listed earlier in the file"
    note = "Ties are left out, and both orders of each pair weigh the same. 50% means no bias."
    if bias["order"] == "file":
        note += " An imported file’s order may not be the one that annotators saw."
    columns = [Column("share", "Share won", 1, percent=True)]
    rows = [Row(name, [Cell.of(bias)], link={})] if criterion["systems"] else []
    return Table("position_bias", "Position bias", "Output", columns, rows, note)


def _differences(criterion: Criterion) -> Table:
    rows = [
        Row(
            f"{one['better']} over {one['worse']}",
            [
                Cell(one["gap"], one["interval"], one["n"]),
                one["p"],
                "yes" if one["significant"] else "no",
            ],
            link={"system": [one["better"], one["worse"]]},
        )
        for one in criterion["differences"]
    ]
    columns = [Column("gap", "Gap", 3), Column("p", "p", 4), Column("significant", "Significant")]
    note = (
        "p is one-sided, and not corrected for the number of pairs."
        if criterion["procedure"]
        else f"p is two-sided, corrected for the number of pairs (Holm), and significant up to"
        f" {LEVEL}. Intervals are not corrected."
    )
    if criterion["sequential"]:
        note = (
            f"{criterion['sequential']} So p and the intervals are anytime-valid. Both are"
            " corrected for the number of pairs (Bonferroni), and p is significant below 0.05."
            + (
                " A gap is the share of wins less the share of losses."
                if criterion["kind"] == "preference"
                else " A gap is measured only where both systems were judged together."
            )
        )
    return Table("differences", "Tests between systems", "Pair", columns, rows, note)
