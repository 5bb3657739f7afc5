"""The `correct`, `versions`, `remove` and `export` commands."""

import sys
from dataclasses import asdict

import click

from catalog.cli.options import (
    instance_option,
    json_option,
    open_catalog,
)
from catalog.cli.output import counted, echo, echo_err, echo_json
from catalog.exports import FORMATS

_WIDTH = 60


@click.command()
@click.argument("id")
@click.argument("pairs", nargs=-1, metavar="FIELD=VALUE...")
@click.option("--undo", is_flag=True, help="Go back to the record as it was imported.")
@instance_option
def correct(id: str, pairs: tuple[str, ...], undo: bool) -> None:
    """Correct a record, on top of later imports too. Repeat a field to make a list."""
    if undo == bool(pairs) or not all("=" in pair for pair in pairs):
        raise click.UsageError("Give either FIELD=VALUE, as in year=1851, or --undo.")
    fields: dict[str, list[str]] = {}
    for name, _, value in (pair.partition("=") for pair in pairs):
        fields.setdefault(name, []).append(value)
    with open_catalog() as library:
        given = {name: values if values[1:] else values[0] for name, values in fields.items()}
        library.correct(id, None if undo else given)
    echo_err(f"{id} is as it was imported." if undo else f"Corrected {id}.")


@click.command()
@click.argument("id")
@click.option("--restore", type=int, metavar="N", help="Correct the record back to this version.")
@json_option
@instance_option
def versions(id: str, restore: int | None, as_json: bool) -> None:
    """List what each import and correction changed in a record, or go back to a version."""
    from catalog.model.record import Record, opening
    from catalog.model.reports import changes_between

    with open_catalog() as library:
        if restore is not None:
            library.restore_version(id, restore)
            echo_err(f"{id} is as it was in version {restore}.")
        history = library.versions(id)
    if as_json:
        echo_json([asdict(version) for version in history])
        return
    for before, version in zip([Record(), *(v.record for v in history)], history, strict=False):
        echo(f"{version.number:>3}  {version.made} UTC  {version.cause}")
        for name, (old, new) in changes_between(before, version.record).items():
            was = f"{opening(old, _WIDTH)} -> " if old else ""
            echo(f"       {name}: {was}{opening(new, _WIDTH) or '(empty)'}")


@click.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--source", metavar="NAME", help="The source that gave these ids.")
@click.option("--undo", is_flag=True, help="Bring withdrawn records back.")
@json_option
@instance_option
def remove(ids: tuple[str, ...], source: str | None, undo: bool, as_json: bool) -> None:
    """Withdraw records, by the catalog's ids or by their source's. They stay in the store."""
    with open_catalog() as library:
        count = (library.reinstate if undo else library.remove)(*ids, source=source)
    done = "reinstated" if undo else "withdrawn"
    echo_err(f"{counted(count, 'record')} {done}.")
    if as_json:
        echo_json({done: count})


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
