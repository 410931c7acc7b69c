"""Taking times side by side."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

BLOCK = 10
WARM_UP = 20

Name = TypeVar("Name")


@dataclass(frozen=True)
class Latency:
    """In milliseconds."""

    p50: float
    p95: float
    count: int

    @classmethod
    def of(cls, seconds: Sequence[float]) -> Self:
        p50, p95 = np.percentile(seconds, [50, 95]) * 1000
        return cls(float(p50), float(p95), len(seconds))

    def __str__(self) -> str:
        return f"p50 {self.p50:,.1f} ms, p95 {self.p95:,.1f} ms (n={self.count:,})"


def interleave(
    calls: Mapping[Name, Callable[[], float]], *, count: int, between: Callable[[], object] = lambda: None
) -> dict[Name, Latency]:
    """Each call returns its own time. They take turns in blocks, in a rotating order, so that noise hits all alike."""
    names = list(calls)
    seconds: dict[Name, list[float]] = {name: [] for name in names}
    for start in range(0, count, BLOCK):
        for name in names:
            between()
            seconds[name] += [calls[name]() for _ in range(min(BLOCK, count - start))]
        names.append(names.pop(0))
    return {name: Latency.of(times) for name, times in seconds.items()}
