"""An annotator's home page. They have no account, so it lists the links opened in this browser."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotation import access
from annotation.models import Member, Participant
from annotation.pages.annotating import link_needed


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def own_work(request: HttpRequest, name: str) -> HttpResponse:
    annotator = access.annotator_in_cookie(request, name)
    if annotator is None:
        return link_needed(request)
    work = [one for one in _in_this_browser(request) if _same_person(one, annotator)]
    # For whoever came by a join link, the cookie may be the only way back to their work and pay.
    joined = Participant.objects.filter(member__in=work, joined_at__isnull=False)
    kept = set(joined.values_list("member", flat=True))
    linked = [one for one in work if one.pk not in kept]
    if "sign-out" not in request.POST:
        return render(request, "desk/own_work.html", {"work": work, "linked": linked})
    response = redirect("own-work", name)
    for one in linked:
        response.delete_cookie(access.annotator_cookie(one.campaign.name), samesite="Lax")
    return response


def _in_this_browser(request: HttpRequest) -> list[Member]:
    """Only keys that the browser already holds, so that the list opens nothing new."""
    prefix = access.annotator_cookie("")
    keys = {name: key for name, key in request.COOKIES.items() if name.startswith(prefix)}
    usable = [key for key in keys.values() if key.isascii() and key.isalnum()]
    found = access.ANNOTATORS.filter(key__in=usable).select_related("campaign__dataset")
    return [
        one
        for one in found.order_by("campaign__name")
        if keys.get(access.annotator_cookie(one.campaign.name)) == one.key
    ]


def _same_person(one: Member, other: Member) -> bool:
    """Two people may share a browser. Links that were made for different names stay apart."""
    return one.label.casefold() == other.label.casefold()


urlpatterns = [path("annotate/<campaign:name>/home/", own_work, name="own-work")]
