"""Builds and scores a trial tree with each algorithm, without writing to the catalog."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from tempfile import TemporaryDirectory

import numpy as np

from catalog.errors import PluginError
from catalog.evaluation.classes import read_classes
from catalog.evaluation.results import Trial
from catalog.evaluation.scorer import Scorer
from catalog.index.building.index_writer import update_index
from catalog.index.index import Index
from catalog.plugin.preparation import Preparation
from catalog.plugin.registry import algorithm_names, setting_names
from catalog.settings import Settings
from catalog.store import records
from catalog.support.progress import Progress
from catalog.topics.building.builder import BuildContext, Recipe, build_tree


@dataclass(frozen=True, eq=False)
class Comparer:
    index: Index
    """A single segment without deletions, which building a tree needs."""
    context: BuildContext
    scorer: Scorer
    progress: Progress

    def compare(
        self,
        algorithms: Sequence[str],
        topics: int | None,
        depth: int | None,
        settings: Mapping[str, object],
        seed: int,
    ) -> list[Trial]:
        """Run a trial of each named algorithm, or of every installed one if none is named."""
        trials = []
        by_algorithm = _settings_by_algorithm(settings, algorithms or algorithm_names())
        for name, accepted in by_algorithm.items():
            try:
                trials.append(self._run_trial(Recipe(name, topics, depth, accepted, seed)))
            except PluginError as error:
                trials.append(Trial(name, error=str(error)))
        return trials

    def _run_trial(self, recipe: Recipe) -> Trial:
        def progress(stage: str, done: float | None) -> None:
            self.progress(f"{recipe.algorithm}: {stage}", done)

        start = time.perf_counter()
        built = build_tree(self.context, recipe, progress)
        seconds = time.perf_counter() - start
        progress("Scoring", None)
        evaluation = self.scorer.score(built.to_tree(self.index), self.index)
        return Trial(recipe.algorithm, seconds, evaluation)


@contextmanager
def open_comparer(
    db: Connection,
    index: Index,
    settings: Settings,
    cache: Path,
    against: str | None,
    progress: Progress,
) -> Iterator[Comparer]:
    """Prepare the index, vectors and classes. It takes no write lock.

    `against` may name a private column, which is used for scoring and never for clustering.
    """
    fetch = partial(records.fetch_public, db, settings.public)
    progress("Reading the records", None)
    numbers = np.sort(index.numbers[index.live]).tolist()
    classes = None if against is None else read_classes(records.fetch(db, numbers), against)
    with TemporaryDirectory(prefix="catalog-index-", ignore_cleanup_errors=True) as folder:
        if not index.is_compact:
            runs = partial(records.fetch_public_batches, db, settings.public)
            index = update_index(Index(), Path(folder), runs, numbers)
        context = BuildContext(index.segments[0], fetch, settings.stop_words, cache)
        terms, corpus = context.corpus(Preparation(), "", progress)
        vectors = corpus.tfidf[np.argsort(terms.docs)]
        yield Comparer(index, context, Scorer(vectors, classes), progress)


def _settings_by_algorithm(
    settings: Mapping[str, object], algorithms: Sequence[str]
) -> dict[str, dict[str, object]]:
    """For each algorithm, the settings that it takes. A setting that none takes is an error."""
    accepted: dict[str, list[str]] = {name: [] for name in algorithms}
    for name in algorithms:
        # An algorithm that cannot be loaded reports that in its trial.
        with suppress(PluginError):
            accepted[name] = setting_names(name)
    known = sorted({key for keys in accepted.values() for key in keys})
    for key in settings:
        if known and key not in known:
            raise PluginError(
                f"No algorithm here has a setting {key!r}. They take {', '.join(known)}."
            )
    return {
        name: {key: value for key, value in settings.items() if key in keys}
        for name, keys in accepted.items()
    }
