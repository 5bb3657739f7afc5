"""Lists of strings packed into arrays, with binary search over sorted ones."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from catalog.support.arrays import Array, NamedArrays, offsets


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
