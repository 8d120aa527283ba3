"""The tables of how well metrics follow people on one criterion."""

from collections.abc import Iterator
from typing import Any

from annotation.models.texts import Family
from annotation.reports.document import Report
from annotation.reports.tables.agreement import DISPUTED
from annotation.reports.tables.labels import metric_label
from annotation.reports.tables.table import Cell, Column, Row, Table

COLUMNS = {
    column.key: column
    for column in [
        Column("system_pearson", "System Pearson r"),
        Column("system_spearman", "System Spearman ρ"),
        Column("system_kendall", "System Kendall τ"),
        Column("system_accuracy", "System pairwise accuracy", 1, percent=True),
        Column("system_soft_accuracy", "Soft pairwise accuracy", 1, percent=True),
        Column("segment_pearson", "Segment Pearson r"),
        Column("segment_spearman", "Segment Spearman ρ"),
        Column("segment_kendall", "Segment Kendall τ"),
        Column("item_pearson", "Pearson r by item"),
        Column("item_spearman", "Spearman ρ by item"),
        Column("item_kendall", "Kendall τ by item"),
        Column("segment_accuracy", "Segment accuracy without ties", 1, percent=True),
        Column("segment_acc_eq", "Segment accuracy with ties", 1, percent=True),
    ]
}
MAIN = ["segment_acc_eq", "segment_pearson", "system_pearson", "system_soft_accuracy"]
TIED = {"sort": "ties"}
ABOUT_THE_CEILING = (
    "The ceiling is about the most that a perfect metric would reach, given how far people agree."
    " For all but Pearson’s r it is rough, and more often too high than too low."
)
TESTS = {"williams": "Williams’s test", "permutation": "a permutation test"}


def tables(criterion: dict[str, Any], report: Report) -> Iterator[Table]:
    correlation, rankings = criterion["correlation"], criterion["metric_ranking"]
    if not correlation:
        return
    ranked = [one["name"] for ranking in rankings.values() for one in ranking["metrics"]]
    estimates = {name: correlation[name] for name in [*ranked, *correlation]}
    yield _main(criterion, estimates)
    yield _figures(
        "system_correlation",
        "All system-level figures",
        estimates,
        criterion["ceiling"],
        [key for key in COLUMNS if key.startswith("system")],
        "n counts systems, and the intervals describe other systems like these. Soft accuracy also"
        " asks whether the metric is as sure of each pair as people are.",
    )
    yield _figures(
        "segment_correlation",
        "All segment-level correlations",
        estimates,
        criterion["ceiling"],
        [key for key in COLUMNS if not key.startswith("system") and "acc" not in key],
        "Segment figures pool all that was judged, so they also reward telling hard segments from"
        " easy ones. By item, they compare one segment’s outputs, and are then averaged.",
    )
    if criterion["tie_calibration"]:
        yield _accuracy(estimates, criterion["tie_calibration"], criterion["ceiling"])
    yield from (_tests(statistic, ranking, estimates) for statistic, ranking in rankings.items())
    bias = {name: criterion["family_bias"][name] for name in estimates}
    yield _families(bias, criterion["families"], estimates)


def _link(metric: str, estimates: dict[str, Any]) -> dict[str, str]:
    """To where the metric and people disagree most, if both scored segments."""
    sortable = estimates[metric].get("segment_pearson", {}).get("n")
    return {"metric": metric, "sort": "metric"} if sortable else {"metric": metric}


def _ceiling(ceiling: dict[str, Any], keys: list[str | None]) -> Row:
    """It leads to what people disagree on most, which is what holds it down."""
    cells = [Cell.of(ceiling[key]) if key in ceiling else None for key in keys]
    return Row("Human ceiling", cells, DISPUTED, "yardsticks")


def _is_known(ceiling: dict[str, Any], keys: list[str]) -> bool:
    return any(ceiling[key]["value"] is not None for key in keys)


def _main(criterion: dict[str, Any], estimates: dict[str, Any]) -> Table:
    shown = [key for key in MAIN if any(key in one for one in estimates.values())]
    ranks = {
        statistic: {one["name"]: tuple(one["rank"]) for one in ranking["metrics"]}
        for statistic, ranking in criterion["metric_ranking"].items()
        if len(ranking["metrics"]) > 1
    }
    leading = next(iter(ranks), None)

    def row(name: str, figures: dict[str, Any]) -> Row:
        cells = [
            Cell.of(figures[key], strong=ranks.get(key, {}).get(name, (0,))[0] == 1)
            for key in shown
        ]
        rank = [ranks[leading].get(name)] if leading else []
        return Row(metric_label(name), [*rank, *cells], _link(name, estimates), "metrics")

    rows, note = (
        [*map(row, estimates, estimates.values(), strict=True)],
        "Higher always means closer to people.",
    )
    if leading:
        note += (
            f" The rank is by {_in_a_sentence(leading)}. Bold marks the metrics that no other beats"
            " significantly."
        )
    if references := criterion["judged_references"]:
        note += f" References are left out: {', '.join(references)}."

    keys: list[str | None] = [None] * bool(leading) + [*shown]
    if "segment_acc_eq" in criterion["metric_ranking"]:
        ties = Cell.of(criterion["tie_calibration"][next(iter(estimates))]["all_ties"])
        cells = [ties if key == "segment_acc_eq" else None for key in keys]
        rows.append(Row("Calling every pair a tie", cells, TIED, "yardsticks"))
    ceiling = criterion["ceiling"]
    if _is_known(ceiling, shown):
        rows.append(_ceiling(ceiling, keys))
        note += f" {ABOUT_THE_CEILING}"
    else:
        note += f" The human ceiling is unknown. {ceiling[shown[0]]['reason']}"
    columns = [Column("rank", "Rank")] * bool(leading) + [COLUMNS[key] for key in shown]
    return Table("correlation", "Metrics ranked", "Metric", columns, rows, note, main=True)


def _figures(
    key: str,
    title: str,
    estimates: dict[str, Any],
    ceiling: dict[str, Any],
    statistics: list[str],
    note: str,
) -> Table:
    shown = [one for one in statistics if any(one in figures for figures in estimates.values())]
    rows = [
        Row(metric_label(name), [Cell.of(figures[one]) for one in shown], _link(name, estimates))
        for name, figures in estimates.items()
    ]
    if _is_known(ceiling, shown):
        rows.append(_ceiling(ceiling, [*shown]))
    # A lone figure is in the main table already.
    return Table(
        key, title, "Metric", [*map(COLUMNS.__getitem__, shown)], rows * (len(shown) > 1), note
    )


def _accuracy(
    estimates: dict[str, Any], calibration: dict[str, Any], ceiling: dict[str, Any]
) -> Table:
    shown = ["segment_accuracy", "segment_acc_eq"]
    rows = [
        Row(
            metric_label(name),
            [
                *(Cell.of(figures[key]) for key in shown),
                calibration[name]["threshold"],
                Cell.of(calibration[name]["all_ties"], link=TIED),
            ],
            _link(name, estimates),
        )
        for name, figures in estimates.items()
    ]
    if _is_known(ceiling, shown):
        rows.append(_ceiling(ceiling, [*shown, None, None]))
    return Table(
        "segment_accuracy",
        "Pairwise accuracy within segments",
        "Metric",
        [
            *map(COLUMNS.__getitem__, shown),
            Column("tie_threshold", "Ties up to a gap of", 3),
            Column("all_ties", "Calling every pair a tie", 1, percent=True),
        ],
        rows,
        "Without ties: of the pairs that people told apart, the share that the metric orders alike."
        " With ties: of all pairs, with the threshold that suits the metric best. That is worth"
        " something only as far as it beats calling every pair a tie.",
    )


def _tests(statistic: str, ranking: dict[str, Any], estimates: dict[str, Any]) -> Table:
    column = COLUMNS[statistic]
    return Table(
        f"{statistic}_tests",
        f"Tests of {_in_a_sentence(statistic)}",
        "Metrics",
        [
            Column("gap", "Gap", 1 if column.percent else 3, column.percent),
            Column("p", "p", 4),
            Column("significant", "Significant"),
        ],
        [
            Row(
                f"{metric_label(pair['better'])} over {metric_label(pair['worse'])}",
                [
                    Cell(pair["gap"], pair["interval"], pair["n"]),
                    Cell(
                        pair["p"], reason="Too little data to test." * (pair["p"] is None) or None
                    ),
                    "yes" if pair["significant"] else "no",
                ],
                _link(pair["worse"], estimates),
            )
            for pair in ranking["pairs"]
        ],
        f"By {TESTS[ranking['test']]} on what both metrics scored. Intervals and the two-sided p"
        " are for one pair alone; significance is at 5% after Holm’s correction.",
    )


def _families(
    bias: dict[str, dict[str, Any]], tagged: dict[str, str], estimates: dict[str, Any]
) -> Table:
    families = list(next(iter(bias.values())))

    def cell(metric: str, family: str) -> Cell:
        one, members = bias[metric][family], [name for name in tagged if tagged[name] == family]
        link = {**_link(metric, estimates), "system": members}
        return Cell.of(one, strong=_beyond_0(one), link=None if one["value"] is None else link)

    return Table(
        "family_bias",
        "Families that a metric misjudges",
        "Metric",
        [Column(family, Family(family).label) for family in families],
        [
            Row(metric_label(name), [cell(name, one) for one in each], _link(name, estimates))
            for name, each in bias.items()
            if each
        ],
        "Above 0, the metric overrates the family: people score its n systems this much worse than"
        " other systems with the same metric score. Below 0, it underrates them. Bold marks an"
        " interval that excludes 0.",
    )


def _beyond_0(estimate: dict[str, Any]) -> bool:
    return bool(estimate["interval"]) and estimate["interval"][0] * estimate["interval"][1] > 0


def _in_a_sentence(statistic: str) -> str:
    heading = COLUMNS[statistic].heading
    return heading[0].lower() + heading[1:]
