"""What the commands share. Results go to stdout, and progress and messages to stderr."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from catalog.cli.progress import progress_bar
from catalog.errors import CatalogError

if TYPE_CHECKING:
    from catalog.library import Catalog

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class CatalogGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CatalogError as error:
            raise click.ClickException(_printable(str(error))) from error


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


def show(text: str = "") -> None:
    click.echo(_printable(text))


def show_json(result: object) -> None:
    click.echo(json.dumps(result, indent=2))


def tell(message: str) -> None:
    click.echo(_printable(message), err=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _printable(text: str) -> str:
    """A record's text must not be able to steer the terminal."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)
