"""Puts related topics next to each other, and links those that the tree has set apart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from catalog.arrays import Ints, best_first, offsets
from catalog.plugin.vectors import Matrix, heaviest_terms, unit_rows
from catalog.store.trees import TopicRow
from catalog.topics.nodes import Node
from catalog.topics.outline import ROOT, Outline

_LINKS = 4
_LEAST_COSINE = 0.15
_TERMS_COMPARED = 40
_TOPICS_AT_ONCE = 500


def arrange(node: Node, tfidf: Matrix) -> None:
    """Order the children at every level, and pass each guest down to the child it is most like."""
    if not node.children:
        return
    sums = sums_of([child.rows for child in node.children], tfidf)
    if len(node.guests):
        seats = nearest(tfidf[node.guests], sums)
        for number, child in enumerate(node.children):
            child.guests = np.union1d(child.guests, node.guests[seats == number])
    named = sum(child.kind == "topic" for child in node.children)
    node.children[:named] = [node.children[number] for number in _shelf_order(sums[:named])]
    for child in node.children:
        arrange(child, tfidf)


def sums_of(groups: Sequence[Ints], vectors: Matrix) -> Matrix:
    """Groups × columns: the sum of each group's rows."""
    rows = np.concatenate(groups).astype(np.int32)
    arrays = np.ones(len(rows), np.float32), rows, offsets(np.array(list(map(len, groups))))
    sums: Matrix = sparse.csr_array(arrays, shape=(len(groups), vectors.shape[0])) @ vectors
    return sums


def nearest(vectors: Matrix, sums: Matrix) -> Ints:
    cosines: Matrix = vectors @ unit_rows(sums).T.tocsr()
    return np.asarray(cosines.toarray().argmax(axis=1))


def _shelf_order(sums: Matrix) -> list[int]:
    """An order for siblings, given their summed vectors, in which neighbours are most alike."""
    # It is slow to import, and most changes to a catalog build no tree.
    from scipy.cluster import hierarchy

    count = sums.shape[0]
    if count < 3:
        return list(range(count))
    units = unit_rows(sums)
    distances = (1 - (units @ units.T).toarray())[np.triu_indices(count, 1)].clip(0)
    order = hierarchy.leaves_list(hierarchy.linkage(distances, "average", optimal_ordering=True))
    return [int(sibling) for sibling in order]


def link_topics(topics: Sequence[TopicRow], sums: Matrix) -> list[TopicRow]:
    """See-also links to the most similar topics, other than those above and below."""
    outline = Outline.of([topic.parent for topic in topics])
    is_named = np.array([topic.kind == "topic" for topic in topics])
    units = unit_rows(heaviest_terms(sums, _TERMS_COMPARED))
    by_term = units.T.tocsr()
    linked = list(topics)
    for first in range(ROOT + 1, len(topics), _TOPICS_AT_ONCE):
        block = (units[first : first + _TOPICS_AT_ONCE] @ by_term).toarray() * is_named
        for at, cosines in enumerate(block, first):
            if is_named[at]:
                cosines[at : outline.ends[at]] = cosines[outline.path(at)] = 0
                best = best_first(cosines, 5 * _LINKS)
                chosen = outline.apart(best[cosines[best] >= _LEAST_COSINE].tolist(), _LINKS)
                linked[at] = replace(topics[at], see_also=tuple(chosen))
    return linked
