from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ApiView
from memory.api.fields import Id, Input, Metadata, Scoped, Text, Time, TimeZone
from memory.api.outputs import HitOut, Output, warnings_field
from memory.content.content_json import describe_hit
from memory.lib.categories import CATEGORIES
from memory.models import Memory, Tenant
from memory.privacy.intake import scrub_for, scrub_json_for
from memory.recall.access_counts import count_accesses
from memory.recall.search import search
from memory.recall.sources import Filters


class Asking(Input):
    """What every way of recalling takes: filters, and the time at which the question is asked."""

    types = s.ListField(
        child=s.ChoiceField(Memory.Type.values),
        allow_empty=False,
        required=False,
        help_text="Only these types of memory. Messages are episodic.",
    )
    agent_id = Id(required=False, help_text="Only what was stored with this agent_id.")
    since = Time(required=False, help_text="Only what was said at or after this ISO 8601 time.")
    until = Time(required=False, help_text="Only what was said at or before this ISO 8601 time.")
    metadata = Metadata(required=False, help_text="Only results whose metadata contains this.")
    now = Time(required=False, help_text='When the question is asked, for reading "yesterday". By default, now.')
    timezone = TimeZone(required=False)


class SearchIn(Scoped, Asking):
    query = Text()
    limit = s.IntegerField(min_value=1, max_value=500, default=10)
    kinds = s.ListField(child=s.ChoiceField(["memory", "message"]), allow_empty=False, required=False)
    category = s.ChoiceField(CATEGORIES, required=False, help_text="Only memories have one.")
    min_score = s.FloatField(required=False)
    explain = s.BooleanField(default=False, help_text="Add the parts of each score.")


class SearchOut(Output):
    results = HitOut(many=True)
    warnings = warnings_field()


def read_filters(tenant: Tenant, data: dict[str, Any]) -> Filters:
    plain = ("kinds", "types", "category", "since", "until")
    filters: dict[str, Any] = {name: data[name] for name in plain if name in data}
    if "type" in data:
        filters["types"] = [data["type"]]
    # What is stored was scrubbed, so what it is compared with must be too.
    if "agent_id" in data:
        filters["agent_id"] = scrub_for(tenant, data["agent_id"])
    if "metadata" in data:
        filters["metadata"] = scrub_json_for(tenant, data["metadata"])
    return Filters(**filters)


def read_now(tenant: Tenant, data: dict[str, Any]) -> datetime:
    """In the time zone in which dates are to be read and shown."""
    return timezone.localtime(data.get("now"), ZoneInfo(data.get("timezone", tenant.timezone)))


class SearchView(ApiView):
    scopes = {"post": "read"}
    goes_first = True

    @extend_schema(request=SearchIn, responses=SearchOut)
    def post(self, request: Request) -> Response:
        """The subject's and the shared scope's memories and messages that best match the query, best first."""
        data = self.read_body(SearchIn)
        tenant = self.actor.tenant
        recall = search(
            actor=self.actor,
            user_id=None if data["shared"] else data["user_id"],
            query=scrub_for(tenant, data["query"]),
            limit=data["limit"],
            filters=read_filters(tenant, data),
            min_score=data.get("min_score"),
            now=read_now(tenant, data),
        )
        count_accesses(hit.source for hit in recall.hits)
        results = [describe_hit(hit, explain=data["explain"]) for hit in recall.hits]
        return Response({"results": results, "warnings": recall.warnings})
