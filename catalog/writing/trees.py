"""`Catalog.trees`: builds, previews, compares, publishes and rolls back topic trees."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass
from sqlite3 import Connection

from catalog.errors import CatalogError, NoRecordsError
from catalog.index.index import Index
from catalog.model.topics import TreeRow
from catalog.reader import Reader
from catalog.snapshot import Snapshot
from catalog.store import edit_log, trees
from catalog.store.database import Database
from catalog.topics.building.builder import Recipe
from catalog.topics.clustering import Clustering
from catalog.topics.curation.diff import TreeDiff, diff_trees
from catalog.topics.filing_preview import with_all_filed
from catalog.writing import clusterings
from catalog.writing.snapshot_writer import SnapshotWriter


@dataclass(frozen=True)
class Trees:
    """The stored trees of a catalog. Get it as `Catalog.trees`.

    The last five published trees are kept, and the last five previews.
    """

    _database: Database
    _reading: Callable[[], AbstractContextManager[Reader]]
    _transaction: Callable[[], AbstractContextManager[SnapshotWriter]]

    def kept(self) -> list[TreeRow]:
        """The trees that can be compared or published, newest first. The live one is included."""
        with self._database.reading() as db:
            return trees.kept(db)

    def build(self, recipe: Recipe, preview: bool = False) -> TreeDiff:
        """Cluster all live records into a new tree.

        Args:
            recipe: The algorithm and its settings.
            preview: Keep the tree for a later `publish`, and leave the live one as it is.

        Returns:
            How the new tree differs from the one that was live.

        Raises:
            NoRecordsError: The catalog is empty.
            PluginError: The algorithm failed, or returned invalid clusters.
        """
        with self._reading() as reader:
            _require_records(reader.snapshot.index)
        with self._transaction() as writer:
            _require_records(writer.snapshot.index)
            if not writer.snapshot.index.is_compact:
                writer.rebuild()
            db, numbers = writer.db, writer.snapshot.index.numbers
            clustering = writer.build(recipe, numbers)
            writer.progress("Saving", None)
            named_from = writer.settings.public.signature
            tree = trees.add_tree(db, "preview", asdict(recipe), named_from, len(numbers))
            if not preview:
                return _publish(writer, tree, clustering)
            clusterings.save(db, tree, clustering)
            trees.drop_old(db)
            return _preview_diff(db, writer.snapshot, tree)

    def changes(self, tree: int, reader: Reader | None = None) -> TreeDiff:
        """Say what publishing a kept tree would change. Nothing is stored.

        Args:
            tree: The number of one of the `kept` trees.
            reader: The state of the catalog to compare with. By default, the latest.

        Raises:
            NotFoundError: No such tree is kept.
        """
        with self._reading() if reader is None else nullcontext(reader) as live:
            return _preview_diff(live.db, live.snapshot, tree)

    def publish(self, tree: int) -> TreeDiff:
        """Make a kept tree live, with the staff's edits. Records added since are filed into it.

        Args:
            tree: The number of one of the `kept` trees.

        Returns:
            How it differs from the tree that it replaced.

        Raises:
            NotFoundError: No such tree is kept.
            CatalogError: It is live already.
        """
        with self._transaction() as writer:
            row = trees.kept_row(writer.db, tree)
            if row.is_live:
                raise CatalogError(f"Tree {tree} is live already.")
            return _publish(
                writer, tree, clusterings.load(writer.db, tree) if row.is_preview else None
            )

    def roll_back(self) -> TreeDiff:
        """Go back to the tree that the live one replaced.

        Returns:
            How that tree differs from the one that was live.

        Raises:
            CatalogError: There is no earlier tree.
        """
        with self._transaction() as writer:
            live = writer.tree_number
            if not (earlier := live and trees.tree_row(writer.db, live).replaced):
                raise CatalogError("There is no earlier tree to go back to.")
            return _switch(writer, earlier)


def _require_records(index: Index) -> None:
    if not len(index):
        raise NoRecordsError


def _publish(writer: SnapshotWriter, tree: int, new: Clustering | None) -> TreeDiff:
    """A `new` clustering first gets its topic numbers, from the tree that it replaces."""
    if new:
        new = clusterings.as_successor(writer.db, writer.snapshot, new)
        clusterings.save(writer.db, tree, new)
        trees.reserve_topic_numbers(writer.db, max(new.numbers))
    trees.mark_published(writer.db, tree, replaced=writer.tree_number)
    return _switch(writer, tree)


def _switch(writer: SnapshotWriter, tree: int) -> TreeDiff:
    before, was_inapplicable = writer.snapshot, clusterings.inapplicable_edits(writer.db)
    if before.tree.is_hidden.any():
        log = clusterings.log_with_hiding_carried_over(
            writer.db, before, clusterings.load(writer.db, tree)
        )
        edit_log.save_operands(writer.db, log)
    inapplicable = clusterings.newly_inapplicable(writer.db, was_inapplicable, writer.reshape(tree))
    trees.drop_old(writer.db)
    return diff_trees(tree, before.tree, writer.snapshot.tree, before.index.live, inapplicable)


def _preview_diff(db: Connection, live: Snapshot, tree: int) -> TreeDiff:
    is_preview, clustering = trees.kept_row(db, tree).is_preview, clusterings.load(db, tree)
    if is_preview:
        clustering = clusterings.as_successor(db, live, clustering)
    log = clusterings.log_with_hiding_carried_over(db, live, clustering)
    result = clusterings.replay_edits(db, clustering, log=log)
    inapplicable = clusterings.newly_inapplicable(db, clusterings.inapplicable_edits(db), result)
    new = with_all_filed(result.clustering, live.index).to_tree(live.index)
    return diff_trees(tree, live.tree, new, live.index.live, inapplicable)
