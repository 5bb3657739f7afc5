"""Builds the arrays of a facet from its shards."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count
from zlib import crc32

import numpy as np

from catalog.index.facets import facet_key
from catalog.model.fields import Facet
from catalog.support.arrays import (
    Array,
    Ints,
    NamedArrays,
    SortedStrings,
    Strings,
    distinct,
    grouped,
    joined_offsets,
    offsets,
    run_lengths,
)


@dataclass(frozen=True, eq=False)
class FacetPart:
    """One facet of one shard. `entries` are the spellings that each record has, in turn."""

    strings: dict[str, Array]
    """Each spelling and its filing key. Packed, since a million records have millions of names."""
    marks: Ints
    """A number that tells each spelling from all others."""
    keys: Ints
    entries: Ints
    counts: Ints

    @staticmethod
    def of(facet: Facet, by_record: Sequence[Sequence[str]]) -> "FacetPart":
        numbers: dict[str, int] = defaultdict(count().__next__)
        entries = np.fromiter(map(numbers.__getitem__, chain.from_iterable(by_record)), np.int32)
        keys = np.fromiter(map(partial(facet_key, facet), numbers), np.uint64)
        return FacetPart(
            strings=dict(
                [
                    *Strings.pack("labels", numbers),
                    *Strings.pack("filing", map(facet.sort_key, numbers)),
                ]
            ),
            marks=keys ^ np.fromiter(map(crc32, map(str.encode, numbers)), np.uint64),
            keys=keys,
            entries=entries,
            counts=np.fromiter(map(len, by_record), np.int32),
        )


def _usual_spellings(parts: Sequence[FacetPart]) -> Ints:
    """Of all the parts' spellings, the commonest for each value, in the order of the keys."""
    marks = np.concatenate([part.marks for part in parts])
    _, firsts, spelling_of = np.unique(marks, return_index=True, return_inverse=True)
    uses = np.bincount(spelling_of, np.concatenate([np.bincount(part.entries) for part in parts]))
    keys = np.concatenate([part.keys for part in parts])[firsts]
    order = np.lexsort((uses, keys))
    last_of_each_key = run_lengths(keys[order])[1].cumsum() - 1
    return np.asarray(firsts[order[last_of_each_key]])


def _strings(parts: Sequence[FacetPart], name: str, chosen: Ints) -> Iterator[str]:
    data, ends = f"{name}.bytes", f"{name}.offsets"
    joined = {
        data: np.concatenate([part.strings[data] for part in parts]),
        ends: joined_offsets([part.strings[ends] for part in parts]),
    }
    return map(Strings(joined, name).__getitem__, chosen.tolist())


def facet_arrays(facet: str, parts: Sequence[FacetPart]) -> NamedArrays:
    """Values are numbered in the order of their keys, and shown in their usual spelling."""
    keys = distinct(np.concatenate([part.keys for part in parts]))
    entries = [keys.searchsorted(part.keys)[part.entries] for part in parts]
    counts = np.concatenate([part.counts for part in parts])
    pairs = np.repeat(np.arange(len(counts)), counts) << 32 | np.concatenate(entries)
    docs, values = (half.astype(np.int32) for half in np.divmod(distinct(pairs), 1 << 32))
    order, holder_starts = grouped(values, len(keys))
    name = f"facet.{facet}"
    yield f"{name}.keys", keys
    yield f"{name}.values", values
    yield f"{name}.starts", offsets(np.bincount(docs, minlength=len(counts)))
    yield f"{name}.holders", docs[order]
    yield f"{name}.holders.starts", holder_starts
    yield f"{name}.by_use", np.argsort(-np.diff(holder_starts), kind="stable").astype(np.int32)

    usual = _usual_spellings(parts)
    yield from Strings.pack(f"{name}.labels", _strings(parts, "labels", usual))
    filing_keys = list(_strings(parts, "filing", usual))
    filed = sorted(range(len(keys)), key=filing_keys.__getitem__)
    yield f"{name}.filed", np.array(filed, np.int32)
    yield from SortedStrings.pack(f"{name}.filing_keys", map(filing_keys.__getitem__, filed))
