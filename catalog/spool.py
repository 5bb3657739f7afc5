"""Things that wait their turn, on disk once they are many."""

import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar

T = TypeVar("T")

_IN_MEMORY = 4_000_000


class Spool(SpooledTemporaryFile[bytes], Generic[T]):
    """Fill it first, and then replay it as often as is needed, once at a time."""

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__(_IN_MEMORY, dir=str(folder) if folder else None)
        self._count = 0

    def put(self, item: T) -> None:
        pickle.dump(item, self, pickle.HIGHEST_PROTOCOL)
        self._count += 1

    def copying(self, items: Iterable[T]) -> Iterator[T]:
        """Pass the items on, and keep each."""
        for item in items:
            self.put(item)
            yield item

    def replayed(self) -> Iterator[T]:
        self.seek(0)
        for _ in range(self._count):
            yield pickle.load(self)
