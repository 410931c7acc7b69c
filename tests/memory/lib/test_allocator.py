import os
import platform
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc has these arenas.")

# Sixteen threads in turn need 10 MB, as for one large request each, and keep a little that was allocated after it.
SCRIPT = """
import threading, psutil
from memory.lib.allocator import return_free_memory, use_one_arena

def work():
    pieces = [b"x" * 10_000 for _ in range(1000)]
    kept.append(pieces[-1])
    del pieces
    done.release()
    threading.Event().wait()

use_one_arena()
kept, done, resident = [], threading.Semaphore(0), lambda: psutil.Process().memory_info().rss // 10**6
before = resident()
for _ in range(16):
    threading.Thread(target=work, daemon=True).start()
    done.acquire()
print(resident() - before)
return_free_memory()
print(resident() - before)
"""


# Loading keeps every second of a hundred large blocks. The C library then says how much of its heap is free.
LOADING = """
import ctypes, sys
from contextlib import nullcontext
from memory.lib.allocator import leaving_no_holes

class Usage(ctypes.Structure):
    _fields_ = [("counts", ctypes.c_int * 8), ("free", ctypes.c_int), ("top", ctypes.c_int)]

with leaving_no_holes() if sys.argv[1:] else nullcontext():
    len(b"x" * 20_000_000)
    kept = [b"x" * 500_000 for _ in range(100)][1::2]
measure = ctypes.CDLL(None).mallinfo
measure.restype = Usage
print(measure().free // 10**6)
"""


def weigh(**settings):
    """The megabytes that the threads leave behind, before and after free memory is returned."""
    env = {name: value for name, value in os.environ.items() if name != "MALLOC_ARENA_MAX"} | settings
    return list(map(int, subprocess.check_output([sys.executable, "-c", SCRIPT], env=env).split()))


def test_threads_reuse_each_others_memory_and_what_is_free_goes_back():
    with_many_arenas, _ = weigh(MALLOC_ARENA_MAX="16")
    with_one, after_returning = weigh()

    assert with_many_arenas > 100
    assert after_returning < 5 < with_one < 20


def test_loading_leaves_no_holes_in_the_heap():
    usual, careful = (int(subprocess.check_output([sys.executable, "-c", LOADING, *how])) for how in ([], ["careful"]))

    assert careful < 2 < 20 < usual
