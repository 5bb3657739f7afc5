"""Parallel `map` over threads, a local process pool, a Dask cluster or the caller's executor."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from catalog.errors import CatalogError

T = TypeVar("T")
R = TypeVar("R")

MIN_RECORDS_FOR_POOL = 50_000
"""A job with fewer records is done sooner than a process pool can start."""
_MAX_LOCAL_WORKERS = 8
_MAX_THREADS = 4
_MAX_PENDING_ON_EXECUTOR = 64

_executor: ContextVar[Executor | None] = ContextVar("executor", default=None)


def tune_process() -> None:
    """Tune the garbage collector and BLAS. Call it before importing NumPy, in our own processes.

    Our work makes millions of objects and few cycles. Idle BLAS threads spin, and none is used.
    """
    gc.set_threshold(50_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@contextmanager
def using(executor: Executor) -> Iterator[None]:
    """Within the `with` block, analyse shards and grow subtrees on the given executor.

    It is used however small the job, and only by calls in the current thread or context. The
    index and the tree are the same as without it.

    Args:
        executor: Any `concurrent.futures` executor. The caller shuts it down. Workers in other
            processes need the same versions of this package and of any plugin.

    Raises:
        CatalogError: From a call in the block, if the executor breaks because a worker died.
    """
    token = _executor.set(executor)
    try:
        yield
    finally:
        _executor.reset(token)


def has_executor() -> bool:
    """Whether the caller is `using` an executor."""
    return _executor.get() is not None


def map_in_processes(step: Callable[[T], R], tasks: Iterable[T], records: int) -> Iterator[R]:
    """Map `step` over the tasks, in order. Only a few are submitted ahead, to keep memory flat.

    Unless an executor is in use, the job's number of records decides whether to start a pool.
    """
    if executor := _executor.get():
        yield from _bounded_map(executor, step, tasks, _MAX_PENDING_ON_EXECUTOR)
        return
    if records >= MIN_RECORDS_FOR_POOL:
        # Unlike the standard pool, loky neither forks threads nor runs the caller's script again.
        import loky

        if (workers := min(loky.cpu_count(), _MAX_LOCAL_WORKERS)) > 1:
            pool = loky.ProcessPoolExecutor(workers, initializer=tune_process)
            try:
                yield from _bounded_map(pool, step, tasks, workers + 1)
            finally:
                pool.shutdown(kill_workers=True)
            return
    yield from map(step, tasks)


def map_in_threads(step: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
    """Map in threads, in order. For a step that shares large arrays and runs in NumPy or SciPy."""
    threads = min(os.cpu_count() or 1, _MAX_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        yield from _bounded_map(pool, step, tasks, threads)


def _bounded_map(
    executor: Executor, step: Callable[[T], R], tasks: Iterable[T], max_pending: int
) -> Iterator[R]:
    running: deque[Future[R]] = deque()
    try:
        for task in tasks:
            running.append(executor.submit(step, task))
            if len(running) > max_pending:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenExecutor as error:
        raise CatalogError("A worker process died, perhaps for want of memory.") from error
    finally:
        for future in running:
            future.cancel()


@contextmanager
def using_dask(address: str) -> Iterator[None]:
    """Use the workers of a Dask cluster, which gives a dead worker's tasks to the others."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise CatalogError("--scheduler needs the extra: pip install '.[dask]'") from error
    try:
        client = Client(address, timeout=5, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise CatalogError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    if not client.nthreads():  # type: ignore[no-untyped-call]
        client.close()  # type: ignore[no-untyped-call]
        raise CatalogError(f"The Dask scheduler at {address} has no workers.")
    with client, using(client.get_executor(pure=False)):  # type: ignore[no-untyped-call]
        try:
            yield
        except (KilledWorker, CancelledError) as error:
            raise CatalogError(f"The Dask cluster at {address} gave up: {error}") from error
