"""The one shape of every error: {"error": {"code", "message", "fields"?}, "request_id"}."""

import logging
import uuid
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, JsonResponse
from rest_framework import exceptions
from rest_framework.response import Response

from memory.errors import ShirubeError
from memory.privacy.scrubbing import ScrubError
from memory.tenancy.limits import BODY_TOO_LARGE
from memory.text import clean_text

logger = logging.getLogger("shirube.api")

CODES = {401: "unauthorized", 429: "rate_limited"}


def request_id(request: HttpRequest) -> str:
    return request.META.setdefault("shirube.request_id", uuid.uuid4().hex)


def error_body(code: str, message: str, request_id: str, fields: dict[str, list[str]] | None = None) -> dict[str, Any]:
    return {
        "error": {"code": code, "message": message} | ({"fields": fields} if fields else {}),
        "request_id": request_id,
    }


def error_response(request: HttpRequest, status: int, code: str, message: str) -> JsonResponse:
    return JsonResponse(error_body(code, message, request_id(request)), status=status)


def _flatten(detail: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """DRF's nested errors as ("messages.0.role", "problem") pairs."""
    if isinstance(detail, dict | list):
        for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
            own = key == "non_field_errors" or isinstance(inner, str)
            yield from _flatten(inner, path if own else f"{path}.{key}".lstrip("."))
    else:
        yield path or "body", clean_text(str(detail))[:300]


def summarise(error: exceptions.ValidationError) -> str:
    return " ".join(f"{path}: {problem}" for path, problem in islice(_flatten(error.detail), 3))


def handle_exception(error: Exception, context: dict[str, Any]) -> Response:
    rid = request_id(context["request"])
    headers = {}
    fields: dict[str, list[str]] | None = None
    if isinstance(error, ShirubeError):
        status, code, message, fields = error.status, error.code, error.message, error.fields
    elif isinstance(error, RequestDataTooBig):
        status, code, message = 413, "too_large", BODY_TOO_LARGE
    elif isinstance(error, exceptions.ValidationError):
        fields = {}
        for path, problem in _flatten(error.detail):
            fields.setdefault(path, []).append(problem)
        status, code, message = 400, "invalid_request", summarise(error)
    elif isinstance(error, exceptions.APIException):
        status, code, message = error.status_code, CODES.get(error.status_code, error.default_code), str(error.detail)
        if status == 401:
            headers["WWW-Authenticate"] = "Bearer"
        if wait := getattr(error, "wait", None):
            headers["Retry-After"] = str(wait)
    else:
        logger.error("request %s failed", rid, exc_info=error)
        if isinstance(error, OperationalError | InterfaceError):
            status, code, message = 503, "unavailable", "The database is not available. Try again shortly."
            headers["Retry-After"] = "1"
        elif isinstance(error, ScrubError):
            status, code, message = 422, "scrub_failed", "The text could not be scrubbed, so nothing was stored."
        else:
            status, code, message = 500, "internal_error", "Something went wrong. The server's log has this request id."
    return Response(error_body(code, message, rid, fields), status=status, headers=headers)
