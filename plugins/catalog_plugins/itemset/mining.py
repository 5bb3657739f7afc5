"""Finds the sets of terms that many documents hold (Apriori: Agrawal and Srikant, 1994)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catalog.plugin import Ints, Matrix

Itemset = tuple[int, ...]
"""Columns, in rising order."""


@dataclass(frozen=True, eq=False)
class Frequent:
    """Shorter sets come first, and every subset of a set is there too."""

    itemsets: list[Itemset]
    holders: Matrix
    """Itemsets × documents: 1 where the document holds the whole set."""

    @property
    def item_count(self) -> int:
        return sum(len(itemset) == 1 for itemset in self.itemsets)


def frequent_terms(matrix: Matrix, support: float, most: int) -> tuple[Ints, int]:
    """At most `most` columns that a `support` share of the rows hold, commonest first.

    Also returns how many rows hold the last, which is the minimum for longer sets.
    """
    holders = np.bincount(matrix.indices, minlength=matrix.shape[1])
    commonest = np.argsort(-holders, kind="stable")[:most]
    # One holder is enough only where no two rows share a term.
    floor = 2 if holders.max(initial=0) > 1 else 1
    columns = commonest[holders[commonest] >= max(floor, support * matrix.shape[0])]
    return columns, int(holders[columns].min(initial=matrix.shape[0]))


def mine(holds: Matrix, fewest: int, longest: int, most: int) -> Frequent:
    """Every column of `holds` (documents × items), and the longer sets that `fewest` rows hold.

    If more than `most` sets of one length pass, the minimum rises until they do not.
    """
    by_item = holds.T.tocsr()
    itemsets: list[Itemset] = [(item,) for item in range(holds.shape[1])]
    levels = [Frequent(itemsets, by_item)]
    while len(levels) < longest and itemsets:
        holders = levels[-1].holders
        together = (holders @ holds).tocoo()
        # A set grows only by items after its last, so that each is found once.
        last = np.array([itemset[-1] for itemset in itemsets])
        counts = np.where(together.col > last[together.row], together.data, 0)
        if len(counts) > most:
            fewest = max(fewest, int(np.partition(counts, -most - 1)[-most - 1]) + 1)
        stems, items = together.row[counts >= fewest], together.col[counts >= fewest]
        itemsets = [(*itemsets[stem], int(item)) for stem, item in zip(stems, items, strict=True)]
        levels.append(Frequent(itemsets, Matrix(holders[stems] * by_item[items])))
    return Frequent(
        [itemset for level in levels for itemset in level.itemsets],
        sparse.vstack([level.holders for level in levels], format="csr"),
    )
