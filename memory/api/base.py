"""What every API view shares: the key, its scopes and rate, strict JSON, and idempotency keys."""

import json
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import cache
from typing import IO, Any, ClassVar, NoReturn

from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.urls import URLPattern, path
from rest_framework import exceptions, serializers
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from memory.accounts.admission import admit
from memory.content.idempotency import IdempotencyKey, Outcome
from memory.lib import limits
from memory.lib.courtesy import going_first
from memory.lib.errors import Invalid
from memory.tenancy.actors import Actor

# In `scopes`: any good key will do.
ANY_SCOPE = ""


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")


class StrictJsonParser(JSONParser):
    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        try:
            data = json.loads(stream.read(), parse_constant=_refuse_constant)
        except RecursionError:
            raise Invalid("The body is nested too deeply.", code="invalid_json") from None
        except ValueError as error:
            raise Invalid(f"The body is not valid JSON: {error}.", code="invalid_json") from None
        if not isinstance(data, dict):
            raise Invalid("The body must be a JSON object.", code="invalid_json")
        return data


class AlwaysJson(BaseContentNegotiation):
    """The API speaks nothing else, so a forgotten Content-Type need not be an error."""

    def select_parser(self, request: Request, parsers: Any) -> Any:
        return parsers[0]

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


@cache
def _build_serializer(serializer: type[serializers.Serializer[Any]], partial: bool) -> serializers.Serializer[Any]:
    """Shared, because building its fields takes longer than validating. So a default must not be a list or a dict."""
    return serializer(partial=partial)


class ApiView(APIView):
    """A view validates, calls one service, and shapes the answer. `scopes` names the scope that each method needs."""

    scopes: ClassVar[Mapping[str, str]]
    auth_schemes: ClassVar[tuple[str, ...]] = ("bearer",)
    # Whether an agent waits for it before every reply: see memory.lib.courtesy.
    goes_first = False
    parser_classes = [StrictJsonParser]
    content_negotiation_class = AlwaysJson
    http_method_names = ["get", "post", "patch", "delete"]
    format_kwarg = None
    actor: Actor

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with going_first() if self.goes_first else nullcontext():
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        actor = admit(request.META.get("HTTP_AUTHORIZATION", ""), schemes=self.auth_schemes)
        method = str(request.method).lower()
        if method not in self.scopes:
            raise exceptions.MethodNotAllowed(method.upper())
        if self.scopes[method] != ANY_SCOPE:
            actor.require(self.scopes[method])
        self.actor = actor

    def read_body(self, serializer: type[serializers.Serializer[Any]], *, partial: bool = False) -> dict[str, Any]:
        data = self.request.data  # DRF gives an empty QueryDict where there is no body.
        return _build_serializer(serializer, partial).run_validation({} if isinstance(data, QueryDict) else data)

    def read_query(self, serializer: type[serializers.Serializer[Any]]) -> dict[str, Any]:
        return serializer().run_validation(self.request.query_params.dict())

    def read_deletion_query(self, serializer: type[serializers.Serializer[Any]]) -> dict[str, Any]:
        """Stricter than `read_query`, because a filter that went unread would delete too much."""
        if self.request.data:
            raise Invalid("Give the filters in the query string, not in the body.")
        query = self.read_query(serializer)
        for name, values in self.request.query_params.lists():
            if len(values) > 1:
                raise Invalid.field(name, "Give this only once.")
        return query

    def idempotency_key(self) -> IdempotencyKey | None:
        key = self.request.META.get("HTTP_IDEMPOTENCY_KEY", "")
        if len(key) > limits.MAX_ID_CHARS:
            raise Invalid(f"The Idempotency-Key is over the limit of {limits.MAX_ID_CHARS} characters.")
        asked = [self.request.path.rstrip("/"), sorted(self.actor.scopes), self.request.data]
        return IdempotencyKey.of(self.actor.tenant, key, asked) if key else None

    def create_once(self, write: Callable[[], Outcome]) -> Outcome:
        """Carry out a creating POST, unless its Idempotency-Key shows that it was carried out before."""
        key = self.idempotency_key()
        return key.run_once(write) if key else write()


def respond(outcome: Outcome) -> Response:
    return Response(outcome.body, outcome.status, headers={"Idempotent-Replayed": "true"} if outcome.replayed else None)


def route(pattern: str, view: type[ApiView]) -> list[URLPattern]:
    """With and without a final slash. A redirect would not do: clients drop the body of a redirected POST."""
    return [path(f"{pattern}/", view.as_view(schema=None)), path(pattern, view.as_view())]
