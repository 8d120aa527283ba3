"""Damaged copies of outputs. Each is made when it is first needed, and then kept."""

import random
from typing import Any

from rapidfuzz.distance import Indel

from annotation.models import Campaign, Output, System
from annotation.models.quality import DAMAGED_HERE
from annotation.protocols.damage import damaged

REACH = 200  # segments on each side that may give a phrase
DONORS = 12


def damaged_copy(campaign: Campaign, output_id: int) -> tuple[Output, Output] | None:
    """The output and its copy, unless it cannot be made worse."""
    output = Output.objects.select_related("system", "segment").get(pk=output_id)
    system, number = output.system, output.segment.number
    if system.purpose or not output.text:
        return None
    chance = random.Random(f"{campaign.seed} {system.name} {number}")
    # The same system's, for its style and language.
    near = system.outputs.filter(
        segment__dataset=system.dataset_id,
        segment__number__range=(number - REACH, number + REACH),
    ).exclude(pk=output.pk)
    ids = sorted(near.values_list("pk", flat=True))
    donors = Output.objects.filter(pk__in=chance.sample(ids, min(DONORS, len(ids)))).order_by("pk")
    text = damaged(output.text, [one.text or "" for one in donors], chance)
    if text is None:
        return None
    twin, _ = System.objects.get_or_create(
        dataset_id=system.dataset_id, is_reference=False, purpose=DAMAGED_HERE, name=system.name
    )
    return output, twin.outputs.get_or_create(segment=output.segment, defaults={"text": text})[0]


def moved_spans(
    spans: list[dict[str, Any]], original: Output, copy: Output
) -> list[dict[str, Any]]:
    """The pre-filled spans that the damage has spared, at their places in the copy."""
    blocks = Indel.opcodes(original.text or "", copy.text or "").as_matching_blocks()
    kept = [span for span in spans if span["side"] != "output"]
    for span in (one for one in spans if one["side"] == "output"):
        kept += [
            span | {"start": span["start"] + new - old, "end": span["end"] + new - old}
            for old, new, size in ((block.a, block.b, block.size) for block in blocks)
            if old <= span["start"] and span["end"] <= old + size
        ]
    return kept
