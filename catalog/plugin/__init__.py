"""The public API for authors of clustering algorithms. docs/plugins.md is the guide.

`Floats`, `Ints` and `Mask` are NumPy arrays of floats, integers and booleans. `Matrix` is a SciPy
`csr_array`, and `Vectors` is a `Matrix` or a two-dimensional `Floats`. Docstrings give a shape as
"rows × terms". A *label* in this API is a row's cluster number, as in scikit-learn.
"""

from catalog.numerics.kmeans import (
    best_kmeans,
    cohesion,
    seed_centroids,
    spherical_kmeans,
    svd_width,
)
from catalog.numerics.merging import crowding_weights, merged_kmeans
from catalog.numerics.mixture import refine_by_words
from catalog.numerics.vectors import (
    Matrix,
    Vectors,
    dense,
    group_sums,
    heaviest_terms,
    indicator,
    presence,
    sample_rows,
    scaled_rows,
    truncated_svd,
    unit_rows,
    with_data,
)
from catalog.plugin.check import check_algorithm
from catalog.plugin.cluster import Algorithm, Cluster, clusters_of
from catalog.plugin.corpus import Corpus
from catalog.plugin.overlap import overlapping_clusters
from catalog.plugin.parameters import parameter
from catalog.plugin.preparation import Preparation
from catalog.support.arrays import Floats, Ints, Mask

__all__ = [
    "Algorithm",
    "Cluster",
    "Corpus",
    "Floats",
    "Ints",
    "Mask",
    "Matrix",
    "Preparation",
    "Vectors",
    "best_kmeans",
    "check_algorithm",
    "clusters_of",
    "cohesion",
    "crowding_weights",
    "dense",
    "group_sums",
    "heaviest_terms",
    "indicator",
    "merged_kmeans",
    "overlapping_clusters",
    "parameter",
    "presence",
    "refine_by_words",
    "sample_rows",
    "scaled_rows",
    "seed_centroids",
    "spherical_kmeans",
    "svd_width",
    "truncated_svd",
    "unit_rows",
    "with_data",
]
