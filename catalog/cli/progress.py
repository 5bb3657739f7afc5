"""Shows a command's progress on stderr: a bar on a terminal, or else a line for each stage."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from catalog.cli.output import echo_err
from catalog.support.progress import Progress

_QUIET_SECONDS = 2


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Nothing is drawn, or imported, unless a job reports."""
    with ExitStack() as stack:
        display = cache(lambda: stack.enter_context(_bar()) if sys.stderr.isatty() else _lines())
        yield lambda stage, done: display()(stage, done)


def _lines() -> Progress:
    """A short job says nothing, so that an error is the only line in a log."""
    quiet_until = time.monotonic() + _QUIET_SECONDS
    last = ""

    def report(stage: str, done: float | None) -> None:
        nonlocal last
        if stage != last and time.monotonic() > quiet_until:
            last = stage
            echo_err(f"{stage}...")

    return report


@contextmanager
def _bar() -> Iterator[Progress]:
    from rich import console, progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    terminal = console.Console(stderr=True)
    with progress.Progress(
        *columns, console=terminal, transient=True, redirect_stdout=False
    ) as bar:

        def report(stage: str, done: float | None) -> None:
            # Rich cannot take a task's total away, so each change starts a new task.
            total = None if done is None else 1
            if [(task.description, task.total) for task in bar.tasks] != [(stage, total)]:
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(stage, total=total)
            bar.update(bar.task_ids[0], completed=done)

        yield report
