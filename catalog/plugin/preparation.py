"""`Preparation`: the settings for pruning, weighting and reducing terms before any algorithm."""

from dataclasses import dataclass
from typing import Literal

from catalog.plugin.parameters import parameter


@dataclass(frozen=True)
class Preparation:
    """The user's settings for turning words into a `Corpus`. They never affect search.

    An algorithm finds them in `corpus.collection.preparation`, but the corpus has applied them.

    Attributes:
        stop_list: Whether to drop each language's stop words.
        min_records: The minimum document frequency of a term. Small corpora lower it.
        max_share: The maximum document frequency of a term, as a share of the rows.
        stemming: Whether the inflections of a word are one term.
        local_weight: The function of a term's count that is multiplied by its idf.
        reduction: The form of `Corpus.vectors`: dense for "svd" and "random", else sparse.
        dimensions: The size of the reduction, or 0 for its default.
    """

    stop_list: bool = parameter(True, "Drop the stop words of each language.")
    min_records: int = parameter(
        3, "Drop terms that fewer records hold. Small groups relax this.", low=1
    )
    max_share: float = parameter(
        0.8, "Drop terms that a greater share of the records hold.", low=0.01, high=1
    )
    stemming: bool = parameter(True, "Count the inflections of a word as one term.")
    local_weight: Literal["tf", "log", "inverse"] = parameter(
        "log", "The weight of a term's count: tf, log(1 + tf), or 1 - 1/(1 + tf)."
    )
    reduction: Literal["svd", "random", "top", "none"] = parameter(
        "svd",
        "Truncated SVD, random projection, each record's heaviest terms, or every term. "
        "An algorithm that works on the terms themselves takes the first two as none.",
    )
    dimensions: int = parameter(
        0,
        "The size of the reduction. 0 is the algorithm's own choice for svd, "
        "600 for random and 50 for top.",
        low=0,
        high=2000,
    )
