"""How far a campaign has come."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet, Subquery, Sum

from annotation.models import (
    Assignment,
    Campaign,
    Flow,
    ImportedFile,
    Judgement,
    KeptVerdict,
    Member,
    Role,
    Status,
    Task,
)
from annotation.models.lookups import counted

LIVE = {"protocol_version__isnull": False}  # judged here, not imported
WANTED = {"wanted__gt": 0, "derived_tie": False, "withdrawn": False, "resting": False}


@dataclass(frozen=True)
class Progress:
    wanted: int
    scored: int
    leased: int
    vacant: int
    resting: int  # planned, but not needed for the goal; not among the wanted
    surplus: int
    flagged: int
    simulated: int
    imported: int

    @property
    def complete(self) -> bool:
        return self.wanted > 0 and not self.leased and not self.vacant

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means that nothing is left."""
        return 100 * self.scored // max(self.wanted, 1)


def progress(campaign: Campaign) -> Progress:
    places = campaign.tasks.filter(**WANTED).aggregate(
        total=Sum("wanted", default=0),
        vacant=Sum("vacancies", default=0),
    )
    halted = places["vacant"] if campaign.flow in Flow.stopped() else 0
    current = campaign.judgements.filter(superseded=False, **LIVE)
    by_status = dict(current.values_list("status").annotate(Count("pk")))
    people = campaign.annotators.aggregate(
        imported=Sum("answered", filter=Q(imported=True), default=0),
        made_up=Sum("answered", filter=Q(simulated=True), default=0),
    )
    return Progress(
        wanted=places["total"] - halted,
        scored=by_status.get(Status.SCORED, 0),
        leased=Assignment.objects.leased().pooled().filter(annotator__campaign=campaign).count(),
        vacant=places["vacant"] - halted,
        resting=_saved(campaign) + halted,
        surplus=by_status.get(Status.SURPLUS, 0),
        flagged=by_status.get(Status.FLAGGED, 0),
        simulated=people["made_up"],
        imported=people["imported"],
    )


def places_left(campaign: Campaign, with_resting: bool = False) -> int:
    """Vacant or in hand, whether or not the goal lets them be handed out."""
    vacant = campaign.tasks.filter(vacancies__gt=0).aggregate(all=Sum("vacancies", default=0))
    leased = Assignment.objects.leased().pooled().filter(annotator__campaign=campaign).count()
    return vacant["all"] + leased + (_saved(campaign) if with_resting else 0)


def places_to_verdict(campaign: Campaign) -> int | None:
    """About how many more the goal will ask for. None if unknown, or if it ends no work."""
    if not (campaign.goal and campaign.goal.ends_work):
        return None
    return KeptVerdict.objects.filter(campaign=campaign).values_list("needed", flat=True).first()


def _saved(campaign: Campaign) -> int:
    """The resting places, less those that adaptive mode has put in their stead."""
    if not campaign.adapted:
        return 0
    places = campaign.tasks.filter(derived_tie=False, withdrawn=False).aggregate(
        rested=Sum("wanted", filter=Q(resting=True), default=0),
        added=Sum("wanted", filter=Q(steered=True), default=0),
    )
    return max(places["rested"] - places["added"], 0)


def with_people(campaigns: QuerySet[Campaign]) -> QuerySet[Campaign]:
    """Add who has worked on each in a list of campaigns, in the same query."""
    own = {"campaign": OuterRef("pk")}
    invited = Member.objects.filter(role=Role.ANNOTATOR, imported=False, **own)
    people = invited.order_by().values("campaign")
    return campaigns.annotate(
        people=counted(invited),
        last_answer_at=Subquery(people.annotate(last=Max("last_answer_at")).values("last")),
        imported=Exists(ImportedFile.objects.filter(has_screens=False, **own)),
        judged_elsewhere=Exists(Member.objects.filter(imported=True, **own)),
        simulated=Exists(Member.objects.filter(simulated=True, **own)),
    )


def add_totals(campaigns: Sequence[Any]) -> None:
    """Set `scored` and `wanted` on each."""
    # By id: for a subquery, Postgres would read a large campaign's rows once for each small one.
    own = {"campaign__in": [one.pk for one in campaigns]}
    scored = by_campaign(Judgement.objects.scored().filter(**LIVE, **own), Count("pk"))
    wanted = by_campaign(Task.objects.filter(**WANTED, **own), Sum("wanted"))
    for one in campaigns:
        one.scored, one.wanted = scored.get(one.pk, 0), wanted.get(one.pk, 0)


def by_campaign(rows: QuerySet[Any], total: Count | Sum) -> dict[int, int]:
    return dict(rows.order_by().values_list("campaign").annotate(total))


def fair_share(campaign: Campaign) -> int:
    """How many screens each annotator would judge if all did the same amount."""
    places = F("wanted") - F("vacancies") if campaign.flow in Flow.stopped() else F("wanted")
    work = campaign.tasks.filter(**WANTED).aggregate(
        screens=Count("pk"), places=Sum(places, default=0)
    )
    people = max(campaign.annotators_at_work.count(), 1)
    pooled = min(work["screens"], math.ceil(work["places"] / people))
    share = _with_checks(pooled, campaign)
    return share if campaign.quota is None else min(share, campaign.quota)


def share_of(annotator: Member) -> int:
    """How many screens they can expect. A quota may be far more than the campaign has."""
    campaign = annotator.campaign
    if annotator.quota is None:
        return fair_share(campaign)
    screens = campaign.tasks.filter(**WANTED)[: annotator.quota].count()
    return min(_with_checks(screens, campaign), annotator.quota)


def _with_checks(screens: int, campaign: Campaign) -> int:
    return screens * 100 // (100 - campaign.check_rate)
