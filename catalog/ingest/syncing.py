"""Withdraws the records that a source no longer has, unless that looks like an accident."""

from collections.abc import Collection, Sequence

from catalog.formats.detecting import DOCUMENTS
from catalog.ingest.changeset import Changeset
from catalog.ingest.outcomes import Outcomes
from catalog.ingest.thresholds import HANDFUL
from catalog.model.reports import Question
from catalog.store import document_paths, records, withdrawals
from catalog.store.sources import SourceRow

_SUSPICIOUS_SHARE = 0.2


def sync(
    changeset: Changeset,
    source: SourceRow,
    files: Sequence[Outcomes],
    present: Collection[int],
    unread: Sequence[str],
) -> None:
    """`source` is as it was before these files, and `unread` are the paths of those that failed.

    The last file's outcomes get the withdrawals, and the question if there is one.
    """
    db, outcomes = changeset.db, files[-1]
    stored = records.of_source(db, source.number)
    public = set(withdrawals.partition(db, stored)[0])
    paths = {n: document_paths.of(db, n) for n in stored if n not in present}
    # A document that cannot be read today is still there.
    folders = tuple(f"{path}/" for path in unread)
    absent = [number for number, path in paths.items() if not f"{path}/".startswith(folders)]
    for number, record in zip(absent, records.fetch(db, absent), strict=True):
        if changeset.withdraw(number, "absent"):
            outcomes.note("withdrawn", number, record)
    gone = len(public.intersection(absent))
    size = len(public) - sum(own.counts["added"] for own in files)
    if gone and (cause := _suspicion(source, files, gone, size, len(unread))):
        seen = f"This would withdraw {gone:,} of the {size:,} records of {source.name!r}, {cause}."
        outcomes.question = Question("sync", source.name, seen)


def _suspicion(
    source: SourceRow, files: Sequence[Outcomes], gone: int, size: int, unread: int
) -> str | None:
    if all(own.file.is_incomplete for own in files):
        return "but the file is only one page of a longer list"
    rejected = unread + sum(own.file.rejected for own in files)
    if rejected > source.profile.rejected and any(own.file.family != DOCUMENTS for own in files):
        return (
            f"but they may only be among the {rejected:,} records or files that could not be read"
        )
    if gone > min(max(1, size / 2), max(HANDFUL - 1, _SUSPICIOUS_SHARE * size)):
        return "which is suspiciously many"
    return None
