"""A file that someone gave us, and how its bytes become text."""

import gzip
import io
import re
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, Literal
from unicodedata import normalize

import chardet

from annotation.errors import InputError

MOST_MEGABYTES = 500
GZIP_MAGIC = b"\x1f\x8b"
GZIP_DAMAGE = (OSError, EOFError, zlib.error)

Role = Literal["", "source", "reference", "documents", "system", "media"]


class UnknownFormatError(InputError):
    """A file that is neither plain lines nor in any format that we read."""


@dataclass(frozen=True)
class Upload:
    filename: str
    stream: IO[bytes]
    name: str = ""  # what to call the system, if not after its file
    role: Role = ""  # what the user says that it is

    @cached_property
    def path(self) -> PurePosixPath:
        """The file's name and folders, less any `.gz`. macOS spells accents as separate marks."""
        name = normalize("NFC", self.filename).replace("\\", "/")
        return PurePosixPath(re.sub(r"(?i)\.gz$", "", name))

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def text(self) -> str:
        return self._text

    def opens_with_tag(self, *tags: str) -> bool:
        """Whether this is XML or SGML with one of these elements near its start."""
        start = self.text()[:2000].lstrip()
        return start.startswith("<") and bool(re.search(rf"(?i)<({'|'.join(tags)})[\s>]", start))

    @cached_property
    def _text(self) -> str:
        data = self.data
        encoding = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]
        if encoding is None:
            raise UnknownFormatError(f"{self.filename} is not plain text. Save it as UTF-8 text.")
        try:
            return data.decode(encoding)
        except UnicodeError as error:
            raise InputError(f"{self.filename} is damaged text: {error}.") from error

    @cached_property
    def data(self) -> bytes:
        """The content, less any gzip."""
        if self.size > MOST_MEGABYTES * 2**20:
            raise InputError(f"{self.filename} holds more than the limit of {MOST_MEGABYTES} MB.")
        return self.opened().read()

    @cached_property
    def size(self) -> int:
        return self.size_up_to(MOST_MEGABYTES * 2**20)

    def size_up_to(self, limit: int) -> int:
        """The size of the content, or any number past the limit.

        Gzip is unpacked once for this, keeping nothing, so that a small file cannot fill memory.
        """
        if not self.is_gzipped:
            return self.stream.seek(0, io.SEEK_END)
        try:
            return self.opened().seek(limit + 1)
        except GZIP_DAMAGE as error:
            raise InputError(
                f"{self.filename} cannot be unpacked, as it is cut short or damaged: {error}."
            ) from error

    @cached_property
    def is_gzipped(self) -> bool:
        self.stream.seek(0)
        return self.stream.read(len(GZIP_MAGIC)) == GZIP_MAGIC

    def opened(self) -> IO[bytes] | gzip.GzipFile:
        """The content from its start, less any gzip."""
        packed = self.is_gzipped
        self.stream.seek(0)
        return gzip.GzipFile(fileobj=self.stream) if packed else self.stream
