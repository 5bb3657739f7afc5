"""All that a clustering algorithm needs. docs/plugins.md is the guide."""

from catalog.arrays import Floats, Ints, Mask
from catalog.plugin.cluster import Algorithm, Cluster, clusters_of
from catalog.plugin.corpus import Corpus
from catalog.plugin.kmeans import spherical_kmeans
from catalog.plugin.parameters import parameter
from catalog.plugin.preparation import Preparation
from catalog.plugin.vectors import (
    Matrix,
    Vectors,
    group_sums,
    heaviest_terms,
    truncated_svd,
    unit_rows,
)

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
    "clusters_of",
    "group_sums",
    "heaviest_terms",
    "parameter",
    "spherical_kmeans",
    "truncated_svd",
    "unit_rows",
]
