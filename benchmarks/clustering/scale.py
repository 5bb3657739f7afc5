"""Measures the time and memory of `catalog cluster` on ever larger collections of books."""

import csv
import lzma
import tempfile
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

from benchmarks.clustering.study import Study
from benchmarks.corpora import SOURCES
from benchmarks.measuring import Cost, cost_of, markdown

ALGORITHMS = ("hybrid", "kmeans", "bisecting", "nmf", "profile", "itemset")
STRIDES = (16, 8, 4, 2, 1)
"""A collection is every nth book."""


def whole_trees(study: Study) -> str:
    sizes, costs = [], {algorithm: list[Cost]() for algorithm in ALGORITHMS}
    for stride in STRIDES:
        with tempfile.TemporaryDirectory() as folder:
            books, instance = Path(folder, "books.csv"), Path(folder, "instance")
            sizes.append(_copy_every(stride, study.data / SOURCES["books"].path, books))
            _catalog(instance, "add", str(books), "--no-cluster")
            for algorithm in ALGORITHMS:
                costs[algorithm].append(_catalog(instance, "cluster", "--algorithm", algorithm))
    if study.images:
        _plot(sizes, costs, study.images / "time-by-size.svg")
    rows = [
        [f"`{name}`", *(f"{cost.seconds:.1f} s" for cost in row), f"{row[-1].gigabytes:.2f} GB"]
        for name, row in costs.items()
    ]
    return markdown(["Books", *(f"{size:,}" for size in sizes), "Peak memory"], rows)


def _copy_every(stride: int, source: Path, target: Path) -> int:
    """Returns the number of records copied."""
    with (
        lzma.open(source, "rt", encoding="utf-8", newline="") as packed,
        target.open("w", encoding="utf-8", newline="") as plain,
    ):
        rows, writer = csv.reader(packed), csv.writer(plain)
        writer.writerow(next(rows))
        return sum(1 for _ in map(writer.writerow, islice(rows, 0, None, stride)))


def _catalog(instance: Path, *arguments: str) -> Cost:
    return cost_of("-m", "catalog", *arguments, "--instance", instance)


def _plot(sizes: Sequence[int], costs: Mapping[str, Sequence[Cost]], path: Path) -> None:
    from matplotlib.figure import Figure

    from benchmarks.plotting import save

    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for (algorithm, row), marker in zip(costs.items(), "os^Dvp*", strict=False):
        axes.plot(sizes, [cost.seconds for cost in row], marker=marker, label=algorithm)
    axes.set(xlabel="Books", ylabel="Seconds to a published tree", xlim=0, ylim=0)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.legend(frameon=False)
    save(figure, path)
