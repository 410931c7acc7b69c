"""The cores that this process can keep busy. In a container, `os.cpu_count` gives those of the whole machine."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

MAX_THREADS = 4

# Each pair of numbers is the time that a control group may use, and in what period: in version 2, and in version 1.
QUOTA_FILES = {"": ["cpu.max"], "cpu": ["cpu.cfs_quota_us", "cpu.cfs_period_us"]}


@cache
def count_cores(root: Path = Path("/")) -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *map(math.ceil, _read_quotas(root))])


def map_on_cores(work: Callable[[T], R], items: Sequence[T], *, per_thread: int = 1) -> list[R]:
    """For work that is mostly a model's, which lets go of the interpreter. A thread is worth `per_thread` items."""
    threads = min(MAX_THREADS, count_cores(), len(items) // per_thread)
    if threads < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


def _read_quotas(root: Path) -> Iterator[float]:
    """In cores, of this process's control groups and of all those above them."""
    membership = root / "proc/self/cgroup"
    for line in membership.read_text().splitlines() if membership.is_file() else ():
        _, controllers, group = line.split(":", 2)
        for controller in QUOTA_FILES.keys() & controllers.split(","):
            for ancestor in (Path(group), *Path(group).parents):
                folder = root / "sys/fs/cgroup" / controller / ancestor.relative_to("/")
                # A container sees only its own groups' files, and a group with no quota has "max" or -1.
                with suppress(OSError, ValueError):
                    numbers = " ".join((folder / name).read_text() for name in QUOTA_FILES[controller])
                    quota, period = map(int, numbers.split())
                    if quota > 0:
                        yield quota / period
