"""The pieces that request serializers are made of. The documented limits are enforced here."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Any
from uuid import UUID
from zoneinfo import available_timezones

from django.core.validators import MaxLengthValidator
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from memory.lib import limits
from memory.privacy.scrubbing import PLACEHOLDER

EARLIEST, LATEST = datetime(1900, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)
# For a list or an object that has no limit of its own.
MAX_ITEMS = 20_000


def _find_item_limit(field: Any) -> int | None:
    """None for a field whose items are not checked one by one."""
    child = getattr(field, "child", None)
    if child is None or type(child).__name__ == "_UnvalidatedField":
        return None
    return getattr(field, "max_length", None) or MAX_ITEMS


class Input(serializers.Serializer[Any]):
    """Refuses a field that it does not know, and takes null for an optional field as leaving it out."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            fields = self.fields
            if unknown := [name for name in data if name not in fields]:
                problem = f"Unknown field. The fields are: {', '.join(fields) or 'none'}."
                raise serializers.ValidationError({ascii(name[:100])[1:-1]: [problem] for name in unknown[:10]})
            # DRF would check every item first, and describing a million mistakes takes minutes and gigabytes.
            for name, value in data.items():
                if isinstance(value, list | dict) and (most := _find_item_limit(fields[name])) and len(value) > most:
                    raise serializers.ValidationError({name: [f"Ensure this field has no more than {most} elements."]})
            if type(data) is dict:
                data = {
                    name: value
                    for name, value in data.items()
                    if value is not None or fields[name].required or fields[name].allow_null
                }
        return super().to_internal_value(data)


class Id(serializers.CharField):
    """A client's own id: opaque, so its case and spaces are kept."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=limits.MAX_ID_CHARS, trim_whitespace=False, **kwargs)


class Text(serializers.CharField):
    """Free text. NUL bytes and halves of characters are not refused: the scrubber cleans them."""

    def __init__(self, *, max_length: int = limits.MAX_TEXT_CHARS, **kwargs: Any) -> None:
        super().__init__(max_length=max_length, trim_whitespace=False, **kwargs)
        self.validators = [check for check in self.validators if not type(check).__name__.startswith("Prohibit")]

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        if not self.allow_blank and not data.replace("\0", "").strip():
            self.fail("blank")
        return data


class Time(serializers.DateTimeField):
    """ISO 8601. A time with no offset is UTC, and a date alone is its midnight."""

    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        if not EARLIEST <= moment < LATEST:
            raise serializers.ValidationError("Give a time between the years 1900 and 3000.")
        return moment


@cache
def list_time_zones() -> dict[str, str]:
    """By their names in lower case."""
    return {name.lower(): name for name in sorted(available_timezones() - {"localtime", "Factory"})}


class TimeZone(serializers.CharField):
    def __init__(self, **kwargs: Any) -> None:
        kwargs.setdefault("help_text", "An IANA name, such as America/Sao_Paulo. Dates are read and shown in it.")
        super().__init__(**kwargs)

    def to_internal_value(self, data: Any) -> str:
        if name := list_time_zones().get(super().to_internal_value(data).lower()):
            return name
        raise serializers.ValidationError("Unknown time zone. Give an IANA name, such as America/Sao_Paulo.")


_UUID = {"type": "string", "format": "uuid"}
MAX_IDS = 100


@extend_schema_field({"oneOf": [_UUID, {"type": "array", "items": _UUID, "maxItems": MAX_IDS}]})
class OneOrMoreIds(serializers.Field[Any, Any, Any, Any]):
    """Validated data is always a list."""

    def to_internal_value(self, data: Any) -> list[UUID]:
        ids = data if isinstance(data, list) else [data]
        if len(ids) > MAX_IDS:
            raise serializers.ValidationError(f"Give at most {MAX_IDS} ids.")
        return [serializers.UUIDField().to_internal_value(str(each)) for each in ids]


def _is_deeper(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(child, levels - 1) for child in children)


@extend_schema_field(OpenApiTypes.OBJECT)
class Metadata(serializers.Field[Any, Any, Any, Any]):
    max_bytes = limits.MAX_METADATA_BYTES

    def weigh(self, text: str) -> int:
        return len(text.encode(errors="replace"))

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if not isinstance(data, dict):
            raise serializers.ValidationError("Expected a JSON object.")
        if _is_deeper(data, limits.MAX_METADATA_DEPTH):
            raise serializers.ValidationError(f"Nested deeper than the limit of {limits.MAX_METADATA_DEPTH} levels.")
        try:
            text = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        except ValueError:
            raise serializers.ValidationError("Holds a number that is out of range.") from None
        if self.weigh(text) > self.max_bytes:
            raise serializers.ValidationError(f"Larger than the limit of {self.max_bytes // 1024:,} KiB.")
        return data

    def to_representation(self, value: Any) -> Any:
        return value


class StoredMetadata(Metadata):
    """From an export. Scrubbing may have made it larger than it was sent, so a placeholder counts as one byte."""

    def weigh(self, text: str) -> int:
        return super().weigh(PLACEHOLDER.sub("_", text))


class StoredLength(MaxLengthValidator):
    """The same for a text."""

    def clean(self, x: Any) -> int:
        return len(PLACEHOLDER.sub("_", x))


class Scoped(Input):
    """Names a subject, or the shared scope. Validated data has `user_id` and `shared`."""

    user_id = Id(default=None, help_text='Required unless `scope` is "shared"; a write then records it as contributor.')
    scope = serializers.ChoiceField(["user", "shared"], default="user")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "scope" in attrs:
            attrs["shared"] = attrs.pop("scope") == "shared"
        if not self.partial and attrs["user_id"] is None and not attrs["shared"]:
            raise serializers.ValidationError({"user_id": ['This field is required, unless scope is "shared".']})
        return attrs


class Write(Scoped):
    agent_id = Id(required=False)
    wait = serializers.BooleanField(
        default=False, help_text="Answer once it is searchable and in the graph, or after 30 s."
    )
    imported = serializers.BooleanField(
        default=False,
        help_text="History from elsewhere: it yields to live work, and cannot bring back an erased person.",
    )


@extend_schema_field(OpenApiTypes.STR)
class MetadataInQuery(Metadata):
    def to_internal_value(self, data: Any) -> dict[str, Any]:
        try:
            return super().to_internal_value(json.loads(data))
        except (ValueError, RecursionError):
            raise serializers.ValidationError('Expected a JSON object, such as {"topic": "billing"}.') from None
