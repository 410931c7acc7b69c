"""The pages for when the console cannot do what was asked. Each says what to do next."""

import sys
from typing import Any

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from memory.api.errors import request_id
from memory.lib.disk import blame_disk
from shirube_site.console.routing import is_from_script


def _explain(status: int, title: str, advice: str) -> HttpResponse:
    return HttpResponse(render_to_string("console/problem.html", {"title": title, "advice": advice}), status=status)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _explain(403, "Your role does not allow this", "An owner of this tenant can change your role.")


def not_found() -> HttpResponse:
    return _explain(404, "There is nothing here", "It may have been erased or deleted, or belong to another tenant.")


def server_error(request: HttpRequest) -> HttpResponse:
    # Django calls this while it handles the exception, but does not pass that on.
    if full := blame_disk(sys.exception()):
        response = _explain(503, "A disk is full", full.message)
        if is_from_script(request):
            response = JsonResponse({"error": full.message}, status=503)
        response["Retry-After"] = str(full.retry_after)
        return response
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        response = _explain(503, "The database is not available", "Reload the page in a moment.")
        response["Retry-After"] = "1"
        return response
    return _explain(
        500, "Something went wrong", f"Try again. In the server's log, this is request {request_id(request)}."
    )


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _explain(403, "This form is out of date", "Go back, reload the page, and send it again.")


def locked_out(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
    advice = "Wait 15 minutes. If you have lost your password, ask an owner of your tenant for a reset link."
    return _explain(429, "Too many failed logins", f"{advice} That link also lets you in at once.")
