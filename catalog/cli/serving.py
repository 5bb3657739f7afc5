"""The `serve` and `demo` commands: bind a port, set up logging and run the web server."""

import logging
import signal
import socket
import sys
from tempfile import TemporaryDirectory

import click

from catalog.cli.options import (
    instance_option,
    open_catalog,
    report_settings_problems,
)
from catalog.cli.output import counted, echo_err
from catalog.errors import CatalogError, LockTimeoutError
from catalog.support.filesystem import cause

host_option = click.option(
    "--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in."
)
port_option = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)


@click.command()
@host_option
@port_option
@instance_option
def serve(host: str, port: int) -> None:
    """Serve the catalog to browsers."""
    with _listen(host, port) as listener:
        _serve(None, listener)


@click.command()
@host_option
@port_option
@instance_option
def demo(host: str, port: int) -> None:
    """Serve the sample books from a temporary catalog. Yours is not touched."""
    from catalog.sample import load_sample

    with _listen(host, port) as listener, TemporaryDirectory(prefix="catalog-demo-") as folder:
        with open_catalog(folder) as library:
            load_sample(library)
        _serve(folder, listener)


def _listen(host: str, port: int) -> socket.socket:
    """The port is taken first, so that a busy one is reported before any work is done."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        reason = (cause(error) if isinstance(error, OSError) else str(error)).split(" (")[0]
        raise CatalogError(
            f"Cannot serve on {host} port {port}: {reason}. Choose another with --port or --host."
        ) from error


def _serve(folder: str | None, listener: socket.socket) -> None:
    from catalog.web import create_app, warm_up
    from catalog.web.server import run

    _log_to_stderr()
    with open_catalog(folder) as library:
        library.timeout = 0
        try:
            served = counted(library.status().records, "record")
            report_settings_problems(library)
        except LockTimeoutError:
            served = "the catalog"  # The app has the index rebuilt when the writer has finished.
    app = create_app(library.instance.folder)
    warm_up(app)
    host, port = listener.getsockname()[:2]
    address = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
    echo_err(f"Serving {served} at {address} (Ctrl+C stops it)")
    run(app, listener)


def _log_to_stderr() -> None:
    """The catalog's own lines from INFO up, and other libraries' from WARNING up."""
    logging.basicConfig(
        format="%(asctime)s %(levelname)s %(name)s: %(message)s", datefmt="%Y-%m-%d %H:%M:%S"
    )
    logging.getLogger("catalog").setLevel(logging.INFO)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
