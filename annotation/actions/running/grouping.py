"""Puts related campaigns, such as a shared task's language pairs, under one name."""

from annotation.actions import audit
from annotation.errors import InputError
from annotation.models import Campaign

LONGEST_NAME = 80


def set_group(campaign: Campaign, name: str) -> None:
    """An empty name takes it out. A group grants no rights, so anyone may use any name."""
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise InputError(f"A group’s name can have up to {LONGEST_NAME} printable characters.")
    if name != campaign.group:
        campaign.group = name
        campaign.save(update_fields=["group"])
        audit.record(campaign, "Set the group" if name else "Left the group", note=name)
