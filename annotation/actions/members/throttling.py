"""Limits on what strangers can try. A classroom shares one address, so those for one are wide."""

from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Q, Sum
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation.errors import InputError
from annotation.models import Attempt

HOUR = timedelta(hours=1)
MOST_JOINS = MOST_RESETS = 300  # an hour, from one address
# Wrong passwords: for one account from one address, for one account, and from one address.
MOST_FOR_PAIR, MOST_FOR_ACCOUNT, MOST_FROM_ADDRESS = 10, 100, 500


class TooOftenError(InputError):
    """An address has used up its attempts for now."""


def count_attempt(what: str, address: str, most: int) -> None:
    Attempt.objects.filter(created_at__lt=timezone.now() - HOUR).delete()
    digest = salted_hmac(what, address, algorithm="sha256").hexdigest()
    if Attempt.objects.filter(digest=digest).count() >= most:
        raise TooOftenError("Too many attempts have come from your network. Try again in an hour.")
    Attempt.objects.create(digest=digest)


def client_address(request: HttpRequest) -> str:
    """Each proxy adds whom it heard from. Whatever stands before that, the client made up."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    peer = request.META.get("REMOTE_ADDR", "")
    try:
        address = ip_address([*forwarded, peer][-1 - settings.PROXIES].strip())
    except IndexError, ValueError:
        return peer
    if isinstance(address, IPv6Address):  # one subscriber has a whole /64
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False)[0])
    return str(address)


def wrong_passwords_allowed(request: HttpRequest, credentials: dict[str, Any] | None) -> int:
    """Axes counts by account and address together, which changing either would get round."""
    name = (credentials or {}).get("username")
    recent = AccessAttempt.objects.filter(
        attempt_time__gt=timezone.now() - settings.AXES_COOLOFF_TIME
    )
    wrong = recent.aggregate(
        account=Sum("failures_since_start", filter=Q(username=name), default=0),
        address=Sum(
            "failures_since_start", filter=Q(ip_address=client_address(request)), default=0
        ),
    )
    is_spent = wrong["account"] >= MOST_FOR_ACCOUNT or wrong["address"] >= MOST_FROM_ADDRESS
    return 0 if is_spent else MOST_FOR_PAIR


def is_sign_in_link(request: HttpRequest, credentials: dict[str, Any] | None) -> bool:
    """Links cannot be guessed, and are the way in for someone whom guessing has locked out."""
    return "sesame" in (credentials or {})
