"""Ids that every log line carries while a request or a job is handled. Only our own ids, never a client's."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType

LOG_FIELDS: ContextVar[Mapping[str, object]] = ContextVar("log_fields", default=MappingProxyType({}))


@contextmanager
def logging_with(**fields: object) -> Iterator[None]:
    token = LOG_FIELDS.set({**LOG_FIELDS.get(), **fields})
    try:
        yield
    finally:
        LOG_FIELDS.reset(token)
