"""Where publishing a tree would file records, worked out without changing the catalog."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from catalog.index.index import Index
from catalog.support.arrays import save_arrays
from catalog.topics.clustering import Clustering
from catalog.topics.filing import best_leaves, profile_arrays
from catalog.topics.profiles import Profiles, profile_path


def with_all_filed(layout: Clustering, index: Index) -> Clustering:
    """With a home for each live record, by the layout's own profiles."""
    docs = index.live[~np.isin(index.numbers[index.live], layout.homes[:, 0])]
    if not len(docs):
        return layout
    tree = layout.over(index)
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        for base, segment in index.parts():
            arrays = profile_arrays(segment, base, index, tree)
            save_arrays(profile_path(Path(name), segment), arrays)
        profiles = Profiles.open(Path(name), index, tree)
        leaves = [best_leaves(s, own, index, profiles) for s, own in index.split(docs) if len(own)]
    filed = np.column_stack([index.numbers[docs], np.concatenate(leaves), np.ones_like(docs)])
    return Clustering.of(layout.topics, np.vstack([layout.memberships, filed]))
