"""The documented limits on what a client may send, and on how often."""

import re
from dataclasses import dataclass

from django.core.exceptions import ImproperlyConfigured

MAX_BODY_BYTES = 4 * 1024 * 1024
# For the routes that import a file: see `shirube_site.web.uploads`.
MAX_IMPORT_BYTES = 128 * 1024 * 1024
MAX_TEXT_CHARS = 64_000
MAX_DOCUMENT_CHARS = 500_000
MAX_SECTIONS = 5000
MAX_MESSAGES = 500
MAX_METADATA_BYTES = 16 * 1024
MAX_METADATA_DEPTH = 8
MAX_ID_CHARS = 255

BODY_TOO_LARGE = "The request body is over the limit of 4 MiB."
DOCUMENT_TOO_LONG = f"This is over the limit of {MAX_DOCUMENT_CHARS:,} characters. Split it into several documents."
NOT_TEXT = (
    "This is a PDF or another binary file. Convert it to Markdown or plain text first, "
    "for example with pdftotext or pandoc."
)
PERIOD_SECONDS = {"s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60, "h": 3600, "hour": 3600}


@dataclass(frozen=True)
class Rate:
    requests: int
    seconds: int


def parse_rate(text: str) -> Rate | None:
    text = text.strip().lower()
    if text == "off":
        return None
    match = re.fullmatch(r"([1-9]\d*)/(\w+)", text)
    if not match or match[2] not in PERIOD_SECONDS:
        raise ImproperlyConfigured(f"SHIRUBE_RATE_LIMIT is {text!r}; write it like 6000/min, 100/s or off.")
    return Rate(int(match[1]), PERIOD_SECONDS[match[2]])
