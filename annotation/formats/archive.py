"""A whole campaign in one file: gzipped JSON Lines.

The first line names the format and its version. Each table follows as a line that names it and
its columns, and then a list for each row. A last column that holds a file comes after its row, as
strings of base64. The last line marks the end, so a cut file is noticed.
"""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from pydantic_core import to_json

from annotation.errors import InputError
from annotation.formats.upload import GZIP_DAMAGE, MOST_MEGABYTES, Upload

VERSION = 1
OPENING = b'{"format":"evalsite-archive"'
MOST_GIGABYTES = 20
LONGEST_LINE = 2**28
PIECE = 3 * 2**18  # bytes of a file on one line; a multiple of 3, so that base64 joins up

Table = tuple[str, Sequence[str], Iterable[Sequence[Any]]]


def write_archive(tables: Iterable[Table]) -> Iterator[bytes]:
    packer = zlib.compressobj(level=1, wbits=zlib.MAX_WBITS | 16)  # 16 asks for gzip
    lines = chain(
        [{"format": "evalsite-archive", "version": VERSION}],
        chain.from_iterable(
            chain([{"table": name, "columns": columns}], rows) for name, columns, rows in tables
        ),
        [{"end": True}],
    )
    for line in lines:
        plain = b64encode(line) if isinstance(line, bytes) else line
        if packed := packer.compress(to_json(plain, ensure_ascii=True) + b"\n"):
            yield packed
    yield packer.flush()


def is_archive(upload: Upload) -> bool:
    try:
        return upload.opened().read(len(OPENING)) == OPENING
    except GZIP_DAMAGE:
        return False


def read_archive(upload: Upload) -> Iterator[Table]:
    """Yield the tables one by one. Read each one's rows before asking for the next."""
    lines = _lines(upload)
    if (version := next(lines).get("version")) != VERSION:
        raise InputError(
            f"{upload.filename} is a version {version} archive, which needs a newer Evalsite."
        )
    heading = next(lines, None)

    def rows() -> Iterator[list[Any]]:
        nonlocal heading
        heading = next(lines, None)
        while isinstance(row := heading, list):
            pieces, size = [], 0
            while isinstance(heading := next(lines, None), str):
                pieces.append(heading)
                if (size := size + len(heading) * 3 // 4) > MOST_MEGABYTES * 2**20:
                    raise InputError(
                        f"A file in {upload.filename} is past the limit of {MOST_MEGABYTES} MB."
                    )
            yield [*row, "".join(pieces)] if pieces else row

    while isinstance(heading, dict) and "table" in heading:
        yield heading["table"], heading.get("columns", []), rows()
    if heading != {"end": True} or next(lines, None) is not None:
        raise InputError(f"{upload.filename} is cut short or damaged.")


def _lines(upload: Upload) -> Iterator[Any]:
    limit = int(MOST_GIGABYTES * 2**30)
    if upload.size_up_to(limit) > limit:  # before any of it is stored
        raise InputError(f"{upload.filename} holds more than the limit of {MOST_GIGABYTES} GB.")
    stream = upload.opened()
    try:
        while line := stream.readline(LONGEST_LINE):
            yield json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{upload.filename} is cut short or damaged: {error}.") from error
