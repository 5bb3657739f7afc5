"""Reads and counts the values of a facet, such as author, in one segment.

Spellings that differ only in case, accents or punctuation are one value.
"""

from collections.abc import Mapping
from hashlib import blake2b

import numpy as np

from catalog.analysis.words import words
from catalog.model.fields import Facet
from catalog.support.arrays import Array, Ints, Mask, locate, row_entries, value_counts
from catalog.support.strings import SortedStrings, Strings

_MIN_DOCS_FOR_PRUNING = 20_000
_ENTRY_COST = 8
_VALUE_COST = 1500
"""The costs of counting one doc's value, and of visiting one postings list. The unit is the cost
of looking up one posting in a mask."""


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
        self.sorted_values = arrays[f"facet.{name}.sorted_values"]
        """The value numbers in the order of their `sort_keys`."""
        self.sort_keys = SortedStrings(arrays, f"facet.{name}.sort_keys")
        self._posting_docs = arrays[f"facet.{name}.postings"]
        self._posting_starts = arrays[f"facet.{name}.postings.starts"]
        self._by_doc_freq = arrays[f"facet.{name}.by_doc_freq"]

    def count(self, docs: Ints) -> tuple[Ints, Ints]:
        """The values that these documents have, in order, and how many have each."""
        return value_counts(self.values.take(row_entries(self.starts, docs)), len(self.keys))

    def count_most_common(self, docs: Ints, limit: int, also: Ints) -> tuple[Ints, Ints]:
        """Count at least the `limit` most common values, and those whose keys are in `also`.

        For many documents, values are counted in descending document frequency, until none that is
        left could reach the top. It falls back on `count` once it has cost as much as that would.
        """
        if len(docs) < _MIN_DOCS_FOR_PRUNING:
            return self.count(docs)
        is_counted = np.zeros(len(self.starts), bool)
        is_counted[docs] = True
        budget = _ENTRY_COST * len(docs) * len(self.values) / len(self.starts)
        budget -= _VALUE_COST * len(also)
        counts = np.zeros(0, np.int32)
        while len(counts) < len(self.keys):
            batch = self._by_doc_freq[len(counts) : 3 * max(len(counts), limit)]
            doc_freqs = self._posting_starts[batch + 1] - self._posting_starts[batch]
            if len(counts) >= limit and np.partition(counts, -limit)[-limit] > doc_freqs[0]:
                break
            if (budget := budget - int(doc_freqs.sum()) - _VALUE_COST * len(batch)) < 0:
                return self.count(docs)
            counts = np.concatenate([counts, self._count_among(batch, is_counted)])
        tried = self._by_doc_freq[: len(counts)]
        untried = np.setdiff1d(locate(self.keys, also)[1], tried)
        values = np.concatenate([tried, untried])
        counts = np.concatenate([counts, self._count_among(untried, is_counted)])
        order = counts.nonzero()[0][values[counts > 0].argsort()]
        return values[order], counts[order]

    def _count_among(self, values: Ints, is_counted: Mask) -> Ints:
        bounds = zip(
            self._posting_starts[values].tolist(),
            self._posting_starts[values + 1].tolist(),
            strict=True,
        )
        return np.array(
            [np.count_nonzero(is_counted.take(self._posting_docs[a:b])) for a, b in bounds],
            np.int32,
        )

    def doc_freq(self, value: int) -> int:
        return int(self._posting_starts[value + 1] - self._posting_starts[value])

    def find(self, key: int) -> int | None:
        value = int(self.keys.searchsorted(np.uint64(key)))
        return value if value < len(self.keys) and self.keys[value] == key else None

    def postings(self, key: int) -> Ints:
        """The documents that have the value with this key."""
        value = self.find(key)
        if value is None:
            return self._posting_docs[:0]
        return self._posting_docs[self._posting_starts[value] : self._posting_starts[value + 1]]
