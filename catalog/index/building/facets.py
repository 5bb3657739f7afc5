"""Builds a segment's arrays for one facet, by merging that facet's values from each shard."""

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
    distinct,
    group_by_key,
    joined_offsets,
    offsets,
    run_lengths,
)
from catalog.support.strings import SortedStrings, Strings


@dataclass(frozen=True, eq=False)
class FacetShard:
    """One facet of one shard. Its distinct spellings are numbered in order of appearance."""

    strings: dict[str, Array]
    """Each spelling and its sort key. Packed, since a million records have millions of names."""
    spelling_hashes: Ints
    """Identifies each spelling across shards."""
    keys: Ints
    """The `facet_key` of each spelling. Spellings of the same value share it."""
    entries: Ints
    """The spelling numbers of each record in turn."""
    counts: Ints
    """How many entries each record has."""

    @staticmethod
    def of(facet: Facet, by_record: Sequence[Sequence[str]]) -> "FacetShard":
        numbers: dict[str, int] = defaultdict(count().__next__)
        entries = np.fromiter(map(numbers.__getitem__, chain.from_iterable(by_record)), np.int32)
        keys = np.fromiter(map(partial(facet_key, facet), numbers), np.uint64)
        return FacetShard(
            strings=dict(
                [
                    *Strings.pack("labels", numbers),
                    *Strings.pack("sort_keys", map(facet.sort_key, numbers)),
                ]
            ),
            spelling_hashes=keys ^ np.fromiter(map(crc32, map(str.encode, numbers)), np.uint64),
            keys=keys,
            entries=entries,
            counts=np.fromiter(map(len, by_record), np.int32),
        )


def _most_common_spellings(shards: Sequence[FacetShard]) -> Ints:
    """Each value's most common spelling, in key order, as an index over all the shards."""
    spelling_hashes = np.concatenate([shard.spelling_hashes for shard in shards])
    _, firsts, spelling_of = np.unique(spelling_hashes, return_index=True, return_inverse=True)
    counts_by_shard = [np.bincount(shard.entries) for shard in shards]
    counts = np.bincount(spelling_of, np.concatenate(counts_by_shard))
    keys = np.concatenate([shard.keys for shard in shards])[firsts]
    order = np.lexsort((counts, keys))
    last_of_each_key = run_lengths(keys[order])[1].cumsum() - 1
    return np.asarray(firsts[order[last_of_each_key]])


def _strings(shards: Sequence[FacetShard], name: str, chosen: Ints) -> Iterator[str]:
    data, ends = f"{name}.bytes", f"{name}.offsets"
    joined = {
        data: np.concatenate([shard.strings[data] for shard in shards]),
        ends: joined_offsets([shard.strings[ends] for shard in shards]),
    }
    return map(Strings(joined, name).__getitem__, chosen.tolist())


def facet_arrays(facet: str, shards: Sequence[FacetShard]) -> NamedArrays:
    """Values are numbered in key order, and labelled with their most common spelling."""
    keys = distinct(np.concatenate([shard.keys for shard in shards]))
    entries = [keys.searchsorted(shard.keys)[shard.entries] for shard in shards]
    counts = np.concatenate([shard.counts for shard in shards])
    pairs = np.repeat(np.arange(len(counts)), counts) << 32 | np.concatenate(entries)
    docs, values = (half.astype(np.int32) for half in np.divmod(distinct(pairs), 1 << 32))
    order, posting_starts = group_by_key(values, len(keys))
    name = f"facet.{facet}"
    yield f"{name}.keys", keys
    yield f"{name}.values", values
    yield f"{name}.starts", offsets(np.bincount(docs, minlength=len(counts)))
    yield f"{name}.postings", docs[order]
    yield f"{name}.postings.starts", posting_starts
    by_doc_freq = np.argsort(-np.diff(posting_starts), kind="stable")
    yield f"{name}.by_doc_freq", by_doc_freq.astype(np.int32)

    spellings = _most_common_spellings(shards)
    yield from Strings.pack(f"{name}.labels", _strings(shards, "labels", spellings))
    sort_keys = list(_strings(shards, "sort_keys", spellings))
    sorted_values = sorted(range(len(keys)), key=sort_keys.__getitem__)
    yield f"{name}.sorted_values", np.array(sorted_values, np.int32)
    yield from SortedStrings.pack(f"{name}.sort_keys", map(sort_keys.__getitem__, sorted_values))
