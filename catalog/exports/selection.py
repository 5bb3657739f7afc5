"""The records of an export, each with its topic, as the owner or as the public sees them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from sqlite3 import Connection
from typing import Any

import numpy as np

from catalog.model.record import FIELDS, LIST_FIELDS, Record
from catalog.model.stamps import full_stamp_of, stamp_of
from catalog.settings import Settings
from catalog.snapshot import Snapshot
from catalog.store import corrections, records


@dataclass(frozen=True)
class Item:
    record: Record
    topic_path: tuple[str, ...]
    """Topic ids, from the top down to the record's home."""
    topic: str
    """Their labels."""
    corrected: Collection[str] = ()
    """In the owner's exports, the fields of a MARC record that staff have corrected."""
    is_public: bool = False

    def as_json(self) -> dict[str, Any]:
        record = self.record
        row = {name: getattr(record, name) for name in ("id", *FIELDS)}
        row |= {name: list(row[name]) for name in LIST_FIELDS}
        return row | {"columns": record.columns, **self.about()}

    def about(self) -> dict[str, Any]:
        """What the catalog adds to the record."""
        stamp = stamp_of(self.record) if self.is_public else full_stamp_of(self.record)
        return {"stamp": stamp, "topic_path": list(self.topic_path), "topic": self.topic}


@dataclass(frozen=True)
class Selection:
    """It can be gone through more than once, and holds few records at a time."""

    db: Connection
    snapshot: Snapshot
    settings: Settings
    numbers: Sequence[int]
    """Of live records."""
    public: bool

    def __iter__(self) -> Iterator[Item]:
        tree, homes = self.snapshot.tree, self._homes()
        paths = {leaf: tree.path(leaf, hidden=not self.public) for leaf in set(homes)}
        topics = {
            leaf: (tuple(map(tree.id, path)), " > ".join(tree.labels[at] for at in path))
            for leaf, path in paths.items()
        }
        found = records.fetch(self.db, self.numbers, originals=not self.public)
        for number, record, home in zip(self.numbers, found, homes, strict=True):
            if self.public:
                yield Item(self._shown(record), *topics[home], is_public=True)
            elif record.is_marc:
                corrected = corrections.of(self.db, number).keys() - {"columns"}
                yield Item(record, *topics[home], corrected)
            else:
                yield Item(record, *topics[home])

    def _homes(self) -> list[int]:
        index = self.snapshot.index
        docs = index.docs_of(self.numbers)
        docs = docs[np.argsort(index.numbers[docs])]
        places = index.numbers[docs].searchsorted(self.numbers)
        homes: list[int] = self.snapshot.tree.homes[docs[places]].tolist()
        return homes

    def _shown(self, record: Record) -> Record:
        record = self.settings.public.view(record)
        if self.settings.show_full_text or not record.text:
            return record
        title = record.title if record.abstract else record.display_title
        return replace(record, title=title, text="")
