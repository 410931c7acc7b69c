"""Reading a form or a query string with one of the API's serializers, so that both keep the same limits."""

from typing import Any

from django.http import QueryDict
from rest_framework import serializers


def read_form(
    data: QueryDict, serializer: type[serializers.Serializer[Any]], *, partial: bool = False
) -> dict[str, Any]:
    """Takes only the serializer's fields. An empty input is null, or blank, where that is allowed, and else left out.

    An unticked checkbox and a list with nothing chosen send nothing, so put a hidden input of the same name before
    them: with the value "false" for a checkbox, and empty for a list.
    """
    reader = serializer(partial=partial)
    values: dict[str, Any] = {}
    for name, field in reader.fields.items():
        if name not in data:
            continue
        if isinstance(field, serializers.ListField):
            values[name] = [line.strip() for value in data.getlist(name) for line in value.splitlines() if line.strip()]
        elif data[name] != "" or getattr(field, "allow_blank", False):
            values[name] = str(data[name]).replace("\r\n", "\n")
        elif field.allow_null:
            values[name] = None
    return reader.run_validation(values)
