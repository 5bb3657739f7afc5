"""Finds the sets of terms that occur in many documents (Apriori: Agrawal and Srikant, 1994)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catalog.plugin import Ints, Matrix

Items = tuple[int, ...]
"""An itemset: item numbers, in rising order."""


@dataclass(frozen=True, eq=False)
class FrequentItemsets:
    """Itemsets and their documents. Shorter sets come first, and every subset is included."""

    itemsets: list[Items]
    postings: Matrix
    """Itemsets × documents: 1 where the document contains the whole set."""

    @property
    def item_count(self) -> int:
        return sum(len(itemset) == 1 for itemset in self.itemsets)


def frequent_terms(matrix: Matrix, support: float, limit: int) -> tuple[Ints, int]:
    """At most `limit` columns that occur in a `support` share of the rows, commonest first.

    Also returns the document frequency of the last, which is the minimum for longer sets.
    """
    doc_freq = np.bincount(matrix.indices, minlength=matrix.shape[1])
    commonest = np.argsort(-doc_freq, kind="stable")[:limit]
    # A document frequency of 1 is enough only if no two rows share a term.
    floor = 2 if doc_freq.max(initial=0) > 1 else 1
    columns = commonest[doc_freq[commonest] >= max(floor, support * matrix.shape[0])]
    return columns, int(doc_freq[columns].min(initial=matrix.shape[0]))


def mine(incidence: Matrix, min_doc_freq: int, longest: int, limit: int) -> FrequentItemsets:
    """Every single item, and the sets of up to `longest` that occur in `min_doc_freq` documents.

    `incidence` is documents × items. If more than `limit` sets of one length pass, the minimum
    rises until they do not.
    """
    by_item = incidence.T.tocsr()
    itemsets: list[Items] = [(item,) for item in range(incidence.shape[1])]
    levels = [FrequentItemsets(itemsets, by_item)]
    while len(levels) < longest and itemsets:
        postings = levels[-1].postings
        cooccurrences = (postings @ incidence).tocoo()
        # A set grows only by items after its last, so that each is found once.
        last = np.array([itemset[-1] for itemset in itemsets])
        counts = np.where(cooccurrences.col > last[cooccurrences.row], cooccurrences.data, 0)
        if len(counts) > limit:
            min_doc_freq = max(min_doc_freq, int(np.partition(counts, -limit - 1)[-limit - 1]) + 1)
        prefixes, items = (
            cooccurrences.row[counts >= min_doc_freq],
            cooccurrences.col[counts >= min_doc_freq],
        )
        itemsets = [
            (*itemsets[prefix], int(item)) for prefix, item in zip(prefixes, items, strict=True)
        ]
        levels.append(FrequentItemsets(itemsets, Matrix(postings[prefixes] * by_item[items])))
    return FrequentItemsets(
        [itemset for level in levels for itemset in level.itemsets],
        sparse.vstack([level.postings for level in levels], format="csr"),
    )
