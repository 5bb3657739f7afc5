"""Operations on sparse or dense row vectors: scaling, sampling, group sums and truncated SVD."""

from typing import TypeAlias, TypeVar, cast

import numpy as np
from scipy import sparse

from catalog.support.arrays import Floats, Ints, concatenated_ranges, offsets

Matrix: TypeAlias = sparse.csr_array
"""A sparse matrix in compressed rows, usually of float32."""
Vectors: TypeAlias = Matrix | Floats
"""Row vectors: a sparse matrix, or a dense two-dimensional array."""
V = TypeVar("V", Matrix, Floats)
AnyVectors = TypeVar("AnyVectors", bound=Vectors | Ints)

_SVD_SAMPLE = 50_000
_OVERSAMPLING = 10
_ENTRIES_AT_ONCE = 4_000_000


def unit_rows(vectors: V) -> V:
    """Scale each row to Euclidean length 1. A row of zeros stays as it is.

    Args:
        vectors: Rows × columns, sparse or dense.

    Returns:
        Rows × columns, sparse if `vectors` is.
    """
    if isinstance(vectors, np.ndarray):
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
        return np.asarray(vectors / np.where(lengths > 0, lengths, 1))
    lengths = np.sqrt(
        with_data(vectors, vectors.data**2) @ np.ones(vectors.shape[1], vectors.dtype)
    )
    lengths[lengths == 0] = 1
    return scaled_rows(vectors, 1 / lengths)


def scaled_rows(matrix: Matrix, factors: Floats) -> Matrix:
    """Multiply each row of a sparse matrix by its own factor.

    Args:
        matrix: Rows × columns.
        factors: One for each row.

    Returns:
        Rows × columns, sparse.
    """
    return with_data(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def dense(vectors: Vectors) -> Floats:
    """Convert row vectors to a NumPy array.

    Args:
        vectors: Rows × columns, sparse or dense.

    Returns:
        Rows × columns. An array that is already dense is not copied.
    """
    return vectors if isinstance(vectors, np.ndarray) else vectors.toarray()


def with_data(matrix: Matrix, data: Floats) -> Matrix:
    """Make a sparse matrix with the sparsity pattern of another and new values.

    Args:
        matrix: Rows × columns.
        data: One value for each stored entry, in the order of `matrix.data`.

    Returns:
        Rows × columns. It shares its index arrays with `matrix`, so copy it before changing them.
    """
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def heaviest_terms(matrix: Matrix, count: int) -> Matrix:
    """Keep only the greatest entries of each row. Of equal entries, the first stored are kept.

    Args:
        matrix: Rows × terms, with no negative entry.
        count: The most entries to keep in a row, at least 1.

    Returns:
        Rows × terms, sparse. The rows are not rescaled.
    """
    sizes = np.diff(matrix.indptr)
    rows = np.repeat(np.arange(len(sizes), dtype=np.int64), sizes)
    # The bits of a float that is not negative sort as the float does.
    keys = (rows << 32) - matrix.data.astype(np.float32).view(np.int32)
    wanted = np.minimum(sizes, count)
    # A plain sort is far quicker than a stable one, and leaves only the ties to be settled.
    lightest = np.sort(keys)[(matrix.indptr[:-1] + wanted - 1)[sizes > 0]]
    heavy = np.flatnonzero(keys <= np.repeat(lightest, sizes[sizes > 0]))
    order = heavy[np.argsort(keys[heavy], kind="stable")]
    kept = np.sort(order[concatenated_ranges(heavy.searchsorted(matrix.indptr[:-1]), wanted)])
    arrays = matrix.data[kept], matrix.indices[kept], offsets(wanted)
    return sparse.csr_array(arrays, shape=matrix.shape)


def document_frequencies(matrix: Matrix) -> Ints:
    """How many rows have an entry in each column. `np.bincount` would copy the entries whole."""
    counts = np.zeros(matrix.shape[1], np.intp)
    for block in np.array_split(matrix.indices, 1 + matrix.nnz // _ENTRIES_AT_ONCE):
        counts += np.bincount(block, minlength=len(counts))
    return counts


def presence(matrix: Matrix, count: int = 0) -> Matrix:
    """Binarise a sparse matrix, so that each row is a set of terms.

    Args:
        matrix: Rows × terms, with no negative entry.
        count: How many of each row's heaviest terms to keep. 0 keeps all.

    Returns:
        Rows × terms, sparse, with 1 for each term that is kept.
    """
    kept = heaviest_terms(matrix, count) if count else matrix
    return with_data(kept, np.ones_like(kept.data))


def sample_rows(vectors: AnyVectors, count: int, rng: np.random.Generator) -> AnyVectors:
    """Draw a random sample of rows, without replacement.

    Args:
        vectors: A sparse matrix or an array, sampled along its first axis.
        count: The size of the sample.
        rng: The random state.

    Returns:
        `count` rows in their original order, or `vectors` itself if it has no more than that.
    """
    if vectors.shape[0] <= count:
        return vectors
    return cast(AnyVectors, vectors[np.sort(rng.choice(vectors.shape[0], count, replace=False))])


def indicator(labels: Ints, count: int) -> Matrix:
    """Make the sparse one-hot matrix of a grouping.

    Args:
        labels: Each row's group, below `count`. A row with a negative label is in no group.
        count: The number of groups.

    Returns:
        Groups × rows, of float32: 1 where the row is in the group.
    """
    rows = np.flatnonzero(labels >= 0).astype(np.int32)
    entries = np.ones(len(rows), np.float32), (labels[rows].astype(np.int32), rows)
    return sparse.csr_array(entries, shape=(count, len(labels)))


def group_sums(vectors: Vectors, labels: Ints, count: int) -> Floats:
    """Sum the rows of each group. For a sparse result, use `indicator(labels, count) @ vectors`.

    Args:
        vectors: Rows × columns, sparse or dense.
        labels: Each row's group, below `count`. A row with a negative label is left out.
        count: The number of groups.

    Returns:
        Groups × columns, dense. An empty group is a row of zeros.
    """
    return dense(cast(Vectors, indicator(labels, count) @ vectors))


def truncated_svd(
    matrix: Matrix, dimensions: int, rng: np.random.Generator, rounds: int = 4
) -> tuple[Floats, Floats]:
    """Compute a randomised truncated SVD (Halko, Martinsson and Tropp, 2011).

    Args:
        matrix: Rows × columns. Above 50,000 rows, the SVD is that of a sample.
        dimensions: How many singular values to find. Fewer come back if the rank is lower.
        rng: The random state.
        rounds: Power iterations. More are slower and more accurate.

    Returns:
        The singular values, largest first, and their right vectors as columns × dimensions.
        `matrix @ right` projects the rows.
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
    """A random projection (Achlioptas, 2001), as columns × dimensions.

    Each entry is √3 × (+1, 0 or -1), with probabilities 1/6, 2/3 and 1/6.
    """
    values_by_roll = np.sqrt(np.float32(3)) * np.array([1, 0, 0, 0, 0, -1], np.float32)
    return np.asarray(values_by_roll[rng.integers(6, size=(columns, dimensions), dtype=np.uint8)])


def _orthonormal(columns: Floats) -> Floats:
    """An orthonormal basis of the columns. Through their Gram matrix it costs far less than QR."""
    squares, rotation = _eigen(columns)
    return columns @ (rotation / np.sqrt(squares))


def _eigen(columns: Floats) -> tuple[Floats, Floats]:
    """Eigenvalues and vectors of the Gram matrix, largest first, without rounding noise."""
    squares, rotation = np.linalg.eigh((columns.T @ columns).astype(np.float64))
    significant = np.flatnonzero(squares > squares[-1] * 1e-7)[::-1]
    return squares[significant].astype(np.float32), rotation[:, significant].astype(np.float32)
