"""Locates an imported document's file on disk, for download. The catalog stores only its text."""

from pathlib import Path, PurePosixPath

from catalog.model.record import Record


def file_of(record: Record, folder: Path) -> Path | None:
    """The document's file in the folder, or None.

    A document's `original` is its path as it was added: `a.pdf`, or `reports/2020/a.pdf`. A file
    outside the folder is never returned, whatever the record says and wherever a link leads.
    """
    added_as = PurePosixPath(record.original)
    if not (record.text and record.source_id and added_as.name == record.source_id):
        return None
    folder = folder.resolve()
    start = folder.parent if added_as.parts[0] == folder.name else folder
    try:
        path = (start / added_as).resolve(strict=True)
    except (OSError, ValueError):
        return None
    return path if path.is_relative_to(folder) and path.is_file() else None
