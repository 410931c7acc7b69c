"""Taking API requests past the middleware that only the console needs."""

from collections.abc import Callable
from typing import Any

from django.core.handlers.base import BaseHandler
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponseBase

API_PREFIXES = ("/api/v1/", "/compat/")


class _BareHandler(BaseHandler):
    _view_middleware = _template_response_middleware = _exception_middleware = ()


class ApiShortcutMiddleware:
    """The API has keys, and uses no cookie. Sessions, CSRF checks and logins would be a twentieth of a read's time."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self.call_view: Any = convert_exception_to_response(_BareHandler()._get_response)  # type: ignore[attr-defined]

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        return (self.call_view if request.path_info.startswith(API_PREFIXES) else self.get_response)(request)
