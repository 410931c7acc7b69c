"""Finding a file's format from what it holds, whatever it is called."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

from charset_normalizer import from_bytes

from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.readers.csv_text import read_table
from shirube_site.integrations.transfer.readers.json_formats import read_documents
from shirube_site.integrations.transfer.readers.sqlite import SQLITE_MAGIC, read_sqlite
from shirube_site.integrations.transfer.rows import Contents

NARROW, WIDE = ["utf_8", "cp1252"], ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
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
    # Conversations hold code and rare characters, and speak of charsets. So what is valid UTF-8 is UTF-8, however odd.
    candidates = WIDE if b"\0" in data[:16] or data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else NARROW
    matches = from_bytes(data, cp_isolation=candidates, threshold=100, preemptive_behaviour=False)
    match = next((match for match in matches if match.encoding == "utf_8"), matches.best())
    if match is None:
        raise Invalid("This is not text in UTF-8, UTF-16 or Windows-1252. If it is text, give its --encoding.")
    return str(match), match.encoding.replace("_", "-").upper().replace("CP", "Windows-")
