"""`Snapshot`: opens, verifies and seals the immutable folder of index, tree and topic profiles."""

import json
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from zlib import crc32

from catalog.index.index import MANIFEST, Index
from catalog.index.schema import SCHEMA_HASH
from catalog.model.privacy import PublicFields
from catalog.support.array_file import actual_checksum, stored_checksum
from catalog.support.filesystem import sync_paths
from catalog.topics.profiles import Profiles
from catalog.topics.tree import Tree

FORMAT = 5
"""Raise this when the layout of the arrays changes. `SCHEMA_HASH` covers fields and analysis."""

_MANIFEST = "snapshot.json"
_ARRAY_FILES = ".segment", ".profiles", ".arrays"
_READ_ERRORS = OSError, ValueError, KeyError, TypeError
_MISMATCH_REASONS = {
    "format": "it has another format",
    "schema": "it has another index schema",
    "public": "it was made from other public fields",
}

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Everything that is derived from the store, as of one commit."""

    folder: Path | None
    """None for a catalog that has never been written to."""
    index: Index
    tree: Tree
    profiles: Profiles
    public: PublicFields

    @staticmethod
    def empty(public: PublicFields) -> "Snapshot":
        tree = Tree.empty()
        return Snapshot(None, Index(), tree, Profiles(tree, ()), public)

    @staticmethod
    def open(folder: Path, public: PublicFields) -> "Snapshot | None":
        """None if it is missing, truncated or outdated. Checksums are not verified."""
        try:
            if _manifest(folder)["summary"] != _summary(folder, public):
                return None
            index, tree = Index.open(folder), Tree.open(folder)
            return Snapshot(folder, index, tree, Profiles.open(folder, index, tree), public)
        except _READ_ERRORS:
            return None

    @staticmethod
    def open_subset(folder: Path, public: PublicFields) -> "Snapshot | None":
        """Like `open`, but accepts a snapshot made from a subset of the public fields."""
        try:
            summary = _manifest(folder)["summary"]
            hidden, columns = tuple(summary["hidden"]), tuple(summary["columns"])
        except _READ_ERRORS:
            return None
        if set(hidden) >= set(public.hidden) and set(columns) <= set(public.columns):
            return Snapshot.open(folder, replace(public, hidden=hidden, columns=columns))
        return None

    @staticmethod
    def for_writing(folder: Path, public: PublicFields) -> "Snapshot | None":
        """The snapshot that a change starts from, verified. None if it must be rebuilt."""
        snapshot = Snapshot.open(folder, public) if is_intact(folder) else None
        if snapshot is None:
            _log.info("Cannot use the snapshot %s: %s.", folder, why_unusable(folder, public))
        return snapshot


class SnapshotCache:
    """Keeps the last snapshot that it opened. Threads may share it."""

    def __init__(
        self, parent: Path, opener: Callable[[Path, PublicFields], Snapshot | None] = Snapshot.open
    ) -> None:
        self._parent, self._open = parent, opener
        self._last: tuple[tuple[str, PublicFields] | None, Snapshot | None] = None, None

    def get(self, name: str, public: PublicFields) -> Snapshot | None:
        """The snapshot in the folder of this name, or None if it cannot be used."""
        key, snapshot = self._last
        if key != (name, public) or snapshot is None:
            snapshot = self._open(self._parent / name, public)
            self._last = (name, public), snapshot
        return snapshot

    def clear(self) -> None:
        self._last = None, None


def why_unusable(folder: Path, public: PublicFields) -> str:
    """For the log: why a snapshot that failed to open or to verify did so."""
    with suppress(*_READ_ERRORS):
        if not folder.is_dir():
            return "it is missing"
        stored, expected = dict(_manifest(folder)["summary"]), _summary(folder, public)
        for key, reason in _MISMATCH_REASONS.items():
            if stored.get(key) != expected[key]:
                return reason
    return "it is damaged"


def is_intact(folder: Path) -> bool:
    """Whether every file matches its checksum. This reads all of them."""
    try:
        found = {path.name: _checksum(path) for path in _files(folder)}
        return found == _manifest(folder)["checksums"] and all(
            actual_checksum(path) == found[path.name]
            for path in _files(folder)
            if path.suffix in _ARRAY_FILES
        )
    except _READ_ERRORS:
        return False


def seal(folder: Path, public: PublicFields) -> None:
    """Write the manifest and fsync the folder, which must be on disk before the store names it."""
    checksums = {path.name: _checksum(path) for path in _files(folder)}
    manifest = {"summary": _summary(folder, public), "checksums": checksums}
    (folder / _MANIFEST).write_text(json.dumps(manifest))
    folders = [folder, folder.parent] if os.name == "posix" else []
    sync_paths([*folder.iterdir(), *folders])


def _manifest(folder: Path) -> Any:
    return json.loads((folder / _MANIFEST).read_text())


def _summary(folder: Path, public: PublicFields) -> dict[str, object]:
    """The part of the manifest that can be checked without reading the files."""
    return {
        "format": FORMAT,
        "schema": SCHEMA_HASH,
        "public": public.signature,
        "hidden": list(public.hidden),
        "columns": list(public.columns),
        "sizes": {path.name: path.stat().st_size for path in _files(folder)},
    }


def _files(folder: Path) -> list[Path]:
    suffixes = *_ARRAY_FILES, ".toc"
    return [path for path in folder.iterdir() if path.suffix in suffixes or path.name == MANIFEST]


def _checksum(path: Path) -> int:
    """Array files, the only ones shared between snapshots, end in a checksum of their own."""
    return stored_checksum(path) if path.suffix in _ARRAY_FILES else crc32(path.read_bytes())
