"""Refines clusters by the evidence of every word, the rare ones included."""

import numpy as np

from catalog.numerics.vectors import Matrix, unit_rows
from catalog.support.arrays import Floats, Ints

_BACKGROUND = 0.3
"""The share of a record's words that any cluster would have had."""
_LARGEST_PRIOR = 2.5
"""In mean sizes. Without a limit, the largest cluster would gather every vague record."""


def refine_by_words(
    tfidf: Matrix, vectors: Floats, labels: Ints, anchor: float = 5, rounds: int = 8
) -> Ints:
    """Soft EM for a mixture of multinomials over the tf-idf rows, held in place by `vectors`.

    log p(cluster | row) = Σ weight × log p(term | cluster) + log p(cluster) + anchor × cosine

    A reduced space blurs the rare words that often decide a record, and EM brings them back.
    Alone, it drifts or collapses on short texts. There the cosine of the row's vector to the
    cluster's centroid outweighs the few words, so no setting for text length is needed.
    A row with the label -1 stays out.
    """
    count, is_in = int(labels.max()) + 1, labels >= 0
    shares = np.eye(count + 1, count, dtype=np.float32)[labels]  # Row -1 is all zeros.
    background = tfidf.sum(axis=0)[:, None] / max(tfidf.sum(), 1) + np.float32(1e-12)
    for _ in range(rounds):
        term_weights = tfidf.T @ shares
        term_odds = term_weights / term_weights.sum(axis=0).clip(1e-9)
        evidence = tfidf @ np.log((1 - _BACKGROUND) * term_odds + _BACKGROUND * background)
        evidence += vectors @ (anchor * unit_rows(shares.T @ vectors)).T
        evidence += np.log((shares.sum(axis=0) / int(is_in.sum())).clip(max=_LARGEST_PRIOR / count))
        likeliest = evidence.argmax(axis=1)
        if not np.bincount(likeliest[is_in], minlength=count).all():
            break  # One cluster is about to swallow another.
        labels = np.where(is_in, likeliest, -1)
        evidence -= np.take_along_axis(evidence, likeliest[:, None], axis=1)
        shares = np.exp(evidence, out=evidence)
        shares /= shares.sum(axis=1, keepdims=True)
        shares[~is_in] = 0
    return labels
