"""The `cluster` and `topics` commands: build a topic tree, and print the live one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from catalog.cli import editing
from catalog.cli.options import (
    instance_option,
    json_option,
    open_catalog,
    read_settings,
    recipe_options,
    scheduler_option,
)
from catalog.cli.output import (
    CatalogGroup,
    counted,
    echo,
    echo_err,
    echo_json,
    plugins_print_to_stderr,
)
from catalog.cli.trees import report_tree_diff

if TYPE_CHECKING:
    from catalog.topics.views import Topic


@click.command()
@click.option("--algorithm", metavar="NAME", help="One of `catalog algorithms`.")
@recipe_options
@click.option("--preview", is_flag=True, help="Say what would change, and publish nothing.")
@json_option
@scheduler_option
@instance_option
def cluster(
    algorithm: str | None,
    count: int | None,
    depth: int | None,
    pairs: tuple[str, ...],
    seed: int,
    preview: bool,
    as_json: bool,
) -> None:
    """Build a topic tree and publish it."""
    from catalog.plugin.registry import DEFAULT_ALGORITHM
    from catalog.topics.building.builder import Recipe

    with plugins_print_to_stderr(), open_catalog() as library:
        recipe = Recipe(algorithm or DEFAULT_ALGORITHM, count, depth, read_settings(pairs), seed)
        changes = library.trees.build(recipe, preview)
    _show_tree(changes.topics, 1, as_json)
    report_tree_diff(changes)
    if preview:
        echo_err(f"Not published. To publish it: catalog publish {changes.tree}")
    else:
        echo_err(f"Published {counted(len(changes.topics), 'top topic')}.")


@click.group(cls=CatalogGroup, commands=editing.COMMANDS, invoke_without_command=True)
@click.option("--depth", type=click.IntRange(1), default=2, metavar="D", help="Levels to print.")
@click.option("--hidden", is_flag=True, help="Include hidden topics.")
@json_option
@instance_option
def topics(depth: int, hidden: bool, as_json: bool) -> None:
    """Show the live tree, or edit it. JSON has all its levels."""
    if click.get_current_context().invoked_subcommand:
        return
    with open_catalog() as library:
        tree = library.topics(hidden)
    _show_tree(tree, depth, as_json)
    if not tree:
        echo_err("There are no topics yet. `catalog add FILE` or `catalog cluster` finds them.")


def _show_tree(tree: Sequence["Topic"], depth: int, as_json: bool) -> None:
    def show_level(level: Sequence["Topic"], indent: int) -> None:
        for topic in level:
            suffix = " (hidden)" if topic.is_hidden else ""
            echo(f"{topic.id:>7} {topic.size:>9,}  {'    ' * indent}{topic.label}{suffix}")
            if indent + 1 < depth:
                show_level(topic.children, indent + 1)

    if as_json:
        echo_json([topic.as_json() for topic in tree])
    else:
        show_level(tree, 0)
