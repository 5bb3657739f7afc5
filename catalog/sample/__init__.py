"""Loads the sample books that `catalog demo` serves into a catalog."""

import shutil
from pathlib import Path

from catalog.library import Catalog

BOOKS = Path(__file__).with_name("books.jsonl")


def load_sample(library: Catalog) -> None:
    """Fill a new catalog. The sample's settings carry the notice that its text is model-written."""
    library.instance.folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(BOOKS.with_name("settings.toml"), library.instance.settings)
    library.add(BOOKS, source="sample")
