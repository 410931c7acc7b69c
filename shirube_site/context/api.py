from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from graphapp.api.outputs import FactOut
from graphapp.query.graph_json import describe_fact
from memory.api.base import ApiView
from memory.api.fields import Id, Scoped, Text
from memory.api.outputs import HitOut, Output, warnings_field
from memory.content.content_json import describe_hit
from shirube_site.context.builder import DEFAULT_TOKENS, PARTS, build_context


class ContextIn(Scoped):
    query = Text(allow_blank=True, default="", help_text="If empty, the context is the subject's standing profile.")
    session_id = Id(default=None, help_text="Adds this session's latest messages: its short-term memory.")
    max_tokens = s.IntegerField(min_value=1, max_value=200_000, default=DEFAULT_TOKENS)
    include = s.ListField(child=s.ChoiceField(PARTS), allow_empty=False, default=lambda: list(PARTS))


class ContextOut(Output):
    tokens = s.IntegerField(help_text="An estimate that errs high.")
    facts = FactOut(many=True)
    items = HitOut(many=True)
    warnings = warnings_field()

    def get_fields(self) -> dict[str, s.Field]:
        return {"context": s.CharField(allow_blank=True, help_text="Ready for a system prompt.")} | super().get_fields()


class ContextView(ApiView):
    scopes = {"post": "read"}
    goes_first = True

    @extend_schema(request=ContextIn, responses=ContextOut)
    def post(self, request: Request) -> Response:
        """What is remembered that bears on the query, as one block within `max_tokens`."""
        data = self.read_body(ContextIn)
        if data.pop("shared"):
            data["user_id"] = None
        if "messages" not in data["include"]:
            data["session_id"] = None
        context = build_context(actor=self.actor, **data)
        return Response(
            {
                "context": context.text,
                "tokens": context.tokens,
                "facts": [describe_fact(fact.edge) for fact in context.facts],
                "items": [describe_hit(hit) for hit in context.items],
                "warnings": context.warnings,
            }
        )
