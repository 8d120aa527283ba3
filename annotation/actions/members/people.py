"""Who takes part in a campaign."""

from collections.abc import Sequence

from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import QuerySet

from annotation.actions import audit
from annotation.actions.members import keys
from annotation.actions.work import lists, places
from annotation.errors import ConflictError, InputError
from annotation.models import Campaign, Member, Role, State
from annotation.models.campaigns import PAST_ORGANISERS
from annotation.protocols.design import MOST_ANNOTATORS

LONGEST_LABEL = 150
JOINERS = str.maketrans("", "", "\u200c\u200d")  # unprintable, yet part of Persian and Indic names


@transaction.atomic
def invite(campaign: Campaign, role: str, labels: Sequence[str]) -> list[Member]:
    """Make a link for each label: a personal link for annotators, otherwise an invitation."""
    campaign = places.lock_campaign(campaign.pk)
    if role not in Role.values:
        raise InputError(f"A role is one of: {', '.join(Role.values)}.")
    if role == Role.ANNOTATOR and campaign.state == State.DRAFT:
        raise ConflictError("Start the campaign before adding annotators.")
    members = new_members(campaign, role, labels)
    if members:
        audit.record(campaign, f"Added the {role}{'s' * (len(members) > 1)} {span(members)}")
    return members


def span(members: Sequence[Member]) -> str:
    return " to ".join(dict.fromkeys([members[0].name, members[-1].name]))


def add_imported_annotators(campaign: Campaign, labels: Sequence[str]) -> list[Member]:
    return new_members(campaign, Role.ANNOTATOR, labels, imported=True)


def new_members(
    campaign: Campaign, role: str, labels: Sequence[str], imported: bool = False
) -> list[Member]:
    for label in labels:
        if len(label) > LONGEST_LABEL or not label.translate(JOINERS).isprintable():
            raise InputError(
                f"A name can have up to {LONGEST_LABEL} printable characters: see {label[:40]!r}."
            )
    first = _next_number(campaign, role)
    if not imported and first + len(labels) > MOST_ANNOTATORS + 1:
        raise InputError(f"A campaign can have up to {MOST_ANNOTATORS:,} people in each role.")
    return Member.objects.bulk_create(
        Member(
            campaign=campaign,
            role=role,
            name=f"{role[0]}{number:02}",
            label=label,
            key=None if imported else keys.new_key(),
            imported=imported,
        )
        for number, label in enumerate(labels, first)
    )


@transaction.atomic
def add_member(campaign: Campaign, role: str, user: User) -> Member:
    """Give an account a role, unless it has it already."""
    places.lock_campaign(campaign.pk)
    if existing := campaign.members.filter(role=role, user=user).first():
        return existing
    [member] = invite(campaign, role, [user.get_username()])
    return _attach(member, user)


@transaction.atomic
def accept_invitation(key: str, user: User) -> Campaign:
    invitation = open_invitations().select_for_update().filter(key=key).first()
    if invitation is None:
        raise ConflictError("This invitation has already been used.")
    if invitation.campaign.members.filter(role=invitation.role, user=user).exists():
        raise ConflictError("You are already in this role here. Pass the link on.")
    audit.record(invitation.campaign, f"Accepted the invitation {invitation.name}", by=user)
    return _attach(invitation, user).campaign


def open_invitations() -> QuerySet[Member]:
    return Member.objects.exclude(role=Role.ANNOTATOR).filter(key__isnull=False)


@transaction.atomic
def renew_link(campaign: Campaign, name: str) -> Member:
    """Replace a link that has gone astray or was revoked. The old one stops working at once."""
    member = named(campaign, name)
    if member.key is None and (
        member.role != Role.ANNOTATOR or member.imported or member.simulated
    ):
        raise ConflictError(f"{member.name} has no link to renew.")
    give_link(member)
    # The address that they joined by may have gone astray as well.
    campaign.participants.filter(member=member).update(secret_digest="", mailed_at=None)
    audit.record(campaign, f"Renewed the link of {member.name}", member)
    return member


@transaction.atomic
def revoke_link(campaign: Campaign, name: str) -> None:
    """Shut an annotator out. Their answers still count, and what they held goes to others."""
    campaign = places.lock_everyone(campaign.pk)
    member = named(campaign, name)
    if member.role != Role.ANNOTATOR:
        raise ConflictError(f"{member.name} is not an annotator. Remove them instead.")
    member.key = None
    member.save(update_fields=["key"])
    places.end_leases(campaign, [member.pk])
    lists.deal(campaign)
    audit.record(campaign, f"Revoked the link of {member.name}", member)


def give_link(member: Member) -> Member:
    member.key = keys.new_key()
    member.save(update_fields=["key"])
    return member


@transaction.atomic
def remove(campaign: Campaign, name: str) -> None:
    places.lock_campaign(campaign.pk)
    member = named(campaign, name)
    if member.role == Role.ANNOTATOR:
        raise ConflictError("An annotator's work is kept. To shut them out, revoke their link.")
    organisers = campaign.members.filter(role=Role.ORGANISER, user__isnull=False)
    if list(organisers) == [member]:
        raise ConflictError("A campaign keeps its last organiser.")
    note = member.user.username if member.user else ""
    audit.record(campaign, f"Removed the {member.role} {member.name}", note=note)
    member.delete()


def keep_organisers(campaign: Campaign) -> None:
    """Before a campaign goes, so that its organisers can still create another."""
    group, _ = Group.objects.get_or_create(name=PAST_ORGANISERS)
    organisers = campaign.members.filter(role=Role.ORGANISER, user__isnull=False)
    group.user_set.add(*organisers.values_list("user", flat=True))


def named(campaign: Campaign, name: str) -> Member:
    try:
        return campaign.members.get(name=name)
    except Member.DoesNotExist:
        raise InputError(f"{campaign.name} has nobody called {name}.") from None


def _attach(member: Member, user: User) -> Member:
    member.user, member.label = user, user.get_username()
    if member.role != Role.ANNOTATOR:
        member.key = None
    member.save(update_fields=["user", "label", "key"])
    return member


def _next_number(campaign: Campaign, role: str) -> int:
    latest = campaign.members.filter(role=role).last()
    return int(latest.name[1:]) + 1 if latest else 1
