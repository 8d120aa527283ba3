from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

_in_snapshot: set[object] = set()  # the drivers' connections, so that snapshots can be nested
ON_POSTGRES = """
BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
SET LOCAL cursor_tuple_fraction = 1;  -- plan cursors for reading to the end
SET LOCAL max_parallel_workers_per_gather = 0  -- leave the other cores to annotators
"""


@contextmanager
def snapshot() -> Iterator[None]:
    """Let several queries see one moment, without holding up anyone who writes.

    Not `atomic`, which on SQLite takes the write lock.
    """
    if connection.in_atomic_block or connection.connection in _in_snapshot:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(ON_POSTGRES if connection.vendor == "postgresql" else "BEGIN DEFERRED")
        _in_snapshot.add(own := connection.connection)
        try:
            yield
        finally:
            _in_snapshot.remove(own)
            cursor.execute("ROLLBACK")
