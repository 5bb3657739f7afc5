"""One unchanging view of the catalog. A web request reads through exactly one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from sqlite3 import Connection
from typing import Any

import numpy as np

from catalog.errors import NotFoundError
from catalog.exports.selection import Selection
from catalog.model.ids import RECORD_IDS, TOPIC_IDS
from catalog.model.record import Record
from catalog.model.topics import TreeRow
from catalog.search.engine import Search
from catalog.search.parser import parse, tidy
from catalog.search.related import reasons, similar
from catalog.search.request import Request
from catalog.search.results import Group, Hit, Results, hits_of
from catalog.search.snippets import Highlighter
from catalog.search.suggestions import Suggestion, suggest
from catalog.settings import Settings
from catalog.snapshot import Snapshot
from catalog.store import records, sources, trees, withdrawals
from catalog.topics.hierarchy import MAX_DEPTH, ROOT
from catalog.topics.views import Placement, Topic, trail, view

MOST_REGROUPED = 1000
_MOST_DRIFT = 0.25
_MOST_UNPLACED = 0.05
"""Past either share, clustering again is advised. The second is of newcomers left unsorted."""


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
    drift: float
    """Records added or withdrawn since then, as a share of those that it was built from."""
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
        return Search(self.snapshot, request).results()

    def regroup(self, request: Request) -> list[Group]:
        """The best thousand matches, sorted into fresh topics."""
        from catalog.search.regrouping import regroup

        best = replace(request, limit=MOST_REGROUPED, offset=0, sort="relevance")
        hits = hits_of(self.snapshot.index, Search(self.snapshot, best).page())
        if not hits:
            return []
        # The words of the query are in every result, so they would name every group.
        stop_words = (*self.settings.stop_words, *(() if request.any else (request.query,)))
        return regroup(hits, self.records([hit.id for hit in hits]), stop_words)

    def suggest(self, typed: str) -> list[Suggestion]:
        return suggest(self.snapshot, typed)

    def highlighter(self, query: str) -> Highlighter:
        return Highlighter(self.snapshot.index, parse(tidy(query)))

    def similar(self, id: str, limit: int = 5) -> list[Hit]:
        return similar(self.snapshot, self._doc(id), limit)

    def topics(self, depth: int = MAX_DEPTH, hidden: bool = False) -> list[Topic]:
        """Here and below, `hidden` is for staff: it lets hidden topics through."""
        return view(self.snapshot.tree, ROOT, depth, hidden).children

    def topic(self, id: str, depth: int = MAX_DEPTH, hidden: bool = False) -> Topic:
        return view(self.snapshot.tree, self.snapshot.tree.position(id, hidden), depth, hidden)

    def trail(self, id: str, hidden: bool = False) -> list[Topic]:
        """From a top topic down to this one."""
        return trail(self.snapshot.tree, self.snapshot.tree.position(id, hidden), hidden)

    def redirect_target(self, id: str) -> str | None:
        """The live topic that an id now leads to. None if it is hidden, or there is none."""
        tree = self.snapshot.tree
        with suppress(NotFoundError):
            for number in trees.redirect_chain(self.db, TOPIC_IDS.number(id)):
                if number in tree.numbers:
                    return tree.id(tree.position(TOPIC_IDS.of(number)))
        return None

    def placements(self, id: str, hidden: bool = False) -> list[Placement]:
        """Each of a record's leaves, its home first. A trail stops short of a hidden topic."""
        tree, doc = self.snapshot.tree, self._doc(id)
        paths = filter(None, (tree.path(leaf, hidden) for leaf in tree.leaves_of(doc)))
        return [
            Placement(trail(tree, at, hidden), reasons(self.snapshot, doc, at))
            for at in dict.fromkeys(path[-1] for path in paths)
        ]

    def record(self, id: str) -> Record:
        self._doc(id)
        return self.records([id])[0]

    def records(self, ids: Sequence[str]) -> list[Record]:
        """The records of a search's hits."""
        numbers = map(RECORD_IDS.number, ids)
        return list(records.fetch_public(self.db, self.settings.public, numbers))

    def whole_record(self, id: str) -> Record:
        """For the owner: with its private fields and its original."""
        self._doc(id)
        return next(records.fetch(self.db, [RECORD_IDS.number(id)], originals=True))

    def select(self, request: Request, public: bool) -> Selection:
        """For an export: every match in the order of a search, or every record in that of ids."""
        if request.query.strip() or request.topic or request.filters:
            matches = Search(self.snapshot, replace(request, limit=len(self), offset=0)).page()
            numbers = self.snapshot.index.numbers[matches.docs].tolist()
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
        drift, unplaced = self._drift(row) if row else (0.0, 1.0)
        return Status(
            records=len(self),
            withdrawn=len(withdrawals.numbers(self.db)),
            sources=[source.name for source in sources.listed(self.db)],
            index=str(folder) if folder else None,
            segments=len(self.snapshot.index.segments),
            topics=int(np.count_nonzero(tree.sizes[1:])),
            unsorted=int(tree.sizes[-1]) if row else 0,
            algorithm=row.recipe["algorithm"] if row else None,
            clustered=row.built if row else None,
            drift=round(drift, 4),
            should_cluster=len(self) > 0 and (drift > _MOST_DRIFT or unplaced > _MOST_UNPLACED),
        )

    def _drift(self, built: TreeRow) -> tuple[float, float]:
        index, tree = self.snapshot.index, self.snapshot.tree
        arrivals = index.live[index.numbers[index.live] > built.newest]
        departures = abs(built.records - (len(index) - len(arrivals)))
        unplaced = int(np.sum(tree.homes[arrivals] == len(tree) - 1))
        return (len(arrivals) + departures) / built.records, unplaced / max(len(index), 1)

    def _doc(self, id: str) -> int:
        docs = self.snapshot.index.docs_of([RECORD_IDS.number(id)])
        if not len(docs):
            raise RECORD_IDS.missing(id)
        return int(docs[0])
