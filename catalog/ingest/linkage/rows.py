"""Buffers one file's parsed records on disk during linkage, with ids and hashes in memory."""

from array import array
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Self

from catalog.ingest.linkage.keys import title_key
from catalog.model.record import Record
from catalog.store.records import digest, encode
from catalog.support.spool import Spool


class Rows:
    """A row is a record that has been read but not stored. It is addressed by its position."""

    def __init__(self) -> None:
        self._spool = Spool[Record]()
        self.ids: list[str] = []
        self.digests, self.title_keys = array("q"), array("q")
        self.suppressed: set[int] = set()
        """The rows that their source marks as not public."""

    def put(self, row: Record) -> None:
        if row.status:
            self.suppressed.add(len(self))
        self._spool.put(row)
        self.ids.append(row.source_id)
        self.digests.append(digest(row, encode(row)))
        self.title_keys.append(title_key(row))

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, position: int) -> Record:
        return self._spool.get(position)

    def __iter__(self) -> Iterator[Record]:
        return self._spool.replay()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._spool.close()

    @cached_property
    def repeats(self) -> set[int]:
        """The rows that are identical to an earlier row."""
        firsts: dict[int, int] = {}
        return {i for i, hashed in enumerate(self.digests) if firsts.setdefault(hashed, i) != i}

    @cached_property
    def id_counts(self) -> Counter[str]:
        """How many different rows have each id."""
        return Counter(id for i, id in enumerate(self.ids) if id and i not in self.repeats)
