"""A verdict in plain words, the same on the dashboard and in a report."""

from itertools import combinations

from annotation.models import Campaign
from annotation.reports.prose.phrases import counted, joined, listed
from annotation.reports.verdicts.evidence import Evidence
from metrics.planning.verdicts import Verdict

NOTHING_TO_COMPARE = "There are not yet two systems to compare, or the baseline is not among them."
AGAINST_BASELINE = {
    "better": "Better than {baseline}: {names}.",
    "worse": "Worse than {baseline}: {names}.",
    "equal": "Within {margin:g} of {baseline}: {names}.",
    "open": "Still open: {names}.",
}


def finding(verdict: Verdict | None, names: list[str]) -> str:
    if verdict is None:
        return NOTHING_TO_COMPARE
    if not verdict.units.any():
        return "Nothing has been judged yet."
    return {"best": _best, "rank": _rank, "baseline": _baseline}[verdict.goal.aim](verdict, names)


def _best(verdict: Verdict, names: list[str]) -> str:
    leader, *others = verdict.order
    if verdict.status == "settled":
        return f"{names[leader]} is the best system."
    if verdict.status == "within margin":
        close = listed(names[one] for one in others if verdict.relation(leader, one) != "better")
        return (
            f"{names[leader]} is the best system, or within {verdict.goal.margin:g} of it."
            f" It is not shown to be better than {close}."
        )
    running = listed(names[one] for one in verdict.order if verdict.unsettled[one])
    return f"Still in the running: {running}."


def _rank(verdict: Verdict, names: list[str]) -> str:
    pairs = list(combinations(verdict.order, 2))
    if verdict.status == "not yet":
        decided = sum(verdict.relation(*pair) != "open" for pair in pairs)
        return f"Decided so far: {decided} of {counted(len(pairs), 'pair')} of systems."
    if all(verdict.relation(*pair) == "better" for pair in pairs):
        return f"From best to worst: {', '.join(names[one] for one in verdict.order)}."
    equal = [
        f"{names[first]} with {names[second]}"
        for first, second in pairs
        if verdict.relation(first, second) == "equal"
    ]
    within = f"Equal within {verdict.goal.margin:g}: {listed(equal)}." if equal else ""
    return joined([within, "Every other pair has a winner." * (len(equal) < len(pairs))])


def _baseline(verdict: Verdict, names: list[str]) -> str:
    baseline = verdict.goal.baseline or 0
    rivals = [one for one in verdict.order if one != baseline]
    return " ".join(
        sentence.format(baseline=names[baseline], names=found, margin=verdict.goal.margin)
        for relation, sentence in AGAINST_BASELINE.items()
        if (
            found := listed(
                names[at] for at in rivals if verdict.relation(at, baseline) == relation
            )
        )
    )


def assumptions(campaign: Campaign, evidence: Evidence) -> list[str]:
    notes = []
    if campaign.imports.filter(has_screens=True).exists() or campaign.annotators.filter(
        imported=True, answered__gt=0
    ):
        notes.append(
            f"Some of this work was imported. The verdict assumes that its {evidence.unit}s were"
            " drawn at random and judged independently, and it compares two systems only where"
            f" one annotator judged both on a {evidence.unit}."
        )
    if evidence.late:
        notes.append(
            f"The verdict leaves out how {listed(evidence.late)} did on the {evidence.unit}s"
            " that were begun before joining, as that was not judged beside the other systems."
        )
    if evidence.hidden:
        notes.append(
            "The verdict leaves out how annotators with systems of their own rated"
            f" {listed(evidence.hidden)}. They miss the screens that share a text with their own,"
            " so what they see is no fair sample."
        )
    if evidence.waits_for_others:
        notes.append(
            "Some annotators skip the screens that show their own systems. The verdict counts the"
            " work only as far as others have answered those."
        )
    return notes
