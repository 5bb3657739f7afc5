"""Facet values by record. Spellings that differ only in trivia are one value."""

from collections.abc import Mapping
from hashlib import blake2b

import numpy as np

from catalog.analysis.words import words
from catalog.model.fields import Facet
from catalog.support.arrays import (
    Array,
    Ints,
    Mask,
    SortedStrings,
    Strings,
    entries_of,
    locate,
    tally,
)

_MANY = 20_000
_HOLDERS_PER_ENTRY = 8
"""Looking up a holder in a mask is this much cheaper than gathering and counting an entry."""
_HOLDERS_PER_VALUE = 1500


def facet_key(facet: Facet, value: str) -> int:
    """A hash that is the same for all spellings of a value, in every segment."""
    plain = " ".join(words(facet.canonical(value))) or value
    return int.from_bytes(blake2b(plain.encode(errors="replace"), digest_size=8).digest())


class FacetColumn:
    """One facet of one segment. Document d has `values[starts[d]:starts[d + 1]]`."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self.keys = arrays[f"facet.{name}.keys"]
        self.values = arrays[f"facet.{name}.values"]
        self.starts = arrays[f"facet.{name}.starts"]
        self.labels = Strings(arrays, f"facet.{name}.labels")
        self.filed = arrays[f"facet.{name}.filed"]
        """The values from A to Z."""
        self.filing_keys = SortedStrings(arrays, f"facet.{name}.filing_keys")
        self._holders = arrays[f"facet.{name}.holders"]
        self._holder_starts = arrays[f"facet.{name}.holders.starts"]
        self._by_use = arrays[f"facet.{name}.by_use"]

    def count(self, docs: Ints) -> tuple[Ints, Ints]:
        """The values that these documents have, in order, and how many have each."""
        return tally(self.values.take(entries_of(self.starts, docs)), len(self.keys))

    def count_commonest(self, docs: Ints, limit: int, also: Ints) -> tuple[Ints, Ints]:
        """As `count`, but sure to have only the `limit` commonest values and those keyed `also`.

        For many documents, values are tried from the most used down, until none that is left
        could be among the commonest. That is given up once it costs as much as counting all.
        """
        if len(docs) < _MANY:
            return self.count(docs)
        is_counted = np.zeros(len(self.starts), bool)
        is_counted[docs] = True
        budget = _HOLDERS_PER_ENTRY * len(docs) * len(self.values) / len(self.starts)
        budget -= _HOLDERS_PER_VALUE * len(also)
        counts = np.zeros(0, np.int32)
        while len(counts) < len(self.keys):
            more = self._by_use[len(counts) : 3 * max(len(counts), limit)]
            uses = self._holder_starts[more + 1] - self._holder_starts[more]
            if len(counts) >= limit and np.partition(counts, -limit)[-limit] > uses[0]:
                break
            if (budget := budget - int(uses.sum()) - _HOLDERS_PER_VALUE * len(more)) < 0:
                return self.count(docs)
            counts = np.concatenate([counts, self._count_among(more, is_counted)])
        tried = self._by_use[: len(counts)]
        untried = np.setdiff1d(locate(self.keys, also)[1], tried)
        values = np.concatenate([tried, untried])
        counts = np.concatenate([counts, self._count_among(untried, is_counted)])
        order = counts.nonzero()[0][values[counts > 0].argsort()]
        return values[order], counts[order]

    def _count_among(self, values: Ints, is_counted: Mask) -> Ints:
        bounds = zip(
            self._holder_starts[values].tolist(),
            self._holder_starts[values + 1].tolist(),
            strict=True,
        )
        return np.array(
            [np.count_nonzero(is_counted.take(self._holders[a:b])) for a, b in bounds], np.int32
        )

    def uses(self, value: int) -> int:
        return int(self._holder_starts[value + 1] - self._holder_starts[value])

    def find(self, key: int) -> int | None:
        value = int(self.keys.searchsorted(np.uint64(key)))
        return value if value < len(self.keys) and self.keys[value] == key else None

    def postings(self, key: int) -> Ints:
        """The documents that have the value with this key."""
        value = self.find(key)
        if value is None:
            return self._holders[:0]
        return self._holders[self._holder_starts[value] : self._holder_starts[value + 1]]
