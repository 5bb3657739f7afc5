"""Records that wait their turn, on disk once they are many."""

import pickle
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile

from catalog.record import Record

_IN_MEMORY = 20_000_000


class Spool(SpooledTemporaryFile[bytes]):
    def __init__(self) -> None:
        super().__init__(_IN_MEMORY)

    def put(self, record: Record) -> None:
        pickle.dump(record, self)

    def copying(self, records: Iterable[Record]) -> Iterator[Record]:
        """Pass the records on, and keep each."""
        for record in records:
            self.put(record)
            yield record

    def replayed(self) -> Iterator[Record]:
        end = self.tell()
        self.seek(0)
        while self.tell() < end:
            yield pickle.load(self)
