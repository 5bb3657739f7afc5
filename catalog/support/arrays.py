"""NumPy helpers: a memory-mapped file of named arrays, string tables, and offset arithmetic.

An array file never changes. It holds the arrays' bytes, each aligned, then a JSON directory, the
directory's length, and a CRC-32 of all that. One file means one descriptor, and a reader that has
opened it survives its deletion. The checksum is computed while writing, and is part of the file,
so every link or copy has it.
"""

import json
import mmap
import os
import shutil
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from zlib_ng.zlib_ng import crc32

Array = NDArray[Any]
Ints = NDArray[np.integer[Any]]
"""An array of any integer type."""
Floats = NDArray[np.floating[Any]]
"""An array of any floating-point type."""
Mask = NDArray[np.bool_]
"""An array of booleans."""
NamedArrays = Iterator[tuple[str, Array]]

_ALIGNMENT = 64
_CHECKSUM_SIZE = 4
_READ_BUFFER_BYTES = 2**18


def save_arrays(path: Path, arrays: Iterable[tuple[str, Array]]) -> None:
    """Write an array file, holding only one array in memory at a time.

    Consecutive arrays with the same name are concatenated, with the dtype of the first.
    """
    directory: dict[str, list[Any]] = {}
    checksum = 0
    with path.open("xb") as file:

        def write(data: bytes | memoryview) -> None:
            nonlocal checksum
            checksum = crc32(data, checksum)
            file.write(data)

        for name, array in arrays:
            if name not in directory:
                write(bytes(-file.tell() % _ALIGNMENT))
                directory[name] = [array.dtype.str, 0, file.tell()]
            assert name == next(reversed(directory))
            directory[name][1] += len(array)
            write(np.ascontiguousarray(array, directory[name][0]).data)
            del array
        listing = json.dumps(directory).encode()
        write(listing + len(listing).to_bytes(8))
        file.write(checksum.to_bytes(_CHECKSUM_SIZE))


def load_arrays(path: Path) -> dict[str, Array]:
    """Memory-map an array file, without verifying its checksum.

    Raises `OSError` or `ValueError` if the file is missing or truncated.
    """
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    end = -8 - _CHECKSUM_SIZE
    directory = json.loads(data[end - int.from_bytes(data[end : end + 8]) : end])
    return {name: np.frombuffer(data, *entry) for name, entry in directory.items()}


def stored_checksum(path: Path) -> int:
    """The checksum that `save_arrays` wrote."""
    with path.open("rb") as file:
        file.seek(-_CHECKSUM_SIZE, os.SEEK_END)
        return int.from_bytes(file.read())


def actual_checksum(path: Path) -> int:
    """The checksum recomputed from the file's content. A bad disk raises `OSError`."""
    checksum, left = 0, path.stat().st_size - _CHECKSUM_SIZE
    buffer = memoryview(bytearray(_READ_BUFFER_BYTES))
    with path.open("rb") as file:
        while left > 0 and (size := file.readinto(buffer[:left])):
            checksum, left = crc32(buffer[:size], checksum), left - size
    return checksum


def link_or_copy(source: Path, folder: Path) -> None:
    """Hard-link an immutable file into a folder, or copy it if the file system cannot link."""
    try:
        os.link(source, folder / source.name)
    except OSError:
        shutil.copyfile(source, folder / source.name)


class Strings:
    """A list of strings, stored as UTF-8 bytes and their offsets."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self.data, self.offsets = arrays[f"{name}.bytes"], arrays[f"{name}.offsets"]
        # A memoryview is sliced and indexed several times faster than an array.
        self._data, self._offsets = self.data.data, self.offsets.data

    @staticmethod
    def pack(name: str, strings: Iterable[str]) -> NamedArrays:
        return _packed(name, list(map(str.encode, strings)))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, number: int) -> str:
        return str(self._data[self._offsets[number] : self._offsets[number + 1]], "utf-8")

    def __iter__(self) -> Iterator[str]:
        data = self.data.tobytes()
        return (data[start:end].decode() for start, end in pairwise(self._offsets))


class ComparableStrings(Strings):
    """Strings that also store their first eight bytes as integers, so NumPy can compare them."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        super().__init__(arrays, name)
        self.prefixes = arrays[f"{name}.prefixes"]
        self._prefixes = self.prefixes.data

    @staticmethod
    def pack(name: str, strings: Iterable[str]) -> NamedArrays:
        encoded = list(map(str.encode, strings))
        yield from _packed(name, encoded)
        yield f"{name}.prefixes", np.array(encoded, "S8").view(">u8").astype(np.uint64)


class SortedStrings(ComparableStrings):
    """Strings in ascending order, with lookup by binary search."""

    def position(self, string: str) -> int:
        """The index of the string, or its insertion point, as `bisect_left` gives it."""
        prefix = int.from_bytes(string.encode()[:8].ljust(8, b"\0"))
        low = bisect_left(self._prefixes, prefix)
        return bisect_left(self, string, low, bisect_left(self._prefixes, prefix + 1, low))

    def find(self, string: str) -> int | None:
        position = self.position(string)
        return position if position < len(self) and self[position] == string else None

    def starting_with(self, prefix: str) -> range:
        return range(self.position(prefix), self.position(prefix + "\U0010ffff"))


def _packed(name: str, encoded: Sequence[bytes]) -> NamedArrays:
    yield f"{name}.bytes", np.frombuffer(b"".join(encoded), np.uint8)
    yield f"{name}.offsets", offsets(np.fromiter(map(len, encoded), np.int64, len(encoded)))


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
