"""Where publishing a tree would file records, worked out without changing the catalog."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from catalog.arrays import save_arrays
from catalog.index.index import Index
from catalog.topics.layout import Layout
from catalog.topics.profiles import Profiles, profile_path
from catalog.topics.upkeep.filing import best_leaves, profile_arrays


def with_all_filed(layout: Layout, index: Index) -> Layout:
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
    return Layout.of(layout.topics, np.vstack([layout.memberships, filed]))
