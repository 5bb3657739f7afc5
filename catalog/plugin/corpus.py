"""The records to be grouped, as a term-document matrix."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from catalog.numerics.vectors import (
    Matrix,
    Vectors,
    document_frequencies,
    heaviest_terms,
    random_directions,
    sample_rows,
    truncated_svd,
    unit_rows,
)
from catalog.plugin.preparation import Preparation
from catalog.support.arrays import Floats, Ints
from catalog.support.progress import Progress, silent

_RECORDS_PER_REQUIRED_HOLDER = 300
_TINY = 10
_ROUGH_ROWS_PER_DIMENSION = 400
_ROWS_AT_ONCE = 50_000
_TOP_TERMS = 50
_RANDOM_DIMENSIONS = 600

A = TypeVar("A", Matrix, Floats)


@dataclass(frozen=True, eq=False)
class Collection:
    """All that is being clustered. Each corpus is some of its rows."""

    counts: Matrix
    terms: Sequence[str]
    texts: Callable[[Ints], Iterable[str]]
    cache: Path
    preparation: Preparation = field(default_factory=Preparation)


class _Pruned(NamedTuple):
    """Rows × the terms that are neither too rare nor too common to tell rows apart."""

    matrix: Matrix
    columns: Ints
    holders: Ints
    """How many rows hold each."""


@dataclass(frozen=True, eq=False)
class Corpus:
    """Read-only, and each part is made when it is first asked for."""

    collection: Collection
    rows: Ints
    """This corpus's rows, as rows of the whole collection."""
    report: Progress = silent

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def counts(self) -> Matrix:
        """Rows × terms: how often each term occurs, stop words aside."""
        return _read_only(self._pruned_counts().matrix)

    @property
    def columns(self) -> Ints:
        """This corpus's columns, as columns of the whole collection."""
        return self._weighted.columns

    @cached_property
    def terms(self) -> tuple[str, ...]:
        """Each column as a word, in its commonest spelling."""
        return tuple(self.collection.terms[column] for column in self.columns.tolist())

    @property
    def tfidf(self) -> Matrix:
        """Local weight × log(N / df), in rows of unit length. A row without terms is empty."""
        return self._weighted.matrix

    @cached_property
    def weights(self) -> Matrix:
        """`tfidf`, cut down to each row's heaviest terms if the user chose that reduction."""
        preparation = self.collection.preparation
        if preparation.reduction != "top":
            return self.tfidf
        heaviest = heaviest_terms(self.tfidf, preparation.dimensions or _TOP_TERMS)
        return _read_only(unit_rows(heaviest))

    @cached_property
    def filled(self) -> Ints:
        """The rows that have terms. There is nothing to group the others by."""
        return np.flatnonzero(np.diff(self.tfidf.indptr))

    def labels_of_all(self, labels: Ints) -> Ints:
        """A label for every row, given those of the `filled` rows. The others get -1."""
        of_all = np.full(len(self), -1)
        of_all[self.filled] = labels
        return of_all

    def reduced(self, dimensions: int = 100, *, rough: bool = False) -> Floats:
        """Rows × at most `dimensions`, dense and of unit length: `tfidf` by truncated SVD.

        A `rough` one takes under half the time. The user's settings come first: they may ask
        for random projection, or another width.
        """
        if (dimensions, rough) not in self._reductions:
            projected: Floats = self.tfidf @ self._directions(dimensions, rough)
            for block in np.array_split(projected, 1 + len(self) // _ROWS_AT_ONCE):
                block[:] = unit_rows(block)
            self._reductions[dimensions, rough] = _read_only(projected)
        return self._reductions[dimensions, rough]

    def forget(self) -> None:
        """Free the memory of the matrices. They are made again if they are asked for."""
        for name in ("counts", "weights", "_weighted", "_reductions"):
            vars(self).pop(name, None)

    def vectors(self, dimensions: int = 100, *, rough: bool = False) -> Vectors:
        """`reduced` or `weights`, as the user chose: for an algorithm that can take either."""
        is_dense = self.collection.preparation.reduction in ("svd", "random")
        return self.reduced(dimensions, rough=rough) if is_dense else self.weights

    def texts(self) -> list[str]:
        """Each row's public title, headings, abstract and full text."""
        return list(self.collection.texts(self.rows))

    @property
    def cache(self) -> Path:
        """A folder that is this algorithm's own, and lasts from one run to the next."""
        self.collection.cache.mkdir(parents=True, exist_ok=True)
        return self.collection.cache

    def progress(self, stage: str, done: float | None = None) -> None:
        """Tell the user what a slow step is doing, and what share of it is done."""
        self.report(stage, done)

    def subset(self, rows: Ints) -> "Corpus":
        """Some of these rows, with their stop words and weights worked out afresh."""
        return replace(self, rows=self.rows[rows])

    @cached_property
    def _reductions(self) -> dict[tuple[int, bool], Floats]:
        return {}

    def _directions(self, dimensions: int, rough: bool) -> Floats:
        """Terms × dimensions. They have their own chance, so that they can be kept."""
        preparation, rng = self.collection.preparation, np.random.default_rng(0)
        if preparation.reduction == "random":
            width = preparation.dimensions or _RANDOM_DIMENSIONS
            return random_directions(len(self.columns), width, rng)
        if preparation.reduction == "svd":
            dimensions = preparation.dimensions or dimensions
        if rough:
            sample = sample_rows(self.tfidf, _ROUGH_ROWS_PER_DIMENSION * dimensions, rng)
            return truncated_svd(sample, dimensions, rng, rounds=1)[1]
        return truncated_svd(self.tfidf, dimensions, rng)[1]

    @cached_property
    def _weighted(self) -> _Pruned:
        """The counts are not kept, since most algorithms never ask for them."""
        counts, columns, holders = self._pruned_counts()
        # The half keeps a term that every row holds from weighing nothing.
        idf = np.log((len(self) + 0.5) / holders).astype(np.float32)
        counts.data = _LOCAL_WEIGHTS[self.collection.preparation.local_weight](counts.data)
        counts.data *= idf[counts.indices]
        return _Pruned(_read_only(unit_rows(counts)), columns, holders)

    def _pruned_counts(self) -> _Pruned:
        """A fresh copy, which the caller may change."""
        counts = self.collection.counts
        if not np.array_equal(self.rows, np.arange(counts.shape[0])):
            counts = counts[self.rows]
        holders = document_frequencies(counts)
        preparation = self.collection.preparation
        fewest = min(preparation.min_records, 2 + len(self) // _RECORDS_PER_REQUIRED_HOLDER)
        wanted = (holders >= fewest) & (holders <= preparation.max_share * len(self))
        if len(self) < _TINY or not wanted.any():
            wanted = holders > 0
        columns = np.flatnonzero(wanted)
        return _Pruned(counts[:, columns], columns, holders[columns])


_LOCAL_WEIGHTS: dict[str, Callable[[Floats], Floats]] = {
    "tf": lambda tf: tf,
    "log": np.log1p,
    "inverse": lambda tf: 1 - 1 / (1 + tf),
}


def _read_only(vectors: A) -> A:
    if isinstance(vectors, np.ndarray):
        vectors.flags.writeable = False
    else:
        # SciPy would otherwise try to sort the entries in place, on first use.
        vectors.sum_duplicates()
        for array in (vectors.data, vectors.indices, vectors.indptr):
            array.flags.writeable = False
    return vectors
