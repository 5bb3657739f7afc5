"""Starts `catalog serve` on loopback, for the benchmarks that time pages."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode


@contextmanager
def serving(folder: Path) -> Iterator[int]:
    """Run `catalog serve`, and give its port."""
    command = [sys.executable, "-m", "catalog", "serve", "--instance", str(folder), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            ports = (re.search(r"127\.0\.0\.1:(\d+)", message) for message in server.stderr)
            if not (port := next(filter(None, ports), None)):
                sys.exit("The server did not start.")
            yield int(port[1])
        finally:
            server.terminate()


def url(path: str, **arguments: object) -> str:
    return f"{path}?{urlencode(arguments)}"
