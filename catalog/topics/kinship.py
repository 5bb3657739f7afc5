"""Puts related topics next to each other, and links those that the tree has set apart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.cluster import hierarchy

from catalog.arrays import best_first
from catalog.plugin.vectors import Matrix, heaviest_terms, unit_rows
from catalog.store.trees import TopicRow
from catalog.topics.outline import ROOT, Outline

_LINKS = 4
_LEAST_COSINE = 0.15
_TERMS_COMPARED = 40
_TOPICS_AT_ONCE = 500


def shelf_order(sums: Matrix) -> list[int]:
    """An order for siblings, given their summed vectors, in which neighbours are most alike."""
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
