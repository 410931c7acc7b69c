"""The one shape of every error: {"error": {"code", "message", "fields"?}, "request_id"}."""

import logging
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, JsonResponse
from rest_framework import exceptions
from rest_framework.response import Response

from memory.lib.disk import blame_disk
from memory.lib.errors import DiskFull, ShirubeError, TooMany
from memory.lib.limits import BODY_TOO_LARGE
from memory.lib.text import clean_text
from memory.privacy.scrubbing import ScrubError

logger = logging.getLogger("shirube.api")

MAX_PROBLEMS = 1000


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
        yield clean_text(path) or "body", clean_text(str(detail))[:300]


def list_problems(error: exceptions.ValidationError) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for path, problem in islice(_flatten(error.detail), MAX_PROBLEMS):
        fields.setdefault(path, []).append(problem)
    return fields


def summarise(error: exceptions.ValidationError) -> str:
    return " ".join(f"{path}: {problem}" for path, problem in islice(_flatten(error.detail), 3))


@dataclass(frozen=True)
class Problem:
    """What a client is told of an exception, whatever protocol it speaks."""

    status: int
    code: str
    message: str
    fields: dict[str, list[str]] | None = None
    retry_after: int = 0

    @property
    def headers(self) -> dict[str, str]:
        if self.status == 401:
            return {"WWW-Authenticate": "Bearer"}
        return {"Retry-After": str(self.retry_after)} if self.retry_after else {}


def explain_exception(error: Exception, request_id: str) -> Problem:
    """Logs whatever is not the client's own mistake."""
    if isinstance(error, ShirubeError):
        wait = error.retry_after if isinstance(error, TooMany | DiskFull) else 0
        return Problem(error.status, error.code, error.message, error.fields, wait)
    if isinstance(error, RequestDataTooBig):
        return Problem(413, "too_large", BODY_TOO_LARGE)
    if isinstance(error, exceptions.ValidationError):
        return Problem(400, "invalid_request", summarise(error), list_problems(error))
    if isinstance(error, exceptions.APIException):
        return Problem(error.status_code, error.default_code, str(error.detail))
    logger.error("request %s failed", request_id, exc_info=error)
    if full := blame_disk(error):
        return explain_exception(full, request_id)
    if isinstance(error, OperationalError | InterfaceError):
        return Problem(503, "unavailable", "The database is not available. Try again shortly.", retry_after=1)
    if isinstance(error, ScrubError):
        return Problem(422, "scrub_failed", "The text could not be scrubbed, so nothing was stored.")
    return Problem(500, "internal_error", "Something went wrong. The server's log has this request id.")


def handle_exception(error: Exception, context: dict[str, Any]) -> Response:
    rid = request_id(context["request"])
    problem = explain_exception(error, rid)
    body = error_body(problem.code, problem.message, rid, problem.fields)
    return Response(body, status=problem.status, headers=problem.headers)
