"""Writes a backup and verifies that it can be restored."""

from pathlib import Path

from catalog.errors import CatalogError, DamagedStoreError
from catalog.store.database import Database
from catalog.store.integrity import damage_in
from catalog.support.filesystem import cause, describe, sync_folder
from catalog.support.instance import Instance
from catalog.writing.backup_file import pack, unpack
from catalog.writing.recovery import backup_folder


def write_backup(instance: Instance, database: Database, path: Path) -> None:
    """Back up one consistent state of the store, without waiting for a writer or blocking one.

    The zip gets its name only after it has been unpacked and checked, as a restore will do.
    """
    if not database.has_published():
        raise CatalogError(f"There is no catalog in {instance.folder} to back up.")
    try:
        _refuse_existing(path)
        with backup_folder(instance, path.parent) as folder:
            copy, packed = Instance(folder), folder / "backup.zip"
            database.copy_to(copy.store)
            pack(instance, copy.store, packed)
            copy.store.unlink()
            unpack(packed, copy)
            if damage := damage_in(copy.store):
                raise DamagedStoreError(
                    f"The store {instance.store} is damaged: {damage}. No backup was written. "
                    "`catalog restore FILE` puts an earlier one back."
                )
            _refuse_existing(path)
            packed.rename(path)
        sync_folder(path.parent)
    except OSError as error:
        if error.filename and Path(error.filename).parent == path.parent.resolve():
            raise CatalogError(f"Cannot write to {path}: {cause(error)}.") from error
        raise CatalogError(describe(error, path)) from error


def _refuse_existing(path: Path) -> None:
    if path.exists():
        raise CatalogError(f"{path} exists already. Name a new file.")
