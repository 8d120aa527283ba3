"""A campaign's life: draft, open, paused, closed."""

import re
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from annotation.actions import apart, audit, bulk, goals, scoring
from annotation.actions.importing import derived
from annotation.actions.importing.texts import add_texts
from annotation.actions.members import people
from annotation.actions.running import withdrawing
from annotation.actions.setup.deleting import delete_campaign
from annotation.actions.setup.planning import Plan, TaskRow
from annotation.actions.setup.prefilling import Prefill, prefilled
from annotation.actions.setup.protocols import save_protocol
from annotation.actions.work import places, recounting
from annotation.errors import ConflictError, InputError
from annotation.formats.texts import Texts
from annotation.languages import standard_tag
from annotation.models import Campaign, Dataset, MetricScore, Role, State, Task
from annotation.protocols.design import Design

Languages = tuple[str, str]


@transaction.atomic
def create_draft(
    name: str,
    texts: Texts | None = None,
    languages: Languages = ("", ""),
    organiser: User | None = None,
) -> Campaign:
    check_name_is_free(name)
    dataset = Dataset()
    set_languages(dataset, languages)
    try:
        campaign = Campaign.objects.create(name=name, dataset=dataset)
    except IntegrityError as error:
        raise ConflictError(f"Someone has just taken the name {name}.") from error
    if texts:
        add_texts(dataset, texts, name)
    if organiser:
        people.add_member(campaign, Role.ORGANISER, organiser)
    audit.record(campaign, "Created the campaign")
    return campaign


def check_name_is_free(name: str) -> None:
    if not re.fullmatch(Campaign.NAME_PATTERN, name):
        raise InputError(
            "A campaign's name is part of its links. Use up to 80 letters (A to Z), digits, dots,"
            " hyphens and underscores, starting with a letter or digit."
        )
    if Campaign.objects.filter(name=name).exists():
        raise ConflictError(f"There is already a campaign called {name}.")


@apart.if_large
@transaction.atomic
def start(
    campaign: Campaign,
    design: Design,
    languages: Languages | None = None,
    suggestions: Prefill | None = None,
) -> Campaign:
    """Turn a draft into tasks, make the annotators' links and queue the automatic metrics."""
    campaign = _locked_draft(campaign)
    if languages:
        set_languages(campaign.dataset, languages)
    plan = Plan(campaign, design)
    design = plan.design
    tasks = plan.tasks()
    if suggestions is not None:
        tasks = prefilled(tasks, campaign.dataset, plan.protocol, suggestions)
    bulk.insert(Task, TaskRow._fields, tasks, campaign=campaign)
    campaign = save_protocol(campaign, plan.protocol)
    campaign.lease = timedelta(minutes=design.lease_minutes)
    campaign.judgements_per_item, campaign.overlap = design.judgements_per_item, design.overlap
    campaign.budget = plan.budget
    campaign.check_rate = design.rate_of_checks()
    campaign.state = State.OPEN
    campaign.save()
    if campaign.imports.exists():  # their criteria must now fit in with the protocol's
        derived.pin(campaign)
        derived.clear(campaign)
        derived.derive(campaign)
    goals.note_start(campaign)
    people.invite(campaign, Role.ANNOTATOR, [""] * design.links)
    campaign.dataset.contestants.filter(pk__in=plan.systems_with_text).update(has_tasks=True)
    if campaign.dataset.withdrawn:
        withdrawing.mark_tasks(campaign)
    recounting.recount(campaign, [task.pk for task in campaign.tasks.filter(withdrawn=True)])
    audit.record(campaign, "Started the campaign")
    scoring.keep_up_to_date(campaign.dataset)
    return campaign


@transaction.atomic
def discard_draft(campaign: Campaign) -> None:
    delete_campaign(_locked_draft(campaign), campaign.name)


@transaction.atomic
def set_state(campaign: Campaign, state: str) -> Campaign:
    campaign = places.lock_campaign(campaign.pk)
    if state not in (State.OPEN, State.PAUSED, State.CLOSED):
        raise InputError("A campaign can be set to open, paused or closed.")
    campaign.check_started()
    if campaign.state == State.CLOSED != state:
        goals.note_reopening(campaign)
    campaign.state = state
    campaign.save(update_fields=["state"])
    audit.record(campaign, f"Set the campaign to {state}")
    return campaign


@transaction.atomic
def correct_languages(campaign: Campaign, languages: Languages) -> None:
    set_languages(campaign.dataset, languages)
    scoring.keep_up_to_date(campaign.dataset)


def set_languages(dataset: Dataset, languages: Languages) -> None:
    scored_as = dataset.target_language
    dataset.source_language, dataset.target_language = map(standard_tag, languages)
    # The other fields may have changed since this row was read.
    dataset.save(update_fields=["source_language", "target_language"] if dataset.pk else None)
    if dataset.target_language != scored_as:  # the language chooses the tokeniser
        MetricScore.objects.filter(system__dataset=dataset, imported=False).delete()


def _locked_draft(campaign: Campaign) -> Campaign:
    campaign = places.lock_everyone(campaign.pk)  # a draft may have imported annotators
    if campaign.state != State.DRAFT:
        raise ConflictError(f"{campaign.name} has already started.")
    return campaign
