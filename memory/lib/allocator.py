"""Keeping the C library's allocator from holding on to memory. Only glibc needs it, so elsewhere these do nothing."""

import ctypes
import gc
import os
import platform
import time

M_ARENA_MAX, PR_SET_THP_DISABLE = -8, 41
WORK_SECONDS = 1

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
