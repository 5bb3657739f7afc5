"""Runs multi-row INSERT statements in a background thread, while the caller prepares more."""

import sqlite3
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from sqlite3 import Connection

Row = Sequence[object]


class BulkInserter:
    """One statement takes many rows, and SQLite runs it without the GIL.

    Call `wait` before anything depends on the rows, and before a commit or a rollback.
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
        batch_size = min(self._db.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER), 32_766) // width
        placeholders = f"({','.join('?' * width)})"
        for first in range(0, len(rows), batch_size):
            batch = rows[first : first + batch_size]
            values = ",".join([placeholders] * len(batch))
            self._db.execute(f"{into} VALUES {values}", list(chain.from_iterable(batch)))
