"""Where each metric stands on a dataset, and which outputs look broken."""

from collections import defaultdict
from dataclasses import dataclass, replace

from annotation.actions.scoring.offers import HTER, NO_POST_EDITS, Holdings, Obstacle, Offer, Offers
from annotation.actions.scoring.post_edits import hter_scores
from annotation.actions.scoring.texts import LinedUp
from annotation.models import Campaign, Dataset, MetricScore
from metrics.scores import Need, Option
from metrics.scores.flags import flag_outputs


@dataclass(frozen=True)
class MetricState:
    name: str
    offer: Offer | None  # None for scores that this site does not compute
    scores: list[MetricScore]
    contestants: list[str]

    @property
    def _obstacle(self) -> Obstacle | None:
        return self.offer.obstacle if self.offer else None

    @property
    def label(self) -> str:
        return self.offer.label if self.offer else self.name

    @property
    def state(self) -> str:
        if self.scores:
            return "imported" if self.scores[0].imported else "scored"
        return self._obstacle.state if self._obstacle else "not scored"

    @property
    def obstacle(self) -> str:
        return self._obstacle.message if self._obstacle else ""

    @property
    def options(self) -> dict[str, Option]:
        return self.offer.options if self.offer else {}

    @property
    def signature(self) -> str:
        return self.scores[0].signature if self.scores else ""

    @property
    def higher_is_better(self) -> bool:
        if self.offer and not self.scores:
            return self.offer.kind.higher_is_better
        return self.scores[0].higher_is_better

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for score in self.scores for note in score.notes))

    @property
    def corpus(self) -> dict[str, float | None]:
        return {score.system.name: score.corpus for score in self.scores}

    @property
    def unscored(self) -> list[str]:
        corpus = self.corpus
        return [name for name in self.contestants if name not in corpus]


class HterState(MetricState):
    label = "HTER"
    higher_is_better = False

    @property
    def _obstacle(self) -> Obstacle | None:
        return None if self.scores else NO_POST_EDITS


def campaign_states(campaign: Campaign) -> dict[str, MetricState]:
    """The dataset's metrics, and HTER from the campaign's post-edits unless it was imported."""
    states = metric_states(campaign.dataset)
    if HTER not in states:
        states[HTER] = HterState(HTER, None, hter_scores(campaign), states["ter"].contestants)
    return states


def metric_states(dataset: Dataset) -> dict[str, MetricState]:
    offers, scores = Offers(dataset), defaultdict(list)
    stored = MetricScore.objects.filter(system__in=dataset.contestants)
    stored = stored.defer("segments", "spans", "statistics")
    for score in stored.select_related("system").order_by("system"):
        scores[score.metric].append(score)
    contestants = list(dataset.contestants.values_list("name", flat=True))
    return {
        name: MetricState(name, offers.get(name), scores[name], contestants)
        for name in dict.fromkeys([*offers, *sorted(scores)])
    }


def with_segments(state: MetricState) -> MetricState:
    """Load in one query what `metric_states` left out. HTER's scores are not stored."""
    stored = MetricScore.objects.filter(pk__in=[one.pk for one in state.scores if one.pk])
    scores = stored.defer("statistics").select_related("system").order_by("system")
    return replace(state, scores=list(scores) or state.scores)


def flagged_outputs(dataset: Dataset) -> dict[str, dict[str, list[int]]]:
    """For each system and flag, the numbers of the segments that have it."""
    source, target = dataset.languages
    holdings = Holdings(dataset)
    wanted = {
        Need.REFERENCES: holdings.references,
        Need.SOURCES: bool(source) and source != target and holdings.sources,
    }
    texts = LinedUp(dataset, frozenset(need for need, held in wanted.items() if held))
    if not (outputs := texts.outputs(texts.contestants)):
        return {}
    flags = flag_outputs(outputs, texts.references, sources=texts.sources)
    return {
        system: {flag: [texts.numbers[at] for at in places] for flag, places in found.items()}
        for system, found in flags.items()
    }
