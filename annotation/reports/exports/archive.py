"""Which rows and columns make up a campaign's archive. Links and accounts are not among them."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from django.db import models
from django.db.models import Field, Model, QuerySet
from django.db.models.functions import Length, Substr

from annotation.formats.archive import PIECE, Table, write_archive
from annotation.models import (
    Adjudication,
    Assignment,
    Campaign,
    Conflict,
    Dataset,
    GoldItem,
    ImportedFile,
    Judgement,
    ListEntry,
    Mark,
    Media,
    Member,
    MetricScore,
    Output,
    ProtocolVersion,
    Recruitment,
    Role,
    Segment,
    System,
    Task,
    TrainingText,
)
from annotation.models.pipelining import one_ahead
from annotation.reports.loading import column_chunks
from annotation.reports.snapshot import snapshot

# Each table after those that it points to, with its way to the campaign.
TABLES: dict[type[Model], str] = {
    Dataset: "campaigns",
    TrainingText: "dataset__campaigns",
    Segment: "dataset__campaigns",
    Media: "segment__dataset__campaigns",
    System: "dataset__campaigns",
    Output: "system__dataset__campaigns",
    MetricScore: "system__dataset__campaigns",
    Campaign: "pk",
    ProtocolVersion: "campaign",
    ImportedFile: "campaign",
    Member: "campaign",
    Task: "campaign",
    Assignment: "task__campaign",
    Judgement: "campaign",
    Adjudication: "task__campaign",
    GoldItem: "campaign",
    Mark: "annotator__campaign",
    Conflict: "task__campaign",
    ListEntry: "task__campaign",
    Recruitment: "campaign",
}
# The current protocol is always the latest version.
LEFT_OUT = {(Member, "key"), (Member, "user"), (Campaign, "protocol_version")}
LEFT_OUT |= {(Recruitment, name) for name in Recruitment.OF_ONE_STUDY}


def archived_fields(model: type[Model]) -> list[Field]:
    kept = (one for one in model._meta.concrete_fields if (model, one.name) not in LEFT_OUT)
    return sorted(kept, key=lambda one: isinstance(one, models.BinaryField))


def archive_chunks(campaign: Campaign) -> Iterator[bytes]:
    with snapshot():
        yield from write_archive(_table(model, way, campaign) for model, way in TABLES.items())


def _table(model: type[Model], way: str, campaign: Campaign) -> Table:
    fields = archived_fields(model)
    names = [field.name for field in fields]
    rows = model._default_manager.filter(**{way: campaign.pk}).order_by("pk")
    if model is Member:
        rows = rows.filter(role=Role.ANNOTATOR)
    if isinstance(fields[-1], models.BinaryField):
        return model.__name__, names, _rows_with_file(rows, names)
    chunks = (zip(*columns, strict=True) for columns in one_ahead(column_chunks(rows, *names)))
    return model.__name__, names, chain.from_iterable(chunks)


def _rows_with_file(rows: QuerySet, names: list[str]) -> Iterator[Sequence[Any]]:
    """A file is read in pieces, so that memory does not grow with it."""
    *plain, file = names
    for *row, size in rows.values_list(*plain, Length(file)):
        if size is None:
            yield [*row, None]
            continue
        yield row
        for start in range(1, size + 2, PIECE):
            piece = Substr(file, start, PIECE, output_field=models.BinaryField())
            yield bytes(rows.values_list(piece, flat=True).get(pk=row[0]))
