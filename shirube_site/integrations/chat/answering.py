"""What the views of chat completions and of responses share: the headers, a retry, the run, and the errors."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Protocol, TypeVar

from django.http import HttpResponse, JsonResponse
from rest_framework import serializers as s
from starlette.datastructures import Headers

from memory.api.base import ApiView
from memory.api.errors import request_id
from memory.api.schema import Error, ErrorDetail
from memory.content.idempotency import Outcome
from memory.providers.answers import Json
from memory.tenancy.datakey import keyed_hash
from shirube_site.agents.active_run import ActiveRun
from shirube_site.agents.api.headers import wants_storing
from shirube_site.agents.api.runs import REPLAYED
from shirube_site.agents.loop import Listener, carry_out, finish_once
from shirube_site.integrations.chat.completing import Chat, cancel_chat
from shirube_site.integrations.chat.parsing import Asking
from shirube_site.integrations.chat.replies import explain_to_client
from shirube_site.integrations.mcp.connection import read_user_header
from shirube_site.web.detached import Events, detach

C = TypeVar("C", bound=Chat)

OPEN_WEBUI_USER = "X-OpenWebUI-User-Id"


class OpenAiErrorDetail(ErrorDetail):
    """A request that is refused for its size has neither `type` nor `param`."""

    type = s.CharField(required=False)
    param = s.CharField(required=False, allow_null=True)


class OpenAiError(Error):
    error = OpenAiErrorDetail()


class OpenAiView(ApiView):
    error_shape = OpenAiError

    def handle_exception(self, exc: Exception) -> Any:
        return explain_to_client(request_id(self.request), exc)


class Stream(Listener, Protocol):
    async def end(self, body: Json) -> None: ...


class AnsweringView(OpenAiView):
    scopes = {"post": "write"}

    def read_named_user(self) -> str | None:
        """Open WebUI's header counts only if nothing else names anyone."""
        headers, body = Headers(dict(self.request.headers)), dict(self.request.data)
        named = read_user_header(headers)
        if named or body.get("user") is not None or body.get("safety_identifier") is not None:
            return named
        return read_user_header(headers, OPEN_WEBUI_USER)

    def answer(
        self,
        asking: Asking,
        prepare: Callable[..., C],
        finish: Callable[[C], Outcome],
        open_stream: Callable[[Events, ActiveRun | None], Stream],
        echo: Json | None = None,
    ) -> HttpResponse:
        """`echo` is what the answer repeats of the request. A retry sends it again, so it is never stored."""
        stores = wants_storing(self.request)
        if key := self.idempotency_key() if stores else None:
            # The header is part of what was asked: the same key and body for another person is no retry.
            key = replace(key, request_hash=keyed_hash(key.tenant.id, "chat", key.request_hash + asking.user_id))
        start = (key and key.replay()) or prepare(actor=self.actor, asking=asking, stores=stores)

        async def send_answer(events: Events) -> HttpResponse | None:
            stream = open_stream(events, None if isinstance(start, Outcome) else start.active)
            if isinstance(start, Outcome):
                outcome = start
            else:
                store = partial(finish_once, start.active, key, partial(finish, start))
                listener = stream if asking.stream else None
                outcome = await carry_out(start.active, store, listener, partial(cancel_chat, start))
            headers, body = REPLAYED if outcome.replayed else {}, (echo or {}) | outcome.body
            if not asking.stream:
                return JsonResponse(body, headers=headers)
            events.headers |= headers
            await stream.end(body)
            return None

        return detach(self.request, send_answer, partial(explain_to_client, request_id(self.request)))
