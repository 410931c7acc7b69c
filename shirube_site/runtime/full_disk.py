"""Keeping Shirube's processes alive when another program has filled their disk to the last byte."""

import io
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

MIB = 2**20
# One segment of the write-ahead log, and some more. It is half of `memory.lib.disk.LEAST_RESERVE`, so giving it up
# never makes the disk look fit for new content.
BALLAST_MIB = 24
AMPLE_BYTES = 5 * BALLAST_MIB * MIB


def tend_ballast(path: Path, *, is_server_stopped: bool) -> None:
    """Keep a useless file while there is ample room, and delete it when there is none.

    PostgreSQL can then go on, or recover from having stopped, so that reading, deleting and erasing still work.
    """
    free = shutil.disk_usage(path.parent).free
    # As late as can be, or whatever is filling the disk would take this room too.
    if free < MIB or (is_server_stopped and free < BALLAST_MIB * MIB):
        path.unlink(missing_ok=True)
    elif free > AMPLE_BYTES and not path.exists():
        with suppress(OSError), path.open("wb") as file:
            file.writelines([os.urandom(MIB)] * BALLAST_MIB)  # Zeros take no room on a disk that compresses.


class _LossyFile(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def drop_unwritable_logs() -> None:
    """A line that cannot be written is lost, rather than failing whoever logs it, and then every flush and fork."""
    if (real := sys.__stderr__) and sys.stderr is real:
        lossy = io.BufferedWriter(_LossyFile(real.fileno(), "w", closefd=False))
        sys.stderr = io.TextIOWrapper(lossy, real.encoding, real.errors, line_buffering=True)
