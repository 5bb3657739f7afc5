"""Rations regrouping, which costs as much as a hundred searches."""

import time
from collections import deque
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from threading import Lock

from flask import Flask, abort, current_app
from werkzeug.exceptions import TooManyRequests

from catalog.reader import Reader
from catalog.search.request import Request
from catalog.search.results import Group
from catalog.settings import Settings
from catalog.web.reading import reader

_MINUTE = 60
_ANSWERS_KEPT = 32


class Regrouper:
    """One regrouping at a time and so many a minute. Asking again for a recent one is free."""

    def __init__(self) -> None:
        self._working = Lock()
        self._started: deque[float] = deque()
        self._answers: dict[tuple[Path | None, Settings, Request], list[Group]] = {}

    def groups(self, reader: Reader, request: Request) -> list[Group]:
        # Groups are named from the store's records, whose public fields the settings decide.
        plain = replace(request, limit=0, offset=0, sort="relevance")
        key = reader.snapshot.folder, reader.settings, plain
        if (kept := self._answers.get(key)) is not None:
            return kept
        # A queue would tie up the threads that serve everyone else.
        if not self._working.acquire(blocking=False):
            raise TooManyRequests("Another regrouping is under way. Try again.", retry_after=1)
        try:
            self._take_turn(reader.settings.regroupings_per_minute)
            groups = self._answers[key] = reader.regroup(request)
            if len(self._answers) > _ANSWERS_KEPT:
                del self._answers[next(iter(self._answers))]
            return groups
        finally:
            self._working.release()

    def _take_turn(self, allowance: int) -> None:
        now = time.monotonic()
        while self._started and self._started[0] <= now - _MINUTE:
            self._started.popleft()
        if len(self._started) >= allowance:
            wait = int(self._started[0] + _MINUTE - now) + 1
            message = "Many results have just been regrouped. Try again in a minute."
            raise TooManyRequests(message, retry_after=wait)
        self._started.append(now)


def install(app: Flask) -> None:
    app.extensions["regrouper"] = Regrouper()


def warm_up() -> None:
    """Regrouping alone needs SciPy, which is slow to import."""
    for module in ("catalog.search.regrouping", "scipy.cluster.hierarchy"):
        import_module(module)


def regrouped(request: Request) -> list[Group]:
    if not reader().settings.regroupings_per_minute:
        abort(403, "This catalog does not regroup results.")
    regrouper: Regrouper = current_app.extensions["regrouper"]
    return regrouper.groups(reader(), request)
