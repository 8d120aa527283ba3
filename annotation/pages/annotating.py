"""The annotator's way in, and the page on which they work."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from annotation import access, languages
from annotation.actions.members import joining
from annotation.models import Dataset, Member, Participant
from annotation.models.campaigns import LINK_PATH
from annotation.protocols.protocol import Protocol
from annotation.reports.desk.progress import share_of

COOKIE_LIFE = timedelta(days=180)


@require_safe
@never_cache
@ensure_csrf_cookie
def personal_link(request: HttpRequest, key: str) -> HttpResponse:
    """Move the key from the address to a cookie, where screenshots and referrers miss it."""
    annotator = access.annotator_with_key(key)
    return enter(annotator) if annotator else link_needed(request)


def enter(annotator: Member) -> HttpResponse:
    response = redirect("annotate", annotator.campaign.name)
    response.set_cookie(
        access.annotator_cookie(annotator.campaign.name),
        str(annotator.key),
        max_age=COOKIE_LIFE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


@require_safe
@never_cache
def annotate(request: HttpRequest, name: str) -> HttpResponse:
    annotator = access.annotator_in_cookie(request, name)
    if annotator is None or (version := annotator.campaign.protocol_version) is None:
        return link_needed(request)
    participant = joined(annotator)
    if participant and participant.ending:
        return redirect("finish", name)
    if joining.steps_left(annotator):
        return redirect("welcome", name)
    campaign, protocol = annotator.campaign, version.parsed
    from_platform = participant and participant.platform_id
    setup = screen_setup(campaign.dataset, protocol) | {
        "annotator": {
            # Unlike an id, this cannot come round again on a rebuilt site at the same address.
            "id": f"{campaign.created_at.timestamp():.0f}-{annotator.pk}",
            "name": annotator.name,
            "key": annotator.key,
            "answered": annotator.answered,
            "active_seconds": (annotator.seconds_per_item or 0) * annotator.answered,
            "share": share_of(annotator),
        },
        "protocol_version": version.number,
        "lease_seconds": campaign.lease.total_seconds(),
        "urls": {
            "finish": reverse("finish", args=[name]) if from_platform else None,
            "claim": reverse("api:claim", args=[name]),
            "judgements": reverse("api:judgements", args=[name]),
        },
    }
    context = {"campaign": campaign, "annotator": annotator, "protocol": protocol, "setup": setup}
    if isinstance(request.user, User):
        context["organises"] = access.organises(request.user, campaign)
    return render(request, "annotate/page.html", context)


def joined(annotator: Member) -> Participant | None:
    """Their record, if they came by the join link."""
    return Participant.objects.filter(member=annotator, joined_at__isnull=False).first()


def screen_setup(dataset: Dataset, protocol: Protocol) -> dict[str, Any]:
    """What the browser needs in order to draw a task."""
    return {
        "protocol": protocol.model_dump(mode="json"),
        "languages": {
            "source": languages.describe(dataset.source_language),
            "target": languages.describe(dataset.target_language),
        },
    }


def link_needed(request: HttpRequest) -> HttpResponse:
    return render(request, "annotate/link_needed.html", status=403)


urlpatterns = [
    path(f"{LINK_PATH}/<str:key>", personal_link, name="personal-link"),
    path("annotate/<campaign:name>/", annotate, name="annotate"),
]
