"""`check_algorithm`: the checks that every algorithm must pass, with or without a test runner."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import sparse

from catalog.plugin.cluster import Algorithm, Cluster
from catalog.plugin.corpus import Collection, Corpus
from catalog.plugin.validation import check_clusters

# Real words, so that an algorithm that reads `texts()` finds the same topics.
_TOPICS = (
    "bee hive honey pollen swarm queen nectar wax apiary drone comb larva",
    "glacier ice moraine crevasse meltwater snow fjord alpine erosion iceberg polar frost",
    "violin bow string cello orchestra concerto sonata melody quartet tune fiddle viola",
    "tax budget income debt bank loan credit wage price market revenue profit",
)
_COMMON = "study history notes guide survey report essay account review handbook"
_ROWS_PER_TOPIC = 40
_MIN_F1 = 0.8


class ContractError(AssertionError):
    """An algorithm failed a check. Each line of the message names one."""


def check_algorithm(algorithm: Algorithm) -> None:
    """Check that an algorithm keeps the contract of `Algorithm.split`, on small synthetic corpora.

    Args:
        algorithm: An instance, such as `MyAlgorithm(rounds=5)`.

    Raises:
        AssertionError: With a line for each check that failed. docs/plugins.md lists the checks.
    """
    failures: dict[str, Exception] = {}
    with TemporaryDirectory(prefix="catalog-check-") as cache:
        for name, check in CHECKS.items():
            try:
                check(algorithm, Path(cache) / name)
            except Exception as error:
                failures[name] = error
    if failures:
        lines = (f"{name}: {type(error).__name__}: {error}" for name, error in failures.items())
        raise ContractError("\n".join(lines)) from next(iter(failures.values()))


def planted_topics(algorithm: Algorithm, cache: Path) -> None:
    """Four topics that share only a few common words are found."""
    texts, topics = _planted_texts()
    _require_topics(_split(algorithm, _corpus(texts, cache), 4), topics)


def subtree(algorithm: Algorithm, cache: Path) -> None:
    """Given part of a collection, members are still numbered from 0."""
    texts, topics = _planted_texts()
    rows = np.flatnonzero(np.array(topics) >= 2)
    clusters = _split(algorithm, _corpus(texts, cache).subset(rows), 2)
    _require_topics(clusters, [topics[row] for row in rows])


def same_seed(algorithm: Algorithm, cache: Path) -> None:
    """Rows with no topics to find, where the seed decides, get the same clusters twice."""
    rng = np.random.default_rng(0)
    words = " ".join(_TOPICS).split()
    texts = [" ".join(rng.choice(words, 8)) for _ in range(120)]
    first, second = (_as_lists(_split(algorithm, _corpus(texts, cache), 6)) for _ in range(2))
    if first != second:
        raise ContractError("two runs differ; take all randomness from rng, and keep no state")


def read_only(algorithm: Algorithm, cache: Path) -> None:
    """The corpus is left unchanged, since the catalog goes on using it."""
    corpus = _corpus(_planted_texts()[0], cache)

    def contents() -> list[object]:
        matrices = corpus.counts, corpus.tfidf, corpus.collection.counts
        return [corpus.rows.tolist(), *(matrix.toarray().tolist() for matrix in matrices)]

    before = contents()
    _split(algorithm, corpus, 4)
    if contents() != before:
        raise ContractError("the corpus was changed; work on a copy")


def empty_rows(algorithm: Algorithm, cache: Path) -> None:
    """The result is valid when some rows have no terms, and when none has any."""
    texts, _ = _planted_texts()
    _split(algorithm, _corpus(["", *texts[:60], "", ""], cache), 4)
    _split(algorithm, _corpus([""] * 12, cache), 3)


def identical_rows(algorithm: Algorithm, cache: Path) -> None:
    """The result is valid when there are fewer distinct rows than k."""
    _split(algorithm, _corpus(["bee hive honey"] * 30, cache), 3)
    _split(algorithm, _corpus(["bee hive honey", "violin bow"] * 15, cache), 5)


def few_rows(algorithm: Algorithm, cache: Path) -> None:
    """The result is valid when k is the number of rows, or above it."""
    texts, _ = _planted_texts()
    for count, k in (1, 1), (1, 3), (2, 2), (5, 9):
        _split(algorithm, _corpus(texts[:count], cache), k)


def at_most_k(algorithm: Algorithm, cache: Path) -> None:
    """No more than k clusters come back, even when there are more topics."""
    for k in 1, 2:
        _split(algorithm, _corpus(_planted_texts()[0], cache), k)


CHECKS: dict[str, Callable[[Algorithm, Path], None]] = {
    check.__name__: check
    for check in (
        planted_topics,
        subtree,
        same_seed,
        read_only,
        empty_rows,
        identical_rows,
        few_rows,
        at_most_k,
    )
}


def _split(algorithm: Algorithm, corpus: Corpus, k: int) -> list[Cluster]:
    clusters = algorithm.split(corpus, k, np.random.default_rng(0))
    check_clusters(clusters, corpus, k)
    return clusters


def _planted_texts() -> tuple[list[str], list[int]]:
    """Shuffled texts of ten words from a topic and two common ones, and the topic of each."""
    rng = np.random.default_rng(0)
    topics = rng.permutation(np.repeat(np.arange(len(_TOPICS)), _ROWS_PER_TOPIC)).tolist()
    texts = [
        " ".join([*rng.choice(_TOPICS[topic].split(), 10), *rng.choice(_COMMON.split(), 2)])
        for topic in topics
    ]
    return texts, topics


def _corpus(texts: Sequence[str], cache: Path) -> Corpus:
    terms = sorted(set(" ".join(texts).split()))
    term_counts = [Counter(text.split()) for text in texts]
    counts = np.array([[counter[term] for term in terms] for counter in term_counts], np.float32)
    collection = Collection(
        sparse.csr_array(counts), terms, lambda rows: (texts[row] for row in rows), cache
    )
    return Corpus(collection, np.arange(len(texts)))


def _require_topics(clusters: Sequence[Cluster], topics: Sequence[int]) -> None:
    """Fail unless the mean F1 of each topic's best cluster, at any depth, is high enough."""
    member_sets = [set(cluster.members) for cluster in _walk(clusters)]
    best = []
    for topic in set(topics):
        rows = {row for row, row_topic in enumerate(topics) if row_topic == topic}
        scores = (2 * len(rows & members) / (len(rows) + len(members)) for members in member_sets)
        best.append(max(scores, default=0))
    if (f1 := np.mean(best)) < _MIN_F1:
        raise ContractError(f"the clusters match the topics with F1 {f1:.2f}, below {_MIN_F1}")


def _as_lists(clusters: Sequence[Cluster]) -> list[object]:
    """The clusters as plain lists, which can be compared with `==`."""
    return [
        (len(c.children), [*c.members], [*c.terms], None if c.scores is None else [*c.scores])
        for c in _walk(clusters)
    ]


def _walk(clusters: Sequence[Cluster]) -> Iterator[Cluster]:
    for cluster in clusters:
        yield cluster
        yield from _walk(cluster.children)
