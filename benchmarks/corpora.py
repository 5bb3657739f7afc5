"""The public corpora, loaded as a user would load them and read as an algorithm would see them."""

import argparse
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from catalog import Catalog
from catalog.arrays import Ints
from catalog.plugin import Corpus, Preparation
from catalog.progress import silent
from catalog.reader import Reader
from catalog.record import Record
from catalog.store import records
from catalog.topics.building import Materials


@dataclass(frozen=True)
class Source:
    path: str
    """Inside the data folder."""
    label: Callable[[Record], str] = lambda record: record.columns["label"]
    """A record's class. It must come from a field that algorithms do not see."""


SOURCES = {
    "20newsgroups": Source("labelled/20newsgroups.jsonl.gz"),
    "reuters": Source("labelled/reuters.jsonl.gz"),
    "stackoverflow": Source("labelled/stackoverflow.jsonl.gz"),
    "adi": Source("retrieval/adi/docs.jsonl.gz"),
    "cranfield": Source("retrieval/cranfield/docs.jsonl.gz"),
    "books": Source("large/books.csv.xz", lambda record: record.call_number[:1]),
}


@dataclass(frozen=True)
class Dataset:
    """A catalog that holds one corpus."""

    name: str
    library: Catalog
    reader: Reader

    def corpus(self, preparation: Preparation | None = None) -> Corpus:
        """What the catalog would hand an algorithm, with nothing yet worked out."""
        return self._materials.corpus(preparation or Preparation(), "benchmark", silent)[1]

    def classes(self, preparation: Preparation | None = None) -> Ints:
        """The class of each row of `corpus`, whose order depends on the preparation."""
        terms, _ = self._materials.corpus(preparation or Preparation(), "benchmark", silent)
        return self._class_of_doc[terms.docs]

    @cached_property
    def _class_of_doc(self) -> Ints:
        found = records.fetch(self.reader.db, self._materials.segment.numbers.tolist())
        return np.unique(list(map(SOURCES[self.name].label, found)), return_inverse=True)[1]

    @cached_property
    def _materials(self) -> Materials:
        def fetch(numbers: Sequence[int]) -> Iterator[Record]:
            return map(self.reader.settings.public.view, records.fetch(self.reader.db, numbers))

        (segment,) = self.reader.snapshot.index.segments
        return Materials(segment, fetch, (), self.library.instance.cache)


@contextmanager
def loaded(name: str, data: Path) -> Iterator[Dataset]:
    """The corpus in a catalog of its own, indexed but not clustered, and deleted afterwards."""
    with tempfile.TemporaryDirectory() as folder, Catalog(folder) as library:
        library.add(data / SOURCES[name].path, cluster=False)
        with library.reading() as reader:
            yield Dataset(name, library, reader)


def afresh(corpus: Corpus) -> Corpus:
    """The same corpus with only its weights made, so that no timed run gains from an earlier."""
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
