"""State that a server's processes have in common. Make it before they are forked, as a module's import does.

None of it has a name on disk or takes room there, and a process that dies leaves nothing locked.
"""

import fcntl
import hashlib
import mmap
import os
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import IO

import numpy as np
from numpy.typing import DTypeLike

MAX_WEB_PROCESSES = 16
RETRY_SECONDS = 0.001


def share_array(length: int, dtype: DTypeLike) -> np.ndarray:
    """It begins as zeros, and takes memory only where it is used."""
    return np.frombuffer(mmap.mmap(-1, length * np.dtype(dtype).itemsize), dtype)


@cache
def _open_lock_file() -> IO[bytes]:
    if hasattr(os, "memfd_create"):  # It needs no folder that can be written.
        return os.fdopen(os.memfd_create("shirube-slots"), "wb")
    return tempfile.TemporaryFile()


class Slots:
    """A limit on how many do something at once, in all threads and processes together. Each key has its own slots.

    A slot is a lock on one byte of an empty file. The kernel keeps such locks by process, so threads need a list too.
    """

    def __init__(self, name: str, count: int = 1) -> None:
        self.count = count
        self._name = name
        self._file = _open_lock_file()
        self._forget_held()
        os.register_at_fork(after_in_child=self._forget_held)

    def _forget_held(self) -> None:
        self._held: set[int] = set()
        self._lock = threading.Lock()

    @contextmanager
    def try_to_hold(self, key: object = "") -> Iterator[bool]:
        """Gives whether one was free. It never waits."""
        first = int.from_bytes(hashlib.sha256(f"{self._name}:{key}".encode()).digest()[:7])
        slot = next(filter(self._take, range(first, first + self.count)), None)
        try:
            yield slot is not None
        finally:
            if slot is not None:
                with self._lock:
                    fcntl.lockf(self._file, fcntl.LOCK_UN, 1, slot)
                    self._held.remove(slot)

    @contextmanager
    def hold(self) -> Iterator[None]:
        """Waits by trying again: asked to wait, the kernel would take two threads for one, and report a deadlock."""
        while True:
            with self.try_to_hold() as is_held:
                if is_held:
                    yield
                    return
            time.sleep(RETRY_SECONDS)

    def _take(self, slot: int) -> bool:
        with self._lock:
            if slot in self._held:
                return False
            try:
                fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, slot)
            except (BlockingIOError, PermissionError):
                return False
            self._held.add(slot)
            return True
