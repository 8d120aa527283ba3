"""What is known about each annotator: how they came, their consent and their answers."""

from annotation.formats.spreadsheet import csv_chunks
from annotation.models import Campaign
from annotation.reports.exports.downloads import Download, own_file

COLUMNS = {
    "annotator": "member__name",
    "name": "member__label",
    "email": "email",
    "participant_id": "platform_id",
    "joined_at": "joined_at",
    "screens": "member__answered",
    "ending": "ending",
    "consented_at": "consented_at",
    "consent": "consent",
}


def participants_file(campaign: Campaign) -> Download:
    """A column for every question that anyone was asked."""
    annotators = campaign.participants.filter(member__role="annotator")
    found = list(annotators.values_list(*COLUMNS.values(), "answers"))
    questions = list(dict.fromkeys(text for *_, answers in found for text in answers or {}))
    rows = ([*facts, *map((answers or {}).get, questions)] for *facts, answers in found)
    chunks = csv_chunks([[*COLUMNS, *questions], *rows])
    return own_file(f"{campaign.name}-participants", "csv", chunks)
