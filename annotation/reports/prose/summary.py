"""The report's opening. Each claim rests on a test or an interval that the document holds."""

import math
from collections.abc import Iterator
from typing import Any

from annotation.reports.prose.phrases import estimated, joined, listed
from annotation.reports.tables.labels import metric_label

AGREEMENT_BANDS = {"low": 0.4, "moderate": 0.8, "high": math.inf}  # α is below these
STATISTICS = {
    "segment_acc_eq": "pairwise accuracy on segments",
    "segment_pearson": "Pearson r on segments",
    "system_pearson": "Pearson r on systems",
}
ALLOWED_FOR = "The systems’ intervals, tests and ranks allow for that."
UNSETTLED = "the work done does not settle whether it is better than"
VERDICTS = {
    "settled": "is settled",
    "within margin": "is settled to within its margin",
    "not yet": "is not settled",
}
STANDINGS = {
    False: "cannot be told apart from",
    True: "is significantly ahead of",
    None: "has too little data in common to be tested against",
}


def summarise(report: dict[str, Any]) -> list[dict[str, str]]:
    """A paragraph for each criterion."""
    if not report["campaign"]["judgements"]:
        return []
    return [
        {
            "criterion": name,
            "text": joined(
                [
                    *_verdict(criterion["verdict"]),
                    *_systems(criterion, report["campaign"]["systems"]),
                    criterion["sequential"] and f"{criterion['sequential']} {ALLOWED_FOR}",
                    agreement_sentence(criterion["agreement"]["alpha"]),
                    *_metrics(criterion),
                ]
            ),
        }
        for name, criterion in report["criteria"].items()
    ]


def _verdict(verdict: dict[str, Any] | None) -> Iterator[str]:
    if verdict:
        yield f"The goal “{verdict['goal']}” {VERDICTS[verdict['status']]}."
        yield verdict["finding"]


def _systems(criterion: dict[str, Any], entered: list[str]) -> Iterator[str | None]:
    names = [system["name"] for system in criterion["systems"]]
    if not names:
        yield "No system has been judged on this."
        return
    if len(names) == 1:
        yield f"Only {names[0]} has been judged, so there is nothing to compare."
    elif not criterion["differences"]:
        yield "The systems cannot be compared yet."
    else:
        tests = {
            (one["better"], one["worse"]): one["significant"] for one in criterion["differences"]
        }
        tested = {name for pair in tests for name in pair}
        if untested := [name for name in names if name not in tested]:
            yield f"{listed(untested)} cannot be tested yet, so what follows is about the others."
        ranked = [one for one in criterion["systems"] if one["name"] in tested]
        yield from _leaders(ranked, tests, bool(criterion["sequential"]))
        if criterion["procedure"]:
            yield "These tests follow WMT, and are not corrected for the number of pairs."
    yield criterion["note"]
    if unjudged := [name for name in entered if name not in names]:
        yield f"Not judged: {listed(unjudged)}."


def _leaders(
    systems: list[dict[str, Any]], tests: dict[tuple[str, str], bool], sequential: bool
) -> Iterator[str]:
    names = [system["name"] for system in systems]
    if not any(tests.values()):
        yield "The systems cannot be told apart: no test between them is significant."
        return
    best, *rest = names
    ahead = [name for name in rest if tests.get((best, name))]
    level = [name for name in rest if tests.get((best, name)) is False]
    if ahead == rest:
        others = rest[0] if len(rest) == 1 else f"each of the other {len(rest)} systems"
        yield f"{best} is significantly better than {others}."
    elif level:
        is_tied = math.isclose(systems[0]["score"], systems[1]["score"], abs_tol=1e-9)
        has = "shares" if is_tied else "has"
        # A pair that the goal did not need may be far apart, and have met too seldom to show it.
        doubt = UNSETTLED if sequential else "cannot be told apart from"
        yield f"{best} {has} the best score, but {doubt} {listed(level)}."
    if ahead and ahead != rest:
        yield _lead_of(names, tests) or f"{best} is significantly better than {listed(ahead, 3)}."
    elif not ahead:
        yield f"{sum(tests.values())} of the {len(tests)} differences tested are significant."


def _lead_of(names: list[str], tests: dict[tuple[str, str], bool]) -> str | None:
    """Of the fewest systems from the top that each beat all the others."""
    for size in range(2, len(names)):
        top, rest = names[:size], names[size:]
        if all(tests.get((better, worse)) for better in top for worse in rest):
            others = listed(rest) if len(rest) < 3 else f"each of the other {len(rest)}"
            leaders = listed(top) if size < 4 else f"The first {size} systems"
            return f"{leaders} are significantly better than {others}."
    return None


def agreement_sentence(alpha: dict[str, Any]) -> str:
    if alpha["value"] is None:
        return f"Agreement between annotators cannot be measured. {alpha['reason']}"
    if not alpha["interval"] and math.isclose(alpha["value"], 1):
        verdict = "Annotators agreed on every item"
    elif not alpha["interval"]:
        verdict = "There is too little evidence to say how far annotators agree"
    elif alpha["interval"][0] <= 0:
        verdict = "Annotators are not shown to agree more than by chance"
    else:
        bands = (
            next(word for word, limit in AGREEMENT_BANDS.items() if end < limit)
            for end in alpha["interval"]
        )
        verdict = f"Agreement between annotators is {' to '.join(dict.fromkeys(bands))}"
    return f"{verdict}: Krippendorff’s α is {estimated(alpha)}."


def _metrics(criterion: dict[str, Any]) -> Iterator[str]:
    correlation = criterion["correlation"]
    if not correlation:
        return
    usable = [
        (statistic, ranking)
        for statistic, ranking in criterion["metric_ranking"].items()
        if (first := ranking["metrics"][0])["rank"][0] == 1
        and correlation[first["name"]][statistic]["interval"]
    ]
    if not usable:
        yield "There is too little data to say which metric follows people best."
        return
    statistic, ranking = usable[0]
    best, *rest = (metric["name"] for metric in ranking["metrics"])
    label, measure = metric_label(best), STATISTICS[statistic]
    value = estimated(correlation[best][statistic], percent=statistic == "segment_acc_eq")
    tests = {
        one["worse" if one["better"] == best else "better"]: one["significant"]
        for one in ranking["pairs"]
        if best in (one["better"], one["worse"]) and one["p"] is not None
    }
    follows = _follows_people(correlation[best], statistic)
    if not rest:
        yield f"{label} {'follows people with' if follows else 'has'} a {measure} of {value}."
    elif follows and all(map(tests.get, rest)):
        yield (
            f"{label} follows people best: its {measure} is {value}, significantly above"
            f" {'that' if len(rest) == 1 else 'those'} of {listed(map(metric_label, rest))}."
        )
    else:
        yield f"No metric is significantly ahead of {label}, whose {measure} is {value}."
        for outcome, verb in STANDINGS.items():
            if names := [metric_label(name) for name in rest if tests.get(name) is outcome]:
                yield f"It {verb} {listed(names)}."
    if not follows:
        yield "Its correlation with people is not shown to be above zero."
    if statistic == "segment_acc_eq":
        ties = criterion["tie_calibration"][best]["all_ties"]["value"]
        if ties >= correlation[best][statistic]["interval"][0]:
            yield f"That accuracy says little: calling every pair a tie would reach {ties:.1%}."
    if left_out := [metric_label(name) for name in correlation if name not in (best, *rest)]:
        yield f"The comparison leaves out {listed(left_out)}, for which it cannot be measured."


def _follows_people(estimates: dict[str, Any], statistic: str) -> bool:
    """Accuracy has no fixed level of chance, so the correlation at the same level decides."""
    ends = estimates[f"{statistic.split('_')[0]}_pearson"]["interval"]
    return bool(ends and ends[0] > 0)
