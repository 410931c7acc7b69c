"""Markdown and text files, each of which becomes one document."""

import unicodedata
from pathlib import Path

from memory.lib.errors import Invalid
from memory.lib.limits import DOCUMENT_TOO_LONG, MAX_DOCUMENT_CHARS, NOT_TEXT
from shirube_site.integrations.transfer.readers.decoding import PACKED, read_text
from shirube_site.integrations.transfer.rows import Contents, Kind, Place, Row

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
TEXT_SUFFIXES = (".txt", ".text")
# No encoding takes more for a character.
MAX_BYTES = 4 * (MAX_DOCUMENT_CHARS + 1)
OTHER_FILES = "files that are not Markdown or text (convert a PDF or a Word file first)"


def read_document(path: Path, name: str, encoding: str | None) -> Contents:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if data.startswith(tuple(PACKED)):
        raise Invalid(NOT_TEXT)
    if len(data) > MAX_BYTES:
        raise Invalid(DOCUMENT_TOO_LONG)
    text, encoding = read_text(data, encoding)
    # macOS and Linux spell an accent in a file's name differently.
    row = Row(Kind.DOCUMENT, Place(0, name), {"name": unicodedata.normalize("NFC", name), "content": text})
    return Contents("document", encoding, [row])


def read_folder(folder: Path, encoding: str | None) -> Contents:
    """A document's name is its path in the folder. Hidden files, and links that lead out of it, are left out."""
    contents, encodings, root = Contents("folder of documents"), set(), folder.resolve()
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if not path.is_file() or any(part.startswith(".") for part in name.parts):
            continue
        if path.suffix.lower() not in (*MARKDOWN_SUFFIXES, *TEXT_SUFFIXES):
            contents.skipped[OTHER_FILES] += 1
        elif not path.resolve().is_relative_to(root):
            contents.skipped["links to files outside the folder"] += 1
        else:
            try:
                read = read_document(path, name.as_posix(), encoding)
                contents.rows += read.rows
                encodings.add(read.encoding)
            except Invalid as error:
                contents.refuse(Place(0, name.as_posix()), error.message)
            except OSError as error:
                contents.refuse(Place(0, name.as_posix()), f"The file cannot be read: {error.strerror}.")
    if not (contents.rows or contents.problems):
        raise Invalid("The folder holds no Markdown or text file. Convert a PDF or a Word file first.")
    contents.encoding = " and ".join(sorted(encodings))
    return contents
