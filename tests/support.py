"""Shared test helpers: generated records, shortcuts for results, and running the command line."""

import os
import random
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

VOCABULARY = {
    "bees": "hive honey pollen swarm queen nectar wax apiary drone comb",
    "glaciers": "ice moraine crevasse meltwater snowfield fjord alpine erosion firn serac",
    "violins": "bow string luthier varnish spruce concerto fingerboard rosin maple sonata",
    "lighthouses": "lamp keeper lens beacon tower coast foghorn reef lantern headland",
}


def records_on(subject, count=12, first=0):
    """Records whose `id` starts with the subject, as in `bees-3`."""
    rng = random.Random(f"{subject}{first}")
    records = []
    for number in range(first, first + count):
        a, b, c, d, e, f = rng.sample(VOCABULARY[subject].split(), 6)
        records.append(
            {
                "id": f"{subject}-{number}",
                "title": f"{a.title()} and {b} of the {subject}",
                "abstract": f"On {subject}, with the {c} and the {d}, from {e} to {f}.",
                "year": 1990 + number,
            }
        )
    return records


def three_subjects():
    return [*records_on("bees"), *records_on("glaciers"), *records_on("violins")]


def titled(*titles):
    return [{"id": str(number), "title": title} for number, title in enumerate(titles, 1)]


def found(library, query, **options):
    """The titles of the hits, best first."""
    return [hit.title for hit in library.search(query, **{"limit": 100} | options).hits]


def walk(topics):
    for topic in topics:
        yield topic
        yield from walk(topic.children)


def topic_paths(library):
    """Each record's topic path, by source id."""
    return {row["source_id"]: row["topic_path"] for row in library.export()}


def configure(library, text):
    library.instance.folder.mkdir(exist_ok=True)
    library.instance.settings.write_text(text)


def eventually(condition):
    """Wait up to a minute for a condition that another thread or process makes true."""
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("The condition was still false after a minute.")


def run(*arguments, instance=None, command=(sys.executable, "-m", "catalog"), **options):
    """Run the command line in a process of its own."""
    environment = os.environ | ({"CATALOG_INSTANCE": str(instance)} if instance else {})
    options = {"env": environment, "capture_output": True, "text": True, "timeout": 300} | options
    return subprocess.run([*command, *map(str, arguments)], **options)


@contextmanager
def serving(*arguments, command=(sys.executable, "-m", "catalog"), cwd=None):
    """Run `serve` or `demo` on a free loopback port, and give its address."""
    line = [*command, *map(str, arguments), "--port", "0"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, cwd=cwd) as server:
        try:
            said = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+", said)):
                more = server.stderr.readline()
                assert more, f"The server stopped: {said}"
                said += more
            yield address[0]
        finally:
            server.terminate()
