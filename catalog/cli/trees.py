"""The `trees`, `publish` and `rollback` commands: list the stored trees and switch between them."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from catalog.cli.editing import report_inapplicable_edits
from catalog.cli.options import (
    instance_option,
    json_option,
    open_catalog,
)
from catalog.cli.output import counted, echo, echo_err, echo_json

if TYPE_CHECKING:
    from catalog.topics.curation.diff import TopicCount, TreeDiff


def report_tree_diff(changes: "TreeDiff") -> None:
    """Prints nothing for a first tree, which has no earlier topics to compare with."""
    for change in changes.fates:
        shares = ", ".join(f"{to.count:,} to {_label(to)} ({to.id})" for to in change.goes_to)
        old = change.topic
        echo_err(f"{change.outcome:>7}  {_label(old)} ({old.id}, {old.count:,}): {shares}")
    if changes.fates:
        echo_err(
            f"Topics at all levels: {changes.kept:,} kept, {changes.new:,} new, {changes.gone:,}"
            f" gone. Under another top topic: {counted(changes.moved, 'record')}."
        )
    for topic in changes.hidden:
        echo_err(f"Hidden: {topic.label} ({topic.id}, {topic.size:,})")
    report_inapplicable_edits(changes.lapsed)


def _label(topic: "TopicCount") -> str:
    return f"{topic.label} (hidden)" if topic.is_hidden else topic.label


@click.command()
@click.argument("tree", type=int, required=False)
@json_option
@instance_option
def trees(tree: int | None, as_json: bool) -> None:
    """List the kept trees, or say what publishing one would change."""
    with open_catalog() as library:
        if tree is not None:
            _report(library.trees.changes(tree), "Not published.", as_json)
            return
        kept = library.trees.kept()
    if as_json:
        echo_json([asdict(row) for row in kept])
        return
    for row in kept:
        state = "live" if row.is_live else "preview" if row.is_preview else "earlier"
        size = counted(row.records, "record")
        echo(f"{row.number:>5}  {state:<8} {row.built}  {row.recipe['algorithm']}, {size}")


@click.command()
@click.argument("tree", type=int)
@json_option
@instance_option
def publish(tree: int, as_json: bool) -> None:
    """Make a previewed or earlier tree the live one."""
    with open_catalog() as library:
        changes = library.trees.publish(tree)
    _report(changes, f"Published tree {tree}.", as_json)


@click.command()
@json_option
@instance_option
def rollback(as_json: bool) -> None:
    """Go back to the tree that the live one replaced."""
    with open_catalog() as library:
        changes = library.trees.roll_back()
    _report(changes, f"Went back to tree {changes.tree}.", as_json)


def _report(changes: "TreeDiff", ending: str, as_json: bool) -> None:
    report_tree_diff(changes)
    echo_err(ending)
    if as_json:
        echo_json(changes.as_json())
