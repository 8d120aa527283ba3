"""Everything that is known about a few segments, as plain data for the page and the API."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from annotation.models import Campaign
from annotation.reports.desk.texts import aligned_rows
from annotation.reports.explorer.matches import matches, ngrams
from annotation.reports.explorer.selecting import Selection
from annotation.reports.rows import NONE

OUTCOMES = {1: "better_than", 0.5: "equal_to", 0: "worse_than"}
SPAN_PARTS = ("side", "start", "end", "text", "category", "severity")


def details(
    campaign: Campaign, selection: Selection, numbers: Sequence[int]
) -> list[dict[str, Any]]:
    index, chosen = selection.index, selection.query.system
    segments = sorted(
        campaign.dataset.segments.filter(number__in=numbers),
        key=lambda segment: numbers.index(segment.number),
    )
    judged = defaultdict(list)
    for output, judgement in _judgements(campaign, selection, numbers):
        judged[output].append(judgement)
    scores = {metric: index.scores(metric) for metric in index.metrics}
    systems = sorted(enumerate(index.systems), key=lambda system: system[1] not in chosen)
    found = []
    for segment, row in zip(segments, aligned_rows(campaign.dataset, segments), strict=True):
        references = {name: text for name, text in row.references.items() if text is not None}
        known = {name: ngrams([text]) for name, text in references.items()}
        outputs = [
            {
                "system": name,
                "text": row.outputs.get(name),
                "judgements": judged[system, row.number],
                "scores": {
                    metric: float(score)
                    for metric, table in scores.items()
                    if not np.isnan(score := table[system, row.number])
                },
                # A reference that was judged like a system is never matched with itself.
                "matches": matches(
                    row.outputs.get(name) or "",
                    set().union(*(known[other] for other in known if other != name)),
                ),
            }
            for system, name in systems
        ]
        found.append(
            {
                "number": row.number,
                "id": row.id,
                "document": row.document,
                "domain": segment.domain,
                "source": row.source,
                "media_type": segment.media_type,
                "references": references,
                "outputs": [
                    one
                    for one in outputs
                    if one["text"] is not None or one["judgements"] or one["scores"]
                ],
            }
        )
    return found


def _judgements(
    campaign: Campaign, selection: Selection, numbers: Sequence[int]
) -> Iterator[tuple[tuple[int, int], dict[str, Any]]]:
    """For each system and segment, what each annotator said of that output on one screen."""
    index = selection.index
    shown = {}
    for name in index.criteria:
        every = index.opinions(name)
        shown[name] = every[np.isin(every.segment, numbers) & selection.annotators[every.annotator]]
    ids = {pk for opinions in shown.values() for pk in opinions.judgement.tolist()}
    stored = campaign.judgements.filter(pk__among=ids).values_list("pk", "answers", "comment")
    said = {pk: (answers, comment) for pk, answers, comment in stored}
    answers: dict[tuple[int, ...], dict[str, Any]] = defaultdict(dict)
    for name, rows in shown.items():
        keys = np.c_[rows.annotator, rows.judgement, rows.system, rows.segment].tolist()
        for key, rival, place, value in zip(
            map(tuple, keys), rows.rival, rows.place, rows.value.tolist(), strict=True
        ):
            if key[1] not in said:  # its file was taken back a moment ago
                continue
            answer = answers[key].setdefault(name, {})
            if rival != NONE:
                answer.setdefault(OUTCOMES[value], []).append(index.systems[rival])
                continue
            answer["value"], given = value, said[key[1]][0][name][place]
            if isinstance(given, list):
                answer["errors"] = [{part: span[part] for part in SPAN_PARTS} for span in given]
            elif isinstance(given, str):
                answer["post_edit"] = given
    for (annotator, pk, system, segment), given in sorted(answers.items()):
        name, comment = index.annotators[annotator], said[pk][1]
        yield (system, segment), {"annotator": name, "answers": given, "comment": comment}
