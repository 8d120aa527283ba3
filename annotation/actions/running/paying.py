"""Makes the payment sheet, with verdicts that are up to date."""

from decimal import Decimal

from annotation.actions import assessing
from annotation.models import Campaign
from annotation.reports.exports import pay
from annotation.reports.exports.downloads import Download

MOST_SECONDS = 10  # the worker has done nearly all, and whoever has answered since comes first


def payment_sheet(campaign: Campaign, rate: Decimal, per: str, format: str) -> Download:
    assessing.catch_up(campaign, MOST_SECONDS)
    return pay.payment_sheet(campaign, rate, per, format)
