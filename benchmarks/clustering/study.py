"""What the experiments share: the options and the loaded corpora."""

from contextlib import ExitStack
from pathlib import Path

from benchmarks.corpora import Dataset, loaded


class Study(ExitStack):
    """Loads each corpus once, and deletes its catalog on exit."""

    def __init__(self, data: Path, seeds: int, images: Path | None) -> None:
        super().__init__()
        self.data, self.seeds, self.images = data, range(seeds), images
        self._datasets: dict[str, Dataset] = {}

    def dataset(self, name: str) -> Dataset:
        if name not in self._datasets:
            self._datasets[name] = self.enter_context(loaded(name, self.data))
        return self._datasets[name]
