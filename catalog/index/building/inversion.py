"""From the words of each record to the records of each word, by counting sorts.

Each shard is inverted by itself and put aside, and then copied into its part of every list. So
only the finished lists are ever in memory whole.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from catalog.index import bm25
from catalog.index.building.streams import Stream
from catalog.index.schema import INDEX_FIELDS
from catalog.index.segment import BREAK, CollectionStatistics
from catalog.parallel import in_threads
from catalog.support.arrays import Array, Ints, NamedArrays, grouped, joined_offsets, offsets, spans
from catalog.support.spool import Spool


class _Lists(NamedTuple):
    """One shard's part of some lists. The list `keys[i]` gets the next `lengths[i]` entries."""

    keys: Ints
    lengths: Ints
    entries: list[Array]
    """Arrays side by side, such as docs and frequencies."""

    @staticmethod
    def of(starts: Ints, *entries: Array, first_key: int = 0) -> "_Lists":
        """From the lists of all keys, end to end. Empty ones and early keys are left out."""
        keys = np.flatnonzero(np.diff(starts[first_key:])) + first_key
        kept = [each[starts[first_key] :] for each in entries]
        return _Lists(keys, starts[keys + 1] - starts[keys], kept)


def field_arrays(
    name: str, shards: Spool[Stream], word_of_form: Ints, words: int, scratch: Path
) -> NamedArrays:
    """One field's text, and the places of each word in it."""
    bases, starts, lengths, pauses = [0], [], [], []
    for stream in shards.replayed():
        yield f"{name}.forms", stream.forms
        starts.append(stream.starts)
        lengths.append(stream.lengths)
        pauses.append(stream.pauses.astype(np.int64) + bases[-1])
        bases.append(bases[-1] + len(stream.forms))
    yield f"{name}.starts", (all_starts := joined_offsets(starts))
    yield f"{name}.lengths", np.concatenate(lengths)
    yield f"{name}.pauses", np.concatenate(pauses).astype(all_starts.dtype)

    def positions(shard: tuple[Stream, int]) -> _Lists:
        stream, base = shard
        own_places, own_starts = grouped(word_of_form.take(stream.forms), words)
        return _Lists.of(own_starts, own_places.astype(all_starts.dtype, copy=False) + base)

    if bases[-1]:
        parts = in_threads(positions, zip(shards.replayed(), bases, strict=False))
        yield from zip(
            (f"{name}.places.starts", f"{name}.places"), _merged(parts, words, scratch), strict=True
        )


def posting_arrays(
    shards: Iterable[Mapping[str, Stream]],
    stem_of_form: Ints,
    families: int,
    statistics: CollectionStatistics,
    scratch: Path,
) -> NamedArrays:
    """For each family, the records that hold it and its BM25F frequency in each."""

    def weights(name: str, stream: Stream) -> sparse.csr_array:
        """Records × records, diagonal."""
        values = bm25.occurrence_weights(
            INDEX_FIELDS[name], stream.lengths, statistics.mean_length(name)
        )
        steps = np.arange(len(values) + 1, dtype=np.int32)
        return sparse.csr_array((values, steps[:-1], steps))

    def frequencies(fields: Mapping[str, Stream]) -> sparse.csc_array:
        """Records × families. One product weighs each field of a record, and sums them."""
        found = [occurrences(stream, stem_of_form, families) for stream in fields.values()]
        weighing = sparse.hstack(list(starmap(weights, fields.items())), format="csr")
        return sparse.csc_array(weighing @ sparse.vstack(found, format="csr"))

    def parts() -> Iterator[_Lists]:
        base = 0
        for table in in_threads(frequencies, shards):
            docs = table.indices.astype(np.int32, copy=False) + base
            # Every record holds the break, and nobody looks it up.
            yield _Lists.of(table.indptr, docs, table.data, first_key=BREAK + 1)
            base += table.shape[0]

    names = "postings.starts", "postings.docs", "postings.frequencies"
    yield from zip(names, _merged(parts(), families, scratch), strict=True)


def occurrences(stream: Stream, column_of_form: Ints, columns: int) -> sparse.csr_array:
    """Records × columns, with an entry of 1 for each occurrence."""
    ones = np.ones(len(stream.forms), np.float32)
    arrays = ones, column_of_form.take(stream.forms), stream.starts
    return sparse.csr_array(arrays, shape=(len(stream.lengths), columns))


def _merged(parts: Iterable[_Lists], key_count: int, scratch: Path) -> list[Array]:
    """Where each key's list starts, and then the entries of all lists, end to end."""
    with Spool[_Lists](scratch) as waiting:
        totals = np.zeros(key_count, np.int64)
        for part in waiting.copying(parts):
            totals[part.keys] += part.lengths
            types = [entries.dtype for entries in part.entries]
        starts = offsets(totals)
        merged = [np.empty(starts[-1], each) for each in types]
        free = starts[:-1].copy()
        for part in waiting.replayed():
            slots = spans(free[part.keys], part.lengths)
            free[part.keys] += part.lengths
            for whole, entries in zip(merged, part.entries, strict=True):
                whole.put(slots, entries)
    return [starts, *merged]
