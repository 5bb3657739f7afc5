"""Putting a backup in place of the catalog, all at once or not at all."""

import os
import shutil
from collections.abc import Mapping
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from sqlite3 import Connection
from tempfile import mkdtemp

from catalog.errors import CatalogError, DamagedStoreError
from catalog.ingest import private_columns
from catalog.settings import SettingsFile
from catalog.snapshot import sync
from catalog.store import records, trees, withdrawals
from catalog.store.database import Database
from catalog.store.integrity import damage_in
from catalog.store.journal import Journal, checksum
from catalog.support.filesystem import sync_folder
from catalog.support.instance import Instance
from catalog.support.progress import Progress
from catalog.writing import clusterings
from catalog.writing.backup_file import own_files, pack, unpack
from catalog.writing.recovery import RESTORE_PREFIX
from catalog.writing.restored_settings import keep_private
from catalog.writing.transaction import tidy, write_lock, write_transaction


@dataclass
class RestoreReport:
    records: int = 0
    replaced: Path | None = None
    """Where what was there before is kept."""
    reinstated: int | None = None
    """Records that were withdrawn and are live again. None if the old store could not say."""
    unhidden: int = 0
    """Topics that were hidden and are shown again."""
    kept_private: list[str] = field(default_factory=list)
    """Fields, columns and settings that were public in the backup and stay private."""
    has_faulty_settings: bool = False


def restore_backup(
    instance: Instance, database: Database, path: Path, progress: Progress
) -> RestoreReport:
    """The backup is checked and indexed on the side, and goes live with one commit."""
    with write_lock(instance, progress), tidy(instance, database):
        staged = Instance(Path(mkdtemp(prefix=RESTORE_PREFIX, dir=instance.folder)))
        with closing(Database(staged.store)) as source:
            return _Restore(instance, database, staged, source, progress).run(path)


@dataclass
class _Restore:
    """`staged` is a temporary instance folder, and `source` its store."""

    instance: Instance
    database: Database
    staged: Instance
    source: Database
    progress: Progress
    report: RestoreReport = field(default_factory=RestoreReport)

    def run(self, path: Path) -> RestoreReport:
        self.progress("Checking the backup", None)
        self._unpack(path)
        before = {name: checksum(self.instance.folder / name) for name in own_files(self.staged)}
        is_new = self._is_new()
        settings = self._stage_settings(is_new)

        self.progress("Keeping what is here", None)
        kept, opens = self._put_aside(is_new)
        self._compare_stores(is_damaged=not is_new and kept.is_dir())
        snapshot = self._index(settings)

        files = {name: self.staged.folder / name for name in before}
        files = {
            name: new for name, new in files.items() if checksum(new) not in (None, before[name])
        }
        if opens and kept.exists():
            files[kept.name] = kept
        self._stage_files(Journal(snapshot, {name: before.get(name) for name in files}), files)
        self.progress("Saving", None)
        if opens:
            self.database.overwrite_with(self.source)
        else:
            self._replace_unreadable(kept)
        if kept.name in files or not opens:
            self.report.replaced = self.instance.folder / kept.name
        return self.report

    def _unpack(self, path: Path) -> None:
        unpack(path, self.staged)
        try:
            is_empty = not self.source.has_published()
        except DamagedStoreError as error:
            raise CatalogError(f"Cannot restore {path}: its store is damaged.") from error
        except CatalogError as error:
            problem = str(error).replace(str(self.staged.store), "the store in it")
            raise CatalogError(f"Cannot restore {path}: {problem}") from error
        if damage := damage_in(self.staged.store):
            raise CatalogError(f"Cannot restore {path}: its store is damaged: {damage}.")
        if is_empty:
            raise CatalogError(f"Cannot restore {path}: its store is empty.")

    def _is_new(self) -> bool:
        """Whether no change was ever made here. A damaged or lost store is not new."""
        with suppress(DamagedStoreError):
            return not self.database.has_published()
        return False

    def _stage_settings(self, is_new: bool) -> SettingsFile:
        """Leave the settings to be in `staged`, or none if the present ones stay.

        Returns the file to index by.
        """
        present, restored = map(SettingsFile, (self.instance.settings, self.staged.settings))
        has_present = os.path.lexists(present.path) or not is_new
        try:
            now = present.current()
        except CatalogError as error:
            raise CatalogError(
                f"{error} Mend it first: a restore needs to know what is private."
            ) from error
        if not restored.path.exists():
            return present
        try:
            then = restored.current()
        except CatalogError:
            self.report.has_faulty_settings = True
            if has_present:
                restored.path.unlink()
            return present
        if has_present:
            self.report.kept_private = keep_private(restored.path, then, now)
        return SettingsFile(restored.path)

    def _put_aside(self, is_new: bool) -> tuple[Path, bool]:
        """Copy what will be replaced, if anything: to a zip, or to a folder without a sound store.

        Returns the copy's path in `staged`, and whether SQLite can open the live store.
        """
        kept = self.staged.folder / f"before-restore-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
        copy, names = kept / self.instance.store.name, own_files(self.instance)
        if names or not is_new:
            kept.mkdir(0o700)
        if not is_new:
            try:
                self.database.copy_to(copy)
            except DamagedStoreError:
                copy.unlink(missing_ok=True)
        if copy.exists() and not damage_in(copy):
            pack(self.instance, copy, kept.with_suffix(".zip"))
            shutil.rmtree(kept)
            return kept.with_suffix(".zip"), True
        for name in names:
            (kept / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.instance.folder / name, kept / name)
        sync(filter(Path.is_file, kept.rglob("*")))
        return kept, is_new or copy.exists()

    def _compare_stores(self, is_damaged: bool) -> None:
        """Both stores are open, in the current format, and the backup is not yet indexed.

        Each step gets as far as a damaged live store lets it, whatever the damage raises.
        """
        for step in (_continue_numbering, self._keep_columns_private, self._count_returning):
            with (
                self.source.writing() as restored,
                suppress(Exception) if is_damaged else nullcontext(),
                self.database.reading() as live,
            ):
                step(restored, live)

    def _keep_columns_private(self, restored: Connection, live: Connection) -> None:
        if columns := private_columns.carry_over(restored, live):
            trees.mark_unchecked(restored)
            self.report.kept_private += columns

    def _count_returning(self, restored: Connection, live: Connection) -> None:
        returning = set(withdrawals.numbers(live)).intersection(records.live_numbers(restored))
        now, then = _topics_shown(live), _topics_shown(restored)
        self.report.unhidden = sum(then.get(number, False) for number in now if not now[number])
        self.report.reinstated = len(returning)

    def _index(self, settings: SettingsFile) -> str:
        """Returns the name of the new snapshot."""

        def progress(stage: str, done: float | None) -> None:
            if stage != "Saving":  # That is reported for the commit that counts.
                self.progress(stage, done)

        with write_transaction(self.staged, self.source, settings, progress) as writer:
            self.report.records = len(writer.snapshot.index)
            return str(trees.published(writer.db)[1])

    def _stage_files(self, journal: Journal, files: Mapping[str, Path]) -> None:
        """Do all that needs space or permission, so that only renames follow the commit."""
        instance = self.instance
        journal.write(instance)
        for name, new in files.items():
            target = instance.folder / name
            if target.is_mount():
                raise CatalogError(f"Cannot replace {target}: it is a mount point.")
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(new, pending := journal.pending(target))
            if pending.is_file():
                sync([pending])
            if target.exists():
                _copy_access(target, pending)
            sync_folder(target.parent)
        if self._is_new():
            with self.database.writing():  # A snapshot without a store would look like damage.
                pass
        instance.snapshots.mkdir(exist_ok=True)
        snapshot = instance.snapshots / journal.snapshot
        shutil.move(self.staged.snapshots / snapshot.name, snapshot)
        sync_folder(instance.snapshots)

    def _replace_unreadable(self, kept: Path) -> None:
        """Move a store that will not open into `kept`, and rename the staged one into its place."""
        self.source.checkpoint()
        self.database.close()
        if self.instance.store.exists():
            _copy_access(self.instance.store, self.staged.store)
        kept = kept.rename(self.instance.folder / kept.name)
        for file in filter(Path.exists, self.database.files):
            file.rename(kept / file.name)
        self.staged.store.rename(self.instance.store)
        sync_folder(self.instance.folder)


def _continue_numbering(restored: Connection, live: Connection) -> None:
    """Ids given out since the backup must not come to name something else."""
    trees.use_topic_numbers(restored, trees.next_topic_number(live) - 1)
    for counter in live.execute("SELECT seq, name FROM sqlite_sequence"):
        update = "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?"
        if not restored.execute(update, counter).rowcount:
            restored.execute("INSERT INTO sqlite_sequence (seq, name) VALUES (?, ?)", counter)


def _topics_shown(db: Connection) -> dict[int, bool]:
    """Whether each topic of the live tree is neither hidden nor below one that is, by number."""
    if (tree := trees.published(db)[0]) is None:
        return {}
    topics = clusterings.edited(db, clusterings.load(db, tree, []), []).layout.topics
    shown: list[bool] = []
    for topic in topics:
        shown.append(not topic.is_hidden and (topic.parent < 0 or shown[topic.parent]))
    return dict(zip((topic.number for topic in topics), shown, strict=True))


def _copy_access(old: Path, new: Path) -> None:
    """Whoever could use the old file can use the new. Only root can keep another's ownership."""
    stat = old.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(new, -1, stat.st_gid)
            os.chown(new, stat.st_uid, -1)
    shutil.copymode(old, new)
