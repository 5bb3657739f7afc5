"""Everything derived from the store at one moment: a folder that never changes."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from catalog.index.index import Index
from catalog.privacy import PublicFields
from catalog.topics.profiles import Profiles
from catalog.topics.tree import Tree

FORMAT = 3
"""Raise this when the arrays or the analysis change. Older snapshots are then rebuilt."""

_MANIFEST = "snapshot.json"


@dataclass(frozen=True, eq=False)
class Snapshot:
    folder: Path | None
    """None for a catalog that has never been written to."""
    index: Index
    tree: Tree
    profiles: Profiles
    public: PublicFields

    @staticmethod
    def empty(public: PublicFields) -> "Snapshot":
        tree = Tree.bare()
        return Snapshot(None, Index(), tree, Profiles(tree, ()), public)

    @staticmethod
    def open(folder: Path, public: PublicFields) -> "Snapshot | None":
        """None if it is missing or damaged, or was made by other rules."""
        try:
            if json.loads((folder / _MANIFEST).read_text()) != _manifest(folder, public):
                return None
            index, tree = Index.open(folder), Tree.open(folder)
            return Snapshot(folder, index, tree, Profiles.open(folder, index, tree), public)
        except (OSError, ValueError, KeyError, TypeError):
            return None

    @staticmethod
    def for_writing(folder: Path, public: PublicFields) -> "Snapshot | None":
        """The snapshot that a change starts from. None if it must be rebuilt."""
        return Snapshot.open(folder, public)


def seal(folder: Path, public: PublicFields) -> None:
    """Finish a snapshot, and see that it is on disk before the store points to it."""
    (folder / _MANIFEST).write_text(json.dumps(_manifest(folder, public)))
    folders = [folder, folder.parent] if os.name == "posix" else []
    sync([*folder.iterdir(), *folders])


def sync(paths: Iterable[Path]) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _manifest(folder: Path, public: PublicFields) -> dict[str, object]:
    ours = (".segment", ".profiles", ".arrays", ".toc")
    sizes = {path.name: path.stat().st_size for path in folder.iterdir() if path.suffix in ours}
    return {"format": FORMAT, "public": public.signature, "sizes": sizes}
