"""Computes topic profiles, and uses them to assign new records to leaves of an existing tree."""

from typing import Any

import numpy as np
from scipy import sparse

from catalog.index import bm25
from catalog.index.index import Index
from catalog.index.schema import TOPIC_WEIGHTS
from catalog.index.segment import Segment
from catalog.numerics.vectors import Matrix, heaviest_terms, indicator, with_data
from catalog.parallel import map_in_threads
from catalog.support.arrays import Ints, NamedArrays, distinct, joined_offsets, row_batches
from catalog.topics.assignments import Assignments
from catalog.topics.profiles import Profiles
from catalog.topics.tree import Tree

_WORDS_COMPARED = 25
_SCORES_AT_ONCE = 20_000_000
_POSTINGS_AT_ONCE = 4_000_000


def profile_arrays(segment: Segment, base: int, index: Index, tree: Tree) -> NamedArrays:
    """The fields of `SquareSums` for the segment whose first doc is `base`."""
    span = slice(base, base + len(segment))
    members = indicator(np.where(index.is_live[span], tree.primary_leaves[span], -1), len(tree))
    in_segment = (tree.secondary_docs >= span.start) & (tree.secondary_docs < span.stop)
    if in_segment.any():
        docs, leaves = tree.secondary_docs[in_segment] - base, tree.secondary_leaves[in_segment]
        members = members + indicator(leaves, len(tree)) @ indicator(docs, len(segment)).T
    by_doc = members.T.tocsr()

    def squares(stem_ids: range) -> Matrix:
        weights = _weights(segment, stem_ids)
        weights.data **= 2
        sums: Matrix = weights @ by_doc
        sums.sort_indices()
        return sums

    blocks = list(map_in_threads(squares, row_batches(segment.posting_starts, _POSTINGS_AT_ONCE)))
    yield "starts", joined_offsets([block.indptr for block in blocks])
    yield from (("leaves", block.indices) for block in blocks)
    yield from (("sums", block.data) for block in blocks)


def file_docs(docs: Ints, index: Index, profiled: Index, profiles: Profiles) -> Assignments:
    """A primary leaf for each of the sorted `docs` of `index`.

    `profiled` is the index that `profiles` were computed from, which may be an earlier one.
    """
    leaves = [
        _best_leaves(segment, local_docs, profiled, profiles)
        for segment, local_docs in index.split(docs)
        if len(local_docs)
    ]
    return Assignments.of(index.numbers[docs], profiles.tree.numbers[np.concatenate(leaves)])


def _best_leaves(segment: Segment, docs: Ints, index: Index, profiles: Profiles) -> Ints:
    """The position of the best leaf for each of the segment's `docs`.

    A record becomes a query of its top terms, and goes to the leaf that ranks first.
    One that shares no word with any leaf goes to "Unsorted", which is the last position.
    """
    tree = profiles.tree
    records = _weights(segment, range(len(segment.stems))).T.tocsr()[docs]
    stem_ids = np.intersect1d(records.indices, _topical_stem_ids(segment))
    squares, doc_freqs = _look_up([segment.stems[s] for s in stem_ids.tolist()], index, profiles)

    unsorted = len(tree) - 1
    is_eligible = (tree.sizes > 0) & tree.hierarchy.is_leaf & (np.arange(len(tree)) != unsorted)
    leaves = with_data(
        squares, np.sqrt(squares.data * (is_eligible / tree.sizes.clip(1))[squares.indices])
    )
    idf = np.array(
        [bm25.idf(min(n, len(index)), len(index)) if n else 0 for n in doc_freqs.tolist()]
    )
    records = records[:, stem_ids]
    queries = heaviest_terms(
        with_data(records, records.data * idf[records.indices]), _WORDS_COMPARED
    )

    best = []
    step = max(1, _SCORES_AT_ONCE // len(tree))
    for first in range(0, len(docs), step):
        scores = (queries[first : first + step] @ leaves).toarray()
        best.append(np.where(scores.any(axis=1), scores.argmax(axis=1), unsorted))
    return np.concatenate(best)


def _weights(segment: Segment, stem_ids: range) -> Matrix:
    """These stems × docs: the saturated BM25F term frequencies."""
    starts = segment.posting_starts[stem_ids.start : stem_ids.stop + 1]
    span = slice(starts[0], starts[-1])
    weights = bm25.saturation(segment.posting_frequencies[span])
    arrays = weights, segment.posting_docs[span], starts - starts[0]
    return sparse.csr_array(arrays, shape=(len(stem_ids), len(segment)))


def _topical_stem_ids(segment: Segment) -> Ints:
    """The stems that occur in the fields used for clustering, without stop words."""
    words = np.concatenate([segment.fields[name].vocabulary for name in TOPIC_WEIGHTS])
    return distinct(segment.stem_of_word[words[~segment.is_stop_word[words]]])


def _look_up(stems: list[str], index: Index, profiles: Profiles) -> tuple[Matrix, Ints]:
    """Stems × leaves sums of squares over all segments, and each stem's document frequency."""
    width = len(profiles.tree)
    squares: Any = sparse.csr_array((len(stems), width), dtype=np.float32)
    doc_freqs = np.zeros(len(stems), np.int64)
    for segment, part in zip(index.segments, profiles.parts, strict=True):
        # An unknown stem reads row 0, that of the `BREAK` token, which is empty.
        stem_ids = np.array([segment.stems.find(stem) or 0 for stem in stems], np.intp)
        shape = len(segment.stems), width
        squares += sparse.csr_array((part.sums, part.leaves, part.starts), shape=shape)[stem_ids]
        doc_freqs += segment.posting_starts[stem_ids + 1] - segment.posting_starts[stem_ids]
    return squares, doc_freqs
