"""Loads the public test corpora into temporary catalogs, and gives their `Corpus` and classes."""

import argparse
import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from catalog import Catalog
from catalog.model.record import Record
from catalog.plugin import Corpus, Preparation
from catalog.reader import Reader
from catalog.store import records
from catalog.support.arrays import Ints
from catalog.support.progress import silent
from catalog.topics.building.builder import BuildContext

Row = dict[str, Any]


@dataclass(frozen=True)
class Source:
    path: str
    """Inside the data folder."""
    label: Callable[[Record], str] = lambda record: record.columns["label"]
    """A record's class. It must come from a field that algorithms do not see."""
    rewrite: Callable[[Iterable[Row]], Iterable[Row]] | None = None
    """Makes another corpus out of the exported records."""


def _first_words(rows: Iterable[Row]) -> Iterable[Row]:
    return (_labelled(row, text=" ".join(row["text"].split()[:30])) for row in rows)


def _first_thousand(rows: Iterable[Row]) -> Iterable[Row]:
    """A random sample, since the files are shuffled."""
    return [_labelled(row, text=row["text"]) for row in islice(rows, 1000)]


def _uneven(rows: Iterable[Row]) -> Iterable[Row]:
    """Every other class, each with 65% as many records as the one before: from 799 down to 20."""
    by_class = defaultdict(list)
    for row in rows:
        by_class[row["columns"]["label"]].append(_labelled(row, text=row["text"]))
    kept = sorted(by_class)[::2]
    return (row for n, label in enumerate(kept) for row in by_class[label][: int(1000 * 0.65**n)])


def _labelled(row: Row, **fields: str) -> Row:
    label = row["columns"].get("label") or row["call_number"][:1]
    return {"id": row["source_id"], "title": row["title"], "label": label, **fields}


def _classed_books(rows: Iterable[Row], *fields: str) -> Iterable[Row]:
    """The books that have a call number, without the subject headings that would give it away."""
    return (_labelled(row, **{f: row[f] for f in fields}) for row in rows if row["call_number"])


CACHE = Path(tempfile.gettempdir(), "catalog-benchmark-cache")
"""The algorithms' cache folder. It outlasts a run: embedding the corpora takes ten minutes."""

SOURCES = {
    "20newsgroups": Source("labelled/20newsgroups.jsonl.gz"),
    "reuters": Source("labelled/reuters.jsonl.gz"),
    "stackoverflow": Source("labelled/stackoverflow.jsonl.gz"),
    "adi": Source("retrieval/adi/docs.jsonl.gz"),
    "cranfield": Source("retrieval/cranfield/docs.jsonl.gz"),
    "books": Source("large/books.csv.xz", lambda record: record.call_number[:1]),
    "30 words a post": Source("labelled/20newsgroups.jsonl.gz", rewrite=_first_words),
    "uneven groups": Source("labelled/20newsgroups.jsonl.gz", rewrite=_uneven),
    "1,000 questions": Source("labelled/stackoverflow.jsonl.gz", rewrite=_first_thousand),
    "book summaries": Source("large/books.csv.xz", rewrite=lambda r: _classed_books(r, "abstract")),
    "book titles": Source("large/books.csv.xz", rewrite=_classed_books),
}


@dataclass(frozen=True)
class Dataset:
    """A catalog that holds one corpus."""

    name: str
    library: Catalog
    reader: Reader

    def corpus(self, preparation: Preparation | None = None) -> Corpus:
        """The corpus that the catalog would give an algorithm, with no matrix computed yet."""
        return self._build_context.corpus(preparation or Preparation(), "benchmark", silent)[1]

    def classes(self, preparation: Preparation | None = None) -> Ints:
        """The class of each row of `corpus`, whose order depends on the preparation."""
        terms, _ = self._build_context.corpus(preparation or Preparation(), "benchmark", silent)
        return self._class_of_doc[terms.docs]

    @cached_property
    def _class_of_doc(self) -> Ints:
        found = records.fetch(self.reader.db, self._build_context.segment.numbers.tolist())
        return np.unique(list(map(SOURCES[self.name].label, found)), return_inverse=True)[1]

    @cached_property
    def _build_context(self) -> BuildContext:
        fetch = partial(records.fetch_public, self.reader.db, self.reader.settings.public)
        (segment,) = self.reader.snapshot.index.segments
        return BuildContext(segment, fetch, (), CACHE)


@contextmanager
def load_dataset(name: str, data: Path) -> Iterator[Dataset]:
    """The corpus in a catalog of its own, indexed but not clustered, and deleted afterwards."""
    with tempfile.TemporaryDirectory() as folder, Catalog(folder) as library:
        source = SOURCES[name]
        if source.rewrite:
            with tempfile.TemporaryDirectory() as other, Catalog(other) as original:
                original.add(data / source.path, cluster=False)
                library.add(source.rewrite(original.export()), cluster=False)
        else:
            library.add(data / source.path, cluster=False)
        with library.reading() as reader:
            yield Dataset(name, library, reader)


def uncached(corpus: Corpus) -> Corpus:
    """A copy of the corpus with only tf-idf computed, so that timed runs share no SVD."""
    fresh = replace(corpus)
    _ = fresh.tfidf
    return fresh


def add_data_option(parser: argparse.ArgumentParser) -> None:
    folder = os.environ.get("CATALOG_TEST_DATA")
    parser.add_argument(
        "--data",
        type=Path,
        default=folder,
        required=not folder,
        help="the folder of corpora (default: $CATALOG_TEST_DATA)",
    )
