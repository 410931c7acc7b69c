from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from graphapp.api.outputs import FactOut
from graphapp.query.graph_json import describe_fact
from memory.api.base import ApiView
from memory.api.fields import Id, Scoped, Text
from memory.api.outputs import HitOut, Output, warnings_field
from memory.api.search import Asking, read_filters, read_now
from memory.content.content_json import describe_hit
from shirube_site.context.builder import DEFAULT_TOKENS, PARTS, build_context
from shirube_site.context.fitting import Placed


class ContextIn(Scoped, Asking):
    query = Text(allow_blank=True, default="", help_text="If empty, the context is an overview of the subject.")
    session_id = Id(default=None, help_text="Adds this session's latest messages: its short-term memory.")
    max_tokens = s.IntegerField(min_value=1, max_value=200_000, default=DEFAULT_TOKENS)
    include = s.ListField(child=s.ChoiceField(PARTS), allow_empty=False, default=lambda: list(PARTS))
    profile = s.BooleanField(
        required=False,
        help_text="Whether to start with the standing profile. The default is the tenant's.",
    )


class ItemOut(HitOut):
    standing = s.BooleanField(help_text="It is in the standing profile.")


class ContextOut(Output):
    tokens = s.IntegerField(help_text="An estimate that errs high.")
    facts = FactOut(many=True)
    items = ItemOut(many=True)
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
        context = build_context(
            actor=self.actor,
            user_id=None if data["shared"] else data["user_id"],
            query=data["query"],
            session_id=data["session_id"] if "messages" in data["include"] else None,
            max_tokens=data["max_tokens"],
            include=data["include"],
            profile=data.get("profile"),
            filters=read_filters(self.actor.tenant, data),
            now=read_now(self.actor.tenant, data),
        )
        standing = {key for key, why in context.placed.items() if why == Placed.STANDING}
        return Response(
            {
                "context": context.text,
                "tokens": context.tokens,
                "facts": [describe_fact(fact.edge) for fact in context.facts],
                "items": [describe_hit(hit) | {"standing": hit.source.id in standing} for hit in context.items],
                "warnings": context.warnings,
            }
        )
