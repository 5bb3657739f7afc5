"""Commands that choose among the kept trees."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from catalog.cli.editing import tell_of_lapses
from catalog.cli.options import (
    instance_option,
    json_option,
    open_catalog,
)
from catalog.cli.output import counted, show, show_json, tell

if TYPE_CHECKING:
    from catalog.topics.curation.diff import TopicCount, TreeDiff


def tell_of_changes(changes: "TreeDiff") -> None:
    """A first tree changes nothing, so nothing is said of it."""
    for fate in changes.fates:
        shares = ", ".join(f"{to.count:,} to {_label(to)} ({to.id})" for to in fate.goes_to)
        old = fate.topic
        tell(f"{fate.outcome:>7}  {_label(old)} ({old.id}, {old.count:,}): {shares}")
    if changes.fates:
        tell(
            f"Topics at all levels: {changes.kept:,} kept, {changes.new:,} new, {changes.gone:,}"
            f" gone. Under another top topic: {counted(changes.moved, 'record')}."
        )
    for topic in changes.hidden:
        tell(f"Hidden: {topic.label} ({topic.id}, {topic.size:,})")
    tell_of_lapses(changes.lapsed)


def _label(share: "TopicCount") -> str:
    return f"{share.label} (hidden)" if share.is_hidden else share.label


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
        show_json([asdict(row) for row in kept])
        return
    for row in kept:
        state = "live" if row.is_live else "preview" if row.is_preview else "earlier"
        size = counted(row.records, "record")
        show(f"{row.number:>5}  {state:<8} {row.built}  {row.recipe['algorithm']}, {size}")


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
    tell_of_changes(changes)
    tell(ending)
    if as_json:
        show_json(changes.as_json())
