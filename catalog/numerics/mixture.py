"""Refines cluster labels by expectation-maximisation (EM) on a mixture of term distributions."""

import numpy as np

from catalog.numerics.vectors import Matrix, indicator, unit_rows
from catalog.support.arrays import Floats, Ints

_BACKGROUND = 0.3
"""The weight of the whole corpus's term distribution in each cluster's (smoothing)."""
_MAX_PRIOR = 2.5
"""As a multiple of 1 / clusters. Uncapped, the largest cluster would gather every vague record."""


def refine_by_words(
    tfidf: Matrix, vectors: Floats, labels: Ints, anchor: float = 5, rounds: int = 8
) -> Ints:
    """Refine clusters by soft EM for a mixture of multinomials, anchored to a reduced space.

    log p(cluster | row) = Σ weight × log p(term | cluster) + log p(cluster) + anchor × cosine

    A reduced space blurs the rare words that often decide a record, and EM brings them back.
    Alone, it drifts or collapses on short texts. There the cosine of the row's vector to the
    cluster's centroid outweighs the few words, so no setting for text length is needed.

    Args:
        tfidf: Rows × terms.
        vectors: Rows × dimensions, dense and of unit length: the same rows in the reduced space.
        labels: Each row's cluster to start from, numbered from 0 without gaps, or -1 for none.
        anchor: The weight of the cosine. 0 is plain EM.
        rounds: The most iterations. It stops sooner rather than empty a cluster.

    Returns:
        Each row's cluster label. A label of -1 stays.
    """
    count, is_labelled = int(labels.max()) + 1, labels >= 0
    posteriors = indicator(labels, count).T.toarray(order="C")
    background = tfidf.sum(axis=0)[:, None] / max(tfidf.sum(), 1) + np.float32(1e-12)
    for _ in range(rounds):
        term_weights = tfidf.T @ posteriors
        term_probabilities = term_weights / term_weights.sum(axis=0).clip(1e-9)
        log_joint = tfidf @ np.log(
            (1 - _BACKGROUND) * term_probabilities + _BACKGROUND * background
        )
        log_joint += vectors @ (anchor * unit_rows(posteriors.T @ vectors)).T
        priors = posteriors.sum(axis=0) / int(is_labelled.sum())
        log_joint += np.log(priors.clip(max=_MAX_PRIOR / count))
        likeliest = log_joint.argmax(axis=1)
        if not np.bincount(likeliest[is_labelled], minlength=count).all():
            break  # This round would leave a cluster empty.
        labels = np.where(is_labelled, likeliest, -1)
        log_joint -= np.take_along_axis(log_joint, likeliest[:, None], axis=1)
        posteriors = np.exp(log_joint, out=log_joint)
        posteriors /= posteriors.sum(axis=1, keepdims=True)
        posteriors[~is_labelled] = 0
    return labels
