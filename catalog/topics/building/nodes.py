"""`Node`: the mutable form of a topic while a tree is being grown."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from catalog.model.topics import TopicKind
from catalog.support.arrays import Ints

_NONE = np.zeros(0, np.intp)


@dataclass(eq=False)
class Node:
    """Rows and columns are those of the whole collection. Rows are sorted."""

    rows: Ints
    """The rows whose primary leaf is here or below."""
    kind: TopicKind = "topic"
    secondary_rows: Ints = field(default_factory=_NONE.copy)
    """Rows that also belong here, but whose primary leaf is elsewhere."""
    terms: Ints = field(default_factory=_NONE.copy)
    """The columns of the terms by which the algorithm named the cluster, if it did."""
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()
