"""Evaluates a Whoosh query tree over the index's arrays, giving docs with BM25F scores.

Query types that it does not implement, such as wildcards, go to Whoosh's own matcher.
"""

from collections.abc import Sequence

import numpy as np
from whoosh import query

from catalog.index import bm25
from catalog.index.index import Index
from catalog.index.matches import NOTHING, Matches, intersect, union
from catalog.index.postings import has_postings, postings
from catalog.index.whoosh.codec import stock_searcher
from catalog.support.arrays import Floats, Ints


class QueryEvaluator:
    """Caches the postings of each leaf query, so use one instance for one search."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._postings: dict[query.Query, Matches] = {}

    def postings(self, leaf: query.Query) -> Matches:
        found = self._postings.get(leaf)
        if found is None:
            found = self._postings[leaf] = postings(self.index, leaf)
        return found

    def idf(self, leaf: query.Query) -> float:
        return bm25.idf(len(self.postings(leaf).docs), len(self.index))

    def run(self, tree: query.Query, within: Ints | None = None) -> Matches:
        """The live documents that match, with BM25F scores.

        `within` holds sorted live docs. If it is given, no other document is scored.
        """
        if has_postings(tree):
            docs, frequencies = self.postings(tree).within(within)
            return Matches(docs, self._scores(tree, frequencies))
        match tree:
            case query.AndNot():
                return self._conjunction([tree.a, query.Not(tree.b)], within)
            case query.AndMaybe():
                required = self.run(tree.a, within)
                return required.plus(self.run(tree.b, required.docs))
            case query.And():
                return _boosted(self._conjunction(tree.subqueries, within), tree.boost)
            case query.Or() if not tree.minmatch:
                return _boosted(union([self.run(child, within) for child in tree]), tree.boost)
            case query.Not():
                return self._everything(within).without(self.run(tree.query, within).docs)
            case query.Every() if tree.fieldname is None:
                return self._everything(within)
        if tree == query.NullQuery or not len(self.index):
            return NOTHING
        return self._run_in_whoosh(tree).within(within)

    def _scores(self, leaf: query.Query, frequencies: Floats) -> Floats:
        return bm25.saturation(frequencies) * float(self.idf(leaf) * leaf.boost)

    def _conjunction(self, children: Sequence[query.Query], within: Ints | None) -> Matches:
        """AND. The rarest clause runs first, and each later one scores only the remaining docs."""
        if not children:
            return NOTHING
        first, *rest = sorted(children, key=self._cost)
        found = self.run(first, within)
        for child in rest:
            if not len(found.docs):
                break
            if has_postings(child):
                kept, positions = intersect(found.docs, self.postings(child).docs)
                scores = self._scores(child, self.postings(child).scores.take(positions))
            else:
                docs, scores = self.run(child, found.docs)
                kept = intersect(found.docs, docs)[0]
            found = Matches(found.docs.take(kept), found.scores.take(kept) + scores)
        return found

    def _cost(self, tree: query.Query) -> int:
        """An upper bound on the number of matches. Negations sort last."""
        if has_postings(tree):
            return len(self.postings(tree).docs)
        return len(self.index) + isinstance(tree, query.Not)

    def _everything(self, within: Ints | None) -> Matches:
        return Matches.unscored(self.index.live if within is None else within)

    def _run_in_whoosh(self, tree: query.Query) -> Matches:
        hits = sorted(stock_searcher(self.index).search(tree, limit=None).items())
        docs = np.array([doc for doc, _ in hits], np.int32)
        found = Matches(docs, np.array([score for _, score in hits], np.float32))
        return found.where(self.index.is_live[docs])


def _boosted(matches: Matches, boost: float) -> Matches:
    return matches if boost == 1 else Matches(matches.docs, matches.scores * boost)
