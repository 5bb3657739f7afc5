"""Keeps the index and the tree in step with the store, inside one transaction."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from sqlite3 import Connection

import numpy as np

from catalog.errors import CatalogError
from catalog.index.building.index_writer import update_index
from catalog.index.index import Index
from catalog.model.ids import TOPIC_IDS
from catalog.model.record import Record
from catalog.model.topics import EditRow
from catalog.settings import Settings
from catalog.snapshot import Snapshot, seal
from catalog.store import edits, records, trees
from catalog.support.arrays import Ints, NamedArrays, save_arrays, share_file
from catalog.support.instance import Instance
from catalog.support.progress import Progress
from catalog.topics.building.builder import BuildContext, Recipe, build_tree
from catalog.topics.clustering import Clustering
from catalog.topics.curation.lineage import heirs
from catalog.topics.curation.replay import Replay, marked
from catalog.topics.filing import best_leaves, profile_arrays
from catalog.topics.profiles import profile_path
from catalog.topics.tree import TREE, Tree, tree_arrays
from catalog.writing import clusterings
from catalog.writing.label_checking import Change, NameChecker, StoredTree, with_label

_HANDFUL = 10


class SnapshotWriter:
    """Each change leaves `snapshot` agreeing with the store as this transaction sees it."""

    def __init__(
        self,
        db: Connection,
        instance: Instance,
        settings: Settings,
        fresh_folder: Callable[[], Path],
        progress: Progress,
    ) -> None:
        self.db, self.instance, self.settings = db, instance, settings
        self.fresh_folder, self.progress = fresh_folder, progress
        self.tree_number, name = trees.published(db)
        self.snapshot = Snapshot.empty(settings.public)
        if name and (found := Snapshot.for_writing(instance.snapshots / name, settings.public)):
            self.snapshot = found
        elif name:
            self.rebuild()

    def reindex(self, put: Sequence[int], drop: Sequence[int] = ()) -> None:
        """Follow a change to the records. New ones are filed, and old ones stay where they are.

        A topic loses the name and keywords that its records no longer support.
        """
        if not (put or drop):
            return
        old, folder = self.snapshot, self.fresh_folder()
        index = update_index(old.index, folder, self._fetch_runs, put, drop)
        renamed = self._check_names(index, Change(old.index, [*put, *drop]))
        trees.mark_unchecked(self.db, but=self._trees_in_use())
        staying = clusterings.live(old)
        arrivals = np.setdiff1d(np.array(put, np.int32), staying.seats[:, 0]).tolist()
        # One that comes back from withdrawal has its old place.
        returning = self._edited(arrivals).layout.only(np.array(arrivals))
        topics = returning.topics if renamed else staying.topics
        layout = Clustering(topics, np.vstack([staying.seats, returning.seats]))
        self._publish(folder, index, self._filed(layout, index), same_shape=True)

    def mark(self, edit: EditRow) -> None:
        """Follow a new edit that moves no record. It needs no replay, since it comes last."""
        tree = self.snapshot.tree
        at = tree.position(TOPIC_IDS.of(edit.topic), hidden=True)
        arrays = tree.arrays_with(at, marked(tree.row(at), edit))
        self._publish_arrays(*self._same_index(), arrays, same_shape=True)

    def unmark(self) -> Replay:
        """Follow the undoing of an edit that moved no record."""
        result = self._edited(records=[])
        layout = Clustering(result.layout.topics, clusterings.live(self.snapshot).seats)
        self._publish(*self._same_index(), layout, same_shape=True)
        return result

    def reshape(self, tree: int) -> Replay:
        """Follow any edit, or a change of tree. The ids that go are given heirs."""
        if tree != self.tree_number:
            # Which of the later records are in the parts of a split depends on the live tree.
            trees.mark_unchecked(self.db, but=[tree])
        before, self.tree_number = clusterings.live(self.snapshot), tree
        result = self._lay_out(*self._same_index())
        gone = heirs(before, clusterings.live(self.snapshot))
        trees.save_redirects(
            self.db,
            {t: result.merged.get(t, redirect_target) for t, redirect_target in gone.items()},
        )
        return result

    def rebuild(self) -> None:
        """Make everything again from the store, with the index in one segment."""
        folder, numbers = self.fresh_folder(), records.live_numbers(self.db)
        self._lay_out(folder, update_index(Index(), folder, self._fetch_runs, numbers))

    def needs_tree(self) -> bool:
        """Whether there is no tree, or only one of a handful of records that is now outgrown."""
        count = len(self.snapshot.index)
        if self.tree_number is None:
            return count > 0
        built_from = trees.tree_row(self.db, self.tree_number).records
        return built_from < _HANDFUL and count >= 2 * built_from

    def build(self, recipe: Recipe, numbers: Ints) -> Clustering:
        """A tree of these records, with provisional topic numbers. Nothing is stored."""
        return build_tree(self._build_context(self._index_of(numbers)), recipe, self.progress)

    def _lay_out(self, folder: Path, index: Index) -> Replay:
        """Publish the stored tree with its edits, and file the records that it has no seat for."""
        self._check_names(index)
        result = self._edited()
        self._publish(folder, index, result.layout)
        if (layout := self._filed(result.layout, index)) is not result.layout:
            self._publish(*self._same_index(), layout)
        return result

    def _edited(self, records: Sequence[int] | None = None) -> Replay:
        if self.tree_number is None:
            return Replay(Clustering.bare())
        return clusterings.edited(
            self.db, clusterings.load(self.db, self.tree_number, records), records
        )

    def _filed(self, layout: Clustering, index: Index) -> Clustering:
        """With a home for each record of `index`, by the profiles of the present snapshot."""
        docs = index.live[~np.isin(index.numbers[index.live], layout.homes[:, 0])]
        if not (self.tree_number and len(docs)):
            return layout
        self.progress("Filing under topics", None)
        old, numbers = self.snapshot, index.numbers[docs]
        leaves = [
            best_leaves(s, own, old.index, old.profiles) for s, own in index.split(docs) if len(own)
        ]
        filed = np.column_stack(
            [numbers, old.tree.numbers[np.concatenate(leaves)], np.ones_like(docs)]
        )
        if trees.unseat(self.db, self.tree_number, numbers.tolist()):
            trees.mark_unchecked(self.db)
        trees.save_seats(self.db, self.tree_number, clusterings.rows(filed))
        seated = layout.seats[~np.isin(layout.seats[:, 0], numbers)]
        return Clustering(layout.topics, np.vstack([seated, filed]))

    def _check_names(self, index: Index, change: Change | None = None) -> bool:
        """Take from the trees in use what `index` does not support. Returns whether there was any.

        One that was not checked against the records as they were before is checked whole.
        """
        if self.tree_number is None:
            return False
        checker = NameChecker(
            index,
            lambda numbers: self._build_context(self._index_of(numbers, index)),
            self.progress,
        )
        signature, altered = self.settings.public.signature, False
        for number in self._trees_in_use():
            tree = StoredTree(self.db, number, self.tree_number)
            if trees.tree_row(self.db, number).named_from != signature:
                self.progress("Checking the topics' names", None)
                altered |= checker.check(tree, None)
                trees.set_named_from(self.db, number, signature)
            elif change:
                altered |= checker.check(tree, change)
        return altered

    def _trees_in_use(self) -> list[int]:
        """The live tree and the parts of its splits."""
        parts = (edit.parts for edit in edits.in_force(self.db))
        return list(filter(None, (self.tree_number, *parts)))

    def _publish(
        self, folder: Path, index: Index, layout: Clustering, same_shape: bool = False
    ) -> None:
        arrays = tree_arrays(list(map(with_label, layout.topics)), index, layout.memberships)
        self._publish_arrays(folder, index, arrays, same_shape)

    def _publish_arrays(
        self, folder: Path, index: Index, arrays: NamedArrays, same_shape: bool
    ) -> None:
        save_arrays(folder / TREE, arrays)
        tree, old = Tree.open(folder), self.snapshot.folder
        for base, segment in index.parts():
            if same_shape and old and profile_path(old, segment).exists():
                share_file(profile_path(old, segment), folder)
            else:
                save_arrays(
                    profile_path(folder, segment), profile_arrays(segment, base, index, tree)
                )
        seal(folder, self.settings.public)
        snapshot = Snapshot.open(folder, self.settings.public)
        if snapshot is None:
            raise CatalogError(f"Cannot read back what was just written to {folder}.")
        trees.publish(self.db, self.tree_number, folder.name)
        self.snapshot = snapshot

    def _same_index(self) -> tuple[Path, Index]:
        folder = self.fresh_folder()
        return folder, update_index(self.snapshot.index, folder, self._fetch_runs, put=())

    def _index_of(self, numbers: Ints, whole: Index | None = None) -> Index:
        """One segment of just these live records. A new one is swept away with the transaction."""
        whole = self.snapshot.index if whole is None else whole
        if whole.is_compact and np.array_equal(whole.numbers, np.sort(numbers)):
            return whole
        return update_index(Index(), self.fresh_folder(), self._fetch_runs, numbers.tolist())

    def _build_context(self, index: Index) -> BuildContext:
        return BuildContext(
            index.segments[0], self._fetch, self.settings.stop_words, self.instance.cache
        )

    def _fetch(self, numbers: Sequence[int]) -> Iterator[Record]:
        return records.fetch_public(self.db, self.settings.public, numbers)

    def _fetch_runs(self, numbers: Sequence[int]) -> Iterator[Iterable[Record]]:
        done = 0
        for run in records.public_runs(self.db, self.settings.public, numbers):
            self.progress("Indexing", done / len(numbers))
            done += len(run)
            yield run
        self.progress("Writing the index", None)
