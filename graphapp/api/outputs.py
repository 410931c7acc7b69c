"""The OpenAPI descriptions of what `graphapp.query.graph_json` makes."""

from typing import Any

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers as s

from memory.api.outputs import Output


class NodeOut(Output):
    id = s.UUIDField()
    type = s.CharField()
    name = s.CharField()
    aliases = s.ListField(child=s.CharField())
    is_user = s.BooleanField()
    scope = s.ChoiceField(["user", "shared"])
    properties = s.DictField()
    confidence = s.FloatField()
    mentions = s.IntegerField()


class Period(Output):
    valid_from = s.DateTimeField()
    valid_to = s.DateTimeField()


class EdgeOut(Output):
    id = s.UUIDField()
    type = s.CharField()
    scope = s.ChoiceField(["user", "shared"])
    properties = s.DictField()
    confidence = s.FloatField()
    mentions = s.IntegerField()
    pinned = s.BooleanField()
    valid_from = s.DateTimeField()
    valid_to = s.DateTimeField(allow_null=True)
    earlier = Period(many=True, help_text="Times that it held before, if it ended and came back.")

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"from": s.UUIDField(), "to": s.UUIDField()}


class FactEnd(Output):
    id = s.UUIDField()
    type = s.CharField()
    name = s.CharField()


class FactOut(EdgeOut):
    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"from": FactEnd(), "to": FactEnd()}


class GraphOut(Output):
    nodes = NodeOut(many=True)
    edges = EdgeOut(many=True)
    truncated = s.BooleanField()


@extend_schema_serializer(component_name="EvidenceOut")
class AssertionOut(Output):
    id = s.UUIDField()
    type = s.CharField()
    detail = s.CharField(allow_null=True, help_text='Such as "wife" for RELATED_TO.')
    holds = s.BooleanField(help_text="False if it says that the fact has ended.")
    quote = s.CharField(allow_null=True, help_text="Null if there is no source, or it has expired.")
    speaker = s.CharField(allow_null=True)
    said_at = s.DateTimeField()
    happened_at = s.DateTimeField(allow_null=True, help_text="When the fact began or ended, if that was said.")
    extractor = s.CharField()
    confidence = s.FloatField()
    rejected_at = s.DateTimeField(allow_null=True)

    def get_fields(self) -> dict[str, Any]:
        ends = {"from": s.CharField(), "to": s.CharField(allow_null=True)}
        return super().get_fields() | ends | {"source": s.DictField(allow_null=True, help_text="Its `kind` and `id`.")}


class EdgeDetailOut(EdgeOut):
    evidence = AssertionOut(many=True, help_text="The latest 100.")


class NodeDetailOut(NodeOut):
    evidence = AssertionOut(many=True, help_text="The latest 100.")
