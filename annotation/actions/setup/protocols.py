"""Giving a campaign a protocol of the organiser's own, and editing it."""

from itertools import groupby

from django.db import transaction

from annotation.actions import audit
from annotation.actions.setup import gold
from annotation.actions.setup.planning import check_texts_allow
from annotation.actions.work import places
from annotation.actions.work.screens import Screen, screens
from annotation.errors import InputError
from annotation.models import Campaign, Output, State, Task
from annotation.protocols import catalogue
from annotation.protocols.design import Design
from annotation.protocols.protocol import Protocol
from annotation.protocols.revision import changes_of_meaning, check_same_meaning
from annotation.protocols.spans import Spans

PREVIEW_SEGMENTS = 5


@transaction.atomic
def save_protocol(campaign: Campaign, protocol: Protocol) -> Campaign:
    """Add a version. Earlier ones stay, because judgements point to the one that was shown."""
    campaign = places.lock_campaign(campaign.pk)
    check_edit(campaign, protocol)
    definition, current = protocol.model_dump(mode="json"), campaign.protocol_version
    if current and changes_of_meaning(current.parsed, protocol):
        gold.drop_copied(campaign)
    if current is None or current.definition != definition:
        number = current.number + 1 if current else 1
        campaign.protocol_version = campaign.protocol_versions.create(
            number=number, definition=definition
        )
        campaign.save(update_fields=["protocol_version"])
        audit.record(campaign, f"Saved version {number} of the protocol")
    return campaign


def check_edit(campaign: Campaign, protocol: Protocol) -> None:
    if campaign.protocol and campaign.state != State.DRAFT:
        check_same_meaning(campaign.protocol, protocol)


def as_shown(campaign: Campaign, protocol: Protocol) -> Protocol:
    """What annotators would get. Raise if the campaign's texts do not allow it."""
    if campaign.state != State.DRAFT:
        check_edit(campaign, protocol)
        return protocol
    shown = Design(protocol=protocol).adjusted_protocol()
    check_texts_allow(campaign.dataset, shown)
    return shown


def cautions(written: Protocol, shown: Protocol) -> list[str]:
    """What is allowed, but will have no effect."""
    asked = {question.name for question in shown.questions}
    found = [
        f"“{question.label}” is left out, because it needs the source or a reference."
        for question in written.questions
        if question.name not in asked
    ]
    if shown.spans and (idle := _idle_rules(shown.spans)):
        found.append(f"No error can match these weights: {', '.join(idle)}.")
    return found


def _idle_rules(spans: Spans) -> list[str]:
    if spans.weights.name in catalogue.names("weights"):  # those serve several typologies
        return []
    heads = ["*", *(severity.name for severity in spans.severities)]
    tails = ["", *(f"/{path}" for path in (spans.typology.paths if spans.typology else ()))]
    possible = {(head + tail).casefold() for head in heads for tail in tails}
    return [rule for rule in spans.weights.rules if rule.casefold() not in possible]


def preview_screen(campaign: Campaign, protocol: Protocol) -> Screen:
    """A screen made of the campaign's first texts, as this protocol would show them."""
    outputs = Output.objects.filter(system__in=campaign.dataset.contestants, text__isnull=False)
    outputs = outputs.select_related("segment").order_by("segment__number", "system")
    if (first := outputs.first()) is None:
        raise InputError("There are no system outputs to show.")
    systems = [
        output.system_id for output in outputs.filter(segment=first.segment)[: protocol.outputs]
    ]
    rows = PREVIEW_SEGMENTS if protocol.unit == "document" else 1
    nearby = outputs.filter(system__in=systems, segment__document=first.segment.document)
    by_segment = groupby(nearby[: rows * len(systems)], lambda output: output.segment_id)
    grid = [[[output.pk] for output in row] for _, row in by_segment]
    slots = [slot for row in grid if len(row) == len(systems) for slot in row]
    task = Task(pk=0, slots=slots, columns=len(systems))
    return screens(campaign, [task.unshuffled()], protocol)[0]
