"""Finding a file's format from what it holds, whatever it is called. Only a document goes by its suffix."""

import re
from collections.abc import Collection
from pathlib import Path

from graphapp.transfer.graphml import is_graphml
from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.readers.archives import MAX_UNPACKED_BYTES, NO_EXPORT, ZIP_MAGIC, Unpacker
from shirube_site.integrations.transfer.readers.csv_text import has_header, read_table
from shirube_site.integrations.transfer.readers.decoding import read_text
from shirube_site.integrations.transfer.readers.graph_files import read_graphml_file
from shirube_site.integrations.transfer.readers.json_formats import read_documents, read_export_files
from shirube_site.integrations.transfer.readers.markdown_files import (
    MARKDOWN_SUFFIXES,
    TEXT_SUFFIXES,
    read_document,
    read_folder,
)
from shirube_site.integrations.transfer.readers.sqlite import SQLITE_MAGIC, read_sqlite
from shirube_site.integrations.transfer.rows import Contents

# A spreadsheet's title may begin with a bracket too. Letta may write its whole file as one string.
_JSON = re.compile(r'\s*(\{|"\{\\|\[\s*([\[\]{"]|null|\d+\s*[,\]]))')
# As a file comes when it is copied out of a chat. Both are removed without moving any line.
_FENCE = re.compile(r"\A```\w*(\n.*\n)```\s*+\Z", re.DOTALL)
_COMMENTS = re.compile(r"\A(?>\s*+(?://|#).*+)++")


def read_file(
    path: Path,
    *,
    encoding: str | None = None,
    name: str | None = None,
    persons: Collection[str] = (),
    max_unpacked: int = MAX_UNPACKED_BYTES,
) -> Contents:
    """With a `name`, it is a document. Raises Invalid if the file or folder as a whole cannot be read."""
    try:
        if path.is_dir():
            if name:
                raise Invalid("--name is for one file. A folder's documents are named by their paths.")
            export = read_export_files(Unpacker(max_unpacked).read_folder(path), encoding)
            return export or read_folder(path, encoding)
        if name or path.suffix.lower() in MARKDOWN_SUFFIXES:
            return read_document(path, name or path.name, encoding)
        with path.open("rb") as file:
            start = file.read(len(SQLITE_MAGIC))
            if start == SQLITE_MAGIC:
                return read_sqlite(path)
            if start.startswith(ZIP_MAGIC):
                if export := read_export_files(Unpacker(max_unpacked).read_zip(path), encoding):
                    return export
                raise Invalid(NO_EXPORT)
            data = start + file.read()
        if path.suffix.lower() in TEXT_SUFFIXES and not _holds_rows(read_text(data, encoding)[0]):
            return read_document(path, path.name, encoding)
    except OSError as error:
        raise Invalid(f"The file cannot be read: {error.strerror}.") from None
    return read_bytes(data, encoding=encoding, persons=persons)


def _holds_rows(text: str) -> bool:
    """Spreadsheets and chats are saved as .txt too."""
    return bool(_JSON.match(_COMMENTS.sub("", _FENCE.sub(r"\1", text)))) or has_header(text)


def read_bytes(data: bytes, *, encoding: str | None = None, persons: Collection[str] = ()) -> Contents:
    if data.startswith(b"<!doctype html>"):
        raise Invalid("This is a web page, which is for reading. Export the same data as JSON, and import that.")
    if is_graphml(data):
        return read_graphml_file(data)
    text, encoding = read_text(data, encoding)
    text = _FENCE.sub(r"\1", text)
    if not text.strip():
        raise Invalid("The file is empty.")
    uncommented = _COMMENTS.sub(lambda match: "\n" * match[0].count("\n"), text)
    contents = read_documents(uncommented, persons) if _JSON.match(uncommented) else read_table(text, persons)
    contents.encoding = encoding
    return contents
