"""Facet values by record. Spellings that differ only in trivia are one value."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import count

import numpy as np

from catalog.arrays import Array, Ints, NamedArrays, Strings, offsets, spans
from catalog.index.words import words
from catalog.record import Record


@dataclass(frozen=True)
class Facet:
    name: str
    values: Callable[[Record], Sequence[str]]
    canonical: Callable[[str], str] = str

    def key(self, value: str) -> int:
        """A number that is the same for a value in every segment."""
        plain = " ".join(words(self.canonical(value))) or value
        return int.from_bytes(blake2b(plain.encode(), digest_size=8).digest())


def _natural_order(name: str) -> str:
    """ "Austen, Jane, 1775-1817" as "Jane Austen 1775-1817". Dates tell namesakes apart."""
    family, *rest = name.split(",")
    return " ".join([*rest[:1], family, *rest[1:]])


FACETS = {
    facet.name: facet
    for facet in (
        Facet("author", lambda record: record.authors, _natural_order),
        Facet("subject", lambda record: record.subjects),
        Facet("language", lambda record: record.languages),
        Facet("type", lambda record: (record.type,) if record.type else ()),
    )
}


class FacetWriter:
    def __init__(self, facet: Facet) -> None:
        self.facet = facet
        self._spellings: dict[str, int] = defaultdict(count().__next__)
        self._entries: list[int] = []
        self._counts: list[int] = []

    def extend(self, records: Iterable[Record]) -> None:
        for values in map(self.facet.values, records):
            self._entries += map(self._spellings.__getitem__, values)
            self._counts.append(len(values))

    def arrays(self) -> NamedArrays:
        """Values are numbered in the order of their keys, and shown in their usual spelling."""
        spellings = list(self._spellings)
        entries = np.array(self._entries, np.int64)
        all_keys = np.fromiter(map(self.facet.key, spellings), np.uint64, len(spellings))
        keys, value_of = np.unique(all_keys, return_inverse=True)

        uses = np.bincount(entries, minlength=len(spellings)).tolist()
        by_use = sorted(zip(uses, spellings, value_of.tolist(), strict=True))
        usual = {value: spelling for _, spelling, value in by_use}

        docs = np.repeat(np.arange(len(self._counts)), self._counts)
        docs, values = np.divmod(np.unique(docs << 32 | value_of[entries]), 1 << 32)
        name = f"facet.{self.facet.name}"
        yield f"{name}.keys", keys
        yield f"{name}.values", values.astype(np.int32)
        yield f"{name}.starts", offsets(np.bincount(docs, minlength=len(self._counts)))
        yield from Strings.pack(f"{name}.labels", (usual[value] for value in range(len(keys))))


class FacetColumn:
    """One facet of one segment. Document d has `values[starts[d]:starts[d + 1]]`."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self.keys = arrays[f"facet.{name}.keys"]
        self.values = arrays[f"facet.{name}.values"]
        self.starts = arrays[f"facet.{name}.starts"]
        self.labels = Strings(arrays, f"facet.{name}.labels")

    def count(self, docs: Ints) -> tuple[Ints, Ints]:
        """The values that these documents have, in order, and how many have each."""
        firsts = self.starts[docs]
        values = self.values[spans(firsts, self.starts[docs + 1] - firsts)]
        if len(values) * 8 < len(self.keys):
            return np.unique(values, return_counts=True)
        counts = np.bincount(values)
        present = counts.nonzero()[0]
        return present, counts[present]

    def find(self, key: int) -> int | None:
        value = int(self.keys.searchsorted(np.uint64(key)))
        return value if value < len(self.keys) and self.keys[value] == key else None

    def holders(self, key: int) -> Ints:
        """The documents that have the value with this key."""
        value = self.find(key)
        entries = np.flatnonzero(self.values == (-1 if value is None else value))
        return (self.starts.searchsorted(entries, "right") - 1).astype(np.int32)
