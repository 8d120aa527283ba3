"""The files that can be made from a campaign, for pages, the API and the command line alike."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass

from annotation.errors import InputError
from annotation.formats.spreadsheet import csv_chunks, csv_lines, xlsx_chunks
from annotation.models import Campaign
from annotation.reports.exports import judgements
from annotation.reports.exports.archive import archive_chunks

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "json": "application/json",
    "jsonl": "application/jsonl",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
TIDY_FORMATS: dict[str, Callable[[Campaign, bool], Iterable[str] | Iterable[bytes]]] = {
    "csv": lambda campaign, names: map(csv_lines, judgements.table_chunks(campaign, names)),
    "jsonl": judgements.json_lines,
    "xlsx": lambda campaign, names: xlsx_chunks(judgements.table_rows(campaign, names)),
}


@dataclass(frozen=True)
class Download:
    filename: str
    content_type: str
    chunks: Iterable[str] | Iterable[bytes]
    # Without a byte order mark, Excel reads UTF-8 as the local code page.
    opens_in_excel: bool = False

    def encoded(self, start: bytes = b"") -> Iterator[bytes]:
        yield start
        for chunk in self.chunks:
            yield chunk.encode() if isinstance(chunk, str) else chunk


def export_file(
    campaign: Campaign, format: str, names: bool = False, criterion: str | None = None
) -> Download:
    """Only organisers may ask for `names`, or for the archive, which holds them."""
    if format in TIDY_FORMATS:
        chunks = TIDY_FORMATS[format](campaign, names)
        return own_file(f"{campaign.name}-judgements", format, chunks)
    if format == "archive":
        return Download(
            f"{campaign.name}.evalsite.gz", "application/gzip", archive_chunks(campaign)
        )
    # Imported here, because loading every other tool's format would slow down our own.
    from annotation.formats.peers import WRITERS
    from annotation.reports.exports.peers import peer_chunks

    check_format(format, export_formats(WRITERS))
    writer, chunks = WRITERS[format], peer_chunks(campaign, format, names, criterion)
    return Download(f"{campaign.name}.{writer.extension}", writer.content_type, chunks)


def export_formats(of_peers: Iterable[str]) -> list[str]:
    return [*TIDY_FORMATS, *of_peers, "archive"]


def links_file(campaign: Campaign) -> Download:
    """In the columns of Appraise's credentials, with the organiser's names if there are any."""
    annotators = campaign.annotators.filter(key__isnull=False)
    rows = [
        ("Username", "Password", "URL", "Name"),
        *((one.name, one.key, one.link, one.label) for one in annotators),
    ]
    width = 4 if any(one.label for one in annotators) else 3
    return own_file(f"{campaign.name}-links", "csv", csv_chunks(row[:width] for row in rows))


def own_file(stem: str, format: str, chunks: Iterable[str] | Iterable[bytes]) -> Download:
    return Download(f"{stem}.{format}", CONTENT_TYPES[format], chunks, format == "csv")


def check_format(format: str, known: Collection[str]) -> None:
    if format not in known:
        raise InputError(f"“{format}” is not one of the formats: {', '.join(known)}.")
