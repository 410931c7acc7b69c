"""Refuses state that the scrubber cannot read. Nothing here is unpickled, unpacked or run."""

import base64
import math
import re
from typing import Any

from memory.lib.errors import Invalid
from memory.privacy.scrubbing import REQUIRED_TYPES, scrub_text
from shirube_site.integrations.checkpoints.signatures import is_place_for_signature

MAX_DEPTH = 48
# Shorter base64 cannot be told from a random id, so it is refused only for what it decodes to.
MIN_BLOB_CHARS = 128
# The shortest that Gemini gives are a little longer.
MIN_SIGNATURE_CHARS = 32
# The client's mark on a value that JSON has no type for.
TYPE_KEY = "$type"

_BINARY_TYPES = ("bytes", "bytearray", "msgpack", "pickle")
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{16,}+={0,2}")
_DATA_URL = re.compile(r"data:[^,\s]{0,100};base64,[A-Za-z0-9+/]{16}")
_PICKLE = re.compile(rb"\x80[\x02-\x05].*\.", re.DOTALL)
_READABLE = re.compile(rb"[ -~]{10,}")


class Unreadable(Invalid):
    code = "unreadable_blob"

    @classmethod
    def at(cls, field: str, what: str) -> "Unreadable":
        problem = f"Holds {what}, which cannot be scrubbed. Send JSON text, and keep files elsewhere, behind a link."
        return cls(f"{field}: {problem}", fields={field: [problem]})


def count_values(field: str, value: Any, depth: int = 0) -> int:
    """Also refuses what is too deep to walk, or is no JSON number."""
    if isinstance(value, float) and not math.isfinite(value):
        raise Invalid.field(field, "Holds a number that is out of range.")
    if not isinstance(value, dict | list):
        return 1
    if depth == MAX_DEPTH:
        raise Invalid.field(field, f"Nested deeper than the limit of {MAX_DEPTH} levels.")
    children = value.values() if isinstance(value, dict) else value
    return 1 + sum(count_values(field, child, depth + 1) for child in children)


def is_signature(holder: dict[str, Any], key: str, under: str) -> bool:
    """It stands where a model's would, and is base64 in which nothing can be read."""
    value = holder[key]
    if not (isinstance(value, str) and is_place_for_signature(holder, key, under)):
        return False
    decoded = _decode_base64(value)
    return decoded is not None and len(value) >= MIN_SIGNATURE_CHARS and not _name_content(decoded)


def refuse_blobs(field: str, value: Any, under: str = "") -> None:
    """Call it on what the scrubber has left, so that a secret written in base64 is removed rather than refused."""
    if isinstance(value, dict):
        if value.get(TYPE_KEY) in _BINARY_TYPES:
            raise Unreadable.at(field, str(value[TYPE_KEY]))
        for key, item in value.items():
            refuse_blobs(field, key)
            if not is_signature(value, key, under):
                refuse_blobs(field, item, key)
    elif isinstance(value, list):
        for item in value:
            refuse_blobs(field, item)
    elif isinstance(value, str) and (kind := _name_blob(value)):
        raise Unreadable.at(field, kind)


def _name_blob(text: str) -> str | None:
    if _DATA_URL.search(text):
        return "a base64 data URL"
    lines = text.splitlines()
    # MIME and PEM wrap base64 at these widths. Other lines are a list of words.
    text = "".join(lines) if lines and len(lines[0]) in (64, 76) else text.strip()
    decoded = _decode_base64(text)
    if decoded is None:
        return None
    return "bytes in base64" if len(text) >= MIN_BLOB_CHARS and not _is_path(text) else _name_content(decoded)


def _decode_base64(text: str) -> bytes | None:
    digits = text.rstrip("=")
    if not _BASE64.fullmatch(text) or text in (text.lower(), text.upper()) or len(digits) % 4 == 1:
        return None
    return base64.urlsafe_b64decode(digits + "==")


def _name_content(decoded: bytes) -> str | None:
    if _PICKLE.fullmatch(decoded):
        return "a pickle in base64"
    readable = b"\n".join(_READABLE.findall(decoded)).decode()
    if readable and any(finding.type in REQUIRED_TYPES for finding in scrub_text(readable).findings):
        return "an identifier in base64"
    return None


def _is_path(text: str) -> bool:
    """A long path or slug has base64's alphabet, but not its share of capitals, which is about two in five."""
    return sum(map(str.isupper, text)) < len(text) / 6
