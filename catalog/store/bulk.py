"""Inserts many rows on a second core, while the caller goes on reading its file."""

import sqlite3
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from sqlite3 import Connection

Row = Sequence[object]


class BulkInserter:
    """One statement takes many rows, and SQLite runs it without the interpreter's lock.

    Call `wait` before anything depends on the rows, and before the transaction ends either way.
    """

    def __init__(self, db: Connection) -> None:
        self._db, self._thread = db, ThreadPoolExecutor(1)
        self._running: Future[None] | None = None

    def insert(self, into: str, rows: Sequence[Row]) -> None:
        """`into` is an INSERT statement up to its VALUES."""
        self.wait()
        if rows:
            self._running = self._thread.submit(self._execute, into, rows)
        if sqlite3.threadsafety < 3:  # This build lets only one thread use a connection at a time.
            self.wait()

    def wait(self) -> None:
        running, self._running = self._running, None
        if running:
            running.result()

    def close(self) -> None:
        self._thread.shutdown()
        self.wait()

    def _execute(self, into: str, rows: Sequence[Row]) -> None:
        width = len(rows[0])
        most = min(self._db.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER), 32_766) // width
        marks = f"({','.join('?' * width)})"
        for first in range(0, len(rows), most):
            some = rows[first : first + most]
            values = ",".join([marks] * len(some))
            self._db.execute(f"{into} VALUES {values}", list(chain.from_iterable(some)))
