"""Keeping the C library's allocator from holding on to memory. Only glibc needs it, so elsewhere these do nothing."""

import ctypes
import gc
import os
import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX, PR_SET_THP_DISABLE = -1, -3, -8, 41
WORK_SECONDS = 1
# A larger block is mapped by itself, outside the heap. That is slower, but it goes back to the system when it is freed.
HEAP_BLOCK_BYTES, HEAP_BLOCK_BYTES_WHILE_LOADING = 8 * 2**20, 64 * 2**10

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_returned_at = 0.0


def use_one_arena() -> None:
    """Call it before any thread starts. It holds in forked processes too, unless MALLOC_ARENA_MAX says otherwise.

    Left alone, each thread gets an arena of its own, which stays as large as the most that the thread ever needed.
    """
    if _glibc and "MALLOC_ARENA_MAX" not in os.environ:
        _glibc.mallopt(M_ARENA_MAX, 1)


def use_small_pages() -> None:
    """Or Linux would slowly join pages into huge ones, which refills what was given back and copies what was shared."""
    if _glibc:
        _glibc.prctl(PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (1, 0, 0, 0)))


@contextmanager
def leaving_no_holes() -> Iterator[None]:
    """For loading a model, whose passing copies would leave 50 MB of holes in the heap for later work to stray into."""
    _limit_heap_blocks(HEAP_BLOCK_BYTES_WHILE_LOADING)
    try:
        yield
    finally:
        _limit_heap_blocks(HEAP_BLOCK_BYTES)
        return_free_memory()


def _limit_heap_blocks(size: int) -> None:
    if _glibc:
        _glibc.mallopt(M_MMAP_THRESHOLD, size)
        _glibc.mallopt(M_TRIM_THRESHOLD, 2 * size)  # As glibc does when it moves the first by itself.


def return_free_memory() -> None:
    """By itself, glibc gives back to the system only what is free at the very end of its heap."""
    global _returned_at
    _returned_at = time.process_time()
    if _glibc:
        _glibc.malloc_trim(0)


def return_free_memory_if_due() -> None:
    """Call it often. It goes by the work done since the last time, so it costs an idle process nothing."""
    if abs(time.process_time() - _returned_at) > WORK_SECONDS:  # A forked process's clock begins again.
        # A request and its body are in a cycle of references. Python collects those by their number, not their size.
        gc.collect()
        return_free_memory()
