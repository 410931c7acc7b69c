"""A real file system that is small enough to fill, and that is not the machine's own."""

import errno
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

MIB = 2**20


class CannotMount(Exception):
    pass


@dataclass(frozen=True)
class SmallDisk:
    path: Path

    def fill(self, *, leaving_mib: int = 0) -> None:
        try:
            with (self.path / "filler").open("ab", buffering=0) as file:
                while not leaving_mib or shutil.disk_usage(self.path).free > leaving_mib * MIB:
                    file.write(bytes(MIB))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise

    def make_room(self) -> None:
        (self.path / "filler").unlink()


@contextmanager
def mount_small_disk(path: Path, mib: int) -> Iterator[SmallDisk]:
    path.mkdir(exist_ok=True)
    try:
        options = f"size={mib}m,mode=755"
        subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", path], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise CannotMount("Filling a disk needs Linux, and the right to mount a tmpfs, which root has.") from error
    try:
        yield SmallDisk(path)
    finally:
        subprocess.run(["umount", "--lazy", path], check=True)
