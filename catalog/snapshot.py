"""Everything derived from the store at one moment: a folder that never changes."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from zlib import crc32

from catalog.index.index import MANIFEST, Index
from catalog.index.schema import SCHEMA_HASH
from catalog.model.privacy import PublicFields
from catalog.support.arrays import actual_checksum, stored_checksum
from catalog.topics.profiles import Profiles
from catalog.topics.tree import Tree

FORMAT = 5
"""Raise this when the layout of the arrays changes. `SCHEMA_HASH` covers fields and analysis."""

_MANIFEST = "snapshot.json"
_ARRAY_FILES = ".segment", ".profiles", ".arrays"
_UNREADABLE = OSError, ValueError, KeyError, TypeError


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
        """None if it is missing or cut short, or was made by other rules. It does not verify."""
        try:
            if _manifest(folder)["summary"] != _summary(folder, public):
                return None
            index, tree = Index.open(folder), Tree.open(folder)
            return Snapshot(folder, index, tree, Profiles.open(folder, index, tree), public)
        except _UNREADABLE:
            return None

    @staticmethod
    def open_subset(folder: Path, public: PublicFields) -> "Snapshot | None":
        """The same, but it may be made from fewer fields than are public now."""
        try:
            summary = _manifest(folder)["summary"]
            hidden, columns = tuple(summary["hidden"]), tuple(summary["columns"])
        except _UNREADABLE:
            return None
        if set(hidden) >= set(public.hidden) and set(columns) <= set(public.columns):
            return Snapshot.open(folder, replace(public, hidden=hidden, columns=columns))
        return None

    @staticmethod
    def for_writing(folder: Path, public: PublicFields) -> "Snapshot | None":
        """The snapshot that a change starts from, verified. None if it must be rebuilt."""
        return Snapshot.open(folder, public) if is_intact(folder) else None


def is_intact(folder: Path) -> bool:
    """Whether every file is as it was written. This reads all of them."""
    try:
        found = {path.name: _checksum(path) for path in _files(folder)}
        return found == _manifest(folder)["checksums"] and all(
            actual_checksum(path) == found[path.name]
            for path in _files(folder)
            if path.suffix in _ARRAY_FILES
        )
    except _UNREADABLE:
        return False


def seal(folder: Path, public: PublicFields) -> None:
    """Finish a snapshot, and see that it is on disk before the store points to it."""
    checksums = {path.name: _checksum(path) for path in _files(folder)}
    manifest = {"summary": _summary(folder, public), "checksums": checksums}
    (folder / _MANIFEST).write_text(json.dumps(manifest))
    folders = [folder, folder.parent] if os.name == "posix" else []
    sync([*folder.iterdir(), *folders])


def sync(paths: Iterable[Path]) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _manifest(folder: Path) -> Any:
    return json.loads((folder / _MANIFEST).read_text())


def _summary(folder: Path, public: PublicFields) -> dict[str, object]:
    """What can be compared without reading the files."""
    return {
        "format": FORMAT,
        "schema": SCHEMA_HASH,
        "public": public.signature,
        "hidden": list(public.hidden),
        "columns": list(public.columns),
        "sizes": {path.name: path.stat().st_size for path in _files(folder)},
    }


def _files(folder: Path) -> list[Path]:
    ours = *_ARRAY_FILES, ".toc"
    return [path for path in folder.iterdir() if path.suffix in ours or path.name == MANIFEST]


def _checksum(path: Path) -> int:
    """Only files of arrays are shared between snapshots, and they carry their own."""
    return stored_checksum(path) if path.suffix in _ARRAY_FILES else crc32(path.read_bytes())
