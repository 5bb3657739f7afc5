"""Measure the response time of each kind of page, from a real server on loopback.

    python -m benchmarks.pages [--instance DIR | --data DIR] [--requests N] [--clients 16]

Without --instance it first builds a catalog of the books. Queries, topics and records are drawn
at random from the catalog.
"""

import argparse
import os
import random
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

import numpy as np

from benchmarks.serving import serving, url
from catalog import Catalog
from catalog.analysis.stop_words import stop_words_of
from catalog.analysis.words import words
from catalog.model.ids import RECORD_IDS
from catalog.model.record import Record
from catalog.reader import Reader
from catalog.search.sitemap import SITEMAPS

BOOKS = "large/books.csv.xz"
REGROUPINGS = 20
"""The number of regrouped searches to time: as many as a server allows in a minute."""
VISIT = ("home", "topic", "search", "search", "filtered", "record", "record", "suggest")
"""The mix of pages that concurrent clients ask for."""


class RequestSampler:
    """Draws random queries, records and page URLs from a catalog."""

    def __init__(self, reader: Reader) -> None:
        self.reader, self.random = reader, random.Random(0)
        topics = SITEMAPS["topic"]
        self.topics = [
            id for n in topics.pages(reader.snapshot) for id in topics.page(reader.snapshot, n)
        ]
        self.top_topics = [topic.id for topic in reader.topics(depth=1)]
        self.sheets = SITEMAPS["record"].pages(reader.snapshot)

    def record(self) -> Record:
        index = self.reader.snapshot.index
        return self.reader.record(RECORD_IDS.of(index.numbers[self.random.choice(index.live)]))

    def query(self, most: int = 3) -> str:
        """A few words of a title, so that common words are drawn as often as they occur."""
        skipped = stop_words_of(self.reader.snapshot.index.language)
        found = [word for word in words(self.record().display_title) if word not in skipped]
        count = min(len(found), self.random.randint(1, most))
        return " ".join(self.random.sample(found, count)) or self.query(most)

    def misspelt(self) -> str:
        query = self.query()
        return f"{query[:-1]}q{query[-1]}"

    def kinds(self) -> dict[str, Callable[[], str]]:
        pick = self.random.choice
        return {
            "home": lambda: "/",
            "zoomed map": lambda: url("/", zoom=pick(self.top_topics)),
            "top topic": lambda: f"/topics/{pick(self.top_topics)}",
            "topic": lambda: f"/topics/{pick(self.topics)}",
            "search": lambda: url("/search", q=self.query()),
            "misspelt": lambda: url("/search", q=self.misspelt()),
            "by topic": lambda: url("/search", q=self.query(1), view="topics"),
            "filtered": lambda: url("/search", q=self.query(1), language="en", sort="title"),
            "inside a topic": lambda: url("/search", q=self.query(1), topic=pick(self.top_topics)),
            "one author": lambda: url("/search", author="".join(self.record().authors[:1])),
            "all records": lambda: url("/search", page=self.random.randint(1, 5)),
            "record": lambda: f"/records/{self.record().id}",
            "authors": lambda: url("/authors", **{"from": self.query(1)}),
            "subjects": lambda: url("/subjects", **{"from": self.query(1)}),
            "suggest": lambda: url("/api/suggest", q=self.query(1)[: self.random.randint(2, 6)]),
            "api search": lambda: url("/api/search", q=self.query()),
            "api record": lambda: f"/api/records/{self.record().id}",
            "sitemap": lambda: f"/sitemap-records-{pick(self.sheets)}.xml",
            "regroup": lambda: url("/search", q=self.query(1), view="regrouped"),
        }


def milliseconds(port: int, paths: Sequence[str]) -> list[float]:
    """One client's time for each path, to the last byte."""
    times = []
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        for path in paths:
            start = time.perf_counter()
            connection.request("GET", path)
            response = connection.getresponse()
            response.read()
            times.append(1000 * (time.perf_counter() - start))
            if response.status != 200:
                raise RuntimeError(f"{path} answered {response.status}")
    return times


def report_latency(port: int, pages: dict[str, list[str]]) -> None:
    print("| Page | Median, ms | 95th percentile | Slowest |\n| --- | --- | --- | --- |")
    for kind, paths in pages.items():
        times = milliseconds(port, paths[:REGROUPINGS] if kind == "regroup" else paths)
        figures = " | ".join(f"{ms:.1f}" for ms in np.percentile(times, [50, 95, 100]))
        print(f"| {kind} | {figures} |", flush=True)


def report_throughput(port: int, pages: dict[str, list[str]], clients: int) -> None:
    paths = [path for kind in VISIT for path in pages[kind]]
    random.Random(0).shuffle(paths)
    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        shares = pool.map(lambda n: milliseconds(port, paths[n::clients]), range(clients))
        times = [ms for share in shares for ms in share]
    rate = len(times) / (time.perf_counter() - start)
    median, tail = np.percentile(times, [50, 95])
    print(f"{clients} clients: {rate:.0f} requests a second,", end=" ")
    print(f"median {median:.0f} ms, 95th percentile {tail:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--instance", type=Path, help="a catalog that has topics")
    parser.add_argument("--data", type=Path, default=os.environ.get("CATALOG_TEST_DATA"))
    parser.add_argument("--requests", type=int, default=100, help="for each kind of page")
    parser.add_argument(
        "--clients", type=int, nargs="?", const=16, help="report requests a second instead"
    )
    options = parser.parse_args()
    if not (options.instance or options.data):
        parser.error("give --instance or --data")

    with ExitStack() as stack:
        folder = options.instance or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        with Catalog(folder) as library:
            if not options.instance:
                library.add(options.data / BOOKS)
            with library.reading() as reader:
                print(f"{len(reader):,} records\n")
                kinds = RequestSampler(reader).kinds().items()
                pages = {kind: [draw() for _ in range(options.requests)] for kind, draw in kinds}
        port = stack.enter_context(serving(folder))
        if options.clients:
            report_throughput(port, pages, options.clients)
        else:
            report_latency(port, pages)


if __name__ == "__main__":
    main()
