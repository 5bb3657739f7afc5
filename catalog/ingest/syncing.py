"""Implements `--sync`: withdraws records that the files lack, and asks if that looks accidental."""

from collections.abc import Collection, Sequence

from catalog.formats.detection import DOCUMENTS
from catalog.ingest.changeset import Changeset
from catalog.ingest.linkage.thresholds import MIN_EVIDENCE
from catalog.ingest.report_builder import ReportBuilder
from catalog.model.reports import Question
from catalog.store import document_paths, records, withdrawals
from catalog.store.sources import SourceRow

_SUSPICIOUS_SHARE = 0.2


def sync(
    changeset: Changeset,
    source: SourceRow,
    files: Sequence[ReportBuilder],
    present: Collection[int],
    unreadable: Sequence[str],
) -> None:
    """`source` is as it was before these files. `unreadable` are the paths of those that failed.

    The last file's report gets the withdrawals, and the question if there is one.
    """
    db, report = changeset.db, files[-1]
    stored = records.of_source(db, source.number)
    public = set(withdrawals.partition(db, stored)[0])
    paths = {n: document_paths.of(db, n) for n in stored if n not in present}
    # A document that cannot be read today is still there.
    folders = tuple(f"{path}/" for path in unreadable)
    absent = [number for number, path in paths.items() if not f"{path}/".startswith(folders)]
    for number, record in zip(absent, records.fetch(db, absent), strict=True):
        if changeset.withdraw(number, "absent"):
            report.count("withdrawn", number, record)
    gone = len(public.intersection(absent))
    size = len(public) - sum(file_report.counts["added"] for file_report in files)
    if gone and (cause := _reason_to_ask(source, files, gone, size, len(unreadable))):
        evidence = (
            f"This would withdraw {gone:,} of the {size:,} records of {source.name!r}, {cause}."
        )
        report.question = Question("sync", source.name, evidence)


def _reason_to_ask(
    source: SourceRow, files: Sequence[ReportBuilder], gone: int, size: int, unreadable: int
) -> str | None:
    if all(file_report.file.is_incomplete for file_report in files):
        return "but the file is only one page of a longer list"
    rejected = unreadable + sum(file_report.file.rejected for file_report in files)
    if rejected > source.profile.rejected and any(
        file_report.file.family != DOCUMENTS for file_report in files
    ):
        return (
            f"but they may only be among the {rejected:,} records or files that could not be read"
        )
    if gone > min(max(1, size / 2), max(MIN_EVIDENCE - 1, _SUSPICIOUS_SHARE * size)):
        return "which is suspiciously many"
    return None
