"""A file as an iterator of bytes, so that no more than a chunk of it is in memory."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import SpooledTemporaryFile, gettempdir

from memory.lib.disk import check_room_beside_database

CHUNK_BYTES = 2**18


def spool(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Take them all at once, and give them back later. A transaction that makes them then waits for no reader.

    The file has no name on disk, so nothing is left behind. It is closed when the iterator ends or is dropped.
    """
    replayed = _write_and_replay(chunks)
    next(replayed)
    return replayed


def _write_and_replay(chunks: Iterable[bytes]) -> Iterator[bytes]:
    with SpooledTemporaryFile(CHUNK_BYTES) as file:
        for chunk in chunks:
            file.write(chunk)
            if file.tell() > CHUNK_BYTES:
                check_room_beside_database(Path(gettempdir()))
        file.seek(0)
        yield b""
        while chunk := file.read(CHUNK_BYTES):
            yield chunk


def join_chunks(separator: bytes, chunks: Iterable[bytes]) -> Iterator[bytes]:
    for number, chunk in enumerate(chunks):
        yield separator + chunk if number else chunk


def read_ahead(chunks: Iterator[bytes]) -> bytes:
    """At least `CHUNK_BYTES` of them, or else all that are left."""
    taken = bytearray()
    while len(taken) < CHUNK_BYTES and (chunk := next(chunks, None)) is not None:
        taken += chunk
    return bytes(taken)
