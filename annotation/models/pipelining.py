"""Keeps Python busy while Postgres is, in a long read or write."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from django.db import DEFAULT_DB_ALIAS, connections


def one_ahead[Chunk](chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    """Make each chunk in a thread, in this transaction, while the caller uses the one before."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "postgresql":  # SQLite would hand the GIL over at every row
        yield from chunks
        return
    database.inc_thread_sharing()
    try:
        with ThreadPoolExecutor(1) as thread:
            thread.submit(connections.__setitem__, DEFAULT_DB_ALIAS, database)
            coming = thread.submit(next, chunks, None)
            while (chunk := coming.result()) is not None:
                coming = thread.submit(next, chunks, None)
                yield chunk
    finally:
        database.dec_thread_sharing()
