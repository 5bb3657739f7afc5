"""Test helpers that build small matrices and corpora straight from term counts."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from catalog.plugin import Corpus, Preparation
from catalog.plugin.corpus import Collection

count_tables = arrays(
    np.float32,
    st.tuples(st.integers(1, 25), st.integers(1, 10)),
    elements=st.sampled_from([0, 0, 1, 2, 5]),
    fill=st.nothing(),
)


def rng(seed=0):
    return np.random.default_rng(seed)


def matrix_of(table):
    return sparse.csr_array(np.asarray(table, np.float32))


def sets_matrix(sets):
    """A row of ones for each set of column numbers."""
    width = max(map(max, sets)) + 1
    return matrix_of([[column in columns for column in range(width)] for columns in sets])


def corpus_of(table, **preparation):
    counts = matrix_of(table)
    terms = [f"term{column}" for column in range(counts.shape[1])]
    collection = Collection(counts, terms, list, None, Preparation(**preparation))
    return Corpus(collection, np.arange(counts.shape[0]))


def planted(topics=4, rows=30, noise=0.03):
    """Counts in which each topic has `rows` rows in a run and 12 terms, and each row's topic."""
    labels = np.repeat(np.arange(topics), rows)
    rates = np.where(labels[:, None] == np.repeat(np.arange(topics), 12), 0.8, noise)
    return rng().poisson(rates), labels


def groups(clusters):
    """The clusters as sorted lists of rows, in order."""
    return sorted(sorted(map(int, cluster.members)) for cluster in clusters)


def groups_by(labels):
    return sorted(np.flatnonzero(labels == label).tolist() for label in np.unique(labels))
