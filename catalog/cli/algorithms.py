"""The `algorithms`, `install` and `uninstall` commands, for clustering plugins."""

from collections.abc import Iterable
from textwrap import fill
from typing import TYPE_CHECKING

import click

from catalog.cli.options import instance_option, json_option
from catalog.cli.output import echo, echo_err, echo_json, plugins_print_to_stderr

if TYPE_CHECKING:
    from catalog.plugin.parameters import Parameter
    from catalog.plugin.registry import Plugin

_WIDTH = 96


@click.command()
@json_option
@instance_option
def algorithms(as_json: bool) -> None:
    """List the clustering algorithms and their settings."""
    from catalog.plugin.parameters import parameters_of
    from catalog.plugin.preparation import Preparation
    from catalog.plugin.registry import plugins

    with plugins_print_to_stderr():
        found = plugins()
    if as_json:
        echo_json([plugin.as_json() for plugin in found])
        return
    for plugin in found:
        _show_plugin(plugin)
    echo("Every algorithm also takes")
    _show_parameters(parameters_of(Preparation).values())


@click.command()
@click.argument("package")
@json_option
@instance_option
def install(package: str, as_json: bool) -> None:
    """Install a package of algorithms: a name, folder, wheel or URL.

    It goes into the Python environment of this command, and its code runs with your rights.
    """
    from catalog.plugin import installer

    with plugins_print_to_stderr():
        appeared = installer.install(package)
    for plugin in appeared:
        if plugin.error:
            echo_err(f"Error: {plugin.error}\nTo remove it: catalog uninstall {plugin.package}")
        else:
            echo_err(
                f"Installed the algorithm {plugin.name}. To try it: catalog compare {plugin.name}"
            )
    if not appeared:
        echo_err(f"{package} is installed, but no new algorithm appeared. See: catalog algorithms")
    if as_json:
        echo_json([plugin.as_json() for plugin in appeared])
    if any(plugin.error for plugin in appeared):
        raise SystemExit(1)


@click.command()
@click.argument("package")
@json_option
@instance_option
def uninstall(package: str, as_json: bool) -> None:
    """Remove a package of algorithms. Its trees stay."""
    from catalog.plugin import installer

    names = installer.uninstall(package)
    echo_err(f"Removed {', '.join(names)}.")
    if as_json:
        echo_json([{"name": name} for name in names])


def _show_plugin(plugin: "Plugin") -> None:
    default = ", the default" if plugin.default else ""
    echo(f"{plugin.name} ({plugin.package} {plugin.version}{default})")
    echo(_indented(plugin.error or plugin.summary, 1))
    _show_parameters(plugin.parameters)
    echo()


def _show_parameters(parameters: Iterable["Parameter"]) -> None:
    for parameter in parameters:
        echo(_indented(f"{parameter.name}={parameter.default} ({parameter.range})", 1))
        if parameter.help:
            echo(_indented(parameter.help, 2))


def _indented(text: str, level: int) -> str:
    indent = "    " * level
    return fill(
        text, _WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
