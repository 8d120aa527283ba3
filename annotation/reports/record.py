"""What a report was made from, and what it left out."""

import hashlib
import json
from typing import Any

import numpy as np
from django.db.models import Count

from annotation.models import Status
from annotation.models.quality import CHECKS
from annotation.models.work import TRAINING
from annotation.reports.loading import columns
from annotation.reports.observations import Observations
from annotation.reports.prose.phrases import adjudication_sentence, listed
from annotation.reports.rows import codes
from annotation.reports.settings import Filters

CHUNK = 10_000


def record(observations: Observations) -> dict[str, Any]:
    settings = observations.settings
    unscored = [name for name, metric in observations.metrics.items() if not metric.corpus]
    notes = [
        f"The metric {name} has not been computed for this campaign."
        for name in settings.metrics
        if name not in observations.metrics
    ]
    if observations.segments.is_part and unscored and observations.segments.kept.any():
        notes.append(
            f"No system scores are given for {', '.join(unscored)}: they cannot be worked out for"
            " these segments alone."
        )
    if settings.limits_segments and not observations.segments.kept.any():
        notes.append("No segment passes the filters.")
    campaign = observations.campaign
    excluded = list(campaign.annotators.filter(excluded=True).values_list("name", flat=True))
    if excluded:
        notes.append(f"The organisers excluded these annotators: {', '.join(excluded)}.")
    if withdrawn := campaign.dataset.withdrawn:
        notes.append(f"The organisers withdrew these segments: {listed(withdrawn, 20)}.")
    if adjudicated := len(observations.adjudicated):
        notes.append(adjudication_sentence(adjudicated))
    return {
        "adjudicated_items": adjudicated,
        "excluded_annotators": excluded,
        "withdrawn_segments": withdrawn,
        "data_version": _data_version(observations),
        "selection": selection(settings),
        "exclusions": _exclusions(observations),
        "notes": notes,
    }


def selection(filters: Filters) -> str | None:
    parts = [
        f"{what}{'s' * (len(names) > 1)} {', '.join(names)}"
        for what, names in [
            ("domain", filters.domain),
            ("document", filters.document),
            ("annotator", filters.annotator),
            ("all but annotator", filters.exclude_annotator),
        ]
        if names
    ]
    ends = [("at least", filters.min_length), ("at most", filters.max_length)]
    if lengths := [f"{end} {words}" for end, words in ends if words is not None]:
        parts.append(f"sources of {' and '.join(lengths)} words")
    return f"Filtered to {'; '.join(parts)}." if parts else None


def _exclusions(observations: Observations) -> dict[str, int]:
    """Each stored judgement either counts in the report or stands under one of these."""
    campaign, scored = observations.campaign, observations.scored
    counts = dict.fromkeys(["superseded", "flagged", "surplus", "excluded", "withdrawn"], 0)
    fates = campaign.judgements.values_list("superseded", "status").annotate(Count("pk"))
    for superseded, status, count in fates:
        if superseded or status in counts:
            counts["superseded" if superseded else status] += count
    tests = campaign.judgements.filter(superseded=False, status=Status.TEST)
    training = tests.filter(assignment__task__purpose__in=TRAINING).count()

    def screens(systems: Any) -> set[int]:
        shown = scored.outputs.system_id[scored.output[scored.slot_starts]]
        wanted = list(systems.values_list("pk", flat=True))
        return set(scored.judgement[np.isin(shown, wanted)].tolist())

    real = screens(campaign.dataset.contestants)
    tutorial = screens(campaign.dataset.systems.filter(purpose="tutorial")) - real
    return counts | {
        "tutorial": len(tutorial) + training,
        "checks": len(scored) - len(real) - len(tutorial) + tests.count() - training,
        "filtered": len(real) - len(observations.counted),
    }


def _data_version(observations: Observations) -> str:
    """A digest of the texts, scored judgements and metric scores, whatever the settings.

    It leaves out the database's ids and the order of JSON's keys, so it survives an archive.
    """
    scored, segments = observations.scored, observations.segments
    outputs, dataset = scored.outputs, observations.campaign.dataset
    systems = sorted(dataset.systems.values_list("is_reference", "purpose", "name", "pk"))
    code = {pk: at for at, (*_, pk) in enumerate(systems)}
    cell = codes(map(code.get, outputs.system_id.tolist())) * len(segments) + outputs.segment
    order = np.argsort(cell)
    stored = observations.stored_scores
    tests = observations.campaign.judgements.filter(
        superseded=False, status=Status.TEST, assignment__task__purpose__in=CHECKS
    ).order_by("pk")
    parts: list[Any] = [
        [one.model_dump(mode="json") for one in observations.campaign.criteria],
        [system[:-1] for system in systems],
        dataset.withdrawn,
        *(segments.keys, segments.documents, segments.domains, segments.sources),
        *(cell[order], [outputs.texts[at] for at in order.tolist()]),
        [scored.annotators[annotator] for annotator in scored.annotator.tolist()],
        *(scored.sizes, scored.sharers, cell[scored.output], scored.position),
        *(scored.answers, scored.pairs, scored.seconds),
        [(at, answers) for at, (_, answers) in scored.finals.items()],
        *columns(tests, "assignment__annotator__name", "answers", "assignment__task__expected"),
        [one[:-1] for one in stored],
        *(one.segments for one in stored),
    ]
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            # Adding 0 turns -0 into 0, as Postgres does.
            digest.update((part + 0).astype("<f8").tobytes())
        else:
            for start in range(0, len(part), CHUNK):
                digest.update(json.dumps(part[start : start + CHUNK], sort_keys=True).encode())
    return digest.hexdigest()[:12]
