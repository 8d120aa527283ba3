"""Reads many rows as columns. The ORM's work on each row would take most of the time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import Any

from django.db import connection
from django.db.models import JSONField, QuerySet, TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

from annotation.models import Assignment, Judgement, Task

CHUNK = 4000
WAYS = {Judgement: "", Assignment: "assignment__", Task: "assignment__task__"}


def from_judgement(names: Iterable[str]) -> list[str]:
    """The lookup of each field, on the judgement, or else its assignment, or else its task."""
    ways = {
        field.name: way
        for model, way in reversed(WAYS.items())
        for field in model._meta.get_fields()
    }
    return [ways.get(name, "") + name for name in names]


def columns(rows: QuerySet[Any], *names: str) -> list[Any]:
    """Numbers, texts and JSON, a sequence for each name. SQLite's booleans come as 0 and 1."""
    selected, are_json = _with_json_as_text(rows, names)
    with connection.cursor() as cursor:
        cursor.execute(*selected.query.sql_with_params())
        return _as_columns(cursor.fetchall(), are_json)


def column_chunks(rows: QuerySet[Any], *names: str) -> Iterator[list[Any]]:
    """Any fields, in flat memory."""
    selected, are_json = _with_json_as_text(rows, names)
    for chunk in batched(selected.iterator(CHUNK), CHUNK):
        yield _as_columns(chunk, are_json)


def _with_json_as_text(
    rows: QuerySet[Any], names: Sequence[str]
) -> tuple[QuerySet[Any], list[bool]]:
    """So that a whole column is decoded at once, which is ten times quicker."""
    selected = rows.values_list(*names).query.select
    are_json = [isinstance(column.output_field, JSONField) for column in selected]
    wanted = [
        Cast(name, TextField()) if json else name
        for name, json in zip(names, are_json, strict=True)
    ]
    return rows.values_list(*wanted), are_json


def _as_columns(rows: Sequence[tuple[Any, ...]], are_json: list[bool]) -> list[Any]:
    found = list(zip(*rows, strict=True)) or [()] * len(are_json)
    return [
        from_json(f"[{','.join([text or 'null' for text in column])}]") if json else column
        for column, json in zip(found, are_json, strict=True)
    ]
