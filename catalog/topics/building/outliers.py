"""Finds a leaf for records that gave the algorithm nothing to go on: bare titles of rare words."""

import numpy as np
from scipy import sparse

from catalog.index.segment import Segment
from catalog.numerics.vectors import Matrix, document_frequencies, with_data
from catalog.plugin.corpus import Corpus
from catalog.support.arrays import Ints, distinct
from catalog.topics.building.nodes import Node
from catalog.topics.building.sibling_order import sums_of
from catalog.topics.features.term_counts import TermCounts, facet_matrix

_ROOT_LETTERS = 5
_STRAYS_AT_ONCE = 2000


def settle_strays(root: Node, segment: Segment, terms: TermCounts, corpus: Corpus) -> None:
    """Move them from "Unsorted" to the leaf that best shares an author or the root of a word.

    A record that had terms and was left out all the same stays where the algorithm put it.
    """
    *leaves, unsorted = (node for node in root.walk() if not node.children)
    strays = np.setdiff1d(unsorted.rows, corpus.filled)
    if not (len(strays) and leaves):
        return
    clues = _clues(segment, terms, corpus, strays)
    by_clue = sums_of([leaf.rows for leaf in leaves], clues).sqrt().T.tocsr()
    for first in range(0, len(strays), _STRAYS_AT_ONCE):
        rows = strays[first : first + _STRAYS_AT_ONCE]
        scores = (clues[rows] @ by_clue).toarray()
        homes = np.where(scores.any(axis=1), scores.argmax(axis=1), -1)
        for home in set(homes.tolist()) - {-1}:
            leaves[home].rows = np.union1d(leaves[home].rows, rows[homes == home])
        unsorted.rows = np.setdiff1d(unsorted.rows, rows[homes >= 0])


def _clues(segment: Segment, terms: TermCounts, corpus: Corpus, strays: Ints) -> Matrix:
    """Rows × the strays' authors and word roots. The rarer a clue, the more it weighs."""
    starts = [term[:_ROOT_LETTERS] for term in corpus.collection.terms]
    roots, root_of_term = np.unique(starts, return_inverse=True)
    entries = np.ones(len(starts), np.float32), root_of_term, np.arange(len(starts) + 1)
    to_roots = sparse.csr_array(entries, shape=(len(starts), len(roots)))
    authors = facet_matrix(segment.facets["author"], terms.docs)

    own_roots = distinct((terms.counts[strays] @ to_roots).indices)
    own_authors = distinct(authors[strays].indices)
    parts = [terms.counts @ to_roots[:, own_roots], authors[:, own_authors]]
    clues: Matrix = sparse.hstack(parts, format="csr")
    holders = document_frequencies(clues).astype(np.float32)
    return with_data(clues, 1 / holders[clues.indices])
