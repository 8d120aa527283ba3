"""Files on their way in and out over HTTP, for pages and the API alike."""

import codecs
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotation import access, models
from annotation.actions import apart, audit
from annotation.errors import InputError
from annotation.formats.suggestions import Suggestion, read_suggestions
from annotation.formats.upload import Role, Upload
from annotation.models import Campaign
from annotation.reports.exports.downloads import Download, export_file, links_file
from annotation.reports.exports.participants import participants_file

ROLES_OF_FIELDS: dict[str, Role] = {
    "source": "source",
    "references": "reference",
    "documents": "documents",
    "files": "",
    "other_files": "",  # a Django form has its own use for the name `files`
}


def as_upload(file: UploadedFile, name: str = "", role: Role = "") -> Upload:
    return Upload(file.name or "", file, name, role)


def uploads(fields: Mapping[str, Any]) -> list[Upload]:
    systems = fields.get("systems") or []
    names = fields.get("system_names") or [""] * len(systems)
    found = [as_upload(file, name, "system") for file, name in zip(systems, names, strict=True)]
    for field, role in ROLES_OF_FIELDS.items():
        given = fields.get(field) or []
        found += [
            as_upload(file, role=role) for file in (given if isinstance(given, list) else [given])
        ]
    return found


def uploaded_suggestions(fields: Mapping[str, Any]) -> list[Suggestion] | str | None:
    """The spans in a file, or the name of the judge that marked them."""
    if fields.get("prefill_from"):
        if fields.get("prefill"):
            raise InputError("Pre-fill from a file or from a judge, not both.")
        return fields["prefill_from"]
    return read_suggestions(as_upload(fields["prefill"])) if fields.get("prefill") else None


def uploaded_training_text(fields: Mapping[str, Any]) -> tuple[Upload | None, Upload | None]:
    target, source = fields.get("train"), fields.get("train_source")
    return target and as_upload(target), source and as_upload(source)


def exported(
    user: User, campaign: Campaign, format: str, names: bool, criterion: str | None = None
) -> Download:
    if names or format == "archive":  # both hold people's names
        access.campaign_for(user, campaign.name, models.Role.ORGANISER)
        audit.record(campaign, "Asked for an export with names")
    parts = apart.streamed(_heading_and_chunks, campaign, format, names, criterion)
    return replace(next(parts), chunks=parts)


def _heading_and_chunks(*choices: Any) -> Iterator[Download | str | bytes]:
    download = export_file(*choices)
    yield replace(download, chunks=())
    yield from download.chunks


def exported_links(campaign: Campaign) -> Download:
    audit.record(campaign, "Downloaded the personal links")
    return links_file(campaign)


def exported_participants(campaign: Campaign) -> Download:
    audit.record(campaign, "Downloaded the participants' details")
    return participants_file(campaign)


def attachment(download: Download, for_people: bool = False) -> StreamingHttpResponse:
    mark = codecs.BOM_UTF8 if for_people and download.opens_in_excel else b""
    headers = {
        "Content-Disposition": content_disposition_header(True, download.filename),
        "Cache-Control": "no-store",
    }
    return StreamingHttpResponse(download.encoded(mark), download.content_type, headers=headers)
