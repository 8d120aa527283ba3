"""Puts the role check in front of a page."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from annotation import access
from annotation.models import Campaign, Role
from annotation.pages.shortcuts import refusal_as_message

View = Callable[..., HttpResponseBase]


def account(request: HttpRequest) -> User:
    """The signed-in user, behind `login_required`."""
    return cast(User, request.user)


def needs_role(role: Role, back_to: str = "campaign") -> Callable[[View], View]:
    """Hand the view its campaign. If an action refuses, the page `back_to` gives its reason."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, name: str, **parts: Any) -> HttpResponseBase:
            campaign = access.campaign_for(account(request), name, role)
            # Templates show an organiser's tabs and buttons by this.
            request.organises = access.organises(account(request), campaign)  # type: ignore[attr-defined]
            with refusal_as_message(request):
                return view(request, campaign, **parts)
            return redirect(back_to, campaign.name)

        return never_cache(login_required(require_http_methods(["GET", "HEAD", "POST"])(guarded)))

    return decorate


def button(back_to: str) -> Callable[[Callable[..., str]], View]:
    """For an organiser's POST that does one thing. The view returns what to tell them."""

    def decorate(view: Callable[..., str]) -> View:
        @wraps(view)
        def pressed(request: HttpRequest, campaign: Campaign, **parts: Any) -> HttpResponse:
            messages.success(request, view(request, campaign, **parts))
            return redirect(_named_page(request) or reverse(back_to, args=[campaign.name]))

        return require_POST(needs_role(Role.ORGANISER, back_to)(pressed))

    return decorate


def _named_page(request: HttpRequest) -> str | None:
    """A button that stands on another page than its usual one names that page as `next`."""
    page = request.POST.get("next", "")
    return page if page.startswith("/") and url_has_allowed_host_and_scheme(page, None) else None
