"""Turns what a view raises into a status and a `detail`."""

import logging
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from rest_framework import status
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotation.errors import ConflictError, InputError
from annotation.waiting import NotReadyError


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, NotReadyError):
        url = context["request"].build_absolute_uri(error.url)
        body = {"detail": "This is still being built. Ask again at `url`.", "url": url}
        return Response(
            body, status.HTTP_202_ACCEPTED, headers={"Location": url, "Retry-After": "1"}
        )
    if isinstance(error, ConflictError):
        return Response({"detail": str(error)}, status.HTTP_409_CONFLICT)
    if isinstance(error, InputError):
        return Response({"detail": str(error)}, status.HTTP_400_BAD_REQUEST)
    if isinstance(error, InterfaceError | OperationalError):
        logging.getLogger(__name__).error("The database failed: %s", str(error).strip())
        body = {"detail": "The database failed. Send the same request again."}
        return Response(body, status.HTTP_503_SERVICE_UNAVAILABLE, headers={"Retry-After": "1"})
    if isinstance(error, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        detail = "The form has too many files or fields, or too much text. Zip many files."
        return Response({"detail": detail}, status.HTTP_413_REQUEST_ENTITY_TOO_LARGE)
    return exception_handler(error, context)
