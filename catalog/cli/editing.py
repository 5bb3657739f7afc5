"""The subcommands of `catalog topics` that edit the live tree: rename, merge, split and others."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from catalog.cli.options import (
    instance_option,
    json_option,
    open_catalog,
)
from catalog.cli.output import echo, echo_err, echo_json, plugins_print_to_stderr

if TYPE_CHECKING:
    from catalog.topics.curation.diff import Edit
    from catalog.writing.edits import EditOutcome, Edits


_force_option = click.option("--force", is_flag=True, help="Go ahead if the topic is hidden.")


def report_inapplicable_edits(edits: Sequence["Edit"]) -> None:
    for edit in edits:
        echo_err(f"Not carried over: edit {edit.number}, {edit.summary}, since {edit.lapse}.")


def edit_command(make: Callable[..., "EditOutcome"]) -> click.Command:
    """Turn a function of the catalog's `Edits` into a command that reports the outcome."""

    @click.command()
    @json_option
    @instance_option
    @wraps(make)
    def command(as_json: bool, **arguments: Any) -> None:
        with plugins_print_to_stderr(), open_catalog() as library:
            outcome = make(library.edits, **arguments)
        echo_err(f"{outcome.summary} (edit {outcome.edit}).")
        report_inapplicable_edits(outcome.lapsed)
        if as_json:
            echo_json(outcome.as_json())

    return command


@edit_command
@click.argument("id")
@click.argument("name")
def rename(edits: "Edits", id: str, name: str) -> "EditOutcome":
    """Give a topic a name of your own."""
    return edits.rename(id, name)


@edit_command
@click.argument("into", metavar="ID")
@click.argument("others", nargs=-1, required=True, metavar="OTHER...")
@_force_option
def merge(edits: "Edits", into: str, others: tuple[str, ...], force: bool) -> "EditOutcome":
    """Merge other topics into the first."""
    return edits.merge(into, *others, force=force)


@edit_command
@click.argument("id")
@click.option("--parts", type=int, default=2, show_default=True, metavar="N")
@click.option("--algorithm", metavar="NAME", help="One of `catalog algorithms`.")
def split(edits: "Edits", id: str, parts: int, algorithm: str | None) -> "EditOutcome":
    """Divide a topic into several that take its place."""
    return edits.split(id, parts, algorithm)


@edit_command
@click.argument("id")
def hide(edits: "Edits", id: str) -> "EditOutcome":
    """Hide a topic. Searches still find its records."""
    return edits.hide(id)


@edit_command
@click.argument("id")
def unhide(edits: "Edits", id: str) -> "EditOutcome":
    """Show a hidden topic again."""
    return edits.unhide(id)


@edit_command
@click.argument("records", nargs=-1, required=True, metavar="RECORD...")
@click.argument("topic")
@_force_option
def move(edits: "Edits", records: tuple[str, ...], topic: str, force: bool) -> "EditOutcome":
    """Move records to a topic."""
    return edits.move(topic, *records, force=force)


@edit_command
@click.argument("edit", type=int, required=False)
def undo(edits: "Edits", edit: int | None) -> "EditOutcome":
    """Take back the latest edit, or the one with this number."""
    return edits.undo(edit)


@click.command()
@json_option
@instance_option
def history(as_json: bool) -> None:
    """List the edits that are not undone."""
    with open_catalog() as library:
        edits = library.edits.history()
    if as_json:
        echo_json([asdict(edit) for edit in edits])
        return
    for edit in edits:
        note = f"  [no effect: {edit.lapse}]" if edit.lapse else ""
        echo(f"{edit.number:>5}  {edit.made}  {edit.summary}{note}")


COMMANDS = rename, merge, split, hide, unhide, move, undo, history
