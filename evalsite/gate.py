"""Turns away requests that are too large, or that hold what is not text, before any view runs."""

from itertools import chain

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import render
from rest_framework.exceptions import AuthenticationFailed

from annotation.actions.audit import Handler
from annotation.api.tokens import DigestedTokenAuthentication
from annotation.writing import UNSTORABLE, is_number

LARGEST_UPLOAD_GIGABYTES = 2


def middleware(handle: Handler) -> Handler:
    def admit(request: HttpRequest) -> HttpResponse:
        return _too_large(request) or _not_text(request) or handle(request)

    return admit


def _too_large(request: HttpRequest) -> HttpResponse | None:
    """Django reads no more than the declared length, but would store a stranger's files whole."""
    declared = request.META.get("CONTENT_LENGTH") or "0"
    usual = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if not is_number(str(declared)):
        return _refuse(request, 400, "Its Content-Length is not a usable number.")
    if int(declared) <= usual:
        return None
    if request.content_type != "multipart/form-data":
        return _refuse(request, 413, f"A request can hold {usual / 2**20:g} MB, apart from files.")
    if not _has_account(request):
        return _refuse(request, 403, "Sign in, or give a valid token, to upload files.")
    if int(declared) > LARGEST_UPLOAD_GIGABYTES * 2**30:
        advice = "Send the files in turns, or use the evalsite command."
        return _refuse(request, 413, f"An upload can hold {LARGEST_UPLOAD_GIGABYTES} GB. {advice}")
    return None


def _has_account(request: HttpRequest) -> bool:
    try:
        by_token = DigestedTokenAuthentication().authenticate(request)  # type: ignore[arg-type]
    except AuthenticationFailed:
        return False
    return bool(by_token) or request.user.is_authenticated


def _not_text(request: HttpRequest) -> HttpResponse | None:
    """Postgres cannot even look for a NUL. The API's parsers check their own bodies."""
    texts = [request.path]
    if request.META.get("QUERY_STRING"):
        texts += _texts(request.GET)
    if not _is_api(request):
        texts += _texts(request.POST)
    if found := UNSTORABLE.search("".join(texts)):
        return _refuse(request, 400, f"U+{ord(found[0]):04X} is not a character of any text.")
    return None


def _texts(fields: QueryDict) -> list[str]:
    return [*fields, *chain.from_iterable(values for _, values in fields.lists())]


def _is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def _refuse(request: HttpRequest, status: int, reason: str) -> HttpResponse:
    if _is_api(request):
        return JsonResponse({"detail": reason}, status=status)
    return render(request, "400.html", {"reason": reason}, status=status)
