"""Reproduces the three findings of Dattola's paper with `profile`, on ADI and Cranfield."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.clustering.study import Study
from benchmarks.measuring import markdown
from catalog.plugin import Corpus, presence, sample_rows, unit_rows
from catalog_plugins.profile import Profile
from catalog_plugins.profile.rounds import LOOSE

CLUSTERS = {"adi": 7, "cranfield": 9}
DOCUMENTS = 200
"""As in the paper, whose Cranfield collection was the early one of 200 documents."""

PUBLISHED = Profile(concepts=0, nucleus=4, revive=False, overlap=0, loose=0.25, blend=False)

Finding = Callable[[Corpus, int, np.random.Generator], float]


def score_and_length(corpus: Corpus, k: int, rng: np.random.Generator, exponent: float) -> float:
    """The correlation of a document's best score with its number of concepts."""
    result = replace(PUBLISHED, exponent=exponent).classify(corpus, k, rng)
    lengths = np.diff(corpus.counts.indptr)[corpus.filled]
    return np.corrcoef(result.scores.max(axis=1), lengths)[0, 1]


def score_and_cosine(corpus: Corpus, k: int, rng: np.random.Generator) -> float:
    """The correlation of a member's score with its mean unweighted cosine to the other members.

    It is taken in each cluster of three or more, and the clusters are weighted by size.
    """
    result = PUBLISHED.classify(corpus, k, rng)
    vectors = unit_rows(presence(corpus.counts[corpus.filled]))
    correlations, sizes = [], []
    for members, scores in zip(result.members.T, result.scores.T, strict=True):
        if (size := members.sum()) > 2:
            cosines = (vectors[members] @ vectors[members].sum(axis=0) - 1) / (size - 1)
            correlations.append(np.corrcoef(scores[members], cosines)[0, 1])
            sizes.append(size)
    return np.average(correlations, weights=sizes)


def overlap_share(corpus: Corpus, k: int, rng: np.random.Generator, overlap: float) -> float:
    """The share of the placed documents that are in more than one cluster."""
    result = replace(PUBLISHED, concepts=20, overlap=overlap).classify(corpus, k, rng)
    return np.mean(result.members[result.primary != LOOSE].sum(axis=1) > 1)


def clusters_left(corpus: Corpus, k: int, rng: np.random.Generator) -> float:
    return np.mean(replace(PUBLISHED, concepts=20).classify(corpus, k, rng).members.any(axis=0))


FINDINGS: dict[str, Finding] = {
    "Correlation of g with length": partial(score_and_length, exponent=0),
    "Correlation of h with length": partial(score_and_length, exponent=7 / 8),
    "Correlation of h with mean cosine to the other members": score_and_cosine,
    **{
        f"Share in several clusters at `overlap={a}`": partial(overlap_share, overlap=a)
        for a in (0, 0.2, 0.4, 0.6, 0.8, 1)
    },
    "Share of the clusters that last": clusters_left,
}


def findings(study: Study) -> str:
    def mean(finding: Finding, name: str) -> str:
        corpus = study.dataset(name).corpus()
        runs = [
            finding(corpus.subset(sample_rows(corpus.filled, DOCUMENTS, rng)), CLUSTERS[name], rng)
            for rng in map(np.random.default_rng, study.seeds)
        ]
        return f"{np.mean(runs):.2f}"

    rows = [[what, *(mean(how, name) for name in CLUSTERS)] for what, how in FINDINGS.items()]
    return markdown(["Measure", *CLUSTERS], rows)
