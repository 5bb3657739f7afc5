"""A backup is a zip of the store, the settings and the site's look. The rest is derived."""

import shutil
import sqlite3
import zlib
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from catalog.errors import CatalogError, DamagedStoreError
from catalog.instance import Instance
from catalog.progress import Progress
from catalog.settings import SettingsFile
from catalog.snapshot import sync
from catalog.store import trees
from catalog.store.database import Database
from catalog.writing.transaction import alone, editing, sweep


def back_up(instance: Instance, database: Database, path: Path) -> None:
    """It reads one moment of the store, and so neither waits for a writer nor holds one up."""
    if not instance.store.exists():
        raise CatalogError(f"There is no catalog in {instance.folder} to back up.")
    if path.exists():
        raise CatalogError(f"{path} exists already. Name a new file.")
    try:
        with TemporaryDirectory(prefix=".backup-", dir=path.parent) as folder:
            copy, packed = Path(folder, instance.store.name), Path(folder, "backup.zip")
            with database.reading() as db, closing(sqlite3.connect(copy)) as target:
                db.backup(target)
            packed.touch(0o600)  # It holds the private fields.
            with ZipFile(
                packed, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as zip:
                zip.write(copy, copy.name)
                for file in _own_files(instance):
                    zip.write(file, file.relative_to(instance.folder))
            sync([packed])
            packed.rename(path)
    except OSError as error:
        raise CatalogError(f"Cannot write {path}: {error.strerror}.") from error


def _own_files(instance: Instance) -> list[Path]:
    """The settings, the logo, the templates and the static files."""
    files = {instance.settings, *instance.templates.rglob("*"), *instance.static.rglob("*")}
    if logo := _logo(instance):
        files.add(instance.folder / logo)
    return sorted(filter(Path.is_file, files))


def _logo(instance: Instance) -> str | None:
    """Its name inside the instance folder. Faulty settings must not stand in a backup's way."""
    with suppress(CatalogError):
        logo = Path(SettingsFile(instance.settings).current().logo)
        if logo.name and not (logo.anchor or ".." in logo.parts):
            return logo.as_posix()
    return None


def restore(instance: Instance, database: Database, path: Path, progress: Progress) -> Path | None:
    """The backup is checked and indexed on the side, and goes live in one transaction.

    Returns the file in which what it replaced is kept.
    """
    with (
        alone(instance, progress),
        TemporaryDirectory(prefix=".restore-", dir=instance.folder) as at,
    ):
        staged = Instance(Path(at))
        _unpack(path, staged)
        with closing(Database(staged.store)) as source:
            if not _is_sound(source):
                raise CatalogError(f"Cannot restore {path}: its store is damaged or empty.")
            with editing(staged, source, SettingsFile(staged.settings), progress) as editor:
                kept = _put_aside(instance, database)
                with database.reading() as db:
                    _continue_numbering(editor.db, db)
            _bring_files(staged, instance)
            with (
                source.reading() as db,
                closing(sqlite3.connect(instance.store, timeout=30)) as live,
            ):
                db.backup(live)
        sweep(instance, database)
    return kept


def _unpack(path: Path, staged: Instance) -> None:
    try:
        with ZipFile(path) as zip:
            zip.extract(staged.store.name, staged.folder)
            if staged.settings.name in zip.namelist():
                zip.extract(staged.settings.name, staged.folder)
            logo, folders = _logo(staged), (f"{staged.templates.name}/", f"{staged.static.name}/")
            for name in zip.namelist():
                if name == logo or name.startswith(folders):
                    zip.extract(name, staged.folder)
    except OSError as error:
        raise CatalogError(f"Cannot restore {path}: {error.strerror}.") from error
    except (BadZipFile, KeyError, EOFError, RuntimeError, zlib.error) as error:
        raise CatalogError(f"{path} is not a whole backup of a catalog.") from error


def _is_sound(database: Database) -> bool:
    with suppress(DamagedStoreError), database.reading() as db:
        return db.execute("PRAGMA quick_check").fetchone() == ("ok",) and any(trees.published(db))
    return False


def _put_aside(instance: Instance, database: Database) -> Path | None:
    """A sound store is backed up where it is. A damaged one is moved out of the way."""
    if not instance.store.exists():
        return None
    kept = instance.folder / f"before-restore-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    if _is_sound(database):
        back_up(instance, database, kept.with_suffix(".zip"))
        return kept.with_suffix(".zip")
    database.close()
    kept.mkdir()
    for file in list(instance.folder.glob(f"{instance.store.name}*")):
        file.rename(kept / file.name)
    return kept


def _continue_numbering(restored: sqlite3.Connection, replaced: sqlite3.Connection) -> None:
    """Ids given out since the backup must not come to name something else."""
    trees.use_topic_numbers(restored, trees.next_topic_number(replaced) - 1)
    counters = replaced.execute("SELECT seq, name FROM sqlite_sequence")
    restored.executemany("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", counters)


def _bring_files(staged: Instance, instance: Instance) -> None:
    instance.snapshots.mkdir(exist_ok=True)
    for snapshot in list(staged.snapshots.glob("*")):
        snapshot.rename(instance.snapshots / snapshot.name)
    for file in _own_files(staged):
        target = instance.folder / file.relative_to(staged.folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(file, target)
