"""Images, audio and video that stand in for source lines."""

from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath, PureWindowsPath

from annotation.errors import InputError
from annotation.formats.texts import Medium
from annotation.formats.upload import MOST_MEGABYTES, Upload

LARGEST_MEGABYTES = 50

# Only types that a browser plays and can never run as a page, so no SVG.
MEDIA_TYPES = {
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".webp": "image/webp",
    ".flac": "audio/flac",
    ".m4a": "audio/mp4",
    ".mp3": "audio/mpeg",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
    ".wav": "audio/wav",
    ".mp4": "video/mp4",
    ".webm": "video/webm",
}


def is_medium(upload: Upload) -> bool:
    return _suffix(upload.filename) in MEDIA_TYPES


def names_media(sources: Sequence[str | None]) -> bool:
    return any(_suffix(line.strip()) in MEDIA_TYPES for line in sources if line)


def read_media(uploads: Iterable[Upload], sources: Sequence[str | None]) -> dict[str, Medium]:
    """Map each source line to the file that it names."""
    files: dict[str, bytes] = {}
    total = 0
    for upload in filter(is_medium, uploads):
        name, total = _base_name(upload.filename), total + upload.size
        if upload.size > LARGEST_MEGABYTES * 2**20:
            raise InputError(f"{name} is larger than the limit of {LARGEST_MEGABYTES} MB.")
        if total > MOST_MEGABYTES * 2**20:
            raise InputError(f"The media hold more than the limit of {MOST_MEGABYTES} MB.")
        if files.setdefault(name, upload.data) != upload.data:
            raise InputError(f"Two different media files are called {name}.")
    return _by_source_line(files, [line or "" for line in sources])


def _by_source_line(files: dict[str, bytes], sources: Sequence[str]) -> dict[str, Medium]:
    media = {}
    for number, line in enumerate(sources, 1):
        name = _base_name(line)
        if name in files:
            media[line] = Medium(MEDIA_TYPES[_suffix(name)], files[name])
        elif name:
            raise InputError(
                f"Line {number} of the source names “{name[:80]}”, which is not among the media."
                f" These types are accepted: {' '.join(MEDIA_TYPES)}."
            )
    return media


def _base_name(path: str) -> str:
    return PureWindowsPath(path.strip()).name  # splits at both kinds of slash


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()
