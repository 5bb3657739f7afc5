"""Keeps the index and the tree in step with the store, inside one transaction."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from sqlite3 import Connection

import numpy as np

from catalog.arrays import Ints, save_arrays, share_file
from catalog.errors import CatalogError
from catalog.index.index import Index
from catalog.index.updating import update_index
from catalog.instance import Instance
from catalog.progress import Progress
from catalog.record import Record
from catalog.settings import Settings
from catalog.snapshot import Snapshot, seal
from catalog.store import records, trees
from catalog.store.trees import TopicRow
from catalog.topics.building import BuiltTree, Materials, Recipe, build_tree, rename_tree
from catalog.topics.filing import best_leaves, profile_arrays
from catalog.topics.profiles import profile_path
from catalog.topics.tree import NO_TOPICS, TREE, Tree, tree_arrays

_RECORDS_PER_REPORT = 2000
_HANDFUL = 10


class Editor:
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
        if name and (found := Snapshot.open(instance.snapshots / name, settings.public)):
            self.snapshot = found
        elif name:
            self._rebuild()

    def reindex(self, put: Sequence[int], drop: Sequence[int] = ()) -> None:
        """Follow a change to the records. New ones are filed, and old ones stay where they are."""
        if not (put or drop):
            return
        old, folder = self.snapshot, self.fresh_folder()
        index = update_index(old.index, folder, self._fetch_with_progress, put, drop)
        memberships = old.tree.memberships(old.index)
        if self.tree_number:
            arrivals = np.setdiff1d(np.array(put, np.int32), memberships[:, 0]).tolist()
            memberships = np.vstack([memberships, self._file(self.tree_number, arrivals, index)])
        self._publish(folder, index, self._stored_topics(), memberships, same_tree=True)

    def needs_tree(self) -> bool:
        """Whether there is no tree, or only one of a handful of records that is now outgrown."""
        count = len(self.snapshot.index)
        if self.tree_number is None:
            return count > 0
        built_from = trees.tree_row(self.db, self.tree_number).records
        return built_from < _HANDFUL and count >= 2 * built_from

    def build(self, recipe: Recipe) -> BuiltTree:
        """Nothing is stored or published but a more compact index."""
        if not self.snapshot.index.is_compact:
            self._rebuild()
        first_number = trees.next_topic_number(self.db)
        return build_tree(self._materials(self.snapshot.index), recipe, first_number, self.progress)

    def publish(self, built: BuiltTree, recipe: Recipe) -> None:
        self.progress("Saving", None)
        self.tree_number = trees.add_tree(self.db, asdict(recipe), len(self.snapshot.index))
        trees.save_topics(self.db, self.tree_number, built.topics, self.settings.public.signature)
        trees.save_memberships(self.db, self.tree_number, _rows(built.memberships))
        folder = self.fresh_folder()
        index = update_index(self.snapshot.index, folder, self._fetch, put=())
        self._publish(folder, index, built.topics, built.memberships)

    def _rebuild(self) -> None:
        """Make everything again from the store."""
        folder = self.fresh_folder()
        index = update_index(
            Index(), folder, self._fetch_with_progress, records.live_numbers(self.db)
        )
        topics, tree = self._stored_topics(), self.tree_number
        memberships = _table(trees.load_memberships(self.db, tree) if tree else [])
        signature = self.settings.public.signature
        if tree and len(index) and trees.tree_row(self.db, tree).named_from != signature:
            # A name may quote a field that is no longer public.
            homes = BuiltTree(list(topics), memberships).over(index).homes
            topics = rename_tree(self._materials(index), topics, homes, self.progress)
            trees.save_topics(self.db, tree, topics, signature)
        self._publish(folder, index, topics, memberships)

    def _file(self, tree: int, arrivals: list[int], index: Index) -> Ints:
        """Memberships for the arrivals. One that comes back from withdrawal has its old place."""
        returning = _table(trees.load_memberships(self.db, tree, arrivals))
        new = np.setdiff1d(np.array(arrivals, np.int32), returning[:, 0])
        if not len(new):
            return returning
        self.progress("Filing under topics", None)
        segment, old = index.segments[-1], self.snapshot
        leaves = best_leaves(segment, segment.numbers.searchsorted(new), old.index, old.profiles)
        filed = np.column_stack([new, leaves, np.ones_like(new)])
        trees.save_memberships(self.db, tree, _rows(filed))
        return np.vstack([returning, filed])

    def _publish(
        self,
        folder: Path,
        index: Index,
        topics: Sequence[TopicRow],
        memberships: Ints,
        same_tree: bool = False,
    ) -> None:
        save_arrays(folder / TREE, tree_arrays(topics, index, memberships))
        tree, old = Tree.open(folder), self.snapshot.folder
        for base, segment in index.parts():
            if same_tree and old and profile_path(old, segment).exists():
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

    def _stored_topics(self) -> Sequence[TopicRow]:
        return trees.load_topics(self.db, self.tree_number) if self.tree_number else NO_TOPICS

    def _materials(self, index: Index) -> Materials:
        return Materials(
            index.segments[0], self._fetch, self.settings.stop_words, self.instance.cache
        )

    def _fetch(self, numbers: Sequence[int]) -> Iterator[Record]:
        """The only way from the store to the index and the tree, and it passes no private field."""
        return map(self.settings.public.view, records.fetch(self.db, numbers))

    def _fetch_with_progress(self, numbers: Sequence[int]) -> Iterator[Record]:
        for done, record in enumerate(self._fetch(numbers)):
            if done % _RECORDS_PER_REPORT == 0:
                self.progress("Indexing", done / len(numbers))
            yield record
        self.progress("Writing the index", None)


def _table(memberships: Sequence[trees.Membership]) -> Ints:
    return np.array(memberships, np.int64).reshape(-1, 3)


def _rows(memberships: Ints) -> Iterator[trees.Membership]:
    return zip(*memberships.T.tolist(), strict=True)
