"""A graph's state as plain JSON, which the server can read and scrub.

A value that JSON has no type for becomes an object with a "$type" mark. Reading looks the mark up in a table of known
classes: nothing is imported or called because stored data names it.
"""

import dataclasses
import math
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID

from langchain_core import messages
from langchain_core.documents import Document
from langgraph.checkpoint.serde.types import _DeltaSnapshot
from langgraph.types import Command, Interrupt, Overwrite, Send, TimeoutPolicy
from pydantic import BaseModel

MARK = "$type"
# The server reads a key as the label of its value, as in "birthday": "1990-01-02", and looks through this key for one.
VALUE = "value"

_MESSAGES = (
    *(messages.AIMessage, messages.ChatMessage, messages.FunctionMessage, messages.HumanMessage),
    *(messages.AIMessageChunk, messages.ChatMessageChunk, messages.FunctionMessageChunk, messages.HumanMessageChunk),
    *(messages.SystemMessage, messages.SystemMessageChunk, messages.ToolMessage, messages.ToolMessageChunk),
    messages.RemoveMessage,
)
_RECORDS = (*_MESSAGES, Document, Command, Interrupt, Overwrite, Send, TimeoutPolicy, _DeltaSnapshot)

# How each of these is written as JSON, and read back.
_VALUES: dict[type, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    datetime: (datetime.isoformat, datetime.fromisoformat),
    date: (date.isoformat, date.fromisoformat),
    time: (time.isoformat, time.fromisoformat),
    timedelta: (lambda span: [span.days, span.seconds, span.microseconds], lambda parts: timedelta(*parts)),
    Decimal: (str, Decimal),
    UUID: (str, UUID),
    float: (repr, float),
    tuple: (list, tuple),
    set: (list, set),
    frozenset: (list, frozenset),
    deque: (lambda queue: [list(queue), queue.maxlen], lambda parts: deque(*parts)),
}


class Codec:
    """`types` are the app's own pydantic models, dataclasses, named tuples and enums."""

    def __init__(self, types: Iterable[type] = ()) -> None:
        self._classes: dict[str, type] = {kind.__name__: kind for kind in (dict, *_VALUES, *_RECORDS)}
        for kind in types:
            if not (issubclass(kind, BaseModel | Enum) or dataclasses.is_dataclass(kind) or hasattr(kind, "_fields")):
                raise TypeError(f"{kind.__name__} is no pydantic model, dataclass, named tuple or enum.")
            if self._classes.setdefault(kind.__name__, kind) is not kind:
                raise ValueError(f"Two of the checkpointer's types are called {kind.__name__}.")

    def encode(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (str, bool, int) or (kind is float and math.isfinite(value)):
            return value
        if kind in _VALUES:
            return {MARK: kind.__name__, VALUE: self.encode(_VALUES[kind][0](value))}
        if kind is not dict and self._classes.get(kind.__name__) is kind:
            return {MARK: kind.__name__} | {name: self.encode(item) for name, item in _read_fields(value).items()}
        if isinstance(value, list):
            return [self.encode(item) for item in value]
        if isinstance(value, Mapping):
            return self._encode_mapping(value)
        if isinstance(value, BaseException):
            return repr(value)
        if isinstance(value, str) and not isinstance(value, Enum):
            return str(value)
        if isinstance(value, bytes | bytearray | memoryview):
            raise TypeError("A checkpoint cannot hold bytes, which cannot be scrubbed. Keep a link to them instead.")
        if kind.__module__.startswith("langgraph.checkpoint."):
            raise TypeError(f"ShirubeSaver does not support the channel that writes a {kind.__name__}.")
        raise TypeError(
            f"A checkpoint cannot hold a {kind.__name__}. If it is a pydantic model, dataclass, named tuple or enum, "
            f"pass types=[{kind.__name__}] to ShirubeSaver."
        )

    def _encode_mapping(self, mapping: Mapping[Any, Any]) -> dict[str, Any]:
        if all(type(key) is str and key != MARK for key in mapping):
            return {key: self.encode(item) for key, item in mapping.items()}
        # A string stays a key, where the server reads it as a label.
        entries = [{key: item} if type(key) is str and key != MARK else [key, item] for key, item in mapping.items()]
        return {MARK: "dict", VALUE: self.encode(entries)}

    def decode(self, data: Any) -> Any:
        if isinstance(data, list):
            return [self.decode(item) for item in data]
        if not isinstance(data, dict):
            return data
        fields = {key: self.decode(item) for key, item in data.items() if key != MARK}
        if MARK not in data:
            return fields
        kind = self._classes.get(str(data[MARK]))
        if kind is None:
            raise TypeError(f"This thread holds a {data[MARK]}. Pass that class to ShirubeSaver in `types`.")
        if kind is dict:
            return dict(next(iter(entry.items())) if isinstance(entry, dict) else entry for entry in fields[VALUE])
        if kind in _VALUES or issubclass(kind, Enum):
            return _read_value(_VALUES[kind][1] if kind in _VALUES else kind, fields[VALUE])
        return _build_record(kind, fields)


def _read_fields(record: Any) -> dict[str, Any]:
    if isinstance(record, BaseModel):
        return dict(record.__dict__) | (record.model_extra or {})
    if isinstance(record, Enum):
        return {VALUE: record.value}
    if isinstance(record, Send):
        return {"node": record.node, "arg": record.arg, "timeout": record.timeout}
    if dataclasses.is_dataclass(record):
        return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    return dict(record._asdict())


def _read_value(read: Callable[[Any], Any], written: Any) -> Any:
    try:
        return read(written)
    except (ValueError, ArithmeticError, TypeError, AttributeError):
        # Scrubbing has left a placeholder, such as <DATE_OF_BIRTH>, where the value was.
        return written


def _build_record(kind: type, fields: dict[str, Any]) -> Any:
    if issubclass(kind, BaseModel):
        # It was valid when it was saved. A placeholder would now fail a validator, such as an e-mail address's.
        return kind.model_construct(**fields)
    if not dataclasses.is_dataclass(kind):
        return kind(**fields)
    record = object.__new__(kind)
    for field in dataclasses.fields(kind):
        if field.name in fields:
            object.__setattr__(record, field.name, fields[field.name])
        elif field.default_factory is not dataclasses.MISSING:
            object.__setattr__(record, field.name, field.default_factory())
    return record
