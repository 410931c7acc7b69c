"""Finding a file's format from what it holds, whatever it is called."""

import re
from pathlib import Path

from charset_normalizer import from_bytes

from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.readers.csv_text import read_table
from shirube_site.integrations.transfer.readers.json_formats import read_documents
from shirube_site.integrations.transfer.readers.sqlite import SQLITE_MAGIC, read_sqlite
from shirube_site.integrations.transfer.rows import Contents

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
    "Save it again as UTF-8, or give its --encoding."
)
PACKED = {
    b"PK\x03\x04": "This is a ZIP archive or an Excel workbook. Unpack it, or save the sheet as CSV.",
    b"\xd0\xcf\x11\xe0": "This is an Excel workbook. Save the sheet as CSV.",
    b"\x1f\x8b": "This file is compressed with gzip. Unpack it first.",
}
# A spreadsheet's title may begin with a bracket too.
_JSON = re.compile(r'\s*(\{|\[\s*([\[\]{"]|null|\d+\s*[,\]]))')
# As a file comes when it is copied out of a chat. Both are removed without moving any line.
_FENCE = re.compile(r"\A```\w*(\n.*\n)```\s*+\Z", re.DOTALL)
_COMMENTS = re.compile(r"\A(?>\s*+(?://|#).*+)++")


def read_file(path: Path, *, encoding: str | None = None) -> Contents:
    """Raises Invalid if the file as a whole cannot be read."""
    try:
        with path.open("rb") as file:
            start = file.read(len(SQLITE_MAGIC))
            if start == SQLITE_MAGIC:
                return read_sqlite(path)
            data = start + file.read()
    except OSError as error:
        raise Invalid(f"The file cannot be read: {error.strerror}.") from None
    return read_bytes(data, encoding=encoding)


def read_bytes(data: bytes, *, encoding: str | None = None) -> Contents:
    for magic, advice in PACKED.items():
        if data.startswith(magic):
            raise Invalid(advice)
    text, encoding = _decode(data, encoding)
    text = text.lstrip("\ufeff").rstrip("\x1a\0").replace("\r\n", "\n").replace("\r", "\n")
    text = _FENCE.sub(r"\1", text)
    if not text.strip():
        raise Invalid("The file is empty.")
    uncommented = _COMMENTS.sub(lambda match: "\n" * match[0].count("\n"), text)
    contents = read_documents(uncommented) if _JSON.match(uncommented) else read_table(text)
    contents.encoding = encoding
    return contents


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
