"""Packs and unpacks a backup: a zip of the store, settings, logo, templates and static files."""

import errno
import lzma
import tomllib
import zlib
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from catalog.errors import CatalogError
from catalog.support.filesystem import cause, sync_paths
from catalog.support.instance import Instance
from catalog.support.restore_journal import PENDING_PREFIX

_IMAGE_SUFFIXES = ".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif"
_ZIP_ERRORS = BadZipFile, KeyError, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError


def pack(instance: Instance, store: Path, path: Path) -> None:
    """Write a new zip of `store`, which is a copy of the instance's, and its `site_files`."""
    path.touch(0o600)  # It holds the private fields.
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as zip:
        zip.write(store, instance.store.name)
        for name in site_files(instance):
            try:
                zip.write(instance.folder / name, name)
            except UnicodeEncodeError as error:
                raise CatalogError(f"Cannot back up {name!r}: its name is not UTF-8.") from error
    sync_paths([path])


def unpack(path: Path, staged: Instance) -> None:
    """Extract what `pack` writes, and nothing else. Each file is checked against its CRC."""
    try:
        with ZipFile(path) as zip:
            zip.extract(staged.store.name, staged.folder)
            staged.store.chmod(0o600)
            if staged.settings.name in zip.namelist():
                zip.extract(staged.settings.name, staged.folder)
            logo, folders = _logo(staged), (f"{staged.templates.name}/", f"{staged.static.name}/")
            for name in zip.namelist():
                if name == logo or name.startswith(folders):
                    zip.extract(name, staged.folder)
    except OSError as error:
        if error.filename == str(path) or error.errno == errno.EINVAL:
            raise CatalogError(f"Cannot read {path}: {cause(error)}.") from error
        raise
    except _ZIP_ERRORS as error:
        raise CatalogError(f"{path} is not a whole backup of a catalog.") from error


def site_files(instance: Instance) -> list[str]:
    """The paths of the settings, logo, templates and static files, relative to the instance."""
    files = {instance.settings, *instance.templates.rglob("*"), *instance.static.rglob("*")}
    if logo := _logo(instance):
        files.add(instance.folder / logo)
    return sorted(
        file.relative_to(instance.folder).as_posix()
        for file in files
        if file.is_file() and not file.name.startswith(PENDING_PREFIX)
    )


def _logo(instance: Instance) -> str | None:
    """The logo's relative path, read from raw TOML so that no other faulty setting hides it."""
    with suppress(OSError, ValueError):
        name = tomllib.loads(instance.settings.read_text("utf-8-sig")).get("logo")
        logo = Path(name if isinstance(name, str) else "")
        if logo.suffix.lower() in _IMAGE_SUFFIXES and not (logo.anchor or ".." in logo.parts):
            return logo.as_posix()
    return None
