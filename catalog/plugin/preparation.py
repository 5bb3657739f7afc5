"""How words become weights. Every algorithm takes these settings."""

from dataclasses import dataclass
from typing import Literal

from catalog.plugin.parameters import parameter


@dataclass(frozen=True)
class Preparation:
    """Stop words are dropped for clustering only. Search still finds them."""

    stop_list: bool = parameter(True, "Drop the function words of each language.")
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
