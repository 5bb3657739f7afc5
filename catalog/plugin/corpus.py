"""`Corpus`: the records that an algorithm clusters, as term counts, tf-idf and reduced vectors."""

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

_ROWS_PER_MIN_DOC_FREQ = 300
"""The minimum document frequency starts at 2, and rises by 1 for each so many rows."""
_MIN_ROWS_TO_PRUNE = 10
_ROUGH_ROWS_PER_DIMENSION = 400
_ROWS_AT_ONCE = 50_000
_TOP_TERMS = 50
_RANDOM_DIMENSIONS = 600

A = TypeVar("A", Matrix, Floats)


@dataclass(frozen=True, eq=False)
class Collection:
    """The term counts of all the records being clustered. A `Corpus` is a subset of its rows."""

    counts: Matrix
    terms: Sequence[str]
    texts: Callable[[Ints], Iterable[str]]
    cache: Path
    preparation: Preparation = field(default_factory=Preparation)


class _PrunedTerms(NamedTuple):
    """A matrix without its too rare and too common terms, and each kept term's column and df."""

    matrix: Matrix
    columns: Ints
    doc_freq: Ints


@dataclass(frozen=True, eq=False)
class Corpus:
    """The records that `Algorithm.split` is to group: a row for each, and a column for each term.

    It is read-only, and each matrix is computed on first use. `len(corpus)` is the number of rows.
    The catalog makes it, and terms are pruned and weighted for these rows alone.

    Attributes:
        collection: The counts of all the records being clustered, and the user's `Preparation`.
        rows: Each row's number in the collection. `Cluster.members` does not use these numbers.
        report: The callback behind `progress`.
    """

    collection: Collection
    rows: Ints
    report: Progress = silent

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def counts(self) -> Matrix:
        """Rows × terms, sparse: how often each term occurs, stop words aside."""
        return _read_only(self._pruned_counts().matrix)

    @property
    def columns(self) -> Ints:
        """Each column's number in the whole collection."""
        return self._weighted.columns

    @cached_property
    def terms(self) -> tuple[str, ...]:
        """Each column as a word, in its commonest spelling."""
        return tuple(self.collection.terms[column] for column in self.columns.tolist())

    @property
    def tfidf(self) -> Matrix:
        """Rows × terms, sparse: local weight × log(N / df). A row has unit length, or is empty."""
        return self._weighted.matrix

    @cached_property
    def weights(self) -> Matrix:
        """Rows × terms: `tfidf`, cut to each row's heaviest terms if the `reduction` is "top"."""
        preparation = self.collection.preparation
        if preparation.reduction != "top":
            return self.tfidf
        heaviest = heaviest_terms(self.tfidf, preparation.dimensions or _TOP_TERMS)
        return _read_only(unit_rows(heaviest))

    @cached_property
    def filled(self) -> Ints:
        """The numbers of the rows that have terms. There is nothing to group the others by."""
        return np.flatnonzero(np.diff(self.tfidf.indptr))

    def labels_of_all(self, labels: Ints) -> Ints:
        """Spread the cluster labels of the `filled` rows over all rows.

        Args:
            labels: One for each row in `filled`.

        Returns:
            One label for each row of the corpus, with -1 for a row without terms.
        """
        all_labels = np.full(len(self), -1)
        all_labels[self.filled] = labels
        return all_labels

    def reduced(self, dimensions: int = 100, *, rough: bool = False) -> Floats:
        """Reduce `tfidf` by truncated SVD, or by random projection if the user chose that.

        Args:
            dimensions: The most dimensions. A `dimensions` that the user set for the SVD
                overrides it, and random projection ignores it.
            rough: Whether to approximate the SVD more coarsely, in under half the time.

        Returns:
            Rows × dimensions, dense. A row has unit length, or is zeros if it has no terms.
        """
        if (dimensions, rough) not in self._reductions:
            projected: Floats = self.tfidf @ self._directions(dimensions, rough)
            for block in np.array_split(projected, 1 + len(self) // _ROWS_AT_ONCE):
                block[:] = unit_rows(block)
            self._reductions[dimensions, rough] = _read_only(projected)
        return self._reductions[dimensions, rough]

    def forget(self) -> None:
        """Free the cached matrices. They are computed again on their next use."""
        for name in ("counts", "weights", "_weighted", "_reductions"):
            vars(self).pop(name, None)

    def vectors(self, dimensions: int = 100, *, rough: bool = False) -> Vectors:
        """Give the rows in the form that the user chose, for an algorithm that can take either.

        Args:
            dimensions: As for `reduced`.
            rough: As for `reduced`.

        Returns:
            `reduced` (dense, rows × dimensions) if the `reduction` setting is "svd" or "random",
            and else `weights` (sparse, rows × terms).
        """
        is_dense = self.collection.preparation.reduction in ("svd", "random")
        return self.reduced(dimensions, rough=rough) if is_dense else self.weights

    def texts(self) -> list[str]:
        """Read the records' text from the store.

        Returns:
            For each row, its public title, subject headings, abstract and full text as one string.
        """
        return list(self.collection.texts(self.rows))

    @property
    def cache(self) -> Path:
        """A folder for this algorithm alone, which lasts from one run to the next."""
        self.collection.cache.mkdir(parents=True, exist_ok=True)
        return self.collection.cache

    def progress(self, stage: str, done: float | None = None) -> None:
        """Show the user the progress of a slow step.

        Args:
            stage: What the step is doing, such as "Embedding records".
            done: The share that is done, from 0 to 1, or None if that is unknown.
        """
        self.report(stage, done)

    def subset(self, rows: Ints) -> "Corpus":
        """Make a corpus of some of the rows, with its terms pruned and weighted afresh.

        Args:
            rows: Row numbers of this corpus.

        Returns:
            A corpus of those rows, numbered from 0. Its columns may differ from this one's.
        """
        return replace(self, rows=self.rows[rows])

    @cached_property
    def _reductions(self) -> dict[tuple[int, bool], Floats]:
        return {}

    def _directions(self, dimensions: int, rough: bool) -> Floats:
        """The projection, as terms × dimensions. It uses a fixed seed, so it can be cached."""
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
    def _weighted(self) -> _PrunedTerms:
        """The tf-idf matrix. The counts are not kept, since most algorithms never ask for them."""
        counts, columns, doc_freq = self._pruned_counts()
        # The half keeps a term that is in every row from weighing nothing.
        idf = np.log((len(self) + 0.5) / doc_freq).astype(np.float32)
        counts.data = _LOCAL_WEIGHTS[self.collection.preparation.local_weight](counts.data)
        counts.data *= idf[counts.indices]
        return _PrunedTerms(_read_only(unit_rows(counts)), columns, doc_freq)

    def _pruned_counts(self) -> _PrunedTerms:
        """The pruned counts as a fresh copy, which the caller may change."""
        counts = self.collection.counts
        if not np.array_equal(self.rows, np.arange(counts.shape[0])):
            counts = counts[self.rows]
        doc_freq = document_frequencies(counts)
        preparation = self.collection.preparation
        min_doc_freq = min(preparation.min_records, 2 + len(self) // _ROWS_PER_MIN_DOC_FREQ)
        wanted = (doc_freq >= min_doc_freq) & (doc_freq <= preparation.max_share * len(self))
        if len(self) < _MIN_ROWS_TO_PRUNE or not wanted.any():
            wanted = doc_freq > 0
        columns = np.flatnonzero(wanted)
        return _PrunedTerms(counts[:, columns], columns, doc_freq[columns])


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
