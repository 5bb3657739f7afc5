"""Finds the file of an imported document. The catalog keeps its text and name, not its bytes."""

from pathlib import Path, PurePosixPath

from catalog.model.record import Record


def file_of(record: Record, folder: Path) -> Path | None:
    """A document's original is its way from what was added: `a.pdf`, or `reports/2020/a.pdf`.

    Nothing outside the folder is ever found, whatever the record says and wherever a link leads.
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
