"""Lists the ids of all public topics and records, in pages small enough for a sitemap file.

A page is a range of permanent numbers, so an id stays on its page as the catalog changes.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from catalog.model.ids import RECORD_IDS, TOPIC_IDS, IdScheme
from catalog.snapshot import Snapshot
from catalog.support.arrays import Ints

PAGE_SIZE = 10_000


@dataclass(frozen=True)
class Sitemap:
    ids: IdScheme
    numbers: Callable[[Snapshot], Ints]

    def pages(self, snapshot: Snapshot) -> list[int]:
        """The numbers of the pages that are not empty."""
        pages: list[int] = np.bincount(self.numbers(snapshot) // PAGE_SIZE).nonzero()[0].tolist()
        return pages

    def page(self, snapshot: Snapshot, page: int) -> list[str]:
        numbers = self.numbers(snapshot)
        return list(map(self.ids.of, np.sort(numbers[numbers // PAGE_SIZE == page]).tolist()))


def _shown_topics(snapshot: Snapshot) -> Ints:
    """The numbers of the visible, non-empty topics, without the root, which has no web page."""
    tree = snapshot.tree
    numbers: Ints = tree.numbers[(tree.sizes > 0) & tree.is_shown]
    return numbers[1:]


SITEMAPS = {
    "topic": Sitemap(TOPIC_IDS, _shown_topics),
    "record": Sitemap(RECORD_IDS, lambda s: s.index.numbers[s.index.live]),
}
