"""Prints results to stdout and messages to stderr, and turns expected errors into one line."""

import errno
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from io import TextIOWrapper
from typing import Any

import click

from catalog.errors import CatalogError
from catalog.support.filesystem import cause, describe

_STDOUT, _STDERR = 1, 2
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class CatalogGroup(click.Group):
    """Lists its commands in the order given, and ends with one line on an expected error."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        """Catches `OSError` here rather than in `invoke`, so that `--help` is covered too."""
        if sys.stdout is None:
            # Started with stdout closed. Writing to this stand-in fails as writing there would.
            sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
        elif isinstance(sys.stdout, TextIOWrapper) and sys.stdout.errors == "strict":
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            try:
                return super().main(*args, **kwargs)
            finally:
                _flush_stdout()
        except CatalogError as error:
            message = str(error)
        except OSError as error:
            message = describe(error, "the output")
        click.ClickException(_printable(message)).show()
        sys.exit(1)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CatalogError as error:
            raise click.ClickException(_printable(str(error))) from error


def _flush_stdout() -> None:
    """What cannot be written is dropped, or Python would try again at exit and print a trace."""
    try:
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.EPIPE:
            sys.exit(1)
        raise CatalogError(f"Cannot write to the output: {cause(error)}.") from error


def echo(text: str = "") -> None:
    click.echo(_printable(text))


def echo_json(result: object) -> None:
    click.echo(json.dumps(result, indent=2))


def echo_err(message: str) -> None:
    click.echo(_printable(message), err=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def plugins_print_to_stderr() -> Iterator[None]:
    """Keeps stdout for the result, whatever a plugin or its subprocesses print."""
    saved = os.dup(_STDOUT)
    os.dup2(_STDERR, _STDOUT)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, _STDOUT)
        os.close(saved)


def _printable(text: str) -> str:
    """Replaces control characters, so that a record cannot send the terminal escape sequences."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)
