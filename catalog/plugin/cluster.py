"""The `Algorithm` protocol that a plugin implements, and the `Cluster` objects that it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from catalog.plugin.corpus import Corpus
from catalog.support.arrays import Floats, Ints, distinct


@dataclass(frozen=True, eq=False)
class Cluster:
    """A group of a corpus's rows. Clusters may overlap, nest, and leave rows out.

    Attributes:
        members: Row numbers of the corpus, each once.
        children: Clusters of these members, in the same row numbers. Members in none of them go
            to a "General" leaf.
        scores: One for each member. A row that is in several clusters has its primary membership
            where it scores highest, or else in the first of them.
        terms: Columns of the corpus that describe the cluster. The topic's label is built on them.
    """

    members: Sequence[int] | Ints
    children: Sequence["Cluster"] = ()
    scores: Sequence[float] | Floats | None = None
    terms: Sequence[int] | Ints = ()


class Algorithm(Protocol):
    """A clustering algorithm: a class with a `split` method, usually a frozen dataclass.

    Its fields are its parameters (see `parameter`), and users see the first paragraph of its
    docstring as its summary.
    """

    def split(self, corpus: Corpus, k: int, rng: np.random.Generator) -> list[Cluster]:
        """Group the rows of a corpus. It may run in a worker process, so it must keep no state.

        Args:
            corpus: All the records, or those of a topic that is too large for a leaf.
            k: The most clusters to return. Return that many if the method can.
            rng: The only source of randomness, so that the same seed gives the same tree.

        Returns:
            The top-level clusters. Rows in none of them go to "Unsorted", or within a topic
            to "General".
        """
        ...


def clusters_of(labels: Ints) -> list[Cluster]:
    """Turn cluster labels into the list that `Algorithm.split` returns.

    Args:
        labels: One for each row of the corpus. A row with a negative label is left out.

    Returns:
        A cluster for each label in use, in the order of the labels.
    """
    return [Cluster(np.flatnonzero(labels == label)) for label in distinct(labels[labels >= 0])]
