"""The `add` and `duplicates` commands: import files, and list likely duplicate records."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import click

from catalog.cli.options import (
    instance_option,
    json_option,
    open_catalog,
    report_settings_problems,
    scheduler_option,
)
from catalog.cli.output import counted, echo, echo_err, echo_json


def _parse_column_map(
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
    callback=_parse_column_map,
    help="The field that a column fills, or `private`. Can be repeated.",
)
@click.option(
    "--source", metavar="NAME", help="The source that they belong to. Default: worked out."
)
@click.option("--new-source", is_flag=True, help="They belong to none of the present sources.")
@click.option(
    "--sync", is_flag=True, help="They are all of the source: withdraw its other records."
)
@click.option("--force", is_flag=True, help="Sync even if that withdraws suspiciously many.")
@click.option("--encoding", metavar="NAME", help="Such as cp1252. Default: detected.")
@click.option("--dry-run", is_flag=True, help="Show how they read and the plan, and store nothing.")
@click.option("--no-cluster", is_flag=True, help="Do not build the first tree.")
@json_option
@scheduler_option
@instance_option
def add(
    paths: tuple[str, ...], dry_run: bool, no_cluster: bool, as_json: bool, **options: Any
) -> None:
    """Import files, folders and zip archives.

    They may hold MARC, Dublin Core, RIS, BibTeX, CSL-JSON, MEDLINE, Web of Science, CSV, Excel
    or JSON, or documents in plain text, Markdown, HTML, PDF, DOCX or EPUB.
    """
    from catalog.cli import import_reports

    if dry_run:
        _dry_run(paths, as_json, options)
        return
    with open_catalog() as library:
        report = library.add(*paths, cluster=not no_cluster, **options)
        with library.reading() as reader:
            status = reader.status()
        report_settings_problems(library)
    for line in import_reports.report_lines(report):
        echo_err(line)
    echo_err(
        f"The catalog has {counted(status.records, 'record')} in {counted(status.topics, 'topic')}."
    )
    if status.should_cluster and status.topics:
        echo_err(
            "It has changed much since its topics were found. To find them afresh: catalog cluster"
        )
    if as_json:
        echo_json(report.as_json())
    if any(file.error and file.was_named for file in report.files):
        raise SystemExit(1)


def _dry_run(paths: Sequence[str], as_json: bool, options: dict[str, Any]) -> None:
    from catalog.cli import import_reports

    with open_catalog() as library:
        previews = library.preview(*paths, **options)
    if as_json:
        echo_json([asdict(preview) for preview in previews])
    else:
        for preview in previews:
            for line in import_reports.preview_lines(preview):
                echo(line)
    echo_err("Nothing was stored.")
    if all(preview.error for preview in previews):
        raise SystemExit(1)


@click.command()
@json_option
@instance_option
def duplicates(as_json: bool) -> None:
    """List records that seem to be one work."""
    from catalog.cli import import_reports

    with open_catalog() as library:
        found = library.duplicates()
    if as_json:
        echo_json([asdict(duplicate) for duplicate in found])
        return
    for duplicate in found:
        echo(import_reports.duplicate_line(duplicate))
    advice = " To withdraw a record: catalog remove ID" if found else ""
    echo_err(f"{counted(len(found), 'likely duplicate')}.{advice}")
