"""Click options that several commands share, and opening the catalog that `--instance` names."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from catalog.cli.output import echo_err
from catalog.cli.progress import progress_bar
from catalog.errors import PluginError

if TYPE_CHECKING:
    from catalog.library import Catalog


def _remember_instance(context: click.Context, option: click.Parameter, folder: str | None) -> None:
    if folder:
        context.meta["instance"] = folder


instance_option = click.option(
    "--instance",
    metavar="DIR",
    expose_value=False,
    callback=_remember_instance,
    help="The catalog's folder. Default: $CATALOG_INSTANCE, else ./instance.",
)


def _use_scheduler(context: click.Context, option: click.Parameter, address: str | None) -> None:
    if address:
        from catalog.parallel import using_dask

        context.with_resource(using_dask(address))


scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    expose_value=False,
    callback=_use_scheduler,
    help="A Dask scheduler to share the work with. Default: this machine's cores.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def chosen_instance() -> str | None:
    """`--instance`, whether it came before the command or after."""
    return click.get_current_context().meta.get("instance")


@contextmanager
def open_catalog(folder: str | None = None) -> Iterator["Catalog"]:
    from catalog.library import Catalog

    with progress_bar() as progress, Catalog(folder or chosen_instance(), progress) as library:
        yield library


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


def report_settings_problems(library: "Catalog") -> None:
    for problem in library.settings_problems():
        echo_err(f"Check {library.instance.settings.name}: {problem}")
