"""The `profile` algorithm: Dattola's rank-value profiles, iterated at ever lower score cut-offs.

See Dattola (1969), after Doyle. In the paper's words, a *concept* is a term, a *profile* ranks a
cluster's concepts by frequency, a *nucleus* is a cluster at the first cut-off, and a *loose*
document is in no cluster.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from catalog.plugin import (
    Cluster,
    Corpus,
    Floats,
    Ints,
    Matrix,
    best_kmeans,
    overlapping_clusters,
    parameter,
    presence,
    sample_rows,
    svd_width,
)
from catalog_plugins.profile.rounds import (
    LOOSE,
    Classifier,
    Round,
    as_members,
    concept_ranks,
    is_large_enough,
    rank_values,
)

_SEEDS_PER_CLUSTER = 100
_PAPER_NUCLEUS = 4
_ADMITTED = 0.2
"""The share of the loose documents that each lower cut-off lets in."""


@dataclass(frozen=True)
class Profile:
    """Dattola's rank-value profiles. A record may belong to several topics, or to none."""

    overlap: float = parameter(
        0.2,
        "From one topic a record (0) to every topic that passes the cut-off (1).",
        low=0,
        high=1,
    )
    loose: float = parameter(
        0.15, "The share of records left below the last cut-off.", low=0, high=0.95
    )
    blend: bool = parameter(True, "Put those loose records in their best topic after all.")
    guarded: bool = parameter(True, "Replace a profile only by one that suits its members better.")
    revive: bool = parameter(True, "Give a topic that a cut-off emptied another try at the next.")
    concepts: int = parameter(20, "The heaviest terms kept of each record. 0 keeps all.", low=0)
    nucleus: int = parameter(
        0, "Records a topic at the first cut-off. 0 takes a fifth of all; the paper has 4.", low=0
    )
    base: int = parameter(
        0, "A term's value is this less its rank. 0 is one above the last rank.", low=0, high=10**6
    )
    exponent: float = parameter(
        7 / 8, "Scores are divided by a record's term count to this power.", low=0, high=1
    )
    rounds: int = parameter(10, "The most rounds at each cut-off.", low=1, high=1000)
    paper: bool = parameter(
        False, "The published form: concepts=0 nucleus=4 guarded=false revive=false."
    )

    def split(self, corpus: Corpus, k: int, rng: np.random.Generator) -> list[Cluster]:
        if self.paper:
            published = replace(
                self, paper=False, concepts=0, nucleus=_PAPER_NUCLEUS, guarded=False, revive=False
            )
            return published.split(corpus, k, rng)
        if not len(corpus.filled):
            return []
        result = self.classify(corpus, k, rng)
        # The primary cluster must win a tie, since it is the one that the document helped to shape.
        is_primary = as_members(result.primary, k)
        scores = np.where(is_primary, np.nextafter(result.scores, np.inf), result.scores)
        return overlapping_clusters(corpus.filled, result.members, scores)

    def classify(self, corpus: Corpus, k: int, rng: np.random.Generator) -> Round:
        """Cluster the rows that have terms. Returns the last round."""
        concepts = presence(corpus.weights[corpus.filled], self.concepts)
        primary = _seed_clusters(corpus, k, rng)
        for wanted in self._schedule(len(primary), k):
            result = self._converge(concepts, primary, k, wanted)
            primary = _revived(result.primary, primary, k) if self.revive else result.primary
        return _blended(result) if self.blend else _trimmed(result, wanted)

    def _schedule(self, documents: int, k: int) -> Iterator[int]:
        """How many documents each cut-off lets in: the nuclei first, and then ever more."""
        last = max(1, round((1 - self.loose) * documents))
        placed = self.nucleus * k or max(_PAPER_NUCLEUS * k, int(_ADMITTED * documents))
        while placed < last:
            yield placed
            placed += max(k, int(_ADMITTED * (documents - placed)))
        yield last

    def _converge(self, concepts: Matrix, primary: Ints, k: int, wanted: int) -> Round:
        """Iterate at the cut-off that `wanted` documents pass in the first round."""
        ranks = concept_ranks(concepts, as_members(primary, k))
        base = self.base or int(ranks.data.max(initial=0)) + 1
        classifier = Classifier(concepts, base, self.overlap, self.exponent)
        scores = classifier.scores(rank_values(ranks, base))
        cutoff = _cutoff(scores, wanted)
        rounds = classifier.guarded_rounds if self.guarded else classifier.plain_rounds
        # Unguarded, a cluster that swallows the rest can then fall below the cut-off, all at once.
        results = (
            r for r in islice(rounds(scores, primary, cutoff), self.rounds) if r.members.any()
        )
        return deque(results, maxlen=1).pop()


def _seed_clusters(corpus: Corpus, k: int, rng: np.random.Generator) -> Ints:
    """Clusters of similar documents to start from, by k-means on a sample. The rest are loose."""
    primary = np.full(len(corpus.filled), LOOSE)
    sample = sample_rows(np.arange(len(primary)), _SEEDS_PER_CLUSTER * k, rng)
    primary[sample], _ = best_kmeans(
        corpus.vectors(svd_width(k, per_cluster=2))[corpus.filled[sample]], k, rng
    )
    return primary


def _cutoff(scores: Floats, wanted: int) -> float:
    """The highest cut-off that `wanted` documents pass."""
    return float(np.partition(scores.max(axis=1), -wanted)[-wanted])


def _revived(primary: Ints, earlier: Ints, k: int) -> Ints:
    """The primary clusters, with each dropped cluster's loose documents put back in it."""
    dropped = np.flatnonzero(~is_large_enough(as_members(primary, k)))
    return np.where((primary == LOOSE) & np.isin(earlier, dropped), earlier, primary)


def _blended(result: Round) -> Round:
    """Put each loose document in its best cluster, if it shares a concept with any."""
    joins = (result.primary == LOOSE) & result.scores.any(axis=1)
    primary = np.where(joins, result.scores.argmax(axis=1), result.primary)
    return Round(
        result.scores, primary, result.members | as_members(primary, result.scores.shape[1])
    )


def _trimmed(result: Round, wanted: int) -> Round:
    """Keep only the `wanted` best documents: scores rise in the rounds, so too many pass."""
    stays = result.scores.max(axis=1) >= _cutoff(result.scores, wanted)
    primary = np.where(stays, result.primary, LOOSE)
    return Round(result.scores, primary, result.members & stays[:, None])
