"""Computes each topic's keywords and see-also links from the TF-IDF weights of its records.

Labelling needs only these and the text, so the term matrices can be freed before it starts.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catalog.model.topics import TopicRow
from catalog.numerics.vectors import Matrix, heaviest_terms, indicator, unit_rows
from catalog.parallel import map_in_threads
from catalog.plugin.corpus import Corpus
from catalog.support.arrays import Floats, Ints, row_batches, top_k
from catalog.topics.features.term_counts import TermCounts
from catalog.topics.hierarchy import ROOT, Hierarchy

KEYWORDS = 12
_PARENTS_SHARE = 0.7
"""How much of its weight in the parent counts against a keyword."""
_MAX_SEE_ALSO = 4
_LEAST_COSINE = 0.15
_TERMS_COMPARED = 40
_TOPICS_AT_ONCE = 500
_ENTRIES_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class TopicTerms:
    """What labelling needs of each topic, by position. Words are numbers in the segment."""

    hierarchy: Hierarchy
    docs: Ints
    """The doc of each row."""
    primary_leaves: Ints
    """The position of each row's primary leaf."""
    members: Matrix
    """Topics × rows: 1 where the row's primary leaf is the topic or below it."""
    keywords: Mapping[int, Ints]
    hints: Mapping[int, Ints]
    """The words by which the algorithm named a topic."""
    see_also: Mapping[int, tuple[int, ...]]


def compute_topic_terms(
    topics: Sequence[TopicRow],
    primary_leaves: Ints,
    terms: TermCounts,
    corpus: Corpus,
    hints: Mapping[int, Ints],
) -> TopicTerms:
    """`primary_leaves` is each row's leaf, and `hints` are columns of the whole collection."""
    hierarchy = Hierarchy.of(topics)
    members: Matrix = hierarchy.subtrees() @ indicator(primary_leaves, len(hierarchy))
    members.sort_indices()
    sums: Matrix = members @ corpus.tfidf
    keywords = _keywords(hierarchy, sums, np.diff(members.indptr).clip(1))
    words = terms.word_of_column
    return TopicTerms(
        hierarchy=hierarchy,
        docs=terms.docs,
        primary_leaves=primary_leaves,
        members=members,
        keywords={position: words[corpus.columns[columns]] for position, columns in keywords},
        hints={position: words[columns] for position, columns in hints.items()},
        see_also=dict(_see_also(topics, hierarchy, sums)),
    )


def _keywords(hierarchy: Hierarchy, sums: Matrix, sizes: Ints) -> Iterator[tuple[int, Ints]]:
    """Each topic's columns whose mean weight most exceeds that in its parent."""
    for parent in np.flatnonzero(~hierarchy.is_leaf).tolist():
        in_parent = sums[parent : parent + 1].toarray()[0] / sizes[parent]
        for child in hierarchy.children(parent):
            run = slice(sums.indptr[child], sums.indptr[child + 1])
            columns = sums.indices[run]
            lead = sums.data[run] / sizes[child] - _PARENTS_SHARE * in_parent[columns]
            best = top_k(lead, KEYWORDS)
            yield child, columns[best[lead[best] > 0]]


def _see_also(
    topics: Sequence[TopicRow], hierarchy: Hierarchy, sums: Matrix
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each topic with the topics most similar to it, other than those above and below it."""
    is_ordinary = np.array([topic.kind == "topic" for topic in topics])

    def top_terms(run: range) -> Matrix:
        return unit_rows(heaviest_terms(sums[run.start : run.stop], _TERMS_COMPARED))

    runs = row_batches(sums.indptr, _ENTRIES_AT_ONCE)
    units: Matrix = sparse.vstack(list(map_in_threads(top_terms, runs)), format="csr")
    by_term = units.T.tocsr()

    def links(position: int, cosines: Floats) -> tuple[int, ...]:
        cosines[position : hierarchy.ends[position]] = cosines[hierarchy.path(position)] = 0
        near = np.flatnonzero(is_ordinary & (cosines >= _LEAST_COSINE))
        return tuple(
            hierarchy.disjoint(
                near[top_k(cosines[near], 5 * _MAX_SEE_ALSO)].tolist(), _MAX_SEE_ALSO
            )
        )

    for first in range(ROOT + 1, len(topics), _TOPICS_AT_ONCE):
        block = (units[first : first + _TOPICS_AT_ONCE] @ by_term).toarray()
        for position, cosines in enumerate(block, first):
            if is_ordinary[position]:
                yield position, links(position, cosines)
