"""Everything but a plain search, timed through Python on a catalog that is already built."""

import statistics
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from catalog import Catalog

_RUNS = 5


def chores(folder: Path) -> Iterator[list[str]]:
    """Each is the median of five runs, and what it takes the first time in the process."""
    library = Catalog(folder)
    largest = max(library.topics(), key=lambda topic: topic.size).id
    work: dict[str, Callable[[], object]] = {
        "Every record, with facets": lambda: library.search(""),
        "The largest topic": lambda: library.search("", topic=largest),
        'The phrase `"of the"`': lambda: library.search('"of the"'),
        "The prefix `s*`": lambda: library.search("s*"),
        "The fuzzy term `translaton~`": lambda: library.search("translaton~"),
        "Spelling and near misses": lambda: library.search("machin translaton whale").as_json(),
        "A question with `--any`": lambda: library.search("how do bees make their honey", any=True),
        "Suggestions for `th`": lambda: library.suggest("th"),
        "Similar records": lambda: library.similar("r1"),
        "Page 500": lambda: library.search("the", 20, offset=9980),
        "Sorting all by title": lambda: library.search("", sort="title"),
        "Sorting all by author, page 500": lambda: library.search(
            "", 20, offset=9980, sort="author"
        ),
        "Regrouping `war`": lambda: library.regroup("war"),
        "Exporting 10,000 records": lambda: deque(islice(library.export(), 10_000), 0),
    }
    for name, job in work.items():
        first, *later = (_milliseconds(job) for _ in range(1 + _RUNS))
        yield [name, f"{statistics.median(later):,.0f}", f"{first:,.0f}"]


def _milliseconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - start)
