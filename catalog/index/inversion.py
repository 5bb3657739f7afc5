"""From the words of each record to the records of each word, by counting sorts."""

import operator
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from scipy import sparse

from catalog.arrays import Floats, Ints, NamedArrays, grouped, joined_offsets, offsets, spans
from catalog.index import bm25
from catalog.index.fields import DEFAULT_FIELDS, FIELDS
from catalog.index.segment import Basis
from catalog.index.streams import BREAK, Stream

Streams = dict[str, Stream]
"""The fields of one shard."""


def field_arrays(name: str, parts: Sequence[Stream], word_of_form: Ints, words: int) -> NamedArrays:
    """One field's text, and the places of each word in it."""
    bases = offsets(np.array([len(part.forms) for part in parts])).tolist()
    yield f"{name}.forms", np.concatenate([part.forms for part in parts])
    yield f"{name}.starts", joined_offsets([part.starts for part in parts])
    yield f"{name}.lengths", np.concatenate([part.lengths for part in parts])
    yield (
        f"{name}.pauses",
        np.concatenate([p.pauses + b for p, b in zip(parts, bases, strict=False)]),
    )
    if not bases[-1]:
        return
    totals = reduce(
        operator.add, (np.bincount(word_of_form[p.forms], minlength=words) for p in parts)
    )
    starts = offsets(totals)
    places, free = np.empty(bases[-1], starts.dtype), starts[:-1].copy()
    for part, base in zip(parts, bases, strict=False):
        own_places, own_starts = grouped(word_of_form[part.forms], words)
        places[spans(free, np.diff(own_starts))] = own_places.astype(places.dtype) + base
        free += np.diff(own_starts)
    yield f"{name}.places", places
    yield f"{name}.places.starts", starts


def occurrences(
    stream: Stream, column_of_form: Ints, columns: int, weights: Floats | None = None
) -> sparse.csr_array:
    """Records × columns, with an entry for each occurrence, which has its record's weight."""
    sizes = np.diff(stream.starts)
    data = np.repeat(np.ones(len(sizes), np.float32) if weights is None else weights, sizes)
    arrays = data, column_of_form[stream.forms], stream.starts
    return sparse.csr_array(arrays, shape=(len(sizes), columns))


def posting_arrays(
    shards: Iterable[Streams], family_of_form: Ints, families: int, basis: Basis
) -> NamedArrays:
    """For each family, the records that hold it and its BM25F frequency in each."""

    def frequencies(streams: Streams) -> Any:
        total: Any = sparse.csc_array((len(streams["title"].lengths), families), dtype=np.float32)
        for name in DEFAULT_FIELDS:
            if len((stream := streams[name]).forms):
                weights = bm25.occurrence_weights(
                    FIELDS[name], stream.lengths, basis.mean_length(name)
                )
                by_family = occurrences(stream, family_of_form, families, weights).tocsc()
                by_family.sum_duplicates()
                total = total + by_family
        return total.tocsr()

    postings = sparse.vstack(list(map(frequencies, shards)), format="csr").tocsc()
    breaks = postings.indptr[BREAK + 1]
    yield "postings.starts", np.maximum(postings.indptr - breaks, 0)
    yield "postings.docs", postings.indices[breaks:].astype(np.int32, copy=False)
    yield "postings.frequencies", postings.data[breaks:]
