"""Operations on row vectors, sparse or dense, that several algorithms share."""

from typing import TypeAlias, TypeVar, cast

import numpy as np
from scipy import sparse

from catalog.support.arrays import Floats, Ints, offsets, spans

Matrix: TypeAlias = sparse.csr_array
Vectors: TypeAlias = Matrix | Floats
V = TypeVar("V", Matrix, Floats)
AnyVectors = TypeVar("AnyVectors", bound=Vectors | Ints)

_SVD_SAMPLE = 50_000
_OVERSAMPLING = 10
_ENTRIES_AT_ONCE = 4_000_000


def unit_rows(vectors: V) -> V:
    """Each row scaled to length 1. A row of zeros stays as it is."""
    if isinstance(vectors, np.ndarray):
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
        return np.asarray(vectors / np.where(lengths > 0, lengths, 1))
    lengths = np.sqrt(
        with_data(vectors, vectors.data**2) @ np.ones(vectors.shape[1], vectors.dtype)
    )
    lengths[lengths == 0] = 1
    return scaled_rows(vectors, 1 / lengths)


def scaled_rows(matrix: Matrix, factors: Floats) -> Matrix:
    return with_data(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def dense(vectors: Vectors) -> Floats:
    return vectors if isinstance(vectors, np.ndarray) else vectors.toarray()


def with_data(matrix: Matrix, data: Floats) -> Matrix:
    """A matrix with the same entries filled, but with other values."""
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def heaviest_terms(matrix: Matrix, count: int) -> Matrix:
    """Each row with only its `count` greatest entries, which must not be negative."""
    sizes = np.diff(matrix.indptr)
    rows = np.repeat(np.arange(len(sizes), dtype=np.int64), sizes)
    # The bits of a float that is not negative sort as the float does.
    keys = (rows << 32) - matrix.data.astype(np.float32).view(np.int32)
    wanted = np.minimum(sizes, count)
    # A plain sort is far quicker than a stable one, and leaves only the ties to be settled.
    lightest = np.sort(keys)[(matrix.indptr[:-1] + wanted - 1)[sizes > 0]]
    heavy = np.flatnonzero(keys <= np.repeat(lightest, sizes[sizes > 0]))
    order = heavy[np.argsort(keys[heavy], kind="stable")]
    kept = np.sort(order[spans(heavy.searchsorted(matrix.indptr[:-1]), wanted)])
    arrays = matrix.data[kept], matrix.indices[kept], offsets(wanted)
    return sparse.csr_array(arrays, shape=matrix.shape)


def document_frequencies(matrix: Matrix) -> Ints:
    """How many rows have an entry in each column. `np.bincount` would copy the entries whole."""
    counts = np.zeros(matrix.shape[1], np.intp)
    for block in np.array_split(matrix.indices, 1 + matrix.nnz // _ENTRIES_AT_ONCE):
        counts += np.bincount(block, minlength=len(counts))
    return counts


def presence(matrix: Matrix, count: int = 0) -> Matrix:
    """Each row as a set: ones for its `count` heaviest terms, or for all if that is 0."""
    kept = heaviest_terms(matrix, count) if count else matrix
    return with_data(kept, np.ones_like(kept.data))


def sample_rows(vectors: AnyVectors, count: int, rng: np.random.Generator) -> AnyVectors:
    """`count` rows at random, in order, or the very same vectors if there are no more."""
    if vectors.shape[0] <= count:
        return vectors
    return cast(AnyVectors, vectors[np.sort(rng.choice(vectors.shape[0], count, replace=False))])


def indicator(labels: Ints, count: int) -> Matrix:
    """Groups × rows: 1 where the row has the group's label. A negative label has no group."""
    rows = np.flatnonzero(labels >= 0).astype(np.int32)
    entries = np.ones(len(rows), np.float32), (labels[rows].astype(np.int32), rows)
    return sparse.csr_array(entries, shape=(count, len(labels)))


def group_sums(vectors: Vectors, labels: Ints, count: int) -> Floats:
    """Groups × columns, dense: the sum of each group's rows."""
    return dense(cast(Vectors, indicator(labels, count) @ vectors))


def truncated_svd(
    matrix: Matrix, dimensions: int, rng: np.random.Generator, rounds: int = 4
) -> tuple[Floats, Floats]:
    """The leading singular values, and their right vectors as columns × dimensions.

    Randomised (Halko, Martinsson and Tropp, 2011), and fitted on a sample of a large matrix.
    Fewer dimensions come back if the matrix has no more.
    """
    matrix = sample_rows(matrix, _SVD_SAMPLE, rng)
    width = min(dimensions + _OVERSAMPLING, *matrix.shape)
    if not matrix.nnz:
        return np.zeros(0, np.float32), np.zeros((matrix.shape[1], 0), np.float32)
    right = rng.random((matrix.shape[1], width), np.float32) - np.float32(0.5)
    for _ in range(rounds + 1):
        right = matrix.T @ _orthonormal(matrix @ right)
    squares, rotation = _eigen(right)
    values = np.sqrt(squares[:dimensions])
    return values, right @ (rotation[:, :dimensions] / values)


def random_directions(columns: int, dimensions: int, rng: np.random.Generator) -> Floats:
    """Columns × dimensions of √3 × (+1, 0, -1), at odds 1/6, 2/3, 1/6 (Achlioptas, 2001)."""
    faces = np.sqrt(np.float32(3)) * np.array([1, 0, 0, 0, 0, -1], np.float32)
    return np.asarray(faces[rng.integers(6, size=(columns, dimensions), dtype=np.uint8)])


def _orthonormal(columns: Floats) -> Floats:
    """A basis of the same span. Through the small Gram matrix it costs far less than QR."""
    squares, rotation = _eigen(columns)
    return columns @ (rotation / np.sqrt(squares))


def _eigen(columns: Floats) -> tuple[Floats, Floats]:
    """Eigenvalues and vectors of the Gram matrix, largest first, without rounding noise."""
    squares, rotation = np.linalg.eigh((columns.T @ columns).astype(np.float64))
    real = np.flatnonzero(squares > squares[-1] * 1e-7)[::-1]
    return squares[real].astype(np.float32), rotation[:, real].astype(np.float32)
