"""Turning a file's bytes into text."""

from charset_normalizer import from_bytes

from memory.lib.errors import Invalid
from memory.lib.limits import NOT_TEXT
from shirube_site.integrations.transfer.advice import Advice

# With the names that a report gives them. Listing ASCII makes the library settle on UTF-8 whenever that reads well.
ENCODINGS = {
    "ascii": "UTF-8",
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16-LE",
    "utf_16_be": "UTF-16-BE",
    "utf_32": "UTF-32",
    "cp1252": "Windows-1252",
}
UNDECODABLE = (
    "The file cannot be decoded: it is not text in UTF-8, UTF-16 or Windows-1252, or some of its bytes are damaged. "
    f"{Advice.CHOOSE_ENCODING}"
)
PACKED = {
    b"PK\x03\x04": "This is a ZIP archive or an Excel workbook. Unpack it, or save the sheet as CSV.",
    b"\xd0\xcf\x11\xe0": "This is an Excel workbook. Save the sheet as CSV.",
    b"\x1f\x8b": "This file is compressed with gzip. Unpack it first.",
    b"%PDF-": NOT_TEXT,
}


def read_text(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    for magic, advice in PACKED.items():
        if data.startswith(magic):
            raise Invalid(advice)
    text, encoding = _decode(data, encoding)
    return text.lstrip("\ufeff").rstrip("\x1a\0").replace("\r\n", "\n").replace("\r", "\n"), encoding


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding:
        try:
            return data.decode(encoding), encoding
        except (LookupError, ValueError):
            raise Invalid("The file is not in the encoding that --encoding names.") from None
    match = from_bytes(data, cp_isolation=list(ENCODINGS), preemptive_behaviour=False).best()
    if match is None:
        raise Invalid(UNDECODABLE)
    return str(match), ENCODINGS[match.encoding]
