"""Sends people their links by email."""

from collections.abc import Sequence
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage, mailers
from django.db import transaction
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from annotation.actions import audit
from annotation.actions.members import people
from annotation.errors import ConflictError, InputError
from annotation.formats.contacts import Contact
from annotation.models import Campaign, Member, Participant

# The request waits for the mail server.
MOST_AT_ONCE = 200


def is_set_up() -> bool:
    return "default" in mailers


@transaction.atomic
def invite_contacts(campaign: Campaign, role: str, contacts: Sequence[Contact]) -> list[Member]:
    """Make their links, and keep their addresses. Nothing is sent yet."""
    members = people.invite(campaign, role, [one.name or one.email for one in contacts])
    known = campaign.participants.filter(member__role=role).values_list("email", flat=True)
    seen = set(map(str.lower, known))
    for address in filter(None, (one.email for one in contacts)):
        _check_address(address)
        if address.lower() in seen:
            raise ConflictError(f"{address} is listed twice, or has a link already.")
        seen.add(address.lower())
    Participant.objects.bulk_create(
        Participant(member=member, campaign=campaign, email=contact.email)
        for member, contact in zip(members, contacts, strict=True)
        if contact.email
    )
    return members


def unsent(campaign: Campaign) -> QuerySet[Participant]:
    return _reachable(campaign).filter(mailed_at=None)


def send_links(campaign: Campaign, name: str | None = None) -> int:
    """Mail one member, or those who have not had their present link. Return how many went."""
    if not is_set_up():
        raise ConflictError("This site has no mail server, so copy the links and send them.")
    chosen = _reachable(campaign).filter(member__name=name) if name else unsent(campaign)
    waiting = list(chosen.select_related("member")[:MOST_AT_ONCE])
    if name and not waiting:
        raise InputError(f"{name} has no email address, or no link.")
    sent, refused = 0, []
    try:
        with mailers.default as connection:
            for participant in waiting:
                try:
                    connection.send_messages([_message(campaign, participant)])
                except SMTPRecipientsRefused, SMTPDataError:  # such as a full mailbox
                    refused.append(participant.email)
                    continue
                Participant.objects.filter(pk=participant.pk).update(mailed_at=timezone.now())
                sent += 1
    except OSError as error:
        raise ConflictError(f"The mail server failed after {sent} sent: {error}") from error
    finally:
        if sent:
            audit.record(campaign, f"Emailed {sent} link{'s' * (sent != 1)}")
    if refused:
        raise ConflictError(f"{sent} sent. The mail server refused {', '.join(refused)}.")
    return sent


def _reachable(campaign: Campaign) -> QuerySet[Participant]:
    return campaign.participants.exclude(email="").filter(member__key__isnull=False)


def _check_address(address: str) -> None:
    try:
        Participant._meta.get_field("email").run_validators(address)
    except ValidationError:
        raise InputError(f"“{address[:80]}” is not an email address.") from None


def _message(campaign: Campaign, participant: Participant) -> EmailMessage:
    context = {"campaign": campaign, "member": participant.member}
    subject, _, body = render_to_string("mail/link.txt", context).strip().partition("\n")
    reply_to = [sender.email] if (sender := audit.actor()) and sender.email else []
    return EmailMessage(subject, body.strip(), to=[participant.email], reply_to=reply_to)
