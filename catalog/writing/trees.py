"""Building trees, judging them beside the live one, publishing them and going back."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from sqlite3 import Connection

from catalog.errors import CatalogError, NoRecordsError
from catalog.index.index import Index
from catalog.reader import Reader
from catalog.snapshot import Snapshot
from catalog.store import edits, trees
from catalog.store.trees import TreeRow
from catalog.topics.building import Recipe
from catalog.topics.layout import Layout
from catalog.topics.upkeep.changes import Changes, changes
from catalog.topics.upkeep.forecast import with_all_filed
from catalog.writing import layouts
from catalog.writing.editor import Editor


@dataclass(frozen=True)
class Trees:
    """`Catalog.trees`. The last five that were published are kept, and the last five previews."""

    _reading: Callable[[], AbstractContextManager[Reader]]
    _editing: Callable[[], AbstractContextManager[Editor]]

    def kept(self) -> list[TreeRow]:
        """Newest first."""
        with self._reading() as reader:
            return trees.kept(reader.db)

    def build(self, recipe: Recipe, preview: bool = False) -> Changes:
        """Cluster all records. A preview is kept, and can be published later."""
        with self._reading() as reader:
            _require_records(reader.snapshot.index)
        with self._editing() as editor:
            _require_records(editor.snapshot.index)
            if not editor.snapshot.index.is_compact:
                editor.rebuild()
            db, numbers = editor.db, editor.snapshot.index.numbers
            layout = editor.build(recipe, numbers)
            editor.progress("Saving", None)
            named_from = editor.settings.public.signature
            tree = trees.add_tree(db, "preview", asdict(recipe), named_from, len(numbers))
            if not preview:
                return _publish(editor, tree, layout)
            layouts.save(db, tree, layout)
            trees.drop_old(db)
            return _foreseen(db, editor.snapshot, tree)

    def changes(self, tree: int) -> Changes:
        """What publishing a kept tree would do."""
        with self._reading() as reader:
            return _foreseen(reader.db, reader.snapshot, tree)

    def publish(self, tree: int) -> Changes:
        """Records added since the tree was built are filed into it."""
        with self._editing() as editor:
            row = trees.kept_row(editor.db, tree)
            if row.is_live:
                raise CatalogError(f"Tree {tree} is live already.")
            return _publish(editor, tree, layouts.load(editor.db, tree) if row.is_preview else None)

    def roll_back(self) -> Changes:
        """Go back to the tree that the live one replaced."""
        with self._editing() as editor:
            live = editor.tree_number
            if not (earlier := live and trees.tree_row(editor.db, live).replaced):
                raise CatalogError("There is no earlier tree to go back to.")
            return _switch(editor, earlier)


def _require_records(index: Index) -> None:
    if not len(index):
        raise NoRecordsError


def _publish(editor: Editor, tree: int, new: Layout | None) -> Changes:
    """A `new` tree gets its topic numbers now, from the tree that it replaces."""
    if new:
        new = layouts.as_successor(editor.db, editor.snapshot, new)
        layouts.save(editor.db, tree, new)
        trees.use_topic_numbers(editor.db, max(new.numbers))
    trees.mark_published(editor.db, tree, replaced=editor.tree_number)
    return _switch(editor, tree)


def _switch(editor: Editor, tree: int) -> Changes:
    before, had_lapsed = editor.snapshot, layouts.lapsed(editor.db)
    if before.tree.is_hidden.any():
        log = layouts.log_for(editor.db, before, layouts.load(editor.db, tree))
        edits.save_taken(editor.db, log)
    lapsed = layouts.newly_lapsed(editor.db, had_lapsed, editor.reshape(tree))
    trees.drop_old(editor.db)
    return changes(tree, before.tree, editor.snapshot.tree, before.index.live, lapsed)


def _foreseen(db: Connection, live: Snapshot, tree: int) -> Changes:
    is_preview, layout = trees.kept_row(db, tree).is_preview, layouts.load(db, tree)
    if is_preview:
        layout = layouts.as_successor(db, live, layout)
    result = layouts.replayed(db, layout, layouts.log_for(db, live, layout))
    lapsed = layouts.newly_lapsed(db, layouts.lapsed(db), result)
    new = with_all_filed(result.layout, live.index).over(live.index)
    return changes(tree, live.tree, new, live.index.live, lapsed)
