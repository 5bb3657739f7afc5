"""`Spool`: a sequence of pickled items, buffered in memory and then in a temporary file."""

import pickle
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar

T = TypeVar("T")

_IN_MEMORY = 4_000_000
"""The size in bytes at which a spool moves to disk."""


class Spool(SpooledTemporaryFile[bytes], Generic[T]):
    """Add all items before reading any. It can be read many times, by one reader at a time."""

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__(_IN_MEMORY, dir=str(folder) if folder else None)
        self._offsets = array("q", [0])

    def put(self, item: T) -> None:
        size = self.write(pickle.dumps(item, pickle.HIGHEST_PROTOCOL))
        self._offsets.append(self._offsets[-1] + size)

    def get(self, position: int) -> T:
        start, end = self._offsets[position : position + 2]
        self.seek(start)
        item: T = pickle.loads(self.read(end - start))
        return item

    def tee(self, items: Iterable[T]) -> Iterator[T]:
        """Yield each item after adding it to the spool."""
        for item in items:
            self.put(item)
            yield item

    def replay(self) -> Iterator[T]:
        self.seek(0)
        for _ in range(len(self._offsets) - 1):
            yield pickle.load(self)
