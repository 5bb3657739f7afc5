"""Restores a backup atomically: checks and indexes it in a staging folder, then switches to it."""

import os
import shutil
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from sqlite3 import Connection
from tempfile import mkdtemp

from catalog.errors import CatalogError, DamagedStoreError
from catalog.ingest import private_columns
from catalog.settings import SettingsFile
from catalog.store import records, sequences, trees, withdrawals
from catalog.store.database import Database
from catalog.store.integrity import damage_in
from catalog.support.filesystem import sync_folder, sync_paths
from catalog.support.instance import Instance
from catalog.support.progress import Progress
from catalog.support.restore_journal import RestoreJournal, checksum
from catalog.writing import clusterings
from catalog.writing.backup_file import pack, site_files, unpack
from catalog.writing.recovery import RESTORE_PREFIX, cleaning_up, log_and_suppress
from catalog.writing.restored_settings import keep_settings_private
from catalog.writing.transaction import write_lock, write_transaction


@dataclass
class RestoreReport:
    records: int = 0
    replaced: Path | None = None
    """The path of the copy of the catalog that the backup replaced."""
    reinstated: int | None = None
    """Records that were withdrawn and are live again. None if the old store could not say."""
    unhidden: int = 0
    """Topics that were hidden and are shown again."""
    kept_private: list[str] = field(default_factory=list)
    """Fields, columns and settings that were public in the backup and stay private."""
    has_faulty_settings: bool = False


def restore_backup(
    instance: Instance, database: Database, path: Path, progress: Progress, timeout: float | None
) -> RestoreReport:
    """Check and index the backup in a staging folder, and make it live with one commit."""
    with write_lock(instance, progress, timeout), cleaning_up(instance, database):
        staged = Instance(Path(mkdtemp(prefix=RESTORE_PREFIX, dir=instance.folder)))
        with closing(Database(staged.store)) as staged_database:
            return _Restore(instance, database, staged, staged_database, progress).run(path)


@dataclass
class _Restore:
    """One restore. `staged` is a temporary instance folder, and `staged_database` its store."""

    instance: Instance
    database: Database
    staged: Instance
    staged_database: Database
    progress: Progress
    report: RestoreReport = field(default_factory=RestoreReport)

    def run(self, path: Path) -> RestoreReport:
        self.progress("Checking the backup", None)
        self._unpack(path)
        checksums = {
            name: checksum(self.instance.folder / name) for name in site_files(self.staged)
        }
        is_new = self._is_new()
        settings = self._stage_settings(is_new)

        self.progress("Keeping what is here", None)
        saved, can_open = self._save_current(is_new)
        self._reconcile_stores(is_damaged=not is_new and saved.is_dir())
        snapshot = self._index(settings)

        files = {name: self.staged.folder / name for name in checksums}
        files = {
            name: new for name, new in files.items() if checksum(new) not in (None, checksums[name])
        }
        if can_open and saved.exists():
            files[saved.name] = saved
        self._stage_files(
            RestoreJournal(snapshot, {name: checksums.get(name) for name in files}), files
        )
        self.progress("Saving", None)
        if can_open:
            self.database.overwrite_with(self.staged_database)
        else:
            self._replace_unreadable(saved)
        if saved.name in files or not can_open:
            self.report.replaced = self.instance.folder / saved.name
        return self.report

    def _unpack(self, path: Path) -> None:
        unpack(path, self.staged)
        try:
            is_empty = not self.staged_database.has_published()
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
        """Leave the future settings in `staged`, or no file there if the present ones stay.

        Returns the settings with which to index the backup.
        """
        present, restored = map(SettingsFile, (self.instance.settings, self.staged.settings))
        has_present = os.path.lexists(present.path) or not is_new
        try:
            present_settings = present.current()
        except CatalogError as error:
            raise CatalogError(
                f"{error} Mend it first: a restore needs to know what is private."
            ) from error
        if not restored.path.exists():
            return present
        try:
            restored_settings = restored.current()
        except CatalogError:
            self.report.has_faulty_settings = True
            if has_present:
                restored.path.unlink()
            return present
        if has_present:
            self.report.kept_private = keep_settings_private(
                restored.path, restored_settings, present_settings
            )
        return SettingsFile(restored.path)

    def _save_current(self, is_new: bool) -> tuple[Path, bool]:
        """Copy what will be replaced: to a zip, or to a folder if the store is damaged.

        Returns the copy's path in `staged`, and whether SQLite can open the live store.
        """
        saved = self.staged.folder / f"before-restore-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
        copy, names = saved / self.instance.store.name, site_files(self.instance)
        if names or not is_new:
            saved.mkdir(0o700)
        if not is_new:
            try:
                self.database.copy_to(copy)
            except DamagedStoreError:
                copy.unlink(missing_ok=True)
        if copy.exists() and not damage_in(copy):
            pack(self.instance, copy, saved.with_suffix(".zip"))
            shutil.rmtree(saved)
            return saved.with_suffix(".zip"), True
        for name in names:
            (saved / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.instance.folder / name, saved / name)
        sync_paths(filter(Path.is_file, saved.rglob("*")))
        return saved, is_new or copy.exists()

    def _reconcile_stores(self, is_damaged: bool) -> None:
        """Carry counters and private columns over from the live store, and count what comes back.

        This runs before the backup is indexed. Each step gets as far as a damaged live store lets
        it, whatever the damage raises.
        """
        tolerated = (Exception,) if is_damaged else ()
        for step in (_continue_numbering, self._keep_columns_private, self._count_reinstated):
            with (
                self.staged_database.writing() as restored,
                log_and_suppress("read all of the damaged store", *tolerated),
                self.database.reading() as live,
            ):
                step(restored, live)

    def _keep_columns_private(self, restored: Connection, live: Connection) -> None:
        if columns := private_columns.carry_into_restored(restored, live):
            trees.mark_unchecked(restored)
            self.report.kept_private += columns

    def _count_reinstated(self, restored: Connection, live: Connection) -> None:
        returning = set(withdrawals.numbers(live)).intersection(records.live_numbers(restored))
        shown_live, shown_restored = _topics_shown(live), _topics_shown(restored)
        self.report.unhidden = sum(
            shown_restored.get(number, False) for number in shown_live if not shown_live[number]
        )
        self.report.reinstated = len(returning)

    def _index(self, settings: SettingsFile) -> str:
        """Index the staged store. Returns the name of the new snapshot."""

        def progress(stage: str, done: float | None) -> None:
            if stage != "Saving":  # That is reported for the commit that counts.
                self.progress(stage, done)

        with write_transaction(self.staged, self.staged_database, settings, progress) as writer:
            self.report.records = len(writer.snapshot.index)
            return str(trees.published(writer.db)[1])

    def _stage_files(self, journal: RestoreJournal, files: Mapping[str, Path]) -> None:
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
                sync_paths([pending])
            if target.exists():
                _copy_permissions(target, pending)
            sync_folder(target.parent)
        if self._is_new():
            with self.database.writing():  # A snapshot without a store would look like damage.
                pass
        instance.snapshots.mkdir(exist_ok=True)
        snapshot = instance.snapshots / journal.snapshot
        shutil.move(self.staged.snapshots / snapshot.name, snapshot)
        sync_folder(instance.snapshots)

    def _replace_unreadable(self, saved: Path) -> None:
        """Move a store that will not open into `saved`, and put the staged one in its place."""
        self.staged_database.checkpoint()
        self.database.close()
        if self.instance.store.exists():
            _copy_permissions(self.instance.store, self.staged.store)
        saved = saved.rename(self.instance.folder / saved.name)
        for file in filter(Path.exists, self.database.files):
            file.rename(saved / file.name)
        self.staged.store.rename(self.instance.store)
        sync_folder(self.instance.folder)


def _continue_numbering(restored: Connection, live: Connection) -> None:
    """Ids given out since the backup must not come to name something else."""
    trees.reserve_topic_numbers(restored, trees.next_topic_number(live) - 1)
    sequences.advance_to(restored, live)


def _topics_shown(db: Connection) -> dict[int, bool]:
    """Whether each topic of the live tree is neither hidden nor below one that is, by number."""
    if (tree := trees.published(db)[0]) is None:
        return {}
    topics = clusterings.replay_edits(db, clusterings.load(db, tree, []), []).clustering.topics
    shown: list[bool] = []
    for topic in topics:
        shown.append(not topic.is_hidden and (topic.parent < 0 or shown[topic.parent]))
    return dict(zip((topic.number for topic in topics), shown, strict=True))


def _copy_permissions(old: Path, new: Path) -> None:
    """Copy the mode, the group and, where allowed, the owner. Only root can change the owner."""
    stat = old.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(new, -1, stat.st_gid)
            os.chown(new, stat.st_uid, -1)
    shutil.copymode(old, new)
