"""Splits a shard's text at white space into *chunks*, and numbers the distinct ones.

`str.split` and a dict give the same in two or three times the time, since they make an object of
every chunk. Here chunks are compared as integers, and only cache misses become objects.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from catalog.index.segment import BREAK
from catalog.support.arrays import Array, Ints, offsets, row_batches

_END_OF_VALUE = b"\xff"
"""No UTF-8 text holds this byte."""
_OTHER_SPACES = [space for space in map(chr, range(0x80, 0x3001)) if space.isspace()]
_BYTES_COMPARED = 16
"""A chunk's first 16 bytes are compared as two 64-bit integers. Longer chunks bypass the cache."""
_BYTE_MASKS = np.array([256**n - 1 for n in range(9)], np.uint64)
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
"""2^64 over the golden ratio, for Knuth's multiplicative hash."""
_SLOT_BITS = 18
_BYTES_AT_ONCE = 100_000


@dataclass(frozen=True)
class ChunkedText:
    """The text of one shard's fields, as sequences of chunk numbers."""

    chunks: str
    """The distinct chunks, joined by spaces. The first is the break, and is empty."""
    numbers: Mapping[str, Ints]
    """Each field as numbers of chunks, with a break after each value."""
    value_counts: Mapping[str, Ints]
    """How many values each record has in the field."""

    @staticmethod
    def of(fields: Mapping[str, Sequence[Sequence[str]]]) -> "ChunkedText":
        """`fields` gives the values of each field, record by record."""
        numbering = _ChunkNumbering()
        numbers = {name: numbering.of_field(records) for name, records in fields.items()}
        counts = {name: np.fromiter(map(len, each), np.int32) for name, each in fields.items()}
        return ChunkedText(b" ".join([b"", *list(numbering.chunks)[1:]]).decode(), numbers, counts)


class _ChunkNumbering:
    """A dict of chunk numbers, behind a direct-mapped cache that NumPy probes in bulk."""

    def __init__(self) -> None:
        self.chunks = defaultdict(count(BREAK + 1).__next__, {_END_OF_VALUE: BREAK})
        self._heads, self._tails = np.zeros((2, 2**_SLOT_BITS), np.uint64)
        self._numbers = np.zeros(2**_SLOT_BITS, np.int32)
        """Each slot has a chunk's first eight bytes, its next eight, and its number."""

    def of_field(self, records: Iterable[Sequence[str]]) -> Ints:
        values = list(map(_encoded, chain.from_iterable(records)))
        ends = offsets(np.fromiter(map(len, values), np.int64, len(values)))
        blocks = (values[run.start : run.stop] for run in row_batches(ends, _BYTES_AT_ONCE))
        return np.concatenate([self._of_values(block) for block in blocks])

    def _of_values(self, values: Sequence[bytes]) -> Ints:
        data = b" " + (b" %b " % _END_OF_VALUE).join([*values, b" " * _BYTES_COMPARED])
        is_space = np.frombuffer(data, np.uint8) <= ord(" ")
        starts, ends = (np.flatnonzero(is_space[1:] != is_space[:-1]) + 1).reshape(-1, 2).T
        heads, tails = _eight_bytes(data, starts, ends), _eight_bytes(data, starts + 8, ends)
        hashes = (heads * _HASH_MULTIPLIER + tails) * _HASH_MULTIPLIER
        slots = (hashes >> (64 - _SLOT_BITS)).view(np.int64)
        numbers = self._numbers.take(slots)

        is_cached = (self._heads.take(slots) == heads) & (self._tails.take(slots) == tails)
        missed = np.flatnonzero(~is_cached | (ends - starts >= _BYTES_COMPARED))
        slices = map(slice, starts[missed].tolist(), ends[missed].tolist())
        missed_chunks = map(data.__getitem__, slices)
        numbers[missed] = np.fromiter(map(self.chunks.__getitem__, missed_chunks), np.int32)
        for cache, computed in (self._heads, heads), (self._tails, tails), (self._numbers, numbers):
            cache[slots[missed]] = computed[missed]
        return numbers


def _encoded(value: str) -> bytes:
    """The value in UTF-8, with any non-ASCII white space replaced by spaces."""
    if not value.isascii() and any(map(value.__contains__, _OTHER_SPACES)):
        value = " ".join(value.split())
    return value.encode()


def _eight_bytes(data: bytes, starts: Ints, ends: Ints) -> Array:
    """The eight bytes from each start as one integer, with those from its end onwards zeroed."""
    windows: Array = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    return windows[starts] & _BYTE_MASKS.take(ends - starts, mode="clip")
