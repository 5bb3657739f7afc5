"""Measures a Python subprocess's time and peak memory, and formats Markdown tables."""

import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile
from threading import Thread

import psutil

_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float
    """Resident in the process and its workers together, mapped files included."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def cost_of(*arguments: object) -> Cost:
    """Run `python` with these arguments."""
    command, sizes = [sys.executable, *map(str, arguments)], [0]

    def watch() -> None:
        while process.returncode is None:
            with suppress(psutil.Error):
                processes = process, *process.children(recursive=True)
                sizes.append(sum(member.memory_info().rss for member in processes))
            time.sleep(_POLL_SECONDS)

    with TemporaryFile() as messages:
        start = time.perf_counter()
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=messages)
        Thread(target=watch).start()
        process.communicate()
        seconds = time.perf_counter() - start
        if process.returncode:
            messages.seek(0)
            raise SystemExit(messages.read().decode())
    return Cost(seconds, max(sizes) / 1e9)


def markdown(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
