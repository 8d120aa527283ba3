"""The protocol editor. Its script sends the definition as JSON, and gets JSON back."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.utils.csp import CSP
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.csp import csp_override
from django.views.decorators.http import require_POST, require_safe

from annotation.actions.setup import protocols
from annotation.errors import ConflictError, InputError
from annotation.formats.protocol_toml import read_protocol, write_protocol
from annotation.models import Campaign, Role, State
from annotation.pages.annotating import screen_setup
from annotation.pages.design_forms import OWN_PROTOCOL, USUAL_PROTOCOLS
from annotation.pages.guards import View, needs_role
from annotation.protocols import catalogue
from annotation.protocols.protocol import MOST_OUTPUTS, Protocol, presets
from annotation.protocols.revision import EDITABLE_ONCE_STARTED
from annotation.protocols.spans import named_typology, named_weights
from annotation.transfers import as_upload
from annotation.writing import read_json

# Faults speak of keys and types, which someone who fills in a form never sees.
FORM_WORDING = {
    r"^Questions > (\d+) > \w+": r"Question \1",
    r"points > (\d+)": r"point \1",
    r"severities > (\d+)": r"severity \1",
    r"categories > (\d+)": r"category \1",
    r"weights > rules > ": "weight of ",
    r" > ": ", ",
    r"String should have at least 1 character": "fill this in",
    r"String should match pattern '\^\[a-z.*'": "use up to 40 of a-z, 0-9 and _, a letter first",
    r"String should match pattern '\^\[\^/.*'": "give a name without / or *",
    r"Input should be a valid integer[^.]*": "give a whole number",
    r"Input should be a valid number": "give a number",
    r"List should have at least 1 item[^.]*": "add at least one",
    r"(String|Input|List) should": "this must",
    r" after validation": "",
    "low must be below high": "the lowest score must be below the highest",
}


@require_safe
@needs_role(Role.ORGANISER)
def editor(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    is_draft = campaign.state == State.DRAFT
    starts = {OWN_PROTOCOL: campaign.protocol} if campaign.protocol else {}
    if is_draft:
        starts |= {protocol.name: protocol for protocol in presets()}
    context = {
        "campaign": campaign,
        "is_draft": is_draft,
        "starts": starts,
        "own": OWN_PROTOCOL,
        "first": OWN_PROTOCOL if campaign.protocol else USUAL_PROTOCOLS[0],
        "stock": {
            "starts": {name: one.model_dump(mode="json") for name, one in starts.items()},
            "editable": sorted(Protocol.model_fields if is_draft else EDITABLE_ONCE_STARTED),
            "most_outputs": MOST_OUTPUTS,
            "typologies": {name: _typology(name) for name in catalogue.names("typologies")},
            "weights": {
                name: named_weights(name).model_dump() for name in catalogue.names("weights")
            },
        },
    }
    return render(request, "protocol/editor.html", context)


@require_safe
@xframe_options_sameorigin
@csp_override(settings.SECURE_CSP | {"frame-ancestors": [CSP.SELF]})
@needs_role(Role.ORGANISER)
def frame(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """An empty annotator's page. Being framed, it keeps its keys and styles to itself."""
    return render(request, "protocol/preview.html")


def _for_script(view: Callable[[HttpRequest, Campaign], dict[str, Any]]) -> View:
    """A refusal comes back as a sentence, so that the page and all that is typed in it stay."""

    @wraps(view)
    def answer(request: HttpRequest, campaign: Campaign) -> HttpResponse:
        try:
            return JsonResponse(view(request, campaign))
        except InputError as error:
            status = 409 if isinstance(error, ConflictError) else 400
            return JsonResponse({"detail": str(error)}, status=status)

    return require_POST(needs_role(Role.ORGANISER)(answer))


@_for_script
def preview(request: HttpRequest, campaign: Campaign) -> dict[str, Any]:
    written = _posted(request)
    shown = protocols.as_shown(campaign, written)
    return {
        "setup": screen_setup(campaign.dataset, shown),
        "task": protocols.preview_screen(campaign, shown),
        "instructions": render_to_string("annotate/instructions.html", {"protocol": shown}),
        "cautions": protocols.cautions(written, shown),
    }


@_for_script
def save(request: HttpRequest, campaign: Campaign) -> dict[str, Any]:
    protocol = _posted(request)
    protocols.as_shown(campaign, protocol)
    saved = protocols.save_protocol(campaign, protocol)
    if saved.state == State.DRAFT:
        messages.success(request, "Your protocol is saved, and chosen below.")
        return {"next": reverse("set-up", args=[campaign.name])}
    changed = saved.protocol_version != campaign.protocol_version
    messages.success(request, "Saved as a new version." if changed else "Nothing had changed.")
    return {"next": reverse("protocol", args=[campaign.name])}


@_for_script
def to_toml(request: HttpRequest, campaign: Campaign) -> dict[str, Any]:
    return {"filename": f"{campaign.name}.toml", "text": write_protocol(_posted(request))}


@_for_script
def from_toml(request: HttpRequest, campaign: Campaign) -> dict[str, Any]:
    if not (files := request.FILES.getlist("file")):
        raise InputError("Choose a TOML file.")
    protocol = read_protocol(as_upload(files[0]))
    protocols.check_edit(campaign, protocol)
    return protocol.model_dump(mode="json")


def _posted(request: HttpRequest) -> Protocol:
    if request.content_type == "multipart/form-data":  # Django has kept no body
        raise InputError("Send the protocol as JSON.")
    definition = read_json(request.body)
    try:
        return Protocol.checked(definition)
    except InputError as error:
        fault = str(error)
        for pattern, wording in FORM_WORDING.items():
            fault = re.sub(pattern, wording, fault)
        raise InputError(fault) from error


def _typology(name: str) -> dict[str, Any]:
    scoring = catalogue.read("typologies", name).get("scoring")
    return {"tree": named_typology(name).model_dump(), "scoring": scoring}


urlpatterns = [
    path("", editor, name="protocol"),
    path("frame/", frame, name="protocol-frame"),
    path("preview/", preview, name="protocol-preview"),
    path("save/", save, name="protocol-save"),
    path("to-toml/", to_toml, name="protocol-to-toml"),
    path("from-toml/", from_toml, name="protocol-from-toml"),
]
