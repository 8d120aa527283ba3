"""Keeps a web process small and free for annotators, by doing large work in a passing process.

Python seldom gives memory back, so one large upload would otherwise swell it for good.
"""

import functools
import io
import multiprocessing
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeGuard

from django.contrib.auth.models import User
from django.db import connection

from annotation.actions import audit
from annotation.formats.upload import GZIP_MAGIC, Upload
from annotation.models import Build, Campaign, Output

# Each of these takes some 20 MB to work on. A new process takes about a second to start.
SMALL_BYTES, SMALL_OUTPUTS, SMALL_JUDGEMENTS = 2**19, 30_000, 5000
PACKED, PACKING_RATIO = (GZIP_MAGIC, b"PK"), 10

# A server sets this to what prepares a new process. Commands and workers do their own work.
prepare_process: Callable[[], None] | None = None
_stream: Iterator[Any]  # in a passing process


def if_large[**Arguments, Result](
    action: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """For an action that grows with its first argument, or with a list of uploads after it.

    Its arguments and result must pickle. Inside a caller's transaction, it stays where it is.
    """

    @functools.wraps(action)
    def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        if not _is_worth_it(arguments):
            return action(*arguments, **options)
        with tempfile.TemporaryDirectory(prefix="evalsite-upload-") as folder, _process() as apart:
            sendable = [_saved(one, folder) if _are_uploads(one) else one for one in arguments]
            return apart.submit(_call, audit.actor(), run, *sendable, **options).result()

    return run


def streamed(generate: Callable[..., Iterator[Any]], *arguments: Any) -> Iterator[Any]:
    """The same for a generator, whose items come over one at a time."""
    if not _is_worth_it(arguments):
        yield from generate(*arguments)
        return
    with _process() as apart:
        apart.submit(_begin, generate, *arguments).result()
        while items := apart.submit(_go_on).result():
            yield from items


def _is_worth_it(arguments: Iterable[Any]) -> bool:
    may_move = prepare_process and not connection.in_atomic_block
    return bool(may_move) and any(map(_is_large, arguments))


def _process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), prepare_process)


def _begin(generate: Callable[..., Iterator[Any]], *arguments: Any) -> None:
    global _stream
    _stream = generate(*arguments)


def _go_on() -> list[Any]:
    """The next item in a list, which is empty at the end."""
    return list(islice(_stream, 1))


def _call(
    actor: User | None, action: Callable[..., Any], /, *arguments: Any, **options: Any
) -> Any:
    with audit.acting_as(actor):
        return action(*arguments, **options)


def _is_large(subject: Any) -> bool:
    if isinstance(subject, Build):
        return True  # a small one is made as it is asked for
    if isinstance(subject, Campaign):
        outputs = Output.objects.filter(system__dataset=subject.dataset_id)
        judgements = subject.judgements.all()
        return outputs[SMALL_OUTPUTS:].exists() or judgements[SMALL_JUDGEMENTS:].exists()
    return _are_uploads(subject) and sum(map(_likely_size, subject)) > SMALL_BYTES


def _are_uploads(argument: object) -> TypeGuard[list[Upload]]:
    return isinstance(argument, list) and all(isinstance(one, Upload) for one in argument)


def _likely_size(upload: Upload) -> int:
    upload.stream.seek(0)
    ratio = PACKING_RATIO if upload.stream.read(2) in PACKED else 1
    size = upload.stream.seek(0, io.SEEK_END)
    upload.stream.seek(0)
    return size * ratio


class _Reopened(io.BytesIO):
    """Becomes the open file in the process that unpickles it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return open, (self.path, "rb")


def _saved(uploads: list[Upload], folder: str) -> list[Upload]:
    saved = []
    for number, upload in enumerate(uploads):
        path = Path(folder, str(number))
        upload.stream.seek(0)
        with path.open("wb") as file:
            shutil.copyfileobj(upload.stream, file)
        saved.append(replace(upload, stream=_Reopened(path)))
    return saved
