"""Writes many rows at the database's own speed, without making a model instance for each."""

import io
from collections.abc import Iterable, Sequence
from itertools import batched, repeat
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model, QuerySet
from pydantic_core import to_json

from annotation.models.pipelining import one_ahead

BATCH = 10_000
WORTH_ANALYSING = 1000


def insert(
    model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]], **shared: Any
) -> list[int]:
    """Insert rows of values for `fields`, in a transaction, and return their ids.

    Every other field takes its value from `shared`, or else its default.
    """
    key, *others = model._meta.concrete_fields
    varying = [next(one for one in others if one.name == name) for name in fields]
    fixed = [one for one in others if one not in varying]
    template = model(**shared)
    constants = [_encoded(one, [one.pre_save(template, add=True)])[0] for one in fixed]
    target = f"{model._meta.db_table} ({_column_names([key, *varying, *fixed])})"
    prepare, write = (_lines, _copy) if connection.vendor == "postgresql" else (_rows, _insert_each)
    all_ids: list[int] = []
    batches = (
        prepare([*map(_encoded, varying, zip(*batch, strict=True), strict=True)], constants)
        for batch in batched(rows, BATCH)
    )
    with connection.cursor() as cursor:
        for batch in one_ahead(batches):
            ids = _reserve_ids(cursor, model._meta.db_table, len(batch))
            write(cursor, target, ids, batch)
            all_ids += ids
        if connection.vendor == "postgresql" and len(all_ids) >= WORTH_ANALYSING:
            # Until it is told, Postgres plans as if the table were still small. Sampling the
            # texts would take most of the time, and no query filters on them.
            wide = ("BinaryField", "JSONField", "TextField")
            narrow = [one for one in (key, *others) if one.get_internal_type() not in wide]
            cursor.execute(f"ANALYZE {model._meta.db_table} ({_column_names(narrow)})")
    return all_ids


def delete(rows: QuerySet) -> None:
    """Delete without loading. Whatever points to these rows must be gone already."""
    selection, parameters = rows.order_by().values("pk").query.sql_with_params()
    table, key = rows.model._meta.db_table, rows.model._meta.pk.column
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table} WHERE {key} IN ({selection})", parameters)


def _column_names(fields: Iterable[Field]) -> str:
    return ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)


def _encoded(field: Field, values: Sequence[Any]) -> Sequence[Any]:
    if field.get_internal_type() == "JSONField":
        return [None if value is None else to_json(value).decode() for value in values]
    if field.get_internal_type() in ("DateTimeField", "DurationField", "UUIDField"):
        database = connections[DEFAULT_DB_ALIAS]
        return [
            None if value is None else field.get_db_prep_save(value, database) for value in values
        ]
    return values


def _reserve_ids(cursor: Any, table: str, count: int) -> list[int]:
    if connection.vendor == "postgresql":
        cursor.execute("SELECT pg_get_serial_sequence(%s, 'id')", [table])
        sequence = cursor.fetchone()[0]
        cursor.execute(
            "SELECT array(SELECT nextval(%s) FROM generate_series(1, %s))", [sequence, count]
        )
        return cursor.fetchone()[0]
    # SQLite has one writer at a time, and this transaction is it.
    cursor.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
    last = cursor.fetchone()[0]
    return list(range(last + 1, last + count + 1))


def _rows(columns: list[Sequence[Any]], constants: list[Any]) -> list[Any]:
    return list(zip(*columns, *map(repeat, constants), strict=False))


def _insert_each(cursor: Any, target: str, ids: list[int], rows: list[Any]) -> None:
    marks = ", ".join(["%s"] * (1 + len(rows[0])))
    numbered = ((pk, *row) for pk, row in zip(ids, rows, strict=True))
    cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", numbered)


def _lines(columns: list[Sequence[Any]], constants: list[Any]) -> list[Any]:
    texts = [*map(_copy_texts, columns), *(repeat(_copy_text(one)) for one in constants)]
    return list(map("\t".join, zip(*texts, strict=False)))


def _copy(cursor: Any, target: str, ids: list[int], lines: list[Any]) -> None:
    content = "".join([f"{pk}\t{line}\n" for pk, line in zip(ids, lines, strict=True)]).encode()
    with connection.wrap_database_errors:
        cursor.copy_expert(f"COPY {target} FROM STDIN", io.BytesIO(content), len(content))


def _copy_texts(column: Sequence[Any]) -> Iterable[str]:
    kinds = set(map(type, column))
    if kinds == {str} and not any(map("".join(column).__contains__, "\\\t\n\r")):
        return column
    return map(str if kinds <= {int, bool, float} else _copy_text, column)


def _copy_text(value: Any) -> str:
    """A value in COPY's text format."""
    if value is None:
        return "\\N"
    if isinstance(value, memoryview):
        return f"\\\\x{value.hex()}"
    return (
        str(value)
        .replace("\\", "\\\\")
        .replace("\t", "\\t")
        .replace("\n", "\\n")
        .replace("\r", "\\r")
    )
