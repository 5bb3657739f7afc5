"""What the term weights say of each topic: its keywords, and the topics that it is like.

Naming needs only this and the text, so the term matrices can go before it starts.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from catalog.model.topics import TopicRow
from catalog.numerics.vectors import Matrix, heaviest_terms, indicator, unit_rows
from catalog.parallel import in_threads
from catalog.plugin.corpus import Corpus
from catalog.support.arrays import Floats, Ints, best_first, even_runs
from catalog.topics.features.term_counts import TermCounts
from catalog.topics.hierarchy import ROOT, Hierarchy

KEYWORDS = 12
_PARENTS_SHARE = 0.7
"""How much of its weight in the parent counts against a keyword."""
_LINKS = 4
_LEAST_COSINE = 0.15
_TERMS_COMPARED = 40
_TOPICS_AT_ONCE = 500
_ENTRIES_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class TopicTerms:
    """A tree that lacks only its names. Words are given by their numbers in the segment."""

    topics: Sequence[TopicRow]
    hierarchy: Hierarchy
    docs: Ints
    homes: Ints
    """Each row's doc, and its leaf."""
    members: Matrix
    """Topics × rows: 1 where the row's home is the topic or below it."""
    keywords: Mapping[int, Ints]
    hints: Mapping[int, Ints]
    """The words by which the algorithm named a topic."""


def describe(
    topics: Sequence[TopicRow],
    homes: Ints,
    terms: TermCounts,
    corpus: Corpus,
    hints: Mapping[int, Ints],
) -> TopicTerms:
    """`homes` is each row's leaf, and `hints` are columns of the whole collection."""
    hierarchy = Hierarchy.of([topic.parent for topic in topics])
    members: Matrix = hierarchy.subtrees() @ indicator(homes, len(hierarchy))
    members.sort_indices()
    sums: Matrix = members @ corpus.tfidf
    keywords = _keywords(hierarchy, sums, np.diff(members.indptr).clip(1))
    words = terms.word_of_column
    return TopicTerms(
        topics=_linked(topics, hierarchy, sums),
        hierarchy=hierarchy,
        docs=terms.docs,
        homes=homes,
        members=members,
        keywords={at: words[corpus.columns[columns]] for at, columns in keywords},
        hints={at: words[columns] for at, columns in hints.items()},
    )


def _keywords(hierarchy: Hierarchy, sums: Matrix, sizes: Ints) -> Iterator[tuple[int, Ints]]:
    """Each topic's columns whose mean weight most exceeds that in its parent."""
    for parent in np.flatnonzero(~hierarchy.is_leaf).tolist():
        in_parent = sums[parent : parent + 1].toarray()[0] / sizes[parent]
        for child in hierarchy.children(parent):
            run = slice(sums.indptr[child], sums.indptr[child + 1])
            columns = sums.indices[run]
            lead = sums.data[run] / sizes[child] - _PARENTS_SHARE * in_parent[columns]
            best = best_first(lead, KEYWORDS)
            yield child, columns[best[lead[best] > 0]]


def _linked(topics: Sequence[TopicRow], hierarchy: Hierarchy, sums: Matrix) -> list[TopicRow]:
    """With see-also links to the most similar topics, other than those above and below."""
    is_named = np.array([topic.kind == "topic" for topic in topics])

    def gists(run: range) -> Matrix:
        return unit_rows(heaviest_terms(sums[run.start : run.stop], _TERMS_COMPARED))

    runs = even_runs(sums.indptr, _ENTRIES_AT_ONCE)
    units: Matrix = sparse.vstack(list(in_threads(gists, runs)), format="csr")
    by_term = units.T.tocsr()

    def links(at: int, cosines: Floats) -> tuple[int, ...]:
        cosines[at : hierarchy.ends[at]] = cosines[hierarchy.path(at)] = 0
        near = np.flatnonzero(is_named & (cosines >= _LEAST_COSINE))
        return tuple(hierarchy.apart(near[best_first(cosines[near], 5 * _LINKS)].tolist(), _LINKS))

    linked = list(topics)
    for first in range(ROOT + 1, len(topics), _TOPICS_AT_ONCE):
        block = (units[first : first + _TOPICS_AT_ONCE] @ by_term).toarray()
        for at, cosines in enumerate(block, first):
            if is_named[at]:
                linked[at] = replace(topics[at], see_also=links(at, cosines))
    return linked
