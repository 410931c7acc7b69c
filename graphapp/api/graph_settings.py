import re
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from graphapp.edit.graph_settings import change_graph_settings
from graphapp.extraction.vocabulary import EDGE_TYPES, NODE_TYPES
from graphapp.models import GraphSettings
from memory.api.base import ApiView
from memory.api.fields import Input, Text
from memory.tenancy.scope import tenant_scope

MAX_OWN_TYPES = 50
MAX_INSTRUCTION_CHARS = 2000


class TypeName(s.RegexField):
    """A name that is not in its proper form is put into it, so that "medical device" is one type."""

    proper: str
    example: str

    def __init__(self, **options: Any) -> None:
        problem = f"Use 2 to 40 letters from A to Z, with no digits or accents. Write it like {self.example}."
        messages: Any = dict.fromkeys(["invalid", "min_length", "max_length"], problem)
        super().__init__(r"^[A-Za-z][A-Za-z _-]*\Z", min_length=2, max_length=40, error_messages=messages, **options)

    def join(self, words: list[str]) -> str:
        raise NotImplementedError

    def to_internal_value(self, data: Any) -> str:
        name = super().to_internal_value(data)
        if re.fullmatch(self.proper, name):
            return name
        return self.join(re.split(r"[\s_-]+|(?<=[a-z])(?=[A-Z])", name.lower() if name.isupper() else name))


class NodeTypeName(TypeName):
    proper, example = "[A-Z][A-Za-z]+", "Medicine"

    def join(self, words: list[str]) -> str:
        return "".join(word[:1].upper() + word[1:] for word in words)


class EdgeTypeName(TypeName):
    proper, example = "[A-Z][A-Z_]+", "ALLERGIC_TO"

    def join(self, words: list[str]) -> str:
        return "_".join(filter(None, words)).upper()


class EdgeTypeIn(Input):
    name = EdgeTypeName()
    one_at_a_time = s.BooleanField(required=False, help_text="A new one ends the last.")
    contradicts = EdgeTypeName(required=False, allow_null=True, help_text="Stating either type ends the other.")
    stable = s.BooleanField(required=False, help_text="It decays slowly.")
    description = Text(max_length=200, allow_blank=True, required=False, help_text="The LLM extractor is told this.")


class GraphSettingsIn(Input):
    llm_extraction = s.BooleanField(required=False)
    llm_model = s.CharField(
        max_length=200, allow_blank=True, required=False, help_text="SHIRUBE_CHAT_MODEL by default."
    )
    llm_instructions = Text(
        max_length=MAX_INSTRUCTION_CHARS,
        allow_blank=True,
        required=False,
        help_text="What the LLM should keep or leave out. It is scrubbed, and cannot override skip_categories.",
    )
    node_types = s.ListField(
        child=NodeTypeName(),
        max_length=MAX_OWN_TYPES,
        required=False,
        help_text="All of the tenant's own node types.",
    )
    edge_types = s.ListSerializer[Any](child=EdgeTypeIn(), max_length=MAX_OWN_TYPES, required=False)


class GraphSettingsOut(GraphSettingsIn):
    built_in_node_types = s.ListField(child=s.CharField())
    built_in_edge_types = EdgeTypeIn(many=True)


def describe_graph_settings(settings: GraphSettings) -> dict[str, Any]:
    names = ("llm_extraction", "llm_model", "llm_instructions", "node_types", "edge_types")
    return {name: getattr(settings, name) for name in names} | {
        "built_in_node_types": NODE_TYPES,
        "built_in_edge_types": [edge_type.as_setting() for edge_type in EDGE_TYPES.values()],
    }


class GraphSettingsView(ApiView):
    scopes = {"get": "read", "patch": "admin"}

    @extend_schema(responses=GraphSettingsOut)
    def get(self, request: Request) -> Response:
        with tenant_scope(self.actor.tenant.id):
            return Response(describe_graph_settings(GraphSettings.load()))

    @extend_schema(request=GraphSettingsIn, responses=GraphSettingsOut)
    def patch(self, request: Request) -> Response:
        """Set up LLM extraction, and the tenant's own types. A list replaces the one before."""
        return Response(
            describe_graph_settings(change_graph_settings(actor=self.actor, changes=self.read_body(GraphSettingsIn)))
        )
