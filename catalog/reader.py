"""`Reader`: search, topics, records, exports and status, on one read-only view of the catalog."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from importlib import import_module
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any

import numpy as np

from catalog.errors import NotFoundError
from catalog.model.ids import RECORD_IDS, TOPIC_IDS
from catalog.model.record import Record
from catalog.model.topics import TreeRow
from catalog.search.engine import Search
from catalog.search.parser import normalize_query, parse
from catalog.search.request import Request
from catalog.search.results import Group, Hit, Results, hits_of
from catalog.settings import Settings
from catalog.snapshot import Snapshot
from catalog.store import records, trees
from catalog.topics.hierarchy import MAX_DEPTH, ROOT
from catalog.topics.views import Placement, Topic, trail, view

# What a plain search does not need is imported on first use, so that the command starts sooner.
if TYPE_CHECKING:
    from catalog.exports.selection import ExportSelection
    from catalog.search.heading_browse import BrowsePage
    from catalog.search.snippets import Highlighter
    from catalog.search.suggestions import Suggestion
    from catalog.staff_reader import StaffReader

MAX_REGROUPED = 1000
# Clustering again is advised past either of the two shares that `Reader._drift` gives.
_MAX_DRIFT = 0.25
_MAX_NEW_UNSORTED = 0.05


@dataclass(frozen=True)
class Status:
    """What `catalog status` reports."""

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
    """One state of the catalog, which no writer changes. Get one from `Catalog.reading`.

    It is valid only inside that `with` block. Records have their public fields only, unless a
    method says otherwise. A method that takes an `id` raises `NotFoundError` if the record is
    unknown or withdrawn, or the topic is unknown or hidden. `hidden=True`, which is for staff,
    includes hidden topics.

    Attributes:
        db: The store's read transaction. It is for the layers behind `Catalog` only.
        snapshot: The index and the tree, likewise.
        settings: The settings as they were when the reader was opened.
    """

    db: Connection
    snapshot: Snapshot
    settings: Settings

    def __len__(self) -> int:
        """The number of live records."""
        return len(self.snapshot.index)

    @property
    def has_index(self) -> bool:
        """False during some background rebuilds. Searches and topics raise `RebuildingError`."""
        return True

    @property
    def cache_key(self) -> tuple[Path | None, Settings]:
        """Equal for two readers only if they give the same search results and public records."""
        return self.snapshot.folder, self.settings

    def search(self, request: Request) -> Results:
        """The best topics, one page of hits, and the facets.

        Raises:
            QueryError: The query or a filter is invalid or exceeds a limit.
            NotFoundError: The request names a topic that is unknown or hidden.
        """
        return Search(self.snapshot, request).results()

    def count(self, request: Request) -> int:
        """How many records match. Raises as `search` does."""
        if not is_narrowed(request):
            return len(self)
        return self.search(replace(request, limit=0, offset=0)).total

    def regroup(self, request: Request) -> list[Group]:
        """The best `MAX_REGROUPED` matches, clustered into new groups, largest first."""
        from catalog.search.regrouping import regroup

        best = replace(request, limit=MAX_REGROUPED, offset=0, sort="relevance")
        hits = hits_of(self.snapshot.index, Search(self.snapshot, best).page())
        if not hits:
            return []
        # The words of the query are in every result, so they would label every group.
        stop_words = (*self.settings.stop_words, *(() if request.any else (request.query,)))
        return regroup(hits, self.records([hit.id for hit in hits]), stop_words)

    def suggest(self, typed: str) -> list[Suggestion]:
        """Topics, authors and titles that complete an unfinished query."""
        from catalog.search.suggestions import suggest

        return suggest(self.snapshot, typed)

    def highlighter(self, query: str) -> Highlighter:
        """Marks the query's words in titles and snippets."""
        from catalog.search.snippets import Highlighter

        return Highlighter(self.snapshot.index, parse(normalize_query(query)))

    def similar(self, id: str, limit: int = 5) -> list[Hit]:
        """The records most like this one, best first."""
        from catalog.search.related import similar

        return similar(self.snapshot, self._doc(id), limit)

    def headings(self, facet: str, start: str, size: int) -> BrowsePage:
        """One page of an A to Z list.

        Args:
            facet: "author" or "subject".
            start: The page begins at the first heading that sorts at or after this text.
            size: The most headings on the page.
        """
        from catalog.search.heading_browse import browse_headings

        return browse_headings(self.snapshot.index, facet, start, size)

    def sitemap_pages(self) -> list[tuple[str, int]]:
        """The kind ("topic" or "record") and number of each sitemap page that is not empty."""
        from catalog.search.sitemap import SITEMAPS

        return [
            (kind, number)
            for kind, sitemap in SITEMAPS.items()
            for number in sitemap.pages(self.snapshot)
        ]

    def sitemap_ids(self, kind: str, number: int) -> list[str]:
        """The ids on one of `sitemap_pages`. Empty for any other number."""
        from catalog.search.sitemap import SITEMAPS

        return SITEMAPS[kind].page(self.snapshot, number)

    def topics(self, depth: int = MAX_DEPTH, hidden: bool = False) -> list[Topic]:
        """The top topics. `depth` counts their level, so 1 leaves out all subtopics."""
        return view(self.snapshot.tree, ROOT, depth, hidden).children

    def topic(self, id: str, depth: int = MAX_DEPTH, hidden: bool = False) -> Topic:
        """One topic, with `depth` levels of subtopics."""
        return view(self.snapshot.tree, self.snapshot.tree.position(id, hidden), depth, hidden)

    def trail(self, id: str, hidden: bool = False) -> list[Topic]:
        """The breadcrumb trail: the topics from the top level down to this one."""
        return trail(self.snapshot.tree, self.snapshot.tree.position(id, hidden), hidden)

    def redirect_target(self, id: str) -> str | None:
        """The id of the live topic that this id leads to. None if it is hidden or there is none."""
        tree = self.snapshot.tree
        with suppress(NotFoundError):
            for number in trees.redirect_chain(self.db, TOPIC_IDS.number(id)):
                if number in tree.numbers:
                    return tree.id(tree.position(TOPIC_IDS.of(number)))
        return None

    def placements(self, id: str, hidden: bool = False) -> list[Placement]:
        """A record's leaves, its primary leaf first. A trail stops above a hidden topic."""
        from catalog.search.related import explain_assignment

        tree, doc = self.snapshot.tree, self._doc(id)
        paths = filter(None, (tree.path(leaf, hidden) for leaf in tree.leaves_of(doc)))
        return [
            Placement(
                trail(tree, position, hidden), explain_assignment(self.snapshot, doc, position)
            )
            for position in dict.fromkeys(path[-1] for path in paths)
        ]

    def record(self, id: str) -> Record:
        """One record."""
        self._require_live(id)
        return self.records([id])[0]

    def records(self, ids: Sequence[str]) -> list[Record]:
        """The records of this reader's hits. Unlike `record`, it does not check for withdrawal."""
        numbers = map(RECORD_IDS.number, ids)
        return list(records.fetch_public(self.db, self.settings.public, numbers))

    def whole_record(self, id: str) -> Record:
        """One record with its private fields and its original, for the owner."""
        self._require_live(id)
        return next(records.fetch(self.db, [RECORD_IDS.number(id)], originals=True))

    def document_file(self, id: str, instance_folder: Path) -> Path | None:
        """The file that a record was imported from, if it exists and the settings offer it."""
        from catalog.exports.document_files import file_of

        folder = self.settings.documents_folder
        if not folder or "text" in self.settings.private_fields:
            return None
        return file_of(self.whole_record(id), instance_folder / folder)

    def select(self, request: Request, public: bool) -> ExportSelection:
        """The records to export.

        Args:
            request: Its limit and offset are ignored.
            public: Whether to leave out what is private.

        Returns:
            Every match in the order of the search, or, if the request has no query, topic or
            filter, every record in the order of the ids.
        """
        if is_narrowed(request):
            matches = Search(self.snapshot, replace(request, limit=len(self), offset=0)).page()
            return self._selection(self.snapshot.index.numbers[matches.docs].tolist(), public)
        return self._selection(self._live_numbers(), public)

    def select_one(self, id: str, public: bool) -> ExportSelection:
        """One record to export. `public` leaves out what is private."""
        self._require_live(id)
        return self._selection([RECORD_IDS.number(id)], public)

    def for_staff(self) -> StaffReader:
        """Look-ups of private and withdrawn data, in the same state of the store."""
        from catalog.staff_reader import StaffReader

        return StaffReader(self.db, self.settings.public)

    def status(self) -> Status:
        """Counts of records and topics, and whether to cluster again."""
        from catalog.store import sources, withdrawals

        tree, folder = self.snapshot.tree, self.snapshot.folder
        number, _ = trees.published(self.db)
        row = trees.tree_row(self.db, number) if number else None
        drift, new_unsorted = self._drift(row) if row else (0.0, 1.0)
        is_stale = drift > _MAX_DRIFT or new_unsorted > _MAX_NEW_UNSORTED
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
            should_cluster=len(self) > 0 and is_stale,
        )

    def _drift(self, built: TreeRow) -> tuple[float, float]:
        """`Status.drift`, and the share of records that are newer than the tree and unsorted."""
        index, tree = self.snapshot.index, self.snapshot.tree
        added = index.live[index.numbers[index.live] > built.newest]
        removed = abs(built.records - (len(index) - len(added)))
        unsorted = int(np.sum(tree.primary_leaves[added] == len(tree) - 1))
        return (len(added) + removed) / built.records, unsorted / max(len(index), 1)

    def _live_numbers(self) -> Sequence[int]:
        index = self.snapshot.index
        numbers: list[int] = np.sort(index.numbers[index.live]).tolist()
        return numbers

    def _selection(self, numbers: Sequence[int], public: bool) -> ExportSelection:
        from catalog.exports.selection import ExportSelection

        return ExportSelection(self.db, self.snapshot, self.settings, numbers, public)

    def _require_live(self, id: str) -> None:
        self._doc(id)

    def _doc(self, id: str) -> int:
        docs = self.snapshot.index.docs_of([RECORD_IDS.number(id)])
        if not len(docs):
            raise RECORD_IDS.not_found(id)
        return int(docs[0])


def is_narrowed(request: Request) -> bool:
    """Whether a request has a query, topic or filter, and so may not match every record."""
    return bool(request.query.strip() or request.topic or request.filters)


def preload_regrouping() -> None:
    """Import the slow modules that `Reader.regroup` would import on its first call."""
    for module in ("catalog.search.regrouping", "scipy.cluster.hierarchy"):
        import_module(module)
