"""Parallel plain-text files, with one segment on each line."""

import json
from collections.abc import Iterator, Sequence

from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.naming import reference_names, shared_ends, system_names
from annotation.formats.separated import with_line_feeds
from annotation.formats.texts import Column, Texts
from annotation.formats.upload import Upload
from annotation.writing import storable_text

MOST_FILES = 200


def read_texts(
    systems: Sequence[Upload],
    references: Sequence[Upload] = (),
    source: Upload | None = None,
    documents: Upload | None = None,
    length: int = 0,
    name_ends: tuple[str, str] = ("", ""),
) -> Texts:
    """Any of the files may come alone, to be added to a dataset of `length` that has the others."""
    if len(systems) + len(references) > MOST_FILES:
        raise InputError(f"Give at most {MOST_FILES} systems and references.")
    uploads = [upload for upload in (source, *references, *systems, documents) if upload]
    lines = _aligned(uploads, length)
    columns: Iterator[Column] = (list(column) for column in lines)
    sources = next(columns) if source else None
    reference_texts = {name: next(columns) for name in reference_names(references)}
    outputs = {name: next(columns) for name in system_names(systems, name_ends)}
    ids, domains = _document_ids(documents, lines[-1]) if documents else (None, None)
    ends = name_ends if any(name_ends) else shared_ends(systems)
    return Texts(outputs, reference_texts, sources, ids, domains, name_ends=ends)


def read_lines(upload: Upload) -> list[str]:
    """Split at line ends only. `str.splitlines` would also split at U+2028, form feed and more."""
    lines = [line.rstrip("\r") for line in with_line_feeds(upload.text()).split("\n")]
    if not lines[-1]:
        lines.pop()
    return lines


def _read_segments(upload: Upload) -> list[str]:
    quoted = upload.suffix == ".jsonl"
    lines, segments = read_lines(upload), []
    with Place(upload.filename, "line") as place:
        for place.number, line in enumerate(lines, 1):
            segments.append(storable_text(_unquoted(line) if quoted and line.strip() else line))
    return segments


def _unquoted(line: str) -> str:
    """JSON Lines is the way to give texts that have line breaks in them."""
    try:
        value = json.loads(line)
    except ValueError, RecursionError:
        value = None
    text = value.get("text") if isinstance(value, dict) else value
    if not isinstance(text, str):
        raise InputError('expected a JSON string, or an object with one under "text".')
    return text.replace("\r\n", "\n")


def _aligned(uploads: Sequence[Upload], expected: int) -> list[list[str]]:
    """Read files that must match the dataset, or else the first. Spare blank lines are dropped."""
    columns = [_read_segments(upload) for upload in uploads]
    filled = [_lines_before_blank_tail(lines) for lines in columns]
    length = max(filled) if len({len(lines) for lines in columns}) == 1 else filled[0]
    length, model = (expected, "the dataset") if expected else (length, uploads[0].filename)
    if not filled[0] and not expected:
        raise InputError(f"{uploads[0].filename} is empty.")
    mismatches = [
        f"{upload.filename} has {max(used, min(len(lines), length))} lines,"
        f" but {model} has {length}."
        for upload, lines, used in zip(uploads, columns, filled, strict=True)
        if not used <= length <= len(lines)
    ]
    if mismatches:
        raise InputError("\n".join([*mismatches, "Every file needs one line for each segment."]))
    return [lines[:length] for lines in columns]


def _lines_before_blank_tail(lines: list[str]) -> int:
    return next((count for count in range(len(lines), 0, -1) if lines[count - 1].strip()), 0)


def _document_ids(upload: Upload, lines: list[str]) -> tuple[list[str], list[str]]:
    """A line is a document id, or a domain and an id with a tab between, as WMT writes them."""
    ids, domains = [], []
    for number, line in enumerate(lines, 1):
        *domain, document = line.strip().split("\t")
        if len(domain) > 1:
            raise InputError(
                f"{upload.filename}, line {number}: expected a document id,"
                " or a domain, a tab and a document id."
            )
        ids.append(document.strip())
        domains.append("".join(domain).strip())
    return ids, domains
