"""Splits a shard's text on white space, and numbers the distinct chunks.

`str.split` and a dict give the same in two or three times the time, since they make an object of
every chunk. Here the chunks are compared as numbers, and few are ever spelt out.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from catalog.index.segment import BREAK
from catalog.support.arrays import Array, Ints, even_runs, offsets

_END_OF_VALUE = b"\xff"
"""No UTF-8 text holds this byte."""
_OTHER_SPACES = [space for space in map(chr, range(0x80, 0x3001)) if space.isspace()]
_COMPARED = 16
"""Bytes, which make two numbers."""
_FIRST_BYTES = np.array([256**n - 1 for n in range(9)], np.uint64)
_SCATTER = np.uint64(0x9E3779B97F4A7C15)
"""2^64 over the golden ratio, for Knuth's multiplicative hash."""
_SLOT_BITS = 18
_BYTES_AT_ONCE = 100_000


@dataclass(frozen=True)
class Chunked:
    """The fields of one shard."""

    chunks: str
    """Each distinct one, with a space between them. The first is the break, and is empty."""
    numbers: Mapping[str, Ints]
    """Each field as numbers of chunks, with a break after each value."""
    value_counts: Mapping[str, Ints]
    """How many values each record has in the field."""

    @staticmethod
    def of(fields: Mapping[str, Sequence[Sequence[str]]]) -> "Chunked":
        """`fields` gives the values of each field, record by record."""
        numbering = _Numbering()
        numbers = {name: numbering.of_field(records) for name, records in fields.items()}
        counts = {name: np.fromiter(map(len, each), np.int32) for name, each in fields.items()}
        return Chunked(b" ".join([b"", *list(numbering.chunks)[1:]]).decode(), numbers, counts)


class _Numbering:
    """A dict of the chunks, behind a cache that NumPy can look up thousands of them in at once."""

    def __init__(self) -> None:
        self.chunks = defaultdict(count(BREAK + 1).__next__, {_END_OF_VALUE: BREAK})
        self._heads, self._tails = np.zeros((2, 2**_SLOT_BITS), np.uint64)
        self._numbers = np.zeros(2**_SLOT_BITS, np.int32)
        """Each slot has a chunk's first eight bytes, its next eight, and its number."""

    def of_field(self, records: Iterable[Sequence[str]]) -> Ints:
        values = list(map(_encoded, chain.from_iterable(records)))
        ends = offsets(np.fromiter(map(len, values), np.int64, len(values)))
        blocks = (values[run.start : run.stop] for run in even_runs(ends, _BYTES_AT_ONCE))
        return np.concatenate([self._of_values(block) for block in blocks])

    def _of_values(self, values: Sequence[bytes]) -> Ints:
        data = b" " + (b" %b " % _END_OF_VALUE).join([*values, b" " * _COMPARED])
        is_space = np.frombuffer(data, np.uint8) <= ord(" ")
        starts, ends = (np.flatnonzero(is_space[1:] != is_space[:-1]) + 1).reshape(-1, 2).T
        heads, tails = _eight_bytes(data, starts, ends), _eight_bytes(data, starts + 8, ends)
        slots = ((heads * _SCATTER + tails) * _SCATTER >> (64 - _SLOT_BITS)).view(np.int64)
        numbers = self._numbers.take(slots)

        is_cached = (self._heads.take(slots) == heads) & (self._tails.take(slots) == tails)
        missed = np.flatnonzero(~is_cached | (ends - starts >= _COMPARED))
        spelt = map(data.__getitem__, map(slice, starts[missed].tolist(), ends[missed].tolist()))
        numbers[missed] = np.fromiter(map(self.chunks.__getitem__, spelt), np.int32)
        for cache, own in (self._heads, heads), (self._tails, tails), (self._numbers, numbers):
            cache[slots[missed]] = own[missed]
        return numbers


def _encoded(value: str) -> bytes:
    """With no white space beyond ASCII."""
    if not value.isascii() and any(map(value.__contains__, _OTHER_SPACES)):
        value = " ".join(value.split())
    return value.encode()


def _eight_bytes(data: bytes, starts: Ints, ends: Ints) -> Array:
    """As a number: those from each start, with zeros for any at its end or beyond."""
    from_each_place: Array = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    return from_each_place[starts] & _FIRST_BYTES.take(ends - starts, mode="clip")
