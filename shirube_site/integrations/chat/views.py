from functools import partial
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.outputs import Output
from memory.api.schema import describe_events
from memory.tenancy.scope import tenant_scope
from shirube_site.agents.api.headers import STORE_PARAMETERS
from shirube_site.agents.definitions import find_agent
from shirube_site.agents.models import Agent
from shirube_site.integrations.chat.answering import AnsweringView, OpenAiView
from shirube_site.integrations.chat.completing import finish_chat, prepare_chat
from shirube_site.integrations.chat.parsing import ChatCompletionIn, read_asking
from shirube_site.integrations.chat.replies import Chunks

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


class ModelOut(Output):
    id = s.CharField(help_text="The agent's name.")
    object = s.CharField()
    created = s.IntegerField()
    owned_by = s.CharField()


class ModelListOut(Output):
    object = s.CharField()

    def get_fields(self) -> dict[str, s.Field]:
        return super().get_fields() | {"data": ModelOut(many=True)}


class CompletionsView(AnsweringView):
    @extend_schema(
        request=ChatCompletionIn,
        parameters=STORE_PARAMETERS,
        responses={(200, "application/json"): COMPLETION, (200, "text/event-stream"): EVENTS},
    )
    def post(self, request: Request) -> HttpResponse:
        """OpenAI's chat completions, with memory. `model` is an agent's name. It needs the `read` scope too."""
        asking = read_asking(dict(request.data), user_id=self.read_named_user())
        return self.answer(asking, prepare_chat, finish_chat, partial(Chunks, wants_usage=asking.wants_usage))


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
