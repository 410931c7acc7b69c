"""Log lines that never hold stored text, a client's ids, a query string or a key.

The settings import this module, so it imports nothing that needs Django to be set up.

Shirube's own loggers are trusted with their messages. Nothing else is: an exception is logged as its class and its
stack, and a library's message only as far as it is written in the library's source.
"""

import json
import logging
import re
import sys
import traceback
from datetime import UTC, datetime
from pathlib import Path
from types import FrameType
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from memory.lib.log_fields import LOG_FIELDS

LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
FORMATS = ("json", "text")
MAX_CAUSES = 5
WITHHELD = "(withheld: a library's message can quote stored text)"

# django-q2 and `warnings` put a stack, or a place, into the message itself. These parts of it name only code.
CODE_PLACES = re.compile(
    r'^  File "[^"\n]+\.py", line \d+, in [\w<>]+$|^[\w.]+(?:Error|Exception)(?=:|$)|^\S+\.py:\d+: \w+Warning(?=:)',
    re.MULTILINE,
)


def build_logging(env: environ.Env) -> dict[str, Any]:
    """Django's LOGGING setting."""
    level = env.str("SHIRUBE_LOG_LEVEL", "").strip().upper() or "WARNING"
    if level not in LEVELS:
        raise ImproperlyConfigured(f"SHIRUBE_LOG_LEVEL must be one of {', '.join(LEVELS)}, not {level!r}.")
    form = env.str("SHIRUBE_LOG_FORMAT", "").strip().lower() or ("text" if sys.stderr.isatty() else "json")
    if form not in FORMATS:
        raise ImproperlyConfigured(f"SHIRUBE_LOG_FORMAT must be json or text, not {form!r}.")
    logging.captureWarnings(True)
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"safe": {"()": JsonFormatter if form == "json" else TextFormatter}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "safe"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            "shirube": {"level": level},
            "django": {"handlers": [], "level": "WARNING"},
            # RequestLogMiddleware has a line for each of these responses already.
            "django.request": {"level": "CRITICAL"},
            "django.security.csrf": {"level": "CRITICAL"},
            # With no handler of its own, it would add one that prints everything.
            "django-q": {"handlers": ["stderr"], "propagate": False},
            "axes": {"level": "ERROR"},
        },
    }


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_describe(record), default=str)


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _describe(record)
        stack = fields.pop("stack", "")
        head = [fields.pop(name) for name in ("time", "level", "logger", "message")]
        return f"{' '.join([*head, *(f'{name}={value}' for name, value in fields.items())])}\n{stack}".rstrip()


def _describe(record: logging.LogRecord) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
    }
    if record.name.partition(".")[0] == "shirube":
        fields |= {"message": record.getMessage(), **getattr(record, "fields", {})}
    else:
        fields |= _describe_foreign(record)
    fields |= LOG_FIELDS.get()
    if record.exc_info and (error := record.exc_info[1]):
        fields |= {"error": type(error).__name__, "stack": _describe_stack(error)}
    return fields


def _describe_foreign(record: logging.LogRecord) -> dict[str, str]:
    source = f"{'/'.join(Path(record.pathname).parts[-2:])}:{record.lineno}"
    if _is_literal(record):
        return {"message": str(record.msg).strip(), "source": source}
    places = CODE_PLACES.findall(str(record.msg))
    return {"message": WITHHELD, "source": source} | ({"stack": "\n".join(places)} if places else {})


def _is_literal(record: logging.LogRecord) -> bool:
    """Whether the message, without its arguments, is a constant of the function that is logging it."""
    frame: FrameType | None = sys._getframe()
    while frame and (frame.f_code.co_filename, frame.f_lineno) != (record.pathname, record.lineno):
        frame = frame.f_back
    return frame is not None and isinstance(record.msg, str) and record.msg in frame.f_code.co_consts


def _describe_stack(error: BaseException | None) -> str:
    parts: list[str] = []
    while error is not None and len(parts) < MAX_CAUSES:
        parts.append(f"{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}")
        error = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__
    return "\ncaused by\n".join(parts)
