"""Generates the records and the queries that the speed benchmark gives every engine."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from catalog import Catalog

FIELDS = ("title", "authors", "subjects", "abstract", "publisher", "year", "languages", "type")
Row = dict[str, Any]

_RARE = 10
_DROPPED = 0.1


def write_collection(data: Path, size: int | None, path: Path) -> None:
    """JSON Lines of the real books and papers: all, a sample, or all and then synthetic ones."""
    with TemporaryDirectory() as folder, Catalog(folder) as library:
        library.add(*sorted((data / "large").glob("*.xz")), cluster=False)
        real = [{name: row[name] for name in FIELDS} for row in library.export()]
    rng = random.Random(0)
    rng.shuffle(real)
    with path.open("w", encoding="utf-8") as file:
        for number, row in enumerate(islice(_real_then_synthetic(real, rng), size or len(real))):
            file.write(json.dumps({"id": str(number)} | row, ensure_ascii=False) + "\n")


def _real_then_synthetic(real: list[Row], rng: random.Random) -> Iterator[Row]:
    """A copy loses a tenth of its words, and half of its rare words and names become new ones.

    So the vocabulary and the list of authors keep growing, and no two records are the same.
    """
    yield from real
    uses = Counter(word for row in real for word in f"{row['title']} {row['abstract']}".split())
    for suffix in cycle(a + b for a in "kzv" for b in "aoui"):

        def varied(text: str, suffix: str = suffix) -> str:
            kept = (word for word in text.split() if rng.random() > _DROPPED)
            return " ".join(
                word + suffix
                if uses[word] < _RARE and word.isalpha() and rng.random() < 0.5
                else word
                for word in kept
            )

        for row in real:
            authors = [name + suffix * (rng.random() < 0.5) for name in row["authors"]]
            title = varied(row["title"]) or row["title"]
            yield row | {"title": title, "abstract": varied(row["abstract"]), "authors": authors}


def read_rows(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8") as file:
        yield from map(json.loads, file)


def draw_queries(path: Path, how_many: int, seed: int) -> list[str]:
    """Runs of one to eight words from titles, in plain letters that every parser reads alike.

    Our search does not require "the", "and" or a leading article. No query has them, so that no
    engine is given more work than another.
    """
    rng = random.Random(seed)
    titles = [row["title"] for row in read_rows(path)]
    queries: dict[str, None] = {}
    while len(queries) < how_many:
        words = [
            word for word in rng.choice(titles).lower().split() if re.fullmatch("[a-z]+", word)
        ]
        length = min(len(words), rng.randint(1, 8))
        start = rng.randint(0, len(words) - length)
        run = [word for word in words[start : start + length] if word not in ("the", "and")]
        if query := re.sub("^(?:an? )+", "", " ".join(run)):
            queries[query] = None
    return list(queries)
