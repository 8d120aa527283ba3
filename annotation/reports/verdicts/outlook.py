"""The verdict as the dashboard shows it: what is known, and how much more it will take."""

from dataclasses import dataclass, field

from django.utils import timezone

from annotation.errors import InputError
from annotation.models import Campaign, Flow, State
from annotation.protocols.goal import Goal
from annotation.reports.criteria import analysed, sequential
from annotation.reports.desk.progress import places_left
from annotation.reports.observations import Observations
from annotation.reports.prose.phrases import counted
from annotation.reports.settings import DEFAULTS
from annotation.reports.snapshot import snapshot
from annotation.reports.verdicts.evidence import Evidence, gap_interval
from annotation.reports.verdicts.wording import assumptions, finding
from metrics.planning.verdicts import Verdict

ORDINARY_REPORT = "Nothing was cut short, so the report has ordinary tests, which may decide more."


@dataclass(frozen=True)
class Standing:
    """One system against the outlook's `reference`. A positive gap is better."""

    name: str
    rank: tuple[int, int]
    gap: float | None
    interval: tuple[float, float] | None
    relation: str | None  # "better", "worse", "equal" or "open"; None for the reference
    units: int
    settled: bool
    resting: bool


@dataclass(frozen=True)
class Outlook:
    finding: str
    status: str = "not yet"
    criterion: str = ""
    margin: float | None = None
    unit: str = "segment"
    needed: int | None = None  # about how many more judgements
    work_left: int = 0
    forecast: str = ""
    assumptions: list[str] = field(default_factory=list)
    reference: str = ""  # the baseline, or else the leader
    systems: list[Standing] = field(default_factory=list)
    resting: list[str] = field(default_factory=list)
    pairs: list[tuple[str, str]] = field(default_factory=list)  # to be judged next
    counted_at: str = field(default_factory=lambda: timezone.now().isoformat())

    @property
    def is_reached(self) -> bool:
        return self.status != "not yet"


@snapshot()
def look_at(campaign: Campaign, goal: Goal) -> Outlook:
    try:
        question = goal.question(analysed(campaign, DEFAULTS))
    except InputError as error:  # as when an imported file is taken back
        return Outlook(str(error))
    evidence = Evidence(question, Observations(campaign))
    verdict, names = evidence.verdict(goal), evidence.systems
    if verdict is None:
        return Outlook(finding(verdict, names))
    needed = None if verdict.remaining is None else _rounded(evidence, verdict.remaining)
    # What resting has saved is of no use once adaptive mode finds nothing to spend it on.
    left = places_left(campaign, with_resting=goal.adaptive and campaign.flow != Flow.PLAIN)
    reference = verdict.order[0] if verdict.goal.baseline is None else verdict.goal.baseline
    systems = [_standing(one, reference, verdict, evidence, goal) for one in verdict.order]
    return Outlook(
        finding=finding(verdict, names),
        status=verdict.status,
        criterion=question.label,
        margin=verdict.goal.margin,
        unit=evidence.unit,
        needed=needed,
        work_left=left,
        forecast=_forecast(campaign, needed, left) if verdict.status == "not yet" else "",
        assumptions=assumptions(campaign, evidence),
        reference=names[reference],
        systems=systems,
        resting=[one.name for one in systems if one.resting],
        pairs=[(names[first], names[second]) for first, second in verdict.pairs],
    )


def _standing(
    at: int, reference: int, verdict: Verdict, evidence: Evidence, goal: Goal
) -> Standing:
    is_compared = at != reference and verdict.units[at, reference] > 0
    return Standing(
        name=evidence.systems[at],
        rank=tuple(verdict.ranks[at].tolist()),
        gap=float(verdict.gap[at, reference]) if is_compared else None,
        interval=gap_interval(verdict, at, reference) if is_compared else None,
        relation=None if at == reference else verdict.relation(at, reference),
        units=int(evidence.units[at]),
        settled=not verdict.unsettled[at],
        resting=goal.adaptive and not verdict.wanted[at],
    )


def _rounded(evidence: Evidence, values: int) -> int:
    """Two digits, for it is a rough figure."""
    return int(float(f"{evidence.in_judgements(values):.2g}"))


def _forecast(campaign: Campaign, needed: int | None, left: int) -> str:
    rough = f"It will take about {counted(needed, 'more judgement')}" if needed else ""
    if campaign.state == State.CLOSED or not left:
        spent = "the budget is spent" if campaign.budget else "no work is left"
        why = "the campaign is closed" if left else spent
        end = f"{rough}, but {why}." if rough else f"There is no verdict, and {why}."
        return end if sequential.reason(campaign) else f"{end} {ORDINARY_REPORT}"
    if needed is None:
        return "It is too early to say how many more judgements it will take."
    if needed <= left:
        return f"{rough}, and there is work for up to {left:,}."
    return f"{rough}, but there is work for only {left:,}, so it may end without a verdict." + (
        " You can raise the budget." if campaign.budget else ""
    )
