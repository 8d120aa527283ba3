"""The judgements as a file."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from annotation.formats.peers import WRITERS
from annotation.models import Campaign, Role
from annotation.pages.guards import account, needs_role
from annotation.transfers import attachment, exported

TIDY_CHOICES = [
    ("csv", "CSV", "Every revision, with its texts, spans and times."),
    ("xlsx", "Excel", "The same table as a workbook."),
    ("jsonl", "JSON Lines", "The same, with every text exactly as it is."),
]


@require_safe
@needs_role(Role.RESEARCHER)
def export(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    criteria = campaign.criteria
    others = [
        (name, writer.title, "For that tool to read.")
        for name, writer in WRITERS.items()
        if writer.fits(criteria)
    ]
    context = {"campaign": campaign, "criteria": criteria, "formats": [*TIDY_CHOICES, *others]}
    return render(request, "campaigns/export.html", context)


@require_safe
@needs_role(Role.RESEARCHER)
def download(request: HttpRequest, campaign: Campaign) -> StreamingHttpResponse:
    format, names = request.GET.get("format", "csv"), "names" in request.GET
    file = exported(account(request), campaign, format, names, request.GET.get("criterion") or None)
    return attachment(file, for_people=True)


urlpatterns = [path("export/", export, name="export"), path("download/", download, name="download")]
