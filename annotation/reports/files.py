"""The files that a report can be saved as, for pages, the API and the command line alike."""

import json
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from annotation.errors import InputError
from annotation.formats.spreadsheet import csv_chunks
from annotation.reports.exports.downloads import CONTENT_TYPES, Download, check_format

if TYPE_CHECKING:
    from annotation.reports.document import Report

PICTURE_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
REPORT_TYPES = {format: CONTENT_TYPES[format] for format in ("json", "html", "csv", "xlsx")} | {
    "latex": "application/x-tex; charset=utf-8",
    "datasheet": "text/markdown; charset=utf-8",
    **PICTURE_TYPES,
}
REPORT_FORMATS = list(REPORT_TYPES)
SUFFIXES = {"latex": "tex", "datasheet": "md"}


def checked_format(format: str, chart: str | None = None) -> str:
    """Take a format by its name or its suffix. This is quick, so it can precede the report."""
    format = {suffix: name for name, suffix in SUFFIXES.items()}.get(format, format)
    check_format(format, REPORT_FORMATS)
    if chart and format not in PICTURE_TYPES:
        raise InputError(f"A chart is saved as one of: {', '.join(PICTURE_TYPES)}.")
    return format


def report_file(report: Report, format: str, chart: str | None = None) -> Download:
    format = checked_format(format, chart)
    if format in PICTURE_TYPES:
        part, chunks = re.sub(r"[^\w.-]+", "-", chart or ""), _picture(report, format, chart)
    else:
        part, chunks = "datasheet" if format == "datasheet" else "report", _whole(report, format)
    filename = f"{report['campaign']['name']}-{part}.{SUFFIXES.get(format, format)}"
    return Download(filename, REPORT_TYPES[format], chunks, format == "csv")


def _whole(report: Report, format: str) -> Iterable[str] | Iterable[bytes]:
    # Imported here, because SciPy takes longer to load than most exports take to run.
    from annotation.reports.renderings import html, latex, markdown, sheets

    match format:
        case "html":
            return [html.standalone_html(report)]
        case "csv":
            return csv_chunks(sheets.long_rows(report))
        case "xlsx":
            return [sheets.workbook(report)]
        case "latex":
            return ["".join(latex.latex_chunks(report))]
        case "datasheet":
            return ["".join(markdown.datasheet_chunks(report))]
    return [json.dumps(report, indent=2, allow_nan=False), "\n"]


def _picture(report: Report, format: str, name: str | None) -> Iterable[str] | Iterable[bytes]:
    from annotation.reports.outline import all_charts
    from annotation.reports.renderings.pictures import picture

    charts = dict(all_charts(report))
    if not charts:
        raise InputError("This report has no charts yet.")
    if name not in charts:
        raise InputError(f"Give one of these as the chart: {', '.join(charts)}.")
    return [picture(charts[name], format)]
