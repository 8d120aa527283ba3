"""Parallel plain-text files, with one segment on each line."""

import json
import re
from collections.abc import Iterator, Sequence

from annotation.errors import InputError
from annotation.formats.faults import Place
from annotation.formats.naming import reference_names, shared_ends, system_names
from annotation.formats.separated import with_line_feeds
from annotation.formats.texts import Column, Texts
from annotation.formats.upload import Upload
from annotation.writing import is_number, storable_text

MOST_FILES = 200
ID_KEY = re.compile(r"(?i)(seg_?|segment_?|line_?)?id|idx|index")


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
    _check_ids(uploads, has_dataset=bool(length))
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
    if upload.opens_with_tag("dataset", "srcset", "refset", "tstset"):
        raise InputError(
            f"{upload.filename} is XML or SGML, not one segment on each line."
            " To score it, use `evalsite import` and then `evalsite report`."
        )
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


def _check_ids(uploads: Sequence[Upload], has_dataset: bool) -> None:
    """Lines are matched by their order, so JSON Lines must not have their ids in another."""
    files = [(upload, ids) for upload in uploads if (ids := _ids(upload))]
    if not files:
        return
    first, expected = files[0]
    # Beside texts that have no ids, numbers can only be right in rising order.
    if (has_dataset or first is not uploads[0]) and all(map(is_number, set(expected))):
        expected = sorted(expected, key=int) if len(set(expected)) == len(expected) else expected
    for upload, ids in files:
        if ids != expected and sorted(ids) == sorted(expected):
            at = next(at for at, id in enumerate(ids) if id != expected[at])
            raise InputError(
                f"{upload.filename}, line {at + 1}: its id is {ids[at][:40]}, where"
                f" {expected[at][:40]} is expected. Sort the lines, or leave out the ids if the"
                " order is right."
            )


def _ids(upload: Upload) -> list[str]:
    lines = filter(str.strip, read_lines(upload)) if upload.suffix == ".jsonl" else ()
    records = [record for record in map(json.loads, lines) if isinstance(record, dict)]
    key = next(filter(ID_KEY.fullmatch, records[0]), None) if records else None
    return [str(record.get(key)) for record in records] if key else []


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
