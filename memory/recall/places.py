"""Arrays whose rows come and go without the rest being copied."""

from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

import numpy as np


def make_room(array: np.ndarray, size: int) -> np.ndarray:
    """With some to spare, so that adding one row seldom copies the rest."""
    if size <= len(array):
        return array
    grown = np.zeros((size + size // 8, *array.shape[1:]), dtype=array.dtype)
    grown[: len(array)] = array
    return grown


@dataclass(frozen=True)
class Gaps:
    """What a removal leaves, and how the last rows move to close it."""

    gone: list[int]
    origins: list[int]
    targets: list[int]
    size: int

    def close(self, array: np.ndarray) -> None:
        """Nothing of the removed rows is left in it."""
        array[self.targets] = array[self.origins]
        array[self.size : self.size + len(self.gone)] = np.zeros((), array.dtype)

    def renumber(self, places: np.ndarray) -> np.ndarray:
        """Where each of these rows is now, or -1."""
        now = np.arange(self.size + len(self.gone), dtype=places.dtype)
        now[self.gone], now[self.origins] = -1, self.targets
        return now.take(places)


class Places:
    """Gives each id a row number, from zero up and with no gaps."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}
        self._ids: list[int] = []

    def __len__(self) -> int:
        return len(self._ids)

    def __contains__(self, key: UUID) -> bool:
        return key.int in self._numbers

    def place(self, key: UUID) -> int:
        """A new id goes last."""
        if key not in self:
            self._numbers[key.int] = len(self._ids)
            self._ids.append(key.int)
        return self._numbers[key.int]

    def remove(self, keys: Iterable[UUID]) -> Gaps:
        gone = [self._numbers.pop(key.int) for key in keys if key in self]
        size = len(self._numbers)
        origins = [at for at in range(size, len(self._ids)) if self._ids[at] in self._numbers]
        targets = [at for at in gone if at < size]
        for origin, target in zip(origins, targets, strict=True):
            self._ids[target] = self._ids[origin]
            self._numbers[self._ids[target]] = target
        del self._ids[size:]
        return Gaps(gone, origins, targets, size)
