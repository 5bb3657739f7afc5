"""What an algorithm is, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from catalog.plugin.corpus import Corpus
from catalog.support.arrays import Floats, Ints, distinct


@dataclass(frozen=True, eq=False)
class Cluster:
    """A group of rows. Clusters may overlap, nest, and leave rows out."""

    members: Sequence[int] | Ints
    """Row numbers of the corpus."""
    children: Sequence["Cluster"] = ()
    """Groups of these members. Members in none of them go to a "General" leaf."""
    scores: Sequence[float] | Floats | None = None
    """One for each member. A row's home is where it scores highest, else the first that has it."""
    terms: Sequence[int] | Ints = ()
    """Columns of the corpus that name the cluster. The label is built on them."""


class Algorithm(Protocol):
    """A frozen dataclass whose fields are its parameters and whose docstring is its summary."""

    def split(self, corpus: Corpus, k: int, rng: np.random.Generator) -> list[Cluster]:
        """At most `k` clusters, and `k` where the method can. All chance comes from `rng`."""
        ...


def clusters_of(labels: Ints) -> list[Cluster]:
    """One cluster for each label in use. A row with a negative label is left out."""
    return [Cluster(np.flatnonzero(labels == label)) for label in distinct(labels[labels >= 0])]
