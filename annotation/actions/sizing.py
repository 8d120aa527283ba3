"""Plans a study from what is stored: a campaign's texts, a pilot's judgements, or both.

`given` has fields of `Aim`, `Outline` and `Design`, as a request or a command brings them.
"""

from typing import Any

from annotation.actions.setup.planning import Plan
from annotation.errors import InputError
from annotation.models import Campaign
from annotation.protocols.design import Design
from annotation.protocols.outline import Outline, design_choices, without_pilot
from annotation.protocols.protocol import Protocol
from annotation.protocols.sizing import Aim, Sizing
from annotation.reports import pilots

# For a pilot that was judged in another tool.
NEAREST_PRESET = {"preference": "pairwise", "spans": "mqm", "text": "post-edit"}


def for_texts(campaign: Campaign, design: Design, aim: Aim, pilot: Campaign | None) -> Sizing:
    plan = Plan(campaign, design)
    material = plan.material()
    if material.systems < 2:
        raise InputError("A gap takes two systems, and there is only one.")
    criterion = aim.chosen_among(plan.protocol.questions)
    evidence = pilots.evidence(pilot, criterion, aim.like) if pilot else None
    return Sizing(aim, plan.design, criterion, material, evidence)


def for_campaign(
    campaign: Campaign,
    given: dict[str, Any],
    protocol: Protocol | str | None,
    pilot: Campaign | None,
) -> Sizing:
    if described := [name for name in Outline.model_fields if given.get(name) is not None]:
        raise InputError(f"Leave out “{described[0]}”: that is counted in {campaign.name}.")
    if not (protocol := protocol or campaign.protocol):
        raise InputError(f"{campaign.name} has no protocol yet, so give one.")
    design = Design.chosen(protocol, **design_choices(given))
    return for_texts(campaign, design, Aim.among(given), pilot)


def without_texts(
    given: dict[str, Any], protocol: Protocol | str | None, pilot: Campaign | None
) -> Sizing:
    """Unless a protocol is given, the study is to be like its pilot."""
    if pilot is None:
        return without_pilot(given, protocol)
    aim, choices = Aim.among(given), design_choices(given)
    if protocol:
        design = Design.chosen(protocol, **choices)
        criterion = aim.chosen_among(design.adjusted_protocol().questions)
    else:
        criterion = aim.chosen_among(pilots.criteria_of(pilot))
        own = pilot.protocol if criterion in pilot.questions else None
        design = Design.chosen(own or NEAREST_PRESET.get(criterion.kind, "da"), **choices)
        if own or criterion.kind == "preference":  # the choices may forbid ties, for example
            asked = design.adjusted_protocol().questions
            criterion = aim.chosen_among(asked)
    evidence = pilots.evidence(pilot, criterion, aim.like)
    return Outline.among(given).sizing(aim, design, criterion, evidence)
