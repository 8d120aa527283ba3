"""Names systems and references after their files, and criteria after their headings."""

import re
from collections.abc import Sequence
from dataclasses import replace

from annotation.errors import InputError
from annotation.formats.upload import Upload

LONGEST_NAME = 200
LONGEST_ANNOTATOR = 150
DOT_OUTSIDE_VERSION = re.compile(r"(?<!\d)\.|\.(?!\d)")
WMT_REFERENCE = re.compile(r"\.(ref[A-Z0-9]\w*)\.[^.]+$|\.ref\.([^.]+)\.[^.]+$")


def system_names(uploads: Sequence[Upload], ends: tuple[str, str] = ("", "")) -> list[str]:
    """Each file's name less what all share at either end, unless the upload gives a name.

    A late file that has the `ends` of the dataset's earlier files loses those instead.
    """
    given = [upload.name or _between(upload, ends) for upload in uploads]
    shared = shared_ends([one for one, name in zip(uploads, given, strict=True) if not name])
    names = [
        name or _between(upload, shared) or upload.path.name
        for upload, name in zip(uploads, given, strict=True)
    ]
    for index, (name, upload) in enumerate(zip(names, uploads, strict=True)):
        if not is_name(name):
            raise InputError(
                f"{upload.filename!r} needs a name of 1 to {LONGEST_NAME} printable characters."
            )
        if (first := names.index(name)) < index:
            raise InputError(
                f"{uploads[first].filename} and {upload.filename} would both be called “{name}”."
                " Rename one, or give it as NAME=FILE on the command line."
            )
    return names


def reference_names(uploads: Sequence[Upload]) -> list[str]:
    """As for systems, but `test.ref.refA.de` is `refA` even when it comes alone."""
    found = [WMT_REFERENCE.search(upload.path.name) for upload in uploads]
    names = [match[1] or match[2] for match in found if match]
    if len(set(names)) == len(uploads):
        uploads = [
            replace(upload, name=upload.name or name)
            for upload, name in zip(uploads, names, strict=True)
        ]
    return system_names(uploads)


def shared_ends(uploads: Sequence[Upload]) -> tuple[str, str]:
    """What the files' names share at the start and at the end. A lone file loses its suffix."""
    names = [DOT_OUTSIDE_VERSION.split(upload.path.name) for upload in uploads if not upload.name]
    if len(names) == 1:
        return "", f".{names[0][-1]}" if len(names[0]) > 1 else ""
    cut: dict[int, list[str]] = {-1: [], 0: []}
    for end, shared in cut.items():
        while all(len(parts) > 1 for parts in names) and len({parts[end] for parts in names}) == 1:
            shared.append(names[0][end])
            for parts in names:
                del parts[end]
    return "".join(f"{part}." for part in cut[0]), "".join(f".{part}" for part in cut[-1][::-1])


def is_name(name: str, longest: int = LONGEST_NAME) -> bool:
    return bool(name.strip()) and len(name) <= longest and name.isprintable()


def criterion_name(heading: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", heading.lower()))[:80] or "rating"


def _between(upload: Upload, ends: tuple[str, str]) -> str:
    name, (start, end) = upload.path.name, ends
    fits = any(ends) and name.startswith(start) and name.endswith(end)
    return name[len(start) : len(name) - len(end)] if fits else ""
