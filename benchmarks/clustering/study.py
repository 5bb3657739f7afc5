"""`Study`: the options and the loaded corpora that the clustering experiments share."""

from contextlib import ExitStack
from pathlib import Path

from benchmarks.corpora import Dataset, load_dataset


class Study(ExitStack):
    """Loads each corpus once, and deletes its catalog on exit."""

    def __init__(self, data: Path, seeds: int, images: Path | None) -> None:
        super().__init__()
        self.data, self.seeds, self.images = data, range(seeds), images
        self._datasets: dict[str, Dataset] = {}

    def dataset(self, name: str) -> Dataset:
        if name not in self._datasets:
            self._datasets[name] = self.enter_context(load_dataset(name, self.data))
        return self._datasets[name]
