"""Commands that build and show the tree."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import click

from catalog.cli.algorithms import plugins_print_to_stderr
from catalog.cli.common import (
    counted,
    instance_option,
    json_option,
    open_catalog,
    scheduler_option,
    show,
    show_json,
    tell,
)
from catalog.errors import PluginError

if TYPE_CHECKING:
    from catalog.topics.views import Topic


def recipe_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that shape a tree, whichever algorithm builds it."""
    options = (
        click.option(
            "--topics", "count", type=int, metavar="N", help="Top topics. Default: from the data."
        ),
        click.option(
            "--depth", type=int, metavar="D", help="Most levels. Default: as many as needed."
        ),
        click.option("--set", "pairs", multiple=True, metavar="KEY=VALUE", help="A parameter."),
        click.option(
            "--seed", type=int, default=0, metavar="S", help="Another seed, another tree."
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


def read_settings(pairs: Sequence[str]) -> dict[str, str]:
    """The values of `--set`."""
    for pair in pairs:
        if "=" not in pair:
            raise PluginError(f"--set takes KEY=VALUE, not {pair!r}.")
    return {key.strip(): value for key, _, value in (pair.partition("=") for pair in pairs)}


@click.command()
@click.option("--algorithm", metavar="NAME", help="One of `catalog algorithms`.")
@recipe_options
@click.option("--preview", is_flag=True, help="Show the tree without publishing it.")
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
    settings = read_settings(pairs)
    with plugins_print_to_stderr(), open_catalog() as library:
        tree = library.cluster(
            algorithm, count, depth=depth, settings=settings, seed=seed, preview=preview
        )
    _show_tree(tree, 1, as_json)
    tell("Not published." if preview else f"Published {counted(len(tree), 'top topic')}.")


@click.command()
@click.option("--depth", type=click.IntRange(1), default=2, metavar="D", help="Levels to print.")
@json_option
@instance_option
def topics(depth: int, as_json: bool) -> None:
    """Show the live tree. JSON has all its levels."""
    with open_catalog() as library:
        tree = library.topics()
    _show_tree(tree, depth, as_json)
    if not tree:
        tell("There are no topics yet. `catalog add FILE` or `catalog cluster` finds them.")


def _show_tree(tree: Sequence["Topic"], depth: int, as_json: bool) -> None:
    def show_level(level: Sequence["Topic"], indent: int) -> None:
        for topic in level:
            show(f"{topic.id:>7} {topic.size:>9,}  {'    ' * indent}{topic.label}")
            if indent + 1 < depth:
                show_level(topic.children, indent + 1)

    if as_json:
        show_json([topic.as_json() for topic in tree])
    else:
        show_level(tree, 0)
