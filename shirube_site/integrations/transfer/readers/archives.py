"""Finding the conversations in an export's ZIP or folder. Its other files are never unpacked, whatever their size."""

import io
import re
import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.advice import Advice

ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
MIB = 2**20
MAX_UNPACKED_BYTES = 1024 * MIB
# Conversations pack to about a tenth. What is small is let through whatever it packs to.
MAX_RATIO, SMALL_BYTES = 100, 32 * MIB
MAX_ENTRIES, MAX_OPENED = 100_000, 2000
MAX_LISTING_BYTES = 256 * MAX_ENTRIES
# OpenAI's privacy portal sends ZIPs in a ZIP, and a person may pack that again.
MAX_NESTING = 2
# Such as memories-000/memories/ID.json. Further down, a file of such a name is someone's sample.
MAX_FOLDER_DEPTH = 3

TOO_MANY = f"This ZIP has too many files: the limit is {MAX_ENTRIES:,}, of which {MAX_OPENED:,} with conversations."
DAMAGED = "This ZIP is damaged or incomplete. Download it again."
ENCRYPTED = "This ZIP is encrypted. Unpack it with its password, and import what it holds."
NO_EXPORT = (
    "This ZIP holds no conversations or memories from ChatGPT or Claude, such as a conversations.json. "
    "To import other files, unpack them first."
)
# By a file that each holds.
OFFICE_FILES = {
    "xl/workbook.xml": "This is an Excel workbook. Save the sheet as CSV.",
    "word/document.xml": "This is a Word file. Save it as plain text or Markdown, and import that as a document.",
    "content.xml": "This is an OpenDocument file. Save a sheet as CSV, and a text as plain text.",
}

_WANTED = re.compile(
    r"(?:^|/)(?:(?:conversations|memories)(?:[-_ ]?\(?\d+\)?){0,2}\.json|memories/[^/]+\.json"
    r"|(?:conversations|memories|chatgpt|claude|openai|data-)[^/]*\.zip)$",
    re.IGNORECASE,
)
_HIDDEN = re.compile(r"(?:^|/)(?:\.[^./]|__MACOSX/)")

# A file's name without its folders, and its bytes.
Files = Iterator[tuple[str, bytes]]


def _is_wanted(name: str) -> bool:
    return bool(_WANTED.search(name[-500:])) and not _HIDDEN.search(name)


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


class _Capped(io.BufferedReader):
    """zipfile takes in the whole list of entries with one read, and parses it before anyone can count them."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > MAX_LISTING_BYTES:
            raise Invalid(TOO_MANY)
        return super().read(size)


class Unpacker:
    """Its limits hold for all that it unpacks."""

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.unpacked = self.entries = self.opened = 0

    def read_folder(self, folder: Path) -> Files:
        paths = (path for depth in range(1, MAX_FOLDER_DEPTH + 1) for path in folder.glob("/".join("*" * depth)))
        for path in sorted(path for path in paths if _is_wanted(path.relative_to(folder).as_posix())):
            if path.is_file() and path.resolve().is_relative_to(folder.resolve()):
                yield from self.read_zip(path) if _is_zip(path.name) else [(path.name, path.read_bytes())]

    def read_zip(self, path: Path) -> Files:
        with path.open("rb", buffering=0) as file:
            try:
                yield from self._read_entries(file, 0)
            except (BadZipFile, EOFError, zlib.error, NotImplementedError, ValueError):
                raise Invalid(DAMAGED) from None

    def _read_entries(self, file: Any, depth: int) -> Files:
        size = file.seek(0, io.SEEK_END)
        with _Capped(file) as capped, ZipFile(capped) as archive:
            listed = {entry.filename.replace("\\", "/"): entry for entry in archive.infolist()}
            wanted = {name: listed[name] for name in sorted(filter(_is_wanted, listed))}
            self.entries += len(archive.infolist())
            if not wanted and not depth and (kinds := sorted(OFFICE_FILES.keys() & listed)):
                raise Invalid(OFFICE_FILES[kinds[0]])
            self._admit(list(wanted.values()), size)
            # In pieces, since zipfile then stops at the size that an entry declares, and fails its checksum.
            for name, entry in wanted.items():
                if not _is_zip(name):
                    with archive.open(entry) as source, io.BytesIO() as data:
                        shutil.copyfileobj(source, data, MIB)
                        yield name.rpartition("/")[2], data.getvalue()
                elif depth < MAX_NESTING:
                    with archive.open(entry) as source, TemporaryFile(buffering=0) as inner:
                        shutil.copyfileobj(source, inner, MIB)
                        yield from self._read_entries(inner, depth + 1)
                else:
                    raise Invalid("This ZIP has too many ZIPs inside one another. Unpack it first.")

    def _admit(self, entries: list[ZipInfo], size: int) -> None:
        """Raises Invalid before any of them is unpacked."""
        self.opened += len(entries)
        if self.entries > MAX_ENTRIES or self.opened > MAX_OPENED:
            raise Invalid(TOO_MANY)
        if any(entry.flag_bits & 1 for entry in entries):
            raise Invalid(ENCRYPTED)
        # zipfile cannot unpack the other methods in pieces.
        if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
            raise Invalid("This ZIP is packed by an unusual method. Unpack it, and import what it holds.")
        packed = sum(entry.compress_size for entry in entries)
        if packed > size or any(not 0 <= entry.header_offset < size for entry in entries):
            raise Invalid(DAMAGED)
        # An inner ZIP is mostly pictures, and only goes to disk: it counts by how much it grows.
        grown = sum(max(entry.file_size - entry.compress_size * _is_zip(entry.filename), 0) for entry in entries)
        self.unpacked += grown
        if self.unpacked > self.max_bytes:
            raise Invalid(f"This ZIP is too large: it unpacks to over {self.max_bytes // MIB:,} MiB. {Advice.UNPACK}")
        if grown > max(SMALL_BYTES, MAX_RATIO * packed):
            raise Invalid(f"This ZIP is too large: it unpacks to over {MAX_RATIO} times its size, as no export does.")
