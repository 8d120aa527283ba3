"""Tagging systems by family, so that reports can show where a metric misjudges one."""

from collections.abc import Mapping

from annotation.errors import InputError
from annotation.models import Dataset
from annotation.models.texts import Family


def families_of(dataset: Dataset) -> dict[str, str | None]:
    """Every system, with None for one that has no family."""
    names = dataset.contestants.values_list("name", flat=True)
    return {name: dataset.families.get(name) for name in names}


def set_families(dataset: Dataset, families: Mapping[str, str | None]) -> None:
    """Replace all tags. A system that is left out, or given None, has no family."""
    systems = families_of(dataset)
    for name, family in families.items():
        if name not in systems:
            raise InputError(f"There is no system called “{name}”.")
        if family and family not in Family.values:
            raise InputError(f"“{family}” is not a family: {', '.join(Family.values)}.")
    dataset.families = {name: family for name, family in families.items() if family}
    dataset.save(update_fields=["families"])
