"""NumPy array types and helpers: offsets, ranges, counting, sorted look-ups and top k."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[np.integer[Any]]
"""An array of any integer type."""
Floats = NDArray[np.floating[Any]]
"""An array of any floating-point type."""
Mask = NDArray[np.bool_]
"""An array of booleans."""
NamedArrays = Iterator[tuple[str, Array]]


def offsets(lengths: Ints | Mask) -> Ints:
    """The cumulative sum with a leading zero, like the `indptr` of a CSR matrix."""
    result = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=result[1:])
    return result.astype(np.int32) if result[-1] < 2**31 else result


def joined_offsets(parts: Sequence[Ints]) -> Ints:
    """The offsets of the concatenation of several arrays, given the offsets of each."""
    return offsets(np.concatenate([np.diff(part) for part in parts]))


def row_batches(starts: Ints, entries: int) -> list[range]:
    """Split the rows into one or more ranges of about `entries` entries. `starts` are offsets."""
    cuts = starts[:-1].searchsorted(np.arange(entries, starts[-1], entries)).tolist()
    return [range(a, b) for a, b in pairwise(sorted({0, *cuts, len(starts) - 1}))] or [range(0)]


def concatenated_ranges(starts: Ints, lengths: Ints) -> Ints:
    """The concatenation of `arange(start, start + length)` for each start and length."""
    ends = lengths.cumsum(dtype=starts.dtype)
    shifts: Ints = starts - ends + lengths.astype(starts.dtype, copy=False)
    return shifts.repeat(lengths) + np.arange(ends[-1] if len(ends) else 0, dtype=starts.dtype)


def row_entries(starts: Ints, rows: Ints) -> Ints:
    """The indices of these rows' entries. Row r has the entries `starts[r]:starts[r + 1]`."""
    firsts = starts.take(rows).astype(np.intp)
    return concatenated_ranges(firsts, starts[1:].take(rows) - firsts)


def distinct(values: Ints) -> Ints:
    """The sorted distinct values. `np.unique` hashes, and is many times slower than this sort."""
    ordered = np.sort(values)
    return ordered[_is_first(ordered)]


def value_counts(values: Ints, limit: int) -> tuple[Ints, Ints]:
    """The distinct values, all of which are below `limit`, and how often each occurs."""
    if len(values) * 8 > limit:
        counts = np.bincount(values)
        present = counts.nonzero()[0]
        return present, counts[present]
    return run_lengths(np.sort(values))


def run_lengths(ordered: Ints) -> tuple[Ints, Ints]:
    """The distinct values of a sorted array, and how often each occurs."""
    bounds = _is_first(ordered, with_end=True).nonzero()[0]
    return ordered[bounds[:-1]], bounds[1:] - bounds[:-1]


def _is_first(ordered: Ints, with_end: bool = False) -> Mask:
    mask = np.ones(len(ordered) + with_end, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=mask[1 : len(ordered)])
    return mask


def group_by_key(keys: Ints, key_count: int) -> tuple[Ints, Ints]:
    """A counting sort: the indices ordered by key, and the offset of each key's group."""
    from scipy import sparse

    arrays = np.arange(len(keys), dtype=np.int32), keys, np.array([0, len(keys)], np.int32)
    by_key = sparse.csr_array(arrays, shape=(1, key_count)).tocsc()
    return by_key.data, by_key.indptr


def locate(haystack: Ints, needles: Ints) -> tuple[Mask, Ints]:
    """A mask of the needles that are in the sorted haystack, and their indices in it."""
    if not len(haystack):
        return np.zeros(len(needles), bool), needles[:0]
    indices = haystack.searchsorted(needles)
    found = haystack.take(indices, mode="clip") == needles
    return found, indices[found]


def top_k(scores: Array, count: int) -> Ints:
    """The indices of the `count` highest scores, best first. Ties go to the lower index."""
    if count <= 0:
        return np.zeros(0, np.intp)
    if len(scores) <= max(count, 200):
        return (-scores).argsort(kind="stable")[:count]
    threshold = np.partition(scores, -count)[-count]
    above = np.flatnonzero(scores > threshold)
    tied = np.flatnonzero(scores == threshold)[: count - len(above)]
    return np.concatenate([above[(-scores[above]).argsort(kind="stable")], tied])
