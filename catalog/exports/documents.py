"""Finds the file of an imported document. The catalog keeps its text and name, not its bytes."""

from pathlib import Path, PurePath

from catalog.record import Record

_LONGEST_NAME = 1024


def file_of(record: Record, folder: Path) -> Path | None:
    """A document's original is its path when it was added. Some tail of that is in `folder`.

    Nothing outside the folder is ever found, whatever the record says and wherever a link leads.
    """
    if not record.text or len(record.original) > _LONGEST_NAME:
        return None
    added_as = PurePath(record.original)
    if added_as.name != record.source_id:
        return None
    folder = folder.resolve()
    for first in range(len(added_as.parts)):
        try:
            path = folder.joinpath(*added_as.parts[first:]).resolve(strict=True)
        except (OSError, ValueError):
            continue
        if path.is_relative_to(folder) and path.is_file():
            return path
    return None
