"""Values as the mem0 client writes them."""

import ast
import json
import re
from datetime import UTC, date, datetime, timedelta
from typing import Any

from rest_framework import serializers as s

from memory.api.fields import Metadata, Time
from shirube_site.integrations.mem0.entities import RESERVED

DAY = timedelta(days=1)


def is_day(value: Any) -> bool:
    return isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value) is not None


class Timestamp(Time):
    """Unix seconds, or ISO 8601."""

    def to_internal_value(self, value: Any) -> datetime:
        if isinstance(value, str) and re.fullmatch(r"\d{9,}(\.\d+)?", value):
            value = float(value)
        if type(value) in (int, float):
            try:
                value = datetime.fromtimestamp(value, UTC)
            except (ValueError, OverflowError, OSError):
                raise s.ValidationError("Give Unix time in seconds, not in milliseconds.") from None
        return super().to_internal_value(value)


class DayOrTimestamp(s.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> date:
        moment = Timestamp().to_internal_value(data)
        return moment.date() if is_day(data) else moment


class Expiration(Time):
    """A date is the last day on which the memory is returned."""

    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        return moment + DAY if is_day(value) else moment


class OwnMetadata(Metadata):
    def to_internal_value(self, data: Any) -> dict[str, Any]:
        metadata = super().to_internal_value(data)
        if taken := metadata.keys() & RESERVED:
            raise s.ValidationError(f"The key '{min(taken)}' is reserved.")
        return metadata


class Only(s.Field[Any, Any, Any, Any]):
    """An option that is taken only with a value that asks for what Shirube does anyway."""

    def __init__(self, *values: Any) -> None:
        super().__init__(required=False)
        self.values = values

    def to_internal_value(self, data: Any) -> Any:
        if data not in self.values:
            raise s.ValidationError(f"Shirube supports only {' or '.join(map(json.dumps, self.values))} here.")
        return data


class ObjectInQuery(s.CharField):
    """The client puts a dictionary into a query string as its Python repr. JSON is read too."""

    def __init__(self) -> None:
        super().__init__(required=False, max_length=16_000)

    def run_validation(self, data: Any = s.empty) -> Any:
        text = super().run_validation(data)
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            pass
        try:
            # Through JSON, so that only JSON's types come out.
            return json.loads(json.dumps(ast.literal_eval(text)))
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            raise s.ValidationError('Expected an object, such as {"user_id": "ada"}.') from None
