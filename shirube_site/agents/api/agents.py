from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ApiView, respond
from memory.api.fields import Input, Text
from memory.api.outputs import Output
from memory.api.paging import PageQuery, page_of, paginate
from memory.content.content_json import iso
from memory.content.idempotency import Outcome
from memory.providers.options import AGENT_OPTIONS, check_inside, read_options
from memory.tenancy.scope import tenant_scope
from shirube_site.agents.definitions import change_agent, create_agent, delete_agent, find_agent
from shirube_site.agents.models import Agent


@extend_schema_field(OpenApiTypes.OBJECT)
class RequestOptions(s.Field[Any, Any, Any, Any]):
    # An empty input of a form removes them.
    allow_blank = True

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        try:
            options = read_options(data)
            check_inside(options)
        except ValueError as error:
            raise s.ValidationError(str(error)) from None
        # Null can only take one of the provider's away, but that too could be its rule about where text may go.
        if unknown := [ascii(name[:100]) for name in options if name not in AGENT_OPTIONS]:
            raise s.ValidationError(f"An agent cannot set {unknown[0]}. It can set: {', '.join(AGENT_OPTIONS)}.")
        return options


class AgentIn(Input):
    name = s.RegexField(
        r"^\w[\w .-]*\Z",
        max_length=100,
        error_messages={"invalid": "Use letters, digits, spaces, dots, hyphens and underscores."},
    )
    instructions = Text(allow_blank=True)
    model = s.CharField(max_length=200, allow_blank=True, required=False, help_text="The provider's, by default.")
    provider = s.CharField(
        max_length=100, allow_blank=True, required=False, help_text="The name of one that the administrator set up."
    )
    options = RequestOptions(
        required=False, help_text="Added to each request to the model, such as reasoning_effort. It replaces them all."
    )
    graph = s.BooleanField(required=False, help_text="Read and feed the graph.")
    memory = s.BooleanField(required=False, help_text="Recall memories and past messages.")
    sessions = s.BooleanField(required=False, help_text="Give the model the session's latest messages.")
    tools = s.BooleanField(required=False, help_text="Let the model recall, save and query the graph.")


class AgentOut(Output):
    id = s.UUIDField()
    name = s.CharField()
    instructions = s.CharField(allow_blank=True)
    model = s.CharField(allow_null=True)
    provider = s.CharField(allow_null=True)
    options = s.DictField()
    graph = s.BooleanField()
    memory = s.BooleanField()
    sessions = s.BooleanField()
    tools = s.BooleanField()
    created_at = s.DateTimeField()


def describe_agent(agent: Agent) -> dict[str, Any]:
    plain = {name: getattr(agent, name) for name in ("name", "instructions", "graph", "memory", "sessions", "tools")}
    chosen = {"model": agent.model or None, "provider": agent.provider or None, "options": agent.options}
    return {"id": str(agent.id), **plain, **chosen, "created_at": iso(agent.created_at)}


class AgentsView(ApiView):
    scopes = {"get": "read", "post": "admin"}

    @extend_schema(parameters=[PageQuery], responses=page_of(AgentOut))
    def get(self, request: Request) -> Response:
        with tenant_scope(self.actor.tenant.id):
            return paginate(request, self.read_query(PageQuery), Agent.objects.all(), describe_agent, ("name",))

    @extend_schema(request=AgentIn, responses={201: AgentOut})
    def post(self, request: Request) -> Response:
        """Define an agent. Each switch is off unless it is set. The instructions are scrubbed like any other text."""
        data = self.read_body(AgentIn)
        return respond(self.create_once(lambda: Outcome(201, describe_agent(create_agent(actor=self.actor, **data)))))


class AgentView(ApiView):
    scopes = {"get": "read", "patch": "admin", "delete": "admin"}

    @extend_schema(responses=AgentOut)
    def get(self, request: Request, name: str) -> Response:
        with tenant_scope(self.actor.tenant.id):
            return Response(describe_agent(find_agent(name)))

    @extend_schema(request=AgentIn, responses=AgentOut)
    def patch(self, request: Request, name: str) -> Response:
        changes = self.read_body(AgentIn, partial=True)
        return Response(describe_agent(change_agent(actor=self.actor, name=name, changes=changes)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        delete_agent(actor=self.actor, name=name)
        return Response(status=204)
