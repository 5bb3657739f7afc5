"""Commands that put records in, and find those that went in twice."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import click

from catalog.cli.options import (
    instance_option,
    json_option,
    open_catalog,
    scheduler_option,
)
from catalog.cli.output import counted, show, show_json, tell
from catalog.record import SOURCE_FIELDS, opening
from catalog.reports import Duplicate, FileReport, ImportReport, Preview

_LISTED = 10


def _mapping(
    context: click.Context, option: click.Parameter, pairs: Sequence[str]
) -> dict[str, str]:
    """`title=Werk` can only mean `Werk=title`, so it is taken too."""
    from catalog.formats.crosswalk import PRIVATE, TARGETS

    mapping = {}
    for pair in pairs:
        column, _, field = pair.rpartition("=")
        if not (column and field):
            raise click.BadParameter(f"{pair!r} is not COLUMN=FIELD, as in Werk=title.")
        if column in TARGETS and field not in (*TARGETS, PRIVATE):
            column, field = field, column
        mapping[column] = field
    return mapping


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(
    "--map",
    "columns",
    multiple=True,
    metavar="COLUMN=FIELD",
    callback=_mapping,
    help="The field that a column fills, or `private`. Can be repeated.",
)
@click.option("--source", metavar="NAME", help="Whose ids these are. Default: worked out.")
@click.option("--encoding", metavar="NAME", help="Such as cp1252. Default: detected.")
@click.option("--dry-run", is_flag=True, help="Show how the files read, and store nothing.")
@click.option("--no-cluster", is_flag=True, help="Do not build the first tree.")
@json_option
@scheduler_option
@instance_option
def add(
    paths: tuple[str, ...],
    source: str | None,
    dry_run: bool,
    no_cluster: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    """Import files, folders and zip archives.

    They may hold MARC, Dublin Core, RIS, BibTeX, CSL-JSON, MEDLINE, Web of Science, CSV, Excel
    or JSON, or documents in plain text, Markdown, HTML, PDF, DOCX or EPUB.
    """
    if dry_run:
        _dry_run(paths, as_json, reading)
        return
    with open_catalog() as library:
        report = library.add(*paths, source=source, cluster=not no_cluster, **reading)
        now = library.status()
    _tell_of(report)
    tell(f"The catalog has {counted(now.records, 'record')} in {counted(now.topics, 'topic')}.")
    if now.should_cluster and now.topics:
        tell(
            "It has changed much since its topics were found. To find them afresh: catalog cluster"
        )
    if as_json:
        show_json(report.as_json())
    if any(file.error and file.was_named for file in report.files):
        raise SystemExit(1)


def _tell_of(report: ImportReport) -> None:
    for file in report.files:
        if file.error:
            tell(f"{'Error' if file.was_named else 'Rejected'}: {file.error}")
        else:
            _tell_of_file(file)
    if report.duplicates:
        tell(f"{counted(len(report.duplicates), 'likely duplicate')} (see: catalog duplicates)")
        for duplicate in report.duplicates[:_LISTED]:
            tell(f"  {_described(duplicate)}")


def _tell_of_file(file: FileReport) -> None:
    source = f"{'new' if file.is_new_source else 'known'} source {file.source!r}"
    tell(
        f"{file.name}: {file.added:,} added, {file.updated:,} updated,"
        f" {file.unchanged:,} unchanged, {file.rejected:,} rejected"
        f" ({file.format}, {source if file.source else 'exported from this catalog'})."
    )
    for problem in _problems(file):
        tell(problem)
    if file.shared_ids:
        tell(f"  {counted(file.shared_ids, 'record')} had the id of another work. Both were kept.")
    if columns := file.private_columns:
        more = f" and {len(columns) - _LISTED} more" if len(columns) > _LISTED else ""
        tell(f"  Kept private: {', '.join(columns[:_LISTED])}{more} (see public_columns).")


def _problems(file: FileReport | Preview) -> list[str]:
    lines = [f"  Rejected {reject.place}: {reject.cause}." for reject in file.rejects[:_LISTED]]
    lines += [f"  Check {notice.place}: {notice.cause}." for notice in file.notices[:_LISTED]]
    has_more = max(len(file.rejects), len(file.notices)) > _LISTED
    return [*lines, "  --json lists more."] if has_more else lines


def _dry_run(paths: Sequence[str], as_json: bool, reading: dict[str, Any]) -> None:
    with open_catalog() as library:
        previews = library.preview(*paths, **reading)
    if as_json:
        show_json([asdict(preview) for preview in previews])
    else:
        for preview in previews:
            _show_preview(preview)
    tell("Nothing was stored.")
    if all(preview.error for preview in previews):
        raise SystemExit(1)


def _show_preview(file: Preview) -> None:
    if file.error:
        show(file.error)
        return
    show(f"{file.name}: {file.format}, {counted(file.count, 'record')}, {file.rejected:,} rejected")
    for column, field in file.columns.items():
        if field:
            show(f"  {column} -> {field}")
    if private := [column for column, field in file.columns.items() if not field]:
        show(f"  Private: {', '.join(private)}")
    for record in file.records:
        show()
        for name in SOURCE_FIELDS:
            if value := getattr(record, name):
                text = "; ".join(value) if isinstance(value, tuple) else str(value)
                show(f"  {name:<17}{opening(text, 80)}")
    for problem in _problems(file):
        show(problem)


@click.command()
@json_option
@instance_option
def duplicates(as_json: bool) -> None:
    """List records from several sources that seem to be one work."""
    with open_catalog() as library:
        found = library.duplicates()
    if as_json:
        show_json([asdict(duplicate) for duplicate in found])
        return
    for duplicate in found:
        show(_described(duplicate))
    advice = " To withdraw a record: catalog remove ID" if found else ""
    tell(f"{counted(len(found), 'likely duplicate')}.{advice}")


def _described(duplicate: Duplicate) -> str:
    return f"{' '.join(duplicate.ids)}  {opening(duplicate.title, 70)} (same {duplicate.by})"
