"""One log line and one measurement for each request. Both name the route's pattern: a path can hold a client's ids."""

import logging
import re
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from django.core.signals import got_request_exception
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from memory.api.errors import request_id
from memory.lib.log_fields import logging_with
from shirube_site.web.request_counts import REQUEST_COUNTS

logger = logging.getLogger("shirube.requests")

METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
NO_ROUTE = "-"


def record_request(*, request_id: str, method: str, route: str, status: int, seconds: float) -> None:
    """Log and measure a request. `route` becomes a label, so it must come from a fixed set, never from the path."""
    method = method if method in METHODS else "OTHER"
    REQUEST_COUNTS.add(method, route, status, seconds)
    level = logging.ERROR if status >= 500 and route != "/readyz" else logging.INFO
    if logger.isEnabledFor(level):
        fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 1)}
        logger.log(level, "%s %s %s", method, route, status, extra={"fields": {"request_id": request_id, **fields}})


@cache
def _name_route(pattern: str) -> str:
    """`^memories/(?P<id>[^/]+)/?$` as `/memories/<id>`."""
    named = re.sub(r"\(\?P(<\w+>)(?:[^()]|\([^()]*\))*\)", r"\1", pattern)
    return "/" + re.sub(r"/\?|[$^\\]", "", named)


class HandedOver(HttpResponse):
    """What the middleware sees in place of an answer that is sent later. Whoever sends that calls `record`."""

    status_code = 202
    record: Callable[[int], None]


class RequestLogMiddleware:
    """Gives the response its length, and gives it and every line that is logged meanwhile the request's id."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started, rid = time.perf_counter(), request_id(request)
        with logging_with(request_id=rid):
            response = self.get_response(request)
        response["X-Request-Id"] = rid
        if isinstance(response, HttpResponse) and response.content:
            response.setdefault("Content-Length", str(len(response.content)))
        method = request.method or ""
        route = _name_route(request.resolver_match.route) if request.resolver_match else NO_ROUTE

        def record(status: int) -> None:
            seconds = time.perf_counter() - started
            record_request(request_id=rid, method=method, route=route, status=status, seconds=seconds)

        if isinstance(response, HandedOver):
            response.record = record
        else:
            record(response.status_code)
        return response


@receiver(got_request_exception)
def _log_uncaught(request: HttpRequest, **_: Any) -> None:
    logger.exception("request %s failed", request_id(request))
