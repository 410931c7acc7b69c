"""Weighs a JSON body without parsing it. Parsed, 4 MiB of `{}` takes 100 MiB, which is held until a full collection."""

import re

# More than 4 MiB of the shortest rows of a graph can hold.
MAX_VALUES = 500_000
TOO_MANY_VALUES = f"The request body is over the limit of {MAX_VALUES:,} JSON values, counting a list or object twice."

# The closing quote is optional, so that a string that never ends is read only once.
_STRING = re.compile(r'"(?>[^"\\]++|\\.)*+"?', re.DOTALL)


def has_too_many_values(body: bytes) -> bool:
    if _count_marks(body) <= MAX_VALUES:
        return False
    # As text, because joining a million pieces of bytes takes 80 bytes for each.
    outside_strings = _STRING.sub("", body.decode("latin-1"))
    return _count_marks(outside_strings.encode("latin-1")) > MAX_VALUES


def _count_marks(text: bytes) -> int:
    return sum(map(text.count, (b",", b"[", b"{")))
