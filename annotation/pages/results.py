"""The report as a page and as a file, and the wait while it is being built."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_safe

from annotation import waiting
from annotation.actions import scoring
from annotation.errors import InputError
from annotation.models import Campaign, Role
from annotation.pages.filters import filter_context, setting_fields
from annotation.pages.guards import View, needs_role
from annotation.reports.explorer.query import Exploration
from annotation.reports.files import report_file
from annotation.reports.renderings.html import page_context
from annotation.reports.settings import Filters, Settings
from annotation.transfers import attachment

WAIT_SECONDS = 3
DOWNLOADS = {
    "html": "HTML",
    "xlsx": "Excel",
    "csv": "CSV",
    "json": "JSON",
    "tex": "LaTeX",
    "md": "Datasheet",
}


def patient(fall_back_to: str) -> Callable[[View], View]:
    """Show the waiting page while a build runs. Refused choices lead back to a page without any."""

    def decorate(view: View) -> View:
        @wraps(view)
        def waits(request: HttpRequest, campaign: Campaign, **parts: Any) -> HttpResponseBase:
            try:
                return view(request, campaign, **parts)
            except waiting.NotReadyError as pending:
                context = {"campaign": campaign, "url": pending.url}
                response = render(request, "report/waiting.html", context, status=202)
                response["Refresh"] = f"1; url={pending.url}"
                return response
            except InputError as error:
                if not waiting.choices(request.GET):
                    raise
                messages.error(request, str(error))
                return redirect(fall_back_to, campaign.name)

        return waits

    return decorate


@require_safe
@needs_role(Role.RESEARCHER)
@patient("report")
def report(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    # The job is read first: if it ends while the report is built, the page will refresh.
    context: dict[str, object] = {
        "campaign": campaign,
        "job": scoring.current_job(campaign.dataset),
    }
    settings = Settings.from_query(waiting.choices(request.GET))
    ready = waiting.ready(request, campaign, "report", settings, WAIT_SECONDS)
    report = ready.report
    exploration = Exploration(**settings.model_dump(include={*Filters.model_fields, "weights"}))
    context |= filter_context(campaign, settings) | {
        "settings": setting_fields(settings, report),
        "downloads": DOWNLOADS.items(),
        "outdated": ready.outdated,
        "query": settings.as_query(),
        # A download is of the very report that the page shows.
        "report_query": settings.as_query(build=ready.build),
    }
    explorer = f"{reverse('explore', args=[campaign.name])}?{exploration.as_query()}&"
    context |= page_context(report, explorer.replace("?&", "?"))
    return render(request, "report/page.html", context)


@require_safe
@needs_role(Role.RESEARCHER)
@patient("report")
def download_report(request: HttpRequest, campaign: Campaign, format: str) -> HttpResponseBase:
    settings = Settings.from_query(waiting.choices(request.GET, "chart"))
    ready = waiting.ready(request, campaign, "report", settings, WAIT_SECONDS)
    return attachment(report_file(ready.report, format, request.GET.get("chart")), for_people=True)


urlpatterns = [
    path("report/", report, name="report"),
    path("report.<slug:format>", download_report, name="download-report"),
]
