"""Formats an import's report, or a dry run's plan, as lines of text for the terminal."""

from collections.abc import Iterator, Sequence

from catalog.cli.output import counted
from catalog.model.record import FIELDS, opening
from catalog.model.reports import (
    COUNTS,
    Duplicate,
    Example,
    FileReport,
    Import,
    ImportReport,
    Preview,
)

_MAX_LISTED = 10
_OPTIONS_NEEDED = {
    "source": "The import will need --source NAME or --new-source.",
    "sync": "The import will need --force.",
}


def tally(report: FileReport | ImportReport | Import) -> str:
    """Such as "3 added, 0 updated, 9 unchanged", and any other count that is not zero."""
    counts = {name: getattr(report, name) for name in COUNTS}
    shown = (name for name, count in counts.items() if count or name in COUNTS[:3])
    return ", ".join(f"{counts[name]:,} {name}" for name in shown)


def report_lines(report: ImportReport) -> Iterator[str]:
    for file in report.files:
        if file.error:
            yield f"{'Error' if file.was_named else 'Rejected'}: {file.error}"
        else:
            yield f"{file.name}: {tally(file)} ({file.format}{_source(file)})."
            yield from _details(file)
    if len(report.files) > 1:
        yield f"In all: {tally(report)}."
    paired = {(pair.other, pair.id) for file in report.files for pair in file.pairs}
    if duplicates := [group for group in report.duplicates if group.ids not in paired]:
        yield f"{counted(len(duplicates), 'likely duplicate')} (see: catalog duplicates)"
        yield from (f"  {duplicate_line(duplicate)}" for duplicate in duplicates[:_MAX_LISTED])
    known = (file for file in report.files if not file.is_new_source)
    if paired or any(file.updated or file.withdrawn or file.reinstated for file in known):
        yield f"To take this import back: catalog imports undo {report.number}"


def preview_lines(file: Preview) -> Iterator[str]:
    if file.error:
        yield file.error
        return
    yield f"{file.name}: {file.format}, {counted(file.count, 'record')}, {file.rejected:,} rejected"
    yield from (f"  {column} -> {field}" for column, field in file.columns.items() if field)
    if private := [column for column, field in file.columns.items() if not field]:
        yield f"  Private: {', '.join(private)}"
    for record in file.records:
        yield ""
        for name in FIELDS:
            if value := getattr(record, name):
                text = "; ".join(value) if isinstance(value, tuple) else str(value)
                yield f"  {name:<17}{opening(text, 80)}"
    yield ""
    if not (file.question and file.question.about == "source"):
        yield f"Plan: {tally(file)}{_source(file)}."
    for example in _first_of_each_outcome(file.examples):
        changes = (f"{n}: {old!r} -> {new!r}" for n, (old, new) in example.changes.items())
        overridden = (f"the correction of {name} stands" for name in example.overridden)
        yield "; ".join(
            [f"  {example.outcome:<11}{example.id}  {example.title}", *changes, *overridden]
        )
    yield from _details(file)
    if file.question:
        yield f"{file.question.seen} {_OPTIONS_NEEDED[file.question.about]}"


def duplicate_line(duplicate: Duplicate) -> str:
    return f"{' '.join(duplicate.ids)}  {opening(duplicate.title, 70)} (same {duplicate.by})"


def _first_of_each_outcome(examples: Sequence[Example]) -> list[Example]:
    return [e for name in COUNTS for e in [e for e in examples if e.outcome == name][:_MAX_LISTED]]


def _source(file: FileReport) -> str:
    kind = "new" if file.is_new_source else "known"
    return f", {kind} source {file.source!r}" if file.source else ""


def _details(file: FileReport) -> Iterator[str]:
    yield from (
        f"  Rejected {reject.place}: {reject.cause}." for reject in file.rejects[:_MAX_LISTED]
    )
    yield from (f"  Check {notice.place}: {notice.cause}." for notice in file.notices[:_MAX_LISTED])
    if file.changed:
        counts = [f"{name} in {count:,}" for name, count in file.changed.items()]
        more = " and more" if counts[_MAX_LISTED:] else ""
        yield f"  Changed: {', '.join(counts[:_MAX_LISTED])}{more}."
    if file.shared_ids:
        yield f"  {counted(file.shared_ids, 'record')} had the id of another work. Both were kept."
    if file.doubtful:
        yield f"  {counted(file.doubtful, 'doubtful pair')}, of which neither overwrote the other:"
    for pair in file.pairs[:_MAX_LISTED]:
        held = f"; {pair.id} is not public, since {pair.other} is withdrawn" if pair.is_held else ""
        yield f"    {pair.other} {pair.other_title} | {pair.id} {pair.title} (same {pair.by}{held})"
    if max(len(file.rejects), len(file.notices), len(file.pairs)) > _MAX_LISTED:
        yield "  --json lists more."
    if columns := file.private_columns:
        more = f" and {len(columns) - _MAX_LISTED} more" if len(columns) > _MAX_LISTED else ""
        yield f"  Kept private: {', '.join(columns[:_MAX_LISTED])}{more} (see public_columns)."
