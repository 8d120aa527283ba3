"""Removes what identifies a person. Their judgements stay, under their pseudonym."""

import re
from typing import Any

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from annotation.actions import audit
from annotation.actions.importing.derived import packed, unpacked
from annotation.actions.members import people
from annotation.actions.work import lists, places
from annotation.errors import ConflictError
from annotation.formats.records import Contents
from annotation.models import Adjudication, AuditEntry, Campaign, Member, Participant, Role


@transaction.atomic
def erase_annotator(campaign: Campaign, name: str) -> list[Member]:
    """Someone who worked here and is also named in an imported file is two members. Both go."""
    campaign = places.lock_everyone(campaign.pk)
    annotator = people.named(campaign, name)
    if annotator.role != Role.ANNOTATOR:
        raise ConflictError("Remove them here. They or the administrator can erase their account.")
    namesakes = campaign.annotators.filter(label=annotator.label, imported=not annotator.imported)
    members = [annotator, *namesakes.exclude(label="")]
    places.end_leases(campaign, [one.pk for one in members])
    for member in members:
        _erase(campaign, member)
    lists.deal(campaign)
    return members


@transaction.atomic
def erase_account(user: User) -> None:
    administrators = User.objects.filter(is_superuser=True, is_active=True)
    # `no_key`, or an administrator's audit entry would wait for this, with their campaign locked.
    if list(administrators.select_for_update(no_key=True)) == [user]:
        raise ConflictError("The site keeps its last administrator.")
    memberships = Member.objects.filter(user=user)
    for member in memberships.filter(role=Role.ANNOTATOR).select_related("campaign"):
        erase_annotator(member.campaign, member.name)
    memberships.delete()
    for log in (AccessAttempt, AccessFailureLog, AccessLog):
        log.objects.filter(username=user.username).delete()
    LogEntry.objects.filter(content_type__model="user", object_id=str(user.pk)).delete()
    AuditEntry.objects.filter(note=user.username).update(note="")
    audit.record(None, "Erased an account")
    user.delete()


def _erase(campaign: Campaign, member: Member) -> None:
    # Imported judgements find their member by label, so such a member needs a new one.
    alias = f"erased-{member.name}"
    if member.label and member.label != alias:
        _rename_in_files(campaign, member, alias)
    known = Participant.objects.filter(member=member).values_list("email", "platform_id").first()
    for name in filter(None, [*(known or ()), member.label]):  # an address may contain the name
        _rename_in_notes(campaign.audit_entries.all(), name, alias)
        _rename_in_notes(Adjudication.objects.filter(task__campaign=campaign), name, alias)
    campaign.audit_entries.filter(member=member.name).update(note="")
    Member.objects.filter(pk=member.pk).update(
        label=alias if member.imported else "", key=None, user=None
    )
    Participant.objects.filter(member=member).update(
        email="", platform_id="", secret_digest="", answers=None
    )
    audit.record(campaign, f"Erased what identified {member.name}", member)


def _rename_in_notes(rows: QuerySet[Any], name: str, alias: str) -> None:
    """What an organiser typed about one person or item may name another person."""
    for pk, note in rows.exclude(note="").values_list("pk", "note"):
        if (renamed := _renamed(note, name, alias)) != note:
            rows.filter(pk=pk).update(note=renamed)


def _rename_in_files(campaign: Campaign, member: Member, alias: str) -> None:
    """Fingerprints stay, so that importing the same file again cannot bring the name back."""
    for file in campaign.imports.iterator(chunk_size=1):
        contents = unpacked(file)
        _rename(contents, member.label, alias, member.imported)
        file.filename = contents.filename
        file.contents = packed(contents)
        file.save(update_fields=["filename", "contents"])


def _rename(contents: Contents, label: str, alias: str, is_author: bool) -> None:
    # A file, a sheet or a column may be named after its annotator.
    contents.filename = _renamed(contents.filename, label, alias)
    contents.title = _renamed(contents.title, label, alias)
    for texts in (contents.headings, contents.notes, contents.annotators):
        texts[:] = [_renamed(text, label, alias) for text in texts]
    for judged in contents.judgements if is_author else []:
        if judged.annotator == label:
            judged.annotator = alias
            judged.identity = judged.identity.replace(f"\t{label}\t", f"\t{alias}\t", 1)


def _renamed(text: str, label: str, alias: str) -> str:
    return re.sub(rf"(?<![^\W_]){re.escape(label)}(?![^\W_])", alias, text, flags=re.IGNORECASE)
