"""Makes a campaign from an archive. Every row gets a new id, and every annotator a new link."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import DatabaseError, OperationalError, models, transaction
from django.db.models import Field

from annotation.actions import bulk
from annotation.actions.members import people
from annotation.errors import InputError
from annotation.formats.archive import read_archive
from annotation.formats.upload import Upload
from annotation.models import Campaign, Media, Output, Role, Task
from annotation.reports.exports.archive import TABLES, archived_fields

NewIds = dict[Any, dict[int, int]]  # for each model, from the archive's ids to ours
AS_TEXT = (models.BinaryField, models.DateTimeField, models.DurationField, models.UUIDField)
DAMAGE = (LookupError, TypeError, ValueError, OverflowError, ValidationError, DatabaseError)


@transaction.atomic
def restore(name: str, upload: Upload, organiser: User | None = None) -> Campaign:
    try:
        campaign = _restore_rows(name, upload)
        campaign.protocol_version = campaign.protocol_versions.order_by("number").last()
        campaign.save()
        campaign.criteria  # noqa: B018  (parse them now, while a fault can still be refused)
    except InputError, OperationalError:  # a full disk is not the file's fault
        raise
    except DAMAGE as error:
        raise InputError(f"{upload.filename} is damaged: {str(error)[:200]}") from error
    for annotator in campaign.invited_annotators.filter(simulated=False):
        people.give_link(annotator)
    if organiser:
        people.add_member(campaign, Role.ORGANISER, organiser)
    return campaign


def _restore_rows(name: str, upload: Upload) -> Campaign:
    new_ids: NewIds = {}
    for model, (table, columns, rows) in zip(TABLES, read_archive(upload), strict=True):
        key, *fields = archived_fields(model)
        if (table, columns) != (model.__name__, [one.name for one in (key, *fields)]):
            raise ValueError(f"the table {model.__name__} is not as expected.")
        old_ids: list[int] = []
        readers = [_reader(field, new_ids, name) for field in fields]
        converted = _converted(rows, readers, old_ids)
        if model is Media:
            for (content,) in converted:
                Media.objects.create(
                    segment_id=_reader(key, new_ids, name)(old_ids[-1]), content=content
                )
        else:
            ids = bulk.insert(model, [field.name for field in fields], converted)
            new_ids[model] = dict(zip(old_ids, ids, strict=True))
    [campaign_id] = new_ids[Campaign].values()
    return Campaign.objects.get(pk=campaign_id)


def _converted(
    rows: Iterable[Sequence[Any]], readers: list[Callable[[Any], Any]], old_ids: list[int]
) -> Iterator[list[Any]]:
    for old_id, *values in rows:
        old_ids.append(old_id)
        yield [read(value) for read, value in zip(readers, values, strict=True)]


def _reader(field: Field, new_ids: NewIds, name: str) -> Callable[[Any], Any]:
    """Ids pass through the maps, so a row can point only to rows of the same archive."""
    if field.related_model:
        ids = new_ids[field.related_model]
        return (lambda pk: None if pk is None else ids[pk]) if field.null else ids.__getitem__
    if field is Task._meta.get_field("slots"):
        return lambda slots: [[new_ids[Output][pk] for pk in slot] for slot in slots]
    if field is Campaign._meta.get_field("name"):
        return lambda _: name
    return field.to_python if isinstance(field, AS_TEXT) else lambda value: value
