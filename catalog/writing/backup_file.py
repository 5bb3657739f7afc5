"""A backup's file: a zip of the store, the settings and the site's look. The rest is derived."""

import errno
import lzma
import tomllib
import zlib
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from catalog.errors import CatalogError
from catalog.snapshot import sync
from catalog.store.journal import PENDING_PREFIX
from catalog.support.filesystem import cause
from catalog.support.instance import Instance

_IMAGES = ".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif"
_BROKEN = BadZipFile, KeyError, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError


def pack(instance: Instance, store: Path, path: Path) -> None:
    """Write a new zip of `store`, which is a copy of the instance's, and the owner's files."""
    path.touch(0o600)  # It holds the private fields.
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as zip:
        zip.write(store, instance.store.name)
        for name in own_files(instance):
            try:
                zip.write(instance.folder / name, name)
            except UnicodeEncodeError as error:
                raise CatalogError(f"Cannot back up {name!r}: its name is not UTF-8.") from error
    sync([path])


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
    except _BROKEN as error:
        raise CatalogError(f"{path} is not a whole backup of a catalog.") from error


def own_files(instance: Instance) -> list[str]:
    """The settings, the logo, the templates and the static files, named from the folder."""
    files = {instance.settings, *instance.templates.rglob("*"), *instance.static.rglob("*")}
    if logo := _logo(instance):
        files.add(instance.folder / logo)
    return sorted(
        file.relative_to(instance.folder).as_posix()
        for file in files
        if file.is_file() and not file.name.startswith(PENDING_PREFIX)
    )


def _logo(instance: Instance) -> str | None:
    """Its name inside the instance folder. A mistake in another setting must not lose it."""
    with suppress(OSError, ValueError):
        name = tomllib.loads(instance.settings.read_text("utf-8-sig")).get("logo")
        logo = Path(name if isinstance(name, str) else "")
        if logo.suffix.lower() in _IMAGES and not (logo.anchor or ".." in logo.parts):
            return logo.as_posix()
    return None
