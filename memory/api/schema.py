"""Adds to each route's OpenAPI description what all routes share: the key, its scope and the error shape."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent, get_lib_doc_excludes
from rest_framework import serializers

from memory.api.base import ApiView
from memory.api.fields import Input, Scoped


class ErrorDetail(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        problems = serializers.DictField(child=serializers.ListField(child=serializers.CharField()), required=False)
        return super().get_fields() | {"fields": problems}


class Error(serializers.Serializer[Any]):
    error = ErrorDetail()
    request_id = serializers.CharField()


def describe_events(*names: str, data: str) -> dict[str, Any]:
    """The schema of one server-sent event. One without a name is a `message`."""
    properties = {"event": {"type": "string", "enum": list(names)}, "data": {"type": "string", "description": data}}
    return {
        "type": "object",
        "description": "Each event of the stream.",
        "properties": properties,
        "required": ["data"],
    }


def list_base_classes() -> list[type]:
    """Their docstrings are for maintainers, and would describe every route and body that has none of its own."""
    return [*get_lib_doc_excludes(), ApiView, Input, Scoped]


class ApiSchema(AutoSchema):
    view: Any

    def get_auth(self) -> list[dict[str, Any]]:
        scheme = {"type": "http", "scheme": "bearer"}
        component = ResolvedComponent("ApiKey", ResolvedComponent.SECURITY_SCHEMA, schema=scheme, object="ApiKey")
        self.registry.register_on_missing(component)
        return [{"ApiKey": []}]

    def get_operation_id(self) -> str:
        parts = self.path.removeprefix("/api/v1/").replace("-", "_").replace("{", "by_").replace("}", "").split("/")
        return "_".join([self.method.lower(), *parts])

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            if scope := self.view.scopes[self.method.lower()]:
                operation["description"] = f"{operation.get('description', '')}\n\nNeeds the `{scope}` scope.".strip()
            shape = getattr(self.view, "error_shape", Error)
            error = {"application/json": {"schema": self.resolve_serializer(shape, "response").ref}}
            operation["responses"]["default"] = {"description": "An error.", "content": error}
        return operation
