"""Logs that never hold stored text, a client's ids, a query string or a key."""

import logging
import time
import traceback
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse

from memory.api.errors import request_id

logger = logging.getLogger("shirube.requests")


class SafeFormatter(logging.Formatter):
    """Prints where an exception came from but not its message, which can quote whatever was being handled."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s %(message)s")

    def formatException(self, exc_info: Any) -> str:
        error = exc_info[1]
        parts: list[str] = []
        while error is not None and len(parts) < 5:
            parts.append(f"{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}")
            error = error.__cause__
        return "\ncaused by\n".join(parts)


class RequestLogMiddleware:
    """Gives each response its request id, and logs the route's pattern rather than the path."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = self.get_response(request)
        response["X-Request-Id"] = request_id(request)
        route = request.resolver_match.route if request.resolver_match else "-"
        logger.log(
            logging.ERROR if response.status_code >= 500 and "readyz" not in route else logging.INFO,
            "%s %s %s %s %.1f ms",
            request_id(request),
            request.method,
            route,
            response.status_code,
            (time.perf_counter() - started) * 1000,
        )
        return response

    def process_exception(self, request: HttpRequest, exception: Exception) -> None:
        logger.error("request %s failed", request_id(request), exc_info=exception)
