"""Finds a leaf for outliers: records with no clustering terms, such as titles of rare words."""

import numpy as np
from scipy import sparse

from catalog.index.segment import Segment
from catalog.numerics.vectors import Matrix, document_frequencies, with_data
from catalog.plugin.corpus import Corpus
from catalog.support.arrays import Ints, distinct
from catalog.topics.building.centroids import sparse_group_sums
from catalog.topics.building.nodes import Node
from catalog.topics.features.term_counts import TermCounts, facet_matrix

_PREFIX_LENGTH = 5
_OUTLIERS_AT_ONCE = 2000


def assign_outliers(root: Node, segment: Segment, terms: TermCounts, corpus: Corpus) -> None:
    """Move outliers from "Unsorted" to the leaf that best shares an author or a word prefix.

    A record that had terms and was left out all the same stays where the algorithm put it.
    """
    *leaves, unsorted = (node for node in root.walk() if not node.children)
    outliers = np.setdiff1d(unsorted.rows, corpus.filled)
    if not (len(outliers) and leaves):
        return
    features = _features(segment, terms, corpus, outliers)
    by_feature = sparse_group_sums([leaf.rows for leaf in leaves], features).sqrt().T.tocsr()
    for first in range(0, len(outliers), _OUTLIERS_AT_ONCE):
        rows = outliers[first : first + _OUTLIERS_AT_ONCE]
        scores = (features[rows] @ by_feature).toarray()
        best = np.where(scores.any(axis=1), scores.argmax(axis=1), -1)
        for leaf in set(best.tolist()) - {-1}:
            leaves[leaf].rows = np.union1d(leaves[leaf].rows, rows[best == leaf])
        unsorted.rows = np.setdiff1d(unsorted.rows, rows[best >= 0])


def _features(segment: Segment, terms: TermCounts, corpus: Corpus, outliers: Ints) -> Matrix:
    """Rows × the outliers' authors and word prefixes, weighted by 1 / document frequency."""
    term_starts = [term[:_PREFIX_LENGTH] for term in corpus.collection.terms]
    prefixes, prefix_of_term = np.unique(term_starts, return_inverse=True)
    entries = np.ones(len(term_starts), np.float32), prefix_of_term, np.arange(len(term_starts) + 1)
    to_prefixes = sparse.csr_array(entries, shape=(len(term_starts), len(prefixes)))
    authors = facet_matrix(segment.facets["author"], terms.docs)

    outlier_prefixes = distinct((terms.counts[outliers] @ to_prefixes).indices)
    outlier_authors = distinct(authors[outliers].indices)
    parts = [terms.counts @ to_prefixes[:, outlier_prefixes], authors[:, outlier_authors]]
    features: Matrix = sparse.hstack(parts, format="csr")
    doc_freqs = document_frequencies(features).astype(np.float32)
    return with_data(features, 1 / doc_freqs[features.indices])
