"""Rate-limits and caches the regrouping of results, which costs as much as a hundred searches."""

import time
from collections.abc import Hashable
from dataclasses import replace
from threading import Lock

from flask import Flask, abort, current_app
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from catalog.reader import Reader
from catalog.search.request import Request
from catalog.search.results import Group
from catalog.web.context import reader

_CACHE_SIZE = 32


class Regrouper:
    """Allows a process one regrouping at a time, and so many a minute. Cache hits do not count."""

    def __init__(self) -> None:
        self._running = Lock()
        self._limiter = MovingWindowRateLimiter(MemoryStorage())
        self._cache: dict[Hashable, list[Group]] = {}

    def groups(self, reader: Reader, request: Request) -> list[Group]:
        key = reader.cache_key, replace(request, limit=0, offset=0, sort="relevance")
        if (cached := self._cache.get(key)) is not None:
            return cached
        # A queue would tie up the threads that serve everyone else.
        if not self._running.acquire(blocking=False):
            raise TooManyRequests("Another regrouping is under way. Try again.", retry_after=1)
        try:
            self._check_rate(reader.settings.regroupings_per_minute)
            groups = self._cache[key] = reader.regroup(request)
            if len(self._cache) > _CACHE_SIZE:
                del self._cache[next(iter(self._cache))]
            return groups
        finally:
            self._running.release()

    def _check_rate(self, per_minute: int) -> None:
        limit = RateLimitItemPerMinute(per_minute)
        if not self._limiter.hit(limit):
            wait = self._limiter.get_window_stats(limit).reset_time - time.time()
            message = "Many results have just been regrouped. Try again in a minute."
            raise TooManyRequests(message, retry_after=int(wait) + 1)


def install(app: Flask) -> None:
    app.extensions["regrouper"] = Regrouper()


def regrouped(request: Request) -> list[Group]:
    if not reader().settings.regroupings_per_minute:
        abort(403, "This catalog does not regroup results.")
    regrouper: Regrouper = current_app.extensions["regrouper"]
    return regrouper.groups(reader(), request)
