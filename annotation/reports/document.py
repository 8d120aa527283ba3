"""The report as one plain document. Pages, the API and every download render this."""

from importlib.metadata import version
from typing import Any

from annotation.models import Campaign
from annotation.reports.annotators.checks import verdicts
from annotation.reports.corpus_scores import corpus_scores
from annotation.reports.criteria import analysed, criterion_part
from annotation.reports.criteria.sharpened import Sharpener
from annotation.reports.observations import Observations
from annotation.reports.prose.datasheet import datasheet
from annotation.reports.prose.design import Collection
from annotation.reports.prose.methods import methods_paragraph
from annotation.reports.prose.summary import summarise
from annotation.reports.record import record
from annotation.reports.settings import DEFAULTS, Settings
from annotation.reports.snapshot import snapshot

Report = dict[str, Any]


@snapshot()
def build_report(campaign: Campaign, settings: Settings = DEFAULTS) -> Report:
    dataset, protocol = campaign.dataset, campaign.protocol
    observations = Observations(campaign, settings)
    stored = observations.metrics
    collection = Collection.of(campaign)
    sharpener = Sharpener(observations, collection.has_own_plan and not collection.has_imports)
    criteria = {}
    for question in analysed(campaign, settings):
        part = criterion_part(question, observations, settings)
        criteria[question.name] = part | {"sharpened": sharpener.section(question, part)}
    checked = verdicts(campaign)
    codes = {name: code for code, name in enumerate(observations.annotators)}
    annotators: list[dict[str, Any]] = [
        {
            "name": annotator.name,
            "judgements": int(observations.judgements[codes[annotator.name]]),
            "simulated": annotator.simulated,
            "checks": checked.get(annotator.pk, "too few"),
        }
        for annotator in campaign.annotators
    ]
    systems = list(dataset.contestants.values_list("name", flat=True))
    report: Report = {
        "campaign": {
            "name": campaign.name,
            "state": campaign.state,
            "protocol": protocol.title if protocol else None,
            "source_language": dataset.source_language,
            "target_language": dataset.target_language,
            "segments": int(observations.segments.kept.sum()),
            "judged_segments": observations.judged_segments,
            "systems": systems,
            "judgements": int(observations.judgements.sum()),
            "simulated_judgements": sum(
                one["judgements"] for one in annotators if one["simulated"]
            ),
            "evalsite_version": version("evalsite"),
        },
        "settings": settings.model_dump(mode="json"),
        "record": record(observations),
        **corpus_scores(observations),
        "signatures": {name: metric.signature for name, metric in stored.items()},
        "metric_notes": {name: metric.notes for name, metric in stored.items() if metric.notes},
        "lower_is_better": [name for name, metric in stored.items() if not metric.higher_is_better],
        "annotators": annotators,
        "criteria": criteria,
    }
    report["campaign"]["annotators"] = collection.head_count(report)

    return {
        "summary": summarise(report),
        **report,
        "methods": methods_paragraph(report, collection),
        "datasheet": datasheet(report, collection),
    }
