"""Commands that put records in, take them out, and count them."""

import sys

import click

from catalog.cli.common import (
    counted,
    instance_option,
    json_option,
    open_catalog,
    show,
    show_json,
    tell,
)
from catalog.reports import FileReport

_LISTED = 10


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--source", metavar="NAME", help="Whose ids these are. Default: worked out.")
@click.option("--encoding", metavar="NAME", help="Such as cp1252. Default: detected.")
@click.option("--no-cluster", is_flag=True, help="Do not build the first tree.")
@json_option
@instance_option
def add(
    paths: tuple[str, ...],
    source: str | None,
    encoding: str | None,
    no_cluster: bool,
    as_json: bool,
) -> None:
    """Import CSV or JSON Lines files, compressed or not."""
    with open_catalog() as library:
        report = library.add(*paths, source=source, encoding=encoding, cluster=not no_cluster)
        now = library.status()
    for file in report.files:
        _tell_of(file)
    tell(f"The catalog has {counted(now.records, 'record')} in {counted(now.topics, 'topic')}.")
    if now.should_cluster and now.topics:
        tell("It has grown much since its topics were found. To find them afresh: catalog cluster")
    if as_json:
        show_json(report.as_json())
    if any(file.error for file in report.files):
        raise SystemExit(1)


def _tell_of(file: FileReport) -> None:
    if file.error:
        tell(f"Error: {file.error}")
        return
    source = f"{'new' if file.is_new_source else 'known'} source {file.source!r}"
    tell(
        f"{file.name}: {file.added:,} added, {file.updated:,} updated,"
        f" {file.unchanged:,} unchanged, {file.rejected:,} rejected ({source})."
    )
    for reject in file.rejects[:_LISTED]:
        tell(f"  Rejected {reject.place}: {reject.cause}.")
    if file.rejected > _LISTED:
        tell("  --json lists more of the rejects.")
    if file.shared_ids:
        tell(f"  {counted(file.shared_ids, 'record')} had the id of another work. Both were kept.")
    if columns := file.private_columns:
        more = f" and {len(columns) - _LISTED} more" if len(columns) > _LISTED else ""
        tell(f"  Kept private: {', '.join(columns[:_LISTED])}{more} (see public_columns).")


@click.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--undo", is_flag=True, help="Bring withdrawn records back.")
@json_option
@instance_option
def remove(ids: tuple[str, ...], undo: bool, as_json: bool) -> None:
    """Withdraw records. They stay in the store."""
    with open_catalog() as library:
        count = library.reinstate(*ids) if undo else library.remove(*ids)
    done = "reinstated" if undo else "withdrawn"
    tell(f"{counted(count, 'record')} {done}.")
    if as_json:
        show_json({done: count})


@click.command()
@click.option("--format", type=click.Choice(["jsonl"]), default="jsonl", expose_value=False)
@instance_option
def export() -> None:
    """Write every record to stdout, private columns included."""
    import orjson

    out = sys.stdout.buffer
    with open_catalog() as library:
        for row in library.export():
            out.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
    out.flush()


@click.command()
@json_option
@instance_option
def status(as_json: bool) -> None:
    """Say what the catalog holds."""
    with open_catalog() as library:
        now = library.status()
    if as_json:
        show_json(now.as_json())
        return
    show(f"Folder    {library.instance.folder}")
    show(f"Records   {now.records:,}, and {now.withdrawn:,} withdrawn")
    show(f"Sources   {', '.join(now.sources) or 'none'}")
    show(f"Index     {now.index or 'none'}")
    built = f", found by {now.algorithm} at {now.clustered} UTC" if now.algorithm else ""
    show(f"Topics    {now.topics:,}{built}")
    show(f"Unsorted  {counted(now.unsorted, 'record')}")
    if now.should_cluster:
        show("The topics are missing or out of date. To find them: catalog cluster")
