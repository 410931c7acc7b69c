"""Every API route, read from the URL resolver, so that a new one cannot be missed."""

import re
from dataclasses import dataclass

from django.urls import URLResolver, get_resolver

PREFIX = "api/v1"
OPEN_TO_ALL = "GET /receipts/public-key"
MEM0_NOT_FOUND = "compat/mem0/"


@dataclass(frozen=True)
class Route:
    method: str
    pattern: str
    scope: str

    def __str__(self):
        return f"{self.method} {self.pattern}"

    @property
    def parameters(self):
        return re.findall(r"<(?:\w+:)?(\w+)>", self.pattern)

    def path(self, values):
        return re.sub(r"<(?:\w+:)?(\w+)>", lambda match: str(values[match[1]]), self.pattern)


def walk(resolver=None, prefix=""):
    for entry in (resolver or get_resolver()).url_patterns:
        if isinstance(entry, URLResolver):
            yield from walk(entry, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern), entry


def api_routes(prefix=PREFIX):
    return [
        Route(method.upper(), pattern.removeprefix(prefix), entry.callback.cls.scopes[method])
        for pattern, entry in walk()
        if pattern.startswith(prefix) and pattern != MEM0_NOT_FOUND
        for method in entry.callback.cls.http_method_names
        if hasattr(entry.callback.cls, method)
    ]
