"""How large a leaf may be, and into how many topics a group is split."""

import math

from catalog.plugin.corpus import Corpus

MAX_TOP_TOPICS = 500
SMALLEST_SUBTOPIC = 3
_MOST_CHILDREN = 12


def leaf_limit(records: int) -> int:
    """The most records that stay together unsplit: a page or two, and more in a vast catalog."""
    return int(min(150, max(40, math.sqrt(records) / 3)))


def top_topic_count(corpus: Corpus) -> int:
    return int(min(24, max(2, round(len(corpus) ** 0.5 / 1.6))))


def subtopic_count(records: int, limit: int) -> int:
    """As many as bring the group down to leaves in the fewest, most even levels."""
    leaves = max(2.0, records / (limit / 2))
    levels = math.ceil(math.log(leaves, _MOST_CHILDREN))
    return max(2, min(_MOST_CHILDREN, round(leaves ** (1 / levels) + 0.3)))
