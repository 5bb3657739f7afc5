"""Build and search at each size with each engine, and print the tables of docs/benchmarks.md."""

import argparse
import shutil
import statistics
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpora import add_data_option
from benchmarks.measuring import cost_of, markdown
from benchmarks.speed.collection import draw_queries, write_collection
from benchmarks.speed.engines import ENGINES, Searcher
from benchmarks.speed.operations import HEADERS, time_operations

SIZES = {"10k": 10_000, "100k": 100_000, "real": None, "million": 1_000_000}
_BUILD = """
import sys, pathlib, catalog.parallel
catalog.parallel.tune_process()  # As our command does, so every engine has it.
import benchmarks.speed.engines as e
e.ENGINES[sys.argv[1]].build(*map(pathlib.Path, sys.argv[2:]))
"""
_WARM_UP = 30


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=list(ENGINES))
    parser.add_argument("--queries", type=int, default=500)
    parser.add_argument("--seed", type=int, default=time.time_ns(), help="default: fresh queries")
    parser.add_argument("--keep", type=Path, help="a folder for the records and indexes")
    parser.add_argument("--reuse", action="store_true", help="search what --keep holds")
    add_data_option(parser)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for size in options.sizes:
            folder = (options.keep or Path(scratch)) / size
            folder.mkdir(parents=True, exist_ok=True)
            print(f"## {size}\n", flush=True)
            # Each step has a process of its own, so that none inherits another's memory.
            if not (folder / "records.jsonl").exists():
                _in_subprocess(
                    write_collection, options.data, SIZES[size], folder / "records.jsonl"
                )
            if not options.reuse:
                rows = _builds(folder, options.engines)
                print(markdown(["Work", "Time and peak memory"], rows), "\n", flush=True)
            searches = _in_subprocess(
                _searches, folder, options.engines, options.queries, options.seed
            )
            print(searches, "\n", flush=True)
            if "ours" in options.engines:
                print(_in_subprocess(_operations, folder / "ours"), "\n", flush=True)


def _in_subprocess(function, *arguments):
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def _builds(folder: Path, engines: Sequence[str]) -> Iterator[list[str]]:
    for name in engines:
        shutil.rmtree(folder / name, ignore_errors=True)
        (folder / name).mkdir()
        yield [
            f"Build: {name}",
            str(cost_of("-c", _BUILD, name, folder / "records.jsonl", folder / name)),
        ]
    if "ours" in engines:
        catalog = "-m", "catalog", "--instance", folder / "ours"
        shutil.rmtree(folder / "ours" / "snapshots")
        yield ["Ours: the index alone, from the store", str(cost_of(*catalog, "status"))]
        yield ["Ours: the whole named tree", str(cost_of(*catalog, "cluster"))]
        yield ["Ours: exporting every record", str(cost_of(*catalog, "export"))]
        cold = [
            cost_of(*catalog, "search", query).seconds
            for query in ("whale fishery", "war", "parsing")
        ]
        yield ["Ours: `catalog search` from a cold start", f"{statistics.median(cold):.2f} s"]


def _operations(folder: Path) -> str:
    return markdown(HEADERS, time_operations(folder))


def _searches(folder: Path, engines: Sequence[str], count: int, seed: int) -> str:
    """The engines take turns at each batch of queries, so that a busy moment falls on them all."""
    searchers: dict[str, Searcher] = {}
    for name in engines:
        searchers |= ENGINES[name].searchers(folder / name)
    seconds: dict[str, list[float]] = {name: [] for name in searchers}
    totals: dict[str, list[int]] = {name: [] for name in searchers}
    queries = draw_queries(folder / "records.jsonl", _WARM_UP + count, seed)
    for first in range(0, len(queries), _WARM_UP):
        for name, search in searchers.items():
            for query in queries[first : first + _WARM_UP]:
                start = time.perf_counter()
                _, total, _ = search(query)
                if first:
                    seconds[name].append(time.perf_counter() - start)
                    totals[name].append(total)
    headers = ["Search", "Mean ms", "Median ms", "95th percentile ms", "Mean matches"]
    return markdown(headers, _search_rows(seconds, totals))


def _search_rows(
    seconds: Mapping[str, list[float]], totals: Mapping[str, list[int]]
) -> Iterator[list[str]]:
    for name, times in seconds.items():
        figures = (
            statistics.fmean(times),
            statistics.median(times),
            statistics.quantiles(times, n=20)[-1],
        )
        yield [
            name,
            *(f"{1000 * t:.2f}" for t in figures),
            f"{statistics.fmean(totals[name]):,.0f}",
        ]


if __name__ == "__main__":
    main()
