"""Commands that withdraw records, export them, and count them."""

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
from catalog.exports import FORMATS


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
@click.option("--format", type=click.Choice(list(FORMATS)), default="jsonl", show_default=True)
@click.option("--query", default="", metavar="QUERY", help="Only what this search finds.")
@click.option("--topic", metavar="ID", help="Only the records of this topic.")
@click.option("--public", is_flag=True, help="Only what the public may see.")
@instance_option
def export(format: str, query: str, topic: str | None, public: bool) -> None:
    """Write records to stdout, private columns included."""
    out = sys.stdout.buffer
    with open_catalog() as library:
        for text in library.export_text(format, query, topic=topic, public=public):
            out.write(text.encode())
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
    show(f"Drift     {now.drift:.0%} of the records added or withdrawn since the topics were found")
    if now.should_cluster:
        show("The topics are missing or out of date. To find them: catalog cluster")
