from dataclasses import replace
from functools import partial
from typing import Any

from django.http import HttpResponse, JsonResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from starlette.datastructures import Headers

from memory.api.base import ApiView
from memory.api.errors import request_id
from memory.api.outputs import Output
from memory.api.schema import Error, ErrorDetail, describe_events
from memory.content.idempotency import Outcome
from memory.tenancy.datakey import keyed_hash
from memory.tenancy.scope import tenant_scope
from shirube_site.agents.api.runs import REPLAYED
from shirube_site.agents.definitions import find_agent
from shirube_site.agents.loop import carry_out, finish_once
from shirube_site.agents.models import Agent
from shirube_site.integrations.chat.completing import cancel_chat, finish_chat, prepare_chat
from shirube_site.integrations.chat.parsing import ChatCompletionIn, read_asking
from shirube_site.integrations.chat.replies import Chunks, explain_to_client
from shirube_site.integrations.mcp.connection import read_user_header
from shirube_site.web.detached import Events, detach

EVENTS = describe_events("message", "error", data="A `chat.completion.chunk` or an error as JSON, or `[DONE]`.")
COMPLETION = {
    "type": "object",
    "description": "OpenAI's chat completion. Whatever else the provider sends is passed on.",
    "properties": {
        "id": {"type": "string"},
        "object": {"type": "string", "enum": ["chat.completion"]},
        "created": {"type": "integer"},
        "model": {"type": "string"},
        "choices": {"type": "array", "items": {"type": "object"}},
        "usage": {"type": "object"},
        "shirube": {"type": "object"},
    },
    "required": ["id", "object", "created", "model", "choices", "usage", "shirube"],
}


class OpenAiErrorDetail(ErrorDetail):
    """A request that is refused for its size has neither `type` nor `param`."""

    type = s.CharField(required=False)
    param = s.CharField(required=False, allow_null=True)


class OpenAiError(Error):
    error = OpenAiErrorDetail()


class ModelOut(Output):
    id = s.CharField(help_text="The agent's name.")
    object = s.CharField()
    created = s.IntegerField()
    owned_by = s.CharField()


class ModelListOut(Output):
    object = s.CharField()

    def get_fields(self) -> dict[str, s.Field]:
        return super().get_fields() | {"data": ModelOut(many=True)}


class OpenAiView(ApiView):
    error_shape = OpenAiError

    def handle_exception(self, exc: Exception) -> Any:
        return explain_to_client(request_id(self.request), exc)


class CompletionsView(OpenAiView):
    scopes = {"post": "write"}

    @extend_schema(
        request=ChatCompletionIn,
        responses={(200, "application/json"): COMPLETION, (200, "text/event-stream"): EVENTS},
    )
    def post(self, request: Request) -> HttpResponse:
        """OpenAI's chat completions, with memory. `model` is an agent's name. It needs the `read` scope too."""
        asking = read_asking(dict(request.data), user_id=read_user_header(Headers(dict(request.headers))))
        if key := self.idempotency_key():
            # The header is part of what was asked: the same key and body for another person is no retry.
            key = replace(key, request_hash=keyed_hash(key.tenant.id, "chat", key.request_hash + asking.user_id))
        start = (key and key.replay()) or prepare_chat(actor=self.actor, asking=asking)

        async def answer(events: Events) -> HttpResponse | None:
            active = None if isinstance(start, Outcome) else start.active
            chunks = Chunks(events, active, wants_usage=asking.wants_usage)
            if isinstance(start, Outcome):
                outcome = start
            else:
                finish = partial(finish_once, start.active, key, partial(finish_chat, start))
                listener = chunks if asking.stream else None
                outcome = await carry_out(start.active, finish, listener, partial(cancel_chat, start))
            headers = REPLAYED if outcome.replayed else {}
            if not asking.stream:
                return JsonResponse(outcome.body, headers=headers)
            events.headers |= headers
            await chunks.end(outcome.body)
            return None

        return detach(request, answer, partial(explain_to_client, request_id(request)))


def _describe_model(agent: Agent) -> dict[str, Any]:
    return {"id": agent.name, "object": "model", "created": int(agent.created_at.timestamp()), "owned_by": "shirube"}


class ModelsView(OpenAiView):
    scopes = {"get": "read"}

    @extend_schema(responses=ModelListOut)
    def get(self, request: Request) -> Response:
        """The agents, as OpenAI lists its models."""
        with tenant_scope(self.actor.tenant.id):
            agents = Agent.objects.order_by("name").only("name", "created_at")
            return Response({"object": "list", "data": [_describe_model(agent) for agent in agents]})


class ModelView(OpenAiView):
    scopes = {"get": "read"}

    @extend_schema(responses=ModelOut)
    def get(self, request: Request, name: str) -> Response:
        with tenant_scope(self.actor.tenant.id):
            return Response(_describe_model(find_agent(name)))
