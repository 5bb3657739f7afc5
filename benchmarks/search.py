"""Measure search quality against bm25s, for the tables and the plot of docs/searching.md."""

import argparse
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import bm25s
import Stemmer

from benchmarks.corpora import add_data_option
from benchmarks.measuring import markdown
from catalog import Catalog
from catalog.evaluation import retrieval, trec
from catalog.evaluation.results import Retrieval

COLLECTIONS = ("cranfield", "cisi", "adi")
PLOTTED = ("hybrid", "kmeans", "profile")
SEEDS = range(3)
LARGE = {"books": "books.csv.xz", "papers": "papers-*.jsonl.xz"}
_TITLES = 1000

Row = dict[str, Any]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.search", description=__doc__)
    parser.add_argument("--plot", type=Path, help="where to save the plot of quality against scan")
    add_data_option(parser)
    options = parser.parse_args()
    folders = {name: options.data / "retrieval" / name for name in COLLECTIONS}

    scores = {name: _judged(folder) for name, folder in folders.items()}
    rows = []
    for mode in scores["cranfield"]:
        cranfield, cisi, adi = (scores[name][mode] for name in COLLECTIONS)
        rows.append([mode, *(f"{n:.3f}" for n in (cranfield, cisi, (cranfield + cisi) / 2, adi))])
    print(markdown(["nDCG@10", "Cranfield", "CISI", "Mean of the two", "ADI"], rows), "\n")
    rows = []
    for name, pattern in LARGE.items():
        shares = _known_items(sorted((options.data / "large").glob(pattern)))
        rows.append([name, *(f"{share:.1%}" for share in shares)])
    print(markdown(["Title first", "Default", "`--any`", "bm25s"], rows))
    if options.plot:
        _plot({name: _curves(folders[name]) for name in COLLECTIONS[:2]}, scores, options.plot)


@contextmanager
def _empty_catalog() -> Iterator[Catalog]:
    with TemporaryDirectory() as instance, Catalog(instance) as library:
        yield library


def _bm25s(rows: Sequence[Row]) -> Callable[[str], list[Row]]:
    """A search function: bm25s's defaults on title and text, with stop words and Snowball stems."""

    def tokens(texts: list[str]) -> Any:
        stemmer = Stemmer.Stemmer("english")
        return bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, show_progress=False)

    model = bm25s.BM25()
    model.index(
        tokens([f"{r['title']} {r['abstract']} {r['text']}" for r in rows]), show_progress=False
    )
    return lambda text: [
        rows[n] for n in model.retrieve(tokens([text]), k=10, show_progress=False)[0][0]
    ]


def _judged(folder: Path) -> dict[str, float]:
    """nDCG@10 of bm25s and of each search mode, the modes as means over several seeds' trees."""
    queries = trec.read_queries(folder / "queries.jsonl")
    judgements = trec.read_judgements(folder / "qrels.txt")

    def mean_ndcg(rank: Callable[[str], list[str]]) -> float:
        return fmean(retrieval.ndcg(rank(text), judgements[id]) for id, text in queries.items())

    def ours(**options: Any) -> float:
        def rank(text: str) -> list[str]:
            results = library.search(text, **options)
            return [hit.source_id for hit in results.hits + results.near_misses]

        return mean_ndcg(rank)

    modes = {
        "`--any`": {"any": True},
        "`--any --scan 0.1`": {"any": True, "scan": 0.1},
        "Default: matches, then near misses": {},
    }
    with _empty_catalog() as library:
        library.add(folder / "docs.jsonl.gz", cluster=False)
        peer = _bm25s(list(library.export()))
        runs = []
        for seed in SEEDS:
            library.cluster(seed=seed)
            runs.append({mode: ours(**options) for mode, options in modes.items()})
    theirs = mean_ndcg(lambda text: [row["source_id"] for row in peer(text)])
    return {"bm25s": theirs} | {mode: fmean(run[mode] for run in runs) for mode in modes}


def _known_items(files: Sequence[Path]) -> list[float]:
    """How often a search for a whole title puts that title first: by default, `--any` and bm25s."""
    with _empty_catalog() as library:
        library.add(*files)
        rows = list(library.export())
        titles = [row["title"] for row in random.Random(0).sample(rows, _TITLES)]
        peer = _bm25s(rows)

        def ours(title: str, any: bool) -> bool:
            return [hit.title for hit in library.search(title, 1, any=any).hits] == [title]

        return [
            fmean(ours(title, any=False) for title in titles),
            fmean(ours(title, any=True) for title in titles),
            fmean(peer(title)[0]["title"] == title for title in titles),
        ]


def _curves(folder: Path) -> dict[str, list[Retrieval]]:
    curves = {}
    with _empty_catalog() as library:
        library.add(folder / "docs.jsonl.gz", cluster=False)
        for algorithm in PLOTTED:
            library.cluster(algorithm)
            curves[algorithm] = library.evaluate_search(
                folder / "queries.jsonl", folder / "qrels.txt"
            )
    return curves


def _plot(
    curves: Mapping[str, Mapping[str, list[Retrieval]]],
    scores: Mapping[str, Mapping[str, float]],
    path: Path,
) -> None:
    from matplotlib.figure import Figure

    from benchmarks.plotting import save

    measures = {
        "ndcg_at_10": "nDCG@10",
        "precision_at_10": "Precision@10",
        "recall_at_100": "Recall@100",
    }
    figure = Figure(figsize=(9, 5.4), layout="constrained")
    grid = figure.subplots(len(curves), len(measures), sharex=True)
    for row, (collection, by_algorithm) in zip(grid, curves.items(), strict=True):
        for axes, (measure, label) in zip(row, measures.items(), strict=True):
            for (algorithm, points), marker in zip(by_algorithm.items(), "os^", strict=True):
                figures = [getattr(point, measure) for point in points]
                axes.plot(
                    [point.scanned for point in points], figures, marker=marker, label=algorithm
                )
            axes.set(
                xscale="log", ylim=(0, 1.15 * axes.get_ylim()[1]), title=f"{collection}: {label}"
            )
            axes.set_xticks(retrieval.SCANS, [f"{scan:.0%}" for scan in retrieval.SCANS])
        row[0].axhline(
            scores[collection]["bm25s"], color="grey", linestyle=":", label="bm25s, all records"
        )
    grid[0, 0].legend(frameon=False)
    figure.supxlabel("Share of the records scanned")
    save(figure, path)


if __name__ == "__main__":
    main()
