"""Makes the profiles, and uses them to file new records into a tree."""

from typing import Any

import numpy as np
from scipy import sparse

from catalog.index import bm25
from catalog.index.index import Index
from catalog.index.schema import TOPIC_WEIGHTS
from catalog.index.segment import Segment
from catalog.numerics.vectors import Matrix, heaviest_terms, indicator, with_data
from catalog.parallel import in_threads
from catalog.support.arrays import Ints, NamedArrays, distinct, even_runs, joined_offsets
from catalog.topics.profiles import Profiles
from catalog.topics.tree import Tree

_WORDS_COMPARED = 25
_SCORES_AT_ONCE = 20_000_000
_POSTINGS_AT_ONCE = 4_000_000


def profile_arrays(segment: Segment, base: int, index: Index, tree: Tree) -> NamedArrays:
    """The fields of `Squares` for the segment whose first doc is `base`."""
    own = slice(base, base + len(segment))
    seats = indicator(np.where(index.is_live[own], tree.homes[own], -1), len(tree))
    is_own = (tree.guests >= own.start) & (tree.guests < own.stop)
    places = tree.secondary_leaves[is_own], (tree.guests[is_own] - base).astype(np.int32)
    seats = seats + sparse.csr_array((np.ones(is_own.sum(), np.float32), places), shape=seats.shape)
    by_doc = seats.T.tocsr()

    def squares(families: range) -> Matrix:
        weights = _weights(segment, families)
        weights.data **= 2
        sums: Matrix = weights @ by_doc
        sums.sort_indices()
        return sums

    blocks = list(in_threads(squares, even_runs(segment.posting_starts, _POSTINGS_AT_ONCE)))
    yield "starts", joined_offsets([block.indptr for block in blocks])
    yield from (("leaves", block.indices) for block in blocks)
    yield from (("sums", block.data) for block in blocks)


def best_leaves(segment: Segment, docs: Ints, index: Index, profiles: Profiles) -> Ints:
    """Where each of the segment's `docs` belongs in the tree that `profiles` describe.

    A record is a query of its most telling words, and goes to the leaf that ranks first.
    One that shares no word with any leaf goes to "Unsorted", which is the last position.
    """
    tree = profiles.tree
    records = _weights(segment, range(len(segment.stems))).T.tocsr()[docs]
    families = np.intersect1d(records.indices, _topical_families(segment))
    squares, holders = _look_up([segment.stems[f] for f in families.tolist()], index, profiles)

    unsorted = len(tree) - 1
    is_open = (tree.sizes > 0) & tree.hierarchy.is_leaf & (np.arange(len(tree)) != unsorted)
    leaves = with_data(
        squares, np.sqrt(squares.data * (is_open / tree.sizes.clip(1))[squares.indices])
    )
    idf = np.array([bm25.idf(min(n, len(index)), len(index)) if n else 0 for n in holders.tolist()])
    records = records[:, families]
    queries = heaviest_terms(
        with_data(records, records.data * idf[records.indices]), _WORDS_COMPARED
    )

    best = []
    step = max(1, _SCORES_AT_ONCE // len(tree))
    for first in range(0, len(docs), step):
        scores = (queries[first : first + step] @ leaves).toarray()
        best.append(np.where(scores.any(axis=1), scores.argmax(axis=1), unsorted))
    return np.concatenate(best)


def _weights(segment: Segment, families: range) -> Matrix:
    """These families × docs."""
    starts = segment.posting_starts[families.start : families.stop + 1]
    own = slice(starts[0], starts[-1])
    weights = bm25.saturation(segment.posting_frequencies[own])
    arrays = weights, segment.posting_docs[own], starts - starts[0]
    return sparse.csr_array(arrays, shape=(len(families), len(segment)))


def _topical_families(segment: Segment) -> Ints:
    words = np.concatenate([segment.fields[name].vocabulary for name in TOPIC_WEIGHTS])
    return distinct(segment.stem_of_word[words[~segment.is_stop_word[words]]])


def _look_up(stems: list[str], index: Index, profiles: Profiles) -> tuple[Matrix, Ints]:
    """Stems × leaves sums of squares over all segments, and how many docs hold each stem."""
    width = len(profiles.tree)
    squares: Any = sparse.csr_array((len(stems), width), dtype=np.float32)
    holders = np.zeros(len(stems), np.int64)
    for segment, part in zip(index.segments, profiles.parts, strict=True):
        # An unknown stem reads the row of the break, which is empty.
        families = np.array([segment.stems.find(stem) or 0 for stem in stems], np.intp)
        shape = len(segment.stems), width
        squares += sparse.csr_array((part.sums, part.leaves, part.starts), shape=shape)[families]
        holders += segment.posting_starts[families + 1] - segment.posting_starts[families]
    return squares, holders
