"""The `sources`, `imports` and `imports undo` commands: list and undo past imports."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from catalog.cli.options import instance_option, json_option, open_catalog
from catalog.cli.output import counted, echo, echo_err, echo_json

if TYPE_CHECKING:
    from catalog.model.reports import Import


@click.command()
@json_option
@instance_option
def sources(as_json: bool) -> None:
    """List the sources, with the columns that each remembers."""
    with open_catalog() as library:
        found = library.sources()
    if as_json:
        echo_json([asdict(source) for source in found])
        return
    for source in found:
        when = f", last added to at {source.imported} UTC" if source.imported else ""
        size = f"{counted(source.records, 'record')}, {source.withdrawn:,} withdrawn"
        echo(f"{source.name}: {size}{when}")
        if source.mapping:
            echo(f"  Mapped: {', '.join(f'{c}={field}' for c, field in source.mapping.items())}")
        if source.private_columns:
            echo(f"  Private: {', '.join(source.private_columns)}")
    echo_err(f"{counted(len(found), 'source')}.")


@click.group(invoke_without_command=True)
@json_option
@instance_option
@click.pass_context
def imports(context: click.Context, as_json: bool) -> None:
    """List the imports, oldest first. `catalog imports undo` takes one back."""
    if context.invoked_subcommand:
        return
    with open_catalog() as library:
        log = library.imports()
    if as_json:
        echo_json([asdict(entry) for entry in log])
        return
    for entry in log:
        undone = f"  [undone at {entry.undone}]" if entry.undone else ""
        echo(f"{entry.number:>5}  {entry.made}  {_described(entry)}{undone}")
    echo_err(f"{counted(len(log), 'import')}. Times are in UTC.")


@imports.command()
@click.argument("number", type=int, required=False)
@click.option("--force", is_flag=True, help="Even if it makes a private column public again.")
@json_option
@instance_option
def undo(number: int | None, force: bool, as_json: bool) -> None:
    """Take back the latest import, or the one with this number."""
    with open_catalog() as library:
        entry, count = library.undo_import(number, force=force), len(library)
    echo_err(f"Undone: import {entry.number}, {_described(entry)}.")
    echo_err(f"The catalog has {counted(count, 'record')}.")
    if as_json:
        echo_json(asdict(entry))


def _described(entry: "Import") -> str:
    from catalog.cli.import_reports import tally

    files = ", ".join(entry.files[:3]) + (" and more" if entry.files[3:] else "")
    into = f" into {', '.join(map(repr, entry.sources[:3]))}" if entry.sources else ""
    return f"{files}{into}: {tally(entry)}"
