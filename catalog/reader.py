"""One unchanging view of the catalog. A web request reads through exactly one."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from sqlite3 import Connection
from typing import Any

import numpy as np

from catalog.exports.selection import Selection
from catalog.ids import RECORD_IDS
from catalog.record import Record
from catalog.search.engine import search
from catalog.search.request import Request
from catalog.search.results import Results
from catalog.settings import Settings
from catalog.snapshot import Snapshot
from catalog.store import records, sources, trees
from catalog.topics.outline import MAX_DEPTH, ROOT
from catalog.topics.views import Topic, trail, view

_DRIFT = 0.25
"""The change in size since the tree was built at which clustering again is advised."""


@dataclass(frozen=True)
class Status:
    records: int
    withdrawn: int
    sources: list[str]
    index: str | None
    """A folder that `whoosh.index.open_dir` opens, until the catalog next changes."""
    segments: int
    topics: int
    unsorted: int
    algorithm: str | None
    clustered: str | None
    """When the live tree was built, in UTC."""
    should_cluster: bool

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Reader:
    """Records come out with their public fields only, unless a method says otherwise."""

    db: Connection
    snapshot: Snapshot
    settings: Settings

    def __len__(self) -> int:
        return len(self.snapshot.index)

    def search(self, request: Request) -> Results:
        return search(self.snapshot, request)

    def topics(self, depth: int = MAX_DEPTH) -> list[Topic]:
        return view(self.snapshot.tree, ROOT, depth).children

    def topic(self, id: str, depth: int = MAX_DEPTH) -> Topic:
        return view(self.snapshot.tree, self.snapshot.tree.position(id), depth)

    def trail(self, id: str) -> list[Topic]:
        """From a top topic down to this one."""
        return trail(self.snapshot.tree, self.snapshot.tree.position(id))

    def trails_of(self, id: str) -> list[list[Topic]]:
        """The way down to each of a record's leaves, its home first."""
        tree = self.snapshot.tree
        return [trail(tree, leaf) for leaf in tree.leaves_of(self._doc(id)) if leaf != ROOT]

    def record(self, id: str) -> Record:
        self._doc(id)
        return self.records([id])[0]

    def records(self, ids: Sequence[str]) -> list[Record]:
        """The records of a search's hits."""
        found = records.fetch(self.db, map(RECORD_IDS.number, ids))
        return list(map(self.settings.public.view, found))

    def whole_record(self, id: str) -> Record:
        """For the owner: with its private fields and its original."""
        self._doc(id)
        return next(records.fetch(self.db, [RECORD_IDS.number(id)], originals=True))

    def select(self, request: Request, public: bool) -> Selection:
        """For an export: every match in the order of a search, or every record in that of ids."""
        if request.query.strip() or request.topic or request.filters:
            hits = self.search(replace(request, limit=len(self), offset=0)).hits
            numbers = [RECORD_IDS.number(hit.id) for hit in hits]
        else:
            numbers = np.sort(self.snapshot.index.numbers[self.snapshot.index.live]).tolist()
        return Selection(self.db, self.snapshot, self.settings, numbers, public)

    def select_one(self, id: str, public: bool) -> Selection:
        self._doc(id)
        return Selection(self.db, self.snapshot, self.settings, [RECORD_IDS.number(id)], public)

    def status(self) -> Status:
        tree, folder = self.snapshot.tree, self.snapshot.folder
        number, _ = trees.published(self.db)
        row = trees.tree_row(self.db, number) if number else None
        built_from = row.records if row else 0
        return Status(
            records=len(self),
            withdrawn=len(records.withdrawn_numbers(self.db)),
            sources=sources.source_names(self.db),
            index=str(folder) if folder else None,
            segments=len(self.snapshot.index.segments),
            topics=int(np.count_nonzero(tree.sizes[1:])),
            unsorted=int(tree.sizes[-1]) if row else 0,
            algorithm=row.recipe["algorithm"] if row else None,
            clustered=row.built if row else None,
            should_cluster=len(self) > 0 and abs(len(self) - built_from) > _DRIFT * built_from,
        )

    def _doc(self, id: str) -> int:
        docs = self.snapshot.index.docs_of([RECORD_IDS.number(id)])
        if not len(docs):
            raise RECORD_IDS.missing(id)
        return int(docs[0])
