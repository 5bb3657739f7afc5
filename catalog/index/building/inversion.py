"""Inverts token streams into word positions and stem postings, by counting sort.

Each shard is inverted by itself and spooled to disk, and then copied into its part of every list.
So only the finished lists are ever in memory whole.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from catalog.index import bm25
from catalog.index.building.tokenizer import TokenStream
from catalog.index.schema import INDEX_FIELDS
from catalog.index.segment import BREAK, CollectionStatistics
from catalog.parallel import map_in_threads
from catalog.support.arrays import (
    Array,
    Ints,
    NamedArrays,
    concatenated_ranges,
    group_by_key,
    joined_offsets,
    offsets,
)
from catalog.support.spool import Spool


class _ShardLists(NamedTuple):
    """One shard's part of some lists. The list `keys[i]` gets the next `lengths[i]` entries."""

    keys: Ints
    lengths: Ints
    entries: list[Array]
    """Parallel arrays, such as docs and frequencies."""

    @staticmethod
    def of(starts: Ints, *entries: Array, first_key: int = 0) -> "_ShardLists":
        """Take the lists of all keys, end to end. Drop empty lists and keys below `first_key`."""
        keys = np.flatnonzero(np.diff(starts[first_key:])) + first_key
        kept = [each[starts[first_key] :] for each in entries]
        return _ShardLists(keys, starts[keys + 1] - starts[keys], kept)


def field_arrays(
    name: str, shards: Spool[TokenStream], word_of_form: Ints, word_count: int, scratch: Path
) -> NamedArrays:
    """The arrays of one `FieldIndex`: its forms in reading order, and each word's positions."""
    bases, starts, lengths, punctuation = [0], [], [], []
    for stream in shards.replay():
        yield f"{name}.forms", stream.forms
        starts.append(stream.starts)
        lengths.append(stream.lengths)
        punctuation.append(stream.punctuation_positions.astype(np.int64) + bases[-1])
        bases.append(bases[-1] + len(stream.forms))
    yield f"{name}.starts", (all_starts := joined_offsets(starts))
    yield f"{name}.lengths", np.concatenate(lengths)
    yield f"{name}.punctuation_positions", np.concatenate(punctuation).astype(all_starts.dtype)

    def invert(shard: tuple[TokenStream, int]) -> _ShardLists:
        stream, base = shard
        positions, word_starts = group_by_key(word_of_form.take(stream.forms), word_count)
        return _ShardLists.of(word_starts, positions.astype(all_starts.dtype, copy=False) + base)

    if bases[-1]:
        parts = map_in_threads(invert, zip(shards.replay(), bases, strict=False))
        names = f"{name}.positions.starts", f"{name}.positions"
        yield from zip(names, _merged(parts, word_count, scratch), strict=True)


def posting_arrays(
    shards: Iterable[Mapping[str, TokenStream]],
    stem_of_form: Ints,
    stem_count: int,
    statistics: CollectionStatistics,
    scratch: Path,
) -> NamedArrays:
    """For each stem, the records that hold it and its BM25F frequency in each."""

    def weights(name: str, stream: TokenStream) -> sparse.csr_array:
        """Records × records, diagonal."""
        values = bm25.occurrence_weights(
            INDEX_FIELDS[name], stream.lengths, statistics.mean_length(name)
        )
        steps = np.arange(len(values) + 1, dtype=np.int32)
        return sparse.csr_array((values, steps[:-1], steps))

    def frequencies(fields: Mapping[str, TokenStream]) -> sparse.csc_array:
        """Records × stems. One product weighs each field of a record, and sums them."""
        found = [occurrences(stream, stem_of_form, stem_count) for stream in fields.values()]
        field_weights = sparse.hstack(list(starmap(weights, fields.items())), format="csr")
        return sparse.csc_array(field_weights @ sparse.vstack(found, format="csr"))

    def parts() -> Iterator[_ShardLists]:
        base = 0
        for table in map_in_threads(frequencies, shards):
            docs = table.indices.astype(np.int32, copy=False) + base
            # The separator after each value is in every record, and needs no postings.
            yield _ShardLists.of(table.indptr, docs, table.data, first_key=BREAK + 1)
            base += table.shape[0]

    names = "postings.starts", "postings.docs", "postings.frequencies"
    yield from zip(names, _merged(parts(), stem_count, scratch), strict=True)


def occurrences(stream: TokenStream, column_of_form: Ints, columns: int) -> sparse.csr_array:
    """Records × columns, with an entry of 1 for each occurrence."""
    ones = np.ones(len(stream.forms), np.float32)
    arrays = ones, column_of_form.take(stream.forms), stream.starts
    return sparse.csr_array(arrays, shape=(len(stream.lengths), columns))


def _merged(parts: Iterable[_ShardLists], key_count: int, scratch: Path) -> list[Array]:
    """Where each key's list starts, and then the entries of all lists, end to end."""
    with Spool[_ShardLists](scratch) as spool:
        totals = np.zeros(key_count, np.int64)
        for part in spool.tee(parts):
            totals[part.keys] += part.lengths
            types = [entries.dtype for entries in part.entries]
        starts = offsets(totals)
        merged = [np.empty(starts[-1], each) for each in types]
        free = starts[:-1].copy()
        for part in spool.replay():
            slots = concatenated_ranges(free[part.keys], part.lengths)
            free[part.keys] += part.lengths
            for whole, entries in zip(merged, part.entries, strict=True):
                whole.put(slots, entries)
    return [starts, *merged]
