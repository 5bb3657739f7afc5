"""Fetches the records of an export with their topic paths, without private data if public."""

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
class ExportRecord:
    """A record with its topic, as the export writers receive it."""

    record: Record
    topic_path: tuple[str, ...]
    """Topic ids, from the top level down to the record's primary leaf."""
    topic: str
    """The labels of those topics, joined by " > "."""
    corrected: Collection[str] = ()
    """In the owner's exports, the fields of a MARC record that staff have corrected."""
    is_public: bool = False

    def as_json(self) -> dict[str, Any]:
        record = self.record
        row = {name: getattr(record, name) for name in ("id", *FIELDS)}
        row |= {name: list(row[name]) for name in LIST_FIELDS}
        return row | {"columns": record.columns, **self.export_metadata()}

    def export_metadata(self) -> dict[str, Any]:
        """The stamp and topic, which an export adds to the record's fields."""
        stamp = stamp_of(self.record) if self.is_public else full_stamp_of(self.record)
        return {"stamp": stamp, "topic_path": list(self.topic_path), "topic": self.topic}


@dataclass(frozen=True)
class ExportSelection:
    """The records of one export. It can be iterated repeatedly, and fetches them in batches."""

    db: Connection
    snapshot: Snapshot
    settings: Settings
    numbers: Sequence[int]
    """The record numbers, in export order. All must be in the index."""
    public: bool

    def __iter__(self) -> Iterator[ExportRecord]:
        tree, leaves = self.snapshot.tree, self._leaves()
        paths = {leaf: tree.path(leaf, hidden=not self.public) for leaf in set(leaves)}
        topics = {
            leaf: (
                tuple(map(tree.id, path)),
                " > ".join(tree.labels[position] for position in path),
            )
            for leaf, path in paths.items()
        }
        found = records.fetch(self.db, self.numbers, originals=not self.public)
        for number, record, leaf in zip(self.numbers, found, leaves, strict=True):
            if self.public:
                yield ExportRecord(self._public_view(record), *topics[leaf], is_public=True)
            elif record.is_marc:
                corrected = corrections.of(self.db, number).keys() - {"columns"}
                yield ExportRecord(record, *topics[leaf], corrected)
            else:
                yield ExportRecord(record, *topics[leaf])

    def _leaves(self) -> list[int]:
        """The position of each record's primary leaf."""
        index = self.snapshot.index
        docs = index.docs_of(self.numbers)
        docs = docs[np.argsort(index.numbers[docs])]
        ranks = index.numbers[docs].searchsorted(self.numbers)
        leaves: list[int] = self.snapshot.tree.primary_leaves[docs[ranks]].tolist()
        return leaves

    def _public_view(self, record: Record) -> Record:
        record = self.settings.public.view(record)
        if self.settings.show_full_text or not record.text:
            return record
        title = record.title if record.abstract else record.display_title
        return replace(record, title=title, text="")
