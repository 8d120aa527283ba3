"""Deletes a campaign for good."""

from django.db import models, transaction
from django.db.models import QuerySet

from annotation.actions import audit, bulk
from annotation.actions.members import people
from annotation.actions.work import places
from annotation.errors import InputError
from annotation.models import Campaign, Dataset


@transaction.atomic
def delete_campaign(campaign: Campaign, typed_name: str) -> None:
    if typed_name.strip() != campaign.name:
        raise InputError(f"Nothing was deleted. To confirm, give the name {campaign.name}.")
    campaign = places.lock_everyone(campaign.pk)
    # The administrator can still read the log, but notes may name people who were in it.
    campaign.audit_entries.update(note="")
    audit.record(campaign, "Deleted the campaign")
    people.keep_organisers(campaign)
    _delete_with_dependants(Campaign.objects.filter(pk=campaign.pk))
    if not Campaign.objects.filter(dataset=campaign.dataset_id).exists():
        _delete_with_dependants(Dataset.objects.filter(pk=campaign.dataset_id))


def _delete_with_dependants(rows: QuerySet) -> None:
    """As `rows.delete()`, which would first load every task, assignment and judgement."""
    if not rows.exists():
        return
    for link in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(link, models.ManyToOneRel):
            dependants = link.field.model._base_manager.filter(**{f"{link.field.name}__in": rows})
            if link.on_delete is models.CASCADE:
                _delete_with_dependants(dependants)
            elif link.on_delete is models.SET_NULL:
                dependants.update(**{link.field.name: None})
    bulk.delete(rows)
