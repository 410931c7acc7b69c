"""The OpenAPI descriptions of what `graphapp.shapes` makes."""

from typing import Any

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
