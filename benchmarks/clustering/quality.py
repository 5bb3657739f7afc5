"""Tables of clustering quality (NMI, entropy, F-measure) on labelled corpora, with k given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sib import SIB
from sklearn.cluster import BisectingKMeans, KMeans
from sklearn.decomposition import NMF, TruncatedSVD
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from benchmarks.clustering.contenders import Contender, Ours, Peer
from benchmarks.clustering.study import Study
from benchmarks.corpora import Dataset, uncached
from benchmarks.measuring import markdown
from catalog.evaluation import measures

LABELLED = ("20newsgroups", "reuters", "stackoverflow")
"""Times are shown for the first."""

HARD_CASES = {"book summaries": 20, "book titles": 20, "30 words a post": 20, "uneven groups": 10}
"""Each corpus, with the number of clusters to make."""

KMEANS = Peer("scikit-learn KMeans", lambda k, seed: KMeans(k, random_state=seed))
BOTTLENECK = Peer(
    "sIB, 4 starts",
    lambda k, seed: SIB(k, random_state=seed, n_init=4, n_jobs=-1),
    matrix=lambda corpus: sparse.csr_matrix(corpus.counts.ceil(), dtype=np.int64),
)

CONTENDERS: list[Contender] = [
    Ours("hybrid"),
    BOTTLENECK,
    Ours("kmeans"),
    KMEANS,
    Peer(
        "scikit-learn SVD 100, then KMeans",
        lambda k, seed: make_pipeline(
            TruncatedSVD(100, random_state=seed), Normalizer(), KMeans(k, random_state=seed)
        ),
    ),
    Ours("bisecting"),
    Peer("scikit-learn BisectingKMeans", lambda k, seed: BisectingKMeans(k, random_state=seed)),
    Ours("nmf"),
    Peer("scikit-learn NMF", lambda k, seed: NMF(k, random_state=seed)),
    Ours("profile"),
    Ours("itemset"),
]

PUBLISHED_FORMS: dict[str, dict[str, object]] = {
    "kmeans": {"form": "euclidean", "starts": 1, "rounds": 1000, "dimensions": 100},
    "nmf": {"solver": "multiplicative", "start": "random", "tolerance": 0.0001},
    "itemset": {"paper": True},
    "bisecting": {"trials": 1, "refine": 0, "reduction": "none"},
    "profile": {"paper": True},
}

REDUCTIONS: dict[str, dict[str, object]] = {
    "None": {"reduction": "none"},
    "The 50 heaviest terms": {"reduction": "top"},
    "SVD, 3k dimensions (default)": {},
    "SVD, 100": {"dimensions": 100},
    "SVD, 300": {"dimensions": 300},
    "Random projection, 100": {"reduction": "random", "dimensions": 100},
    "Random projection, 300": {"reduction": "random", "dimensions": 300},
    "Random projection, 600": {"reduction": "random"},
}

PREPARATIONS: dict[str, dict[str, object]] = {
    "Defaults": {},
    "`local_weight=tf`": {"local_weight": "tf"},
    "`local_weight=inverse`": {"local_weight": "inverse"},
    "`stemming=false`": {"stemming": False},
    "`stop_list=false`": {"stop_list": False},
}


@dataclass(frozen=True)
class Score:
    """Means over the seeds, but the median of the times."""

    nmi: float
    entropy: float
    f_measure: float
    seconds: float


def against_peers(study: Study) -> str:
    return _nmi_table(study, "Algorithm", {contender.name: contender for contender in CONTENDERS})


def hard_cases(study: Study) -> str:
    rows = [
        [
            contender.name,
            *_figures(
                _score(study.dataset(name), contender, study.seeds, k).nmi
                for name, k in HARD_CASES.items()
            ),
        ]
        for contender in (Ours("hybrid"), KMEANS)
    ]
    return markdown(["Algorithm", *HARD_CASES], rows)


def semantic(study: Study) -> str:
    """The first seed's run embeds the records, so the median time leaves that out."""
    return _nmi_table(study, "Algorithm", {"`semantic`": Ours("semantic")})


def reductions(study: Study) -> str:
    return _nmi_table(study, "Reduction", _kmeans_with(REDUCTIONS))


def preparations(study: Study) -> str:
    return _nmi_table(study, "Preparation", _kmeans_with(PREPARATIONS))


def published_forms(study: Study) -> str:
    """Ning's comparison, by its measures, with each default beside the published form."""
    rows = []
    for algorithm, published in PUBLISHED_FORMS.items():
        for settings in published, {}:
            scores = _scores(study, Ours(algorithm, settings))
            shown = " ".join(f"{key}={value}".lower() for key, value in settings.items())
            means = np.mean([(s.nmi, s.entropy, s.f_measure) for s in scores], axis=0)
            cells = f"`{algorithm}`", f"`{shown}`" if shown else "defaults", *_figures(means)
            rows.append([*cells, f"{scores[0].seconds:.2f}"])
    return markdown(["Algorithm", "Settings", "NMI", "Entropy", "F-measure", "Seconds"], rows)


def _kmeans_with(variants: Mapping[str, Mapping[str, object]]) -> dict[str, Contender]:
    return {name: Ours("kmeans", settings) for name, settings in variants.items()}


def _nmi_table(study: Study, header: str, contenders: Mapping[str, Contender]) -> str:
    rows = []
    for name, contender in contenders.items():
        scores = _scores(study, contender)
        each = [score.nmi for score in scores]
        rows.append([name, *_figures([*each, np.mean(each)]), f"{scores[0].seconds:.3f}"])
    return markdown([header, *LABELLED, "Mean", "Seconds"], rows)


def _scores(study: Study, contender: Contender) -> list[Score]:
    return [_score(study.dataset(name), contender, study.seeds) for name in LABELLED]


def _score(dataset: Dataset, contender: Contender, seeds: range, k: int | None = None) -> Score:
    corpus, classes = dataset.corpus(contender.preparation), dataset.classes(contender.preparation)
    runs = [contender.run(uncached(corpus), k or int(classes.max()) + 1, seed) for seed in seeds]
    qualities = [
        (
            measures.nmi(classes, labels),
            measures.entropy(classes, labels),
            measures.f_measure(
                classes, (np.flatnonzero(labels == label) for label in np.unique(labels))
            ),
        )
        for labels, _ in runs
    ]
    return Score(*np.mean(qualities, axis=0), np.median([seconds for _, seconds in runs]))


def _figures(values: Iterable[float]) -> list[str]:
    return [f"{value:.3f}" for value in values]
