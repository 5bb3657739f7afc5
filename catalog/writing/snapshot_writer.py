"""Writes a new snapshot after each change: reindexes, files new records, and replays edits."""

import logging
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
from catalog.store import edit_log, records, trees
from catalog.support.array_file import link_or_copy, save_arrays
from catalog.support.arrays import Ints, NamedArrays
from catalog.support.instance import Instance
from catalog.support.progress import Progress
from catalog.topics.assignments import Assignments
from catalog.topics.building.builder import BuildContext, Recipe, build_tree
from catalog.topics.clustering import Clustering
from catalog.topics.curation.lineage import redirect_targets
from catalog.topics.curation.replay import Replay, with_display_edit
from catalog.topics.filing import file_docs, profile_arrays
from catalog.topics.profiles import profile_path
from catalog.topics.tree import TREE_FILE, Tree, tree_arrays
from catalog.writing import clusterings
from catalog.writing.label_checking import ChangedRecords, LabelChecker, with_fallback_label

_log = logging.getLogger(__name__)

_TINY_TREE = 10
"""A tree built from fewer records than this is replaced once the catalog has doubled."""


class SnapshotWriter:
    """Lives for one transaction. After each call, `snapshot` agrees with the store."""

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
            _log.info("Rebuilding snapshot %s", name)
            self.rebuild()

    def reindex(self, put: Sequence[int], drop: Sequence[int] = ()) -> None:
        """Index the records in `put` and drop those in `drop`.

        New records are filed, and the others keep their leaves. A topic loses the label and
        keywords that its records no longer support.
        """
        if not (put or drop):
            return
        old, folder = self.snapshot, self.fresh_folder()
        index = update_index(old.index, folder, self._fetch_runs, put, drop)
        relabelled = self._check_labels(index, ChangedRecords(old.index, [*put, *drop]))
        trees.mark_unchecked(self.db, excluding=self._trees_in_use())
        existing = clusterings.live(old)
        added = np.setdiff1d(np.array(put, np.int32), existing.assignments.records)
        # A record that comes back from withdrawal still has its stored assignments.
        reinstated = self._edited(added.tolist()).clustering.for_records(added)
        clustering = Clustering(
            reinstated.topics if relabelled else existing.topics,
            Assignments.concatenate([existing.assignments, reinstated.assignments]),
        )
        self._publish(folder, index, self._file_unassigned(clustering, index), same_shape=True)

    def apply_display_edit(self, edit: EditRow) -> None:
        """Publish a new rename, hide or show. It is the last edit, so no replay is needed."""
        tree = self.snapshot.tree
        position = tree.position(TOPIC_IDS.of(edit.topic), hidden=True)
        arrays = tree.arrays_with(position, with_display_edit(tree.row(position), edit))
        self._publish_arrays(*self._copy_index(), arrays, same_shape=True)

    def undo_display_edit(self) -> Replay:
        """Publish the topics after undoing a rename, hide or show. No record moves."""
        result = self._edited(records=[])
        assignments = self.snapshot.tree.assignments(self.snapshot.index)
        clustering = Clustering(result.clustering.topics, assignments)
        self._publish(*self._copy_index(), clustering, same_shape=True)
        return result

    def reshape(self, tree: int) -> Replay:
        """Publish `tree` with all edits replayed, and redirect the topic ids that disappear."""
        if tree != self.tree_number:
            # Which of the later records are in the parts of a split depends on the live tree.
            trees.mark_unchecked(self.db, excluding=[tree])
        before, self.tree_number = clusterings.live(self.snapshot), tree
        result = self._publish_stored_tree(*self._copy_index())
        targets = redirect_targets(before, clusterings.live(self.snapshot))
        trees.save_redirects(self.db, {t: result.merged.get(t, to) for t, to in targets.items()})
        return result

    def rebuild(self) -> None:
        """Build the whole snapshot from the store, with the index in one segment."""
        folder, numbers = self.fresh_folder(), records.live_numbers(self.db)
        self._publish_stored_tree(folder, update_index(Index(), folder, self._fetch_runs, numbers))

    def needs_tree(self) -> bool:
        """Whether there is no tree, or only a tiny one that the catalog has outgrown."""
        count = len(self.snapshot.index)
        if self.tree_number is None:
            return count > 0
        built_from = trees.tree_row(self.db, self.tree_number).records
        return built_from < _TINY_TREE and count >= 2 * built_from

    def build(self, recipe: Recipe, numbers: Ints) -> Clustering:
        """A tree of these records, with provisional topic numbers. Nothing is stored."""
        return build_tree(self._build_context(self._index_of(numbers)), recipe, self.progress)

    def _publish_stored_tree(self, folder: Path, index: Index) -> Replay:
        """Publish the stored tree with its edits, and file the records that it has no leaf for."""
        self._check_labels(index)
        result = self._edited()
        self._publish(folder, index, result.clustering)
        if (filed := self._file_unassigned(result.clustering, index)) is not result.clustering:
            self._publish(*self._copy_index(), filed)
        return result

    def _edited(self, records: Sequence[int] | None = None) -> Replay:
        if self.tree_number is None:
            return Replay(Clustering.empty())
        return clusterings.replay_edits(
            self.db, clusterings.load(self.db, self.tree_number, records), records
        )

    def _file_unassigned(self, clustering: Clustering, index: Index) -> Clustering:
        """File the records that have no leaf by the current snapshot's profiles, and store that."""
        docs = clustering.unassigned_docs(index)
        if not (self.tree_number and len(docs)):
            return clustering
        self.progress("Filing under topics", None)
        filed = file_docs(docs, index, self.snapshot.index, self.snapshot.profiles)
        if trees.delete_assignments(self.db, self.tree_number, filed.records.tolist()):
            trees.mark_unchecked(self.db)
        trees.save_assignments(self.db, self.tree_number, filed.rows())
        return clustering.reassigned(filed)

    def _check_labels(self, index: Index, changed: ChangedRecords | None = None) -> bool:
        """Check the labels of the trees in use against `index`. Returns whether any changed.

        A tree that was not checked against the previous records is checked in full.
        """
        if self.tree_number is None:
            return False
        checker = LabelChecker(
            self.db,
            self.tree_number,
            index,
            lambda numbers: self._build_context(self._index_of(numbers, index)),
            self.progress,
        )
        signature, altered = self.settings.public.signature, False
        for number in self._trees_in_use():
            if trees.tree_row(self.db, number).named_from != signature:
                self.progress("Checking the topics' names", None)
                altered |= checker.check(number, None)
                trees.set_label_signature(self.db, number, signature)
            elif changed:
                altered |= checker.check(number, changed)
        return altered

    def _trees_in_use(self) -> list[int]:
        """The live tree and the parts of its splits."""
        parts = (edit.parts for edit in edit_log.in_force(self.db))
        return list(filter(None, (self.tree_number, *parts)))

    def _publish(
        self, folder: Path, index: Index, clustering: Clustering, same_shape: bool = False
    ) -> None:
        topics = list(map(with_fallback_label, clustering.topics))
        arrays = tree_arrays(topics, index, clustering.effective)
        self._publish_arrays(folder, index, arrays, same_shape)

    def _publish_arrays(
        self, folder: Path, index: Index, arrays: NamedArrays, same_shape: bool
    ) -> None:
        """With `same_shape`, unchanged segments keep their leaves, so their profiles are reused."""
        save_arrays(folder / TREE_FILE, arrays)
        tree, old = Tree.open(folder), self.snapshot.folder
        for base, segment in index.segments_with_bases():
            if same_shape and old and profile_path(old, segment).exists():
                link_or_copy(profile_path(old, segment), folder)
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

    def _copy_index(self) -> tuple[Path, Index]:
        """A new snapshot folder that shares the current index's files."""
        folder = self.fresh_folder()
        return folder, update_index(self.snapshot.index, folder, self._fetch_runs, put=())

    def _index_of(self, numbers: Ints, whole: Index | None = None) -> Index:
        """One segment of just these live records. A new one lasts for the transaction."""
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
        for run in records.fetch_public_batches(self.db, self.settings.public, numbers):
            self.progress("Indexing", done / len(numbers))
            done += len(run)
            yield run
        self.progress("Writing the index", None)
