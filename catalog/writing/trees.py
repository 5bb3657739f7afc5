"""Building trees, judging them beside the live one, publishing them and going back."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from sqlite3 import Connection

from catalog.errors import CatalogError, NoRecordsError
from catalog.index.index import Index
from catalog.model.topics import TreeRow
from catalog.reader import Reader
from catalog.snapshot import Snapshot
from catalog.store import edits, trees
from catalog.topics.building.builder import Recipe
from catalog.topics.clustering import Clustering
from catalog.topics.curation.diff import TreeDiff, changes
from catalog.topics.filing_preview import with_all_filed
from catalog.writing import clusterings
from catalog.writing.snapshot_writer import SnapshotWriter


@dataclass(frozen=True)
class Trees:
    """`Catalog.trees`. The last five that were published are kept, and the last five previews."""

    _reading: Callable[[], AbstractContextManager[Reader]]
    _transaction: Callable[[], AbstractContextManager[SnapshotWriter]]

    def kept(self) -> list[TreeRow]:
        """Newest first."""
        with self._reading() as reader:
            return trees.kept(reader.db)

    def build(self, recipe: Recipe, preview: bool = False) -> TreeDiff:
        """Cluster all records. A preview is kept, and can be published later."""
        with self._reading() as reader:
            _require_records(reader.snapshot.index)
        with self._transaction() as writer:
            _require_records(writer.snapshot.index)
            if not writer.snapshot.index.is_compact:
                writer.rebuild()
            db, numbers = writer.db, writer.snapshot.index.numbers
            layout = writer.build(recipe, numbers)
            writer.progress("Saving", None)
            named_from = writer.settings.public.signature
            tree = trees.add_tree(db, "preview", asdict(recipe), named_from, len(numbers))
            if not preview:
                return _publish(writer, tree, layout)
            clusterings.save(db, tree, layout)
            trees.drop_old(db)
            return _foreseen(db, writer.snapshot, tree)

    def changes(self, tree: int) -> TreeDiff:
        """What publishing a kept tree would do."""
        with self._reading() as reader:
            return _foreseen(reader.db, reader.snapshot, tree)

    def publish(self, tree: int) -> TreeDiff:
        """Records added since the tree was built are filed into it."""
        with self._transaction() as writer:
            row = trees.kept_row(writer.db, tree)
            if row.is_live:
                raise CatalogError(f"Tree {tree} is live already.")
            return _publish(
                writer, tree, clusterings.load(writer.db, tree) if row.is_preview else None
            )

    def roll_back(self) -> TreeDiff:
        """Go back to the tree that the live one replaced."""
        with self._transaction() as writer:
            live = writer.tree_number
            if not (earlier := live and trees.tree_row(writer.db, live).replaced):
                raise CatalogError("There is no earlier tree to go back to.")
            return _switch(writer, earlier)


def _require_records(index: Index) -> None:
    if not len(index):
        raise NoRecordsError


def _publish(writer: SnapshotWriter, tree: int, new: Clustering | None) -> TreeDiff:
    """A `new` tree gets its topic numbers now, from the tree that it replaces."""
    if new:
        new = clusterings.as_successor(writer.db, writer.snapshot, new)
        clusterings.save(writer.db, tree, new)
        trees.use_topic_numbers(writer.db, max(new.numbers))
    trees.mark_published(writer.db, tree, replaced=writer.tree_number)
    return _switch(writer, tree)


def _switch(writer: SnapshotWriter, tree: int) -> TreeDiff:
    before, had_lapsed = writer.snapshot, clusterings.lapsed(writer.db)
    if before.tree.is_hidden.any():
        log = clusterings.log_for(writer.db, before, clusterings.load(writer.db, tree))
        edits.save_taken(writer.db, log)
    lapsed = clusterings.newly_lapsed(writer.db, had_lapsed, writer.reshape(tree))
    trees.drop_old(writer.db)
    return changes(tree, before.tree, writer.snapshot.tree, before.index.live, lapsed)


def _foreseen(db: Connection, live: Snapshot, tree: int) -> TreeDiff:
    is_preview, layout = trees.kept_row(db, tree).is_preview, clusterings.load(db, tree)
    if is_preview:
        layout = clusterings.as_successor(db, live, layout)
    result = clusterings.replayed(db, layout, clusterings.log_for(db, live, layout))
    lapsed = clusterings.newly_lapsed(db, clusterings.lapsed(db), result)
    new = with_all_filed(result.layout, live.index).over(live.index)
    return changes(tree, live.tree, new, live.index.live, lapsed)
