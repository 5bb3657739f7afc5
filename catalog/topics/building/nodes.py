"""A tree while it is being built."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from catalog.model.topics import TopicKind
from catalog.support.arrays import Ints

_NONE = np.zeros(0, np.intp)


@dataclass(eq=False)
class Node:
    """Rows and columns are those of the whole collection, in order."""

    rows: Ints
    """The rows whose home is here or below."""
    kind: TopicKind = "topic"
    guests: Ints = field(default_factory=_NONE.copy)
    """Rows that also belong here, but have their home elsewhere."""
    terms: Ints = field(default_factory=_NONE.copy)
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()
