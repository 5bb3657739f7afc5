"""Tests that `Tree` counts and lists a record with several leaves once in each topic."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from catalog.model.topics import TopicRow
from catalog.topics.assignments import Assignments
from catalog.topics.clustering import Clustering

PARENTS = [-1, 0, 1, 1, 3, 3, 0, 6, 6, 0]
LEAVES = [2, 4, 5, 7, 8, 9]
leaf_lists = st.lists(st.sampled_from(LEAVES), min_size=1, max_size=4, unique=True)


def test_a_record_in_several_leaves_counts_once_in_each_topic_above_them(small):
    with small.reading() as reader:
        index = reader.snapshot.index
    topics = [TopicRow(parent, number, "topic", "") for number, parent in enumerate(PARENTS)]

    @given(st.lists(leaf_lists, min_size=36, max_size=36), st.sets(st.integers(0, 35)))
    def check(leaves_of, docs):
        rows = [
            (d + 1, leaf, leaf == leaves[0])
            for d, leaves in enumerate(leaves_of)
            for leaf in leaves
        ]
        tree = Clustering(topics, Assignments.from_rows(rows)).to_tree(index)
        counts = tree.counts(np.array(sorted(docs), np.int32))
        for topic in range(1, len(PARENTS)):
            held = [
                doc
                for doc, leaves in enumerate(leaves_of)
                if any(topic in tree.hierarchy.path(leaf) for leaf in leaves)
            ]
            assert tree.docs(topic).tolist() == held
            assert (tree.sizes[topic], counts[topic]) == (len(held), len(docs.intersection(held)))

    check()
