"""Times costly searches, suggestions, exports and edits through Python, commands and pages."""

import re
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import numpy as np

from benchmarks.measuring import cost_of
from benchmarks.serving import serving, url
from catalog import Catalog
from catalog.admin.login import Authenticator
from catalog.web.public.downloads import MAX_RECORDS

HEADERS = ("Work", "Python, median ms", "Command, median ms", "Page, 95th percentile ms")
_CALLS, _COMMAND_RUNS, _REQUESTS = 20, 3, 100


class Operation(NamedTuple):
    """One piece of work as a Python call, a command line (if it has one) and a page request."""

    call: Callable[[], object]
    command: Sequence[object] | None
    """`{run}` in an argument is the number of the run, since repeating an edit is refused."""
    page: Callable[[], object]


class Browser:
    """An HTTP client that is logged in to the staff pages."""

    def __init__(self, port: int, password: str) -> None:
        self.address = f"http://127.0.0.1:{port}"
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self.token = re.search(r'csrf_token" value="(.+?)"', self.get("/staff/login"))[1]
        self.post("/staff/login", password=password)

    def get(self, path: str, body: bytes | None = None) -> str:
        with self.opener.open(self.address + path, body) as response:
            return response.read().decode()

    def post(self, path: str, **form: str) -> str:
        return self.get(path, urlencode(form | {"csrf_token": self.token}).encode())


def time_operations(folder: Path) -> Iterator[list[str]]:
    library, password = Catalog(folder), secrets.token_hex()
    Authenticator(library.instance).set_password(password)
    command = "-m", "catalog", "--instance", folder
    with serving(folder) as port:
        for name, operation in _operations(library, Browser(port, password)).items():
            runs = range(_COMMAND_RUNS if operation.command else 0)
            lines = [[str(word).format(run=run) for word in operation.command] for run in runs]
            commands = [1000 * cost_of(*command, *line).seconds for line in lines]
            yield [
                name,
                f"{np.median(_milliseconds(operation.call, _CALLS)):,.0f}",
                f"{np.median(commands):,.0f}" if commands else "",
                f"{np.percentile(_milliseconds(operation.page, _REQUESTS), 95):,.0f}",
            ]


def _operations(library: Catalog, browser: Browser) -> dict[str, Operation]:
    def search(query: str, page: int = 1, **options: object) -> Operation:
        """A search, which includes near misses and spelling if it finds little."""
        offset = 20 * (page - 1)
        flags = [f"--{name}" + (f"={v}" if v is not True else "") for name, v in options.items()]
        return Operation(
            lambda: library.search(query, 20, offset=offset, **options).as_json(),
            ["search", query, "--limit=20", f"--offset={offset}", *flags],
            partial(browser.get, url("/search", q=query, page=page, **options)),
        )

    with library.reading() as reader:
        topics = sorted(reader.topics(depth=2), key=lambda topic: topic.size)
    largest = topics[-1].id
    subtopics = (child for topic in topics for child in topic.children)
    exported = max((t for t in subtopics if t.size <= MAX_RECORDS), key=lambda t: t.size)
    names = (f"Name {number}" for number in count())
    return {
        "The root: every record, with facets": search(""),
        "The largest topic": search("", topic=largest),
        'The phrase `"of the"`': search('"of the"'),
        "The prefix `s*`": search("s*"),
        "The fuzzy term `translaton~`": search("translaton~"),
        "Spelling and near misses": search("machin translaton whale"),
        "A question with `--any`": search("how do bees make their honey", any=True),
        "The last of up to 500 pages of `the`": search(
            "the", page=min(500, library.search("the").total // 20)
        ),
        "Sorting all by title": search("", sort="title"),
        "Sorting all by author, page 500": search("", page=500, sort="author"),
        "Suggestions for `th`": Operation(
            partial(library.suggest, "th"), None, partial(browser.get, "/api/suggest?q=th")
        ),
        "Similar records": Operation(
            partial(library.similar, "r1"), ["show", "r1"], partial(browser.get, "/records/r1")
        ),
        f"Exporting a topic of {exported.size:,} records": Operation(
            lambda: deque(library.export_text("jsonl", topic=exported.id), 0),
            ["export", "--topic", exported.id],
            partial(browser.get, f"/download/topics/{exported.id}.jsonl"),
        ),
        "One rename": Operation(
            lambda: library.edits.rename(largest, next(names)),
            ["topics", "rename", largest, "Run {run}"],
            lambda: browser.post(f"/staff/topics/{largest}/rename", name=next(names)),
        ),
    }


def _milliseconds(job: Callable[[], object], runs: int) -> list[float]:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        job()
        times.append(1000 * (time.perf_counter() - start))
    return times
