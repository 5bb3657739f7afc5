"""Kills, failed writes and busy servers. CATALOG_TEST_KILLS=50 makes the longer run."""

import json
import os
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

import pytest

from catalog.search.request import Request
from catalog.store import records
from support import records_on, run, serving

KILLS = int(os.environ.get("CATALOG_TEST_KILLS", 3))

# Each change is announced before it starts, and acknowledged by the next announcement.
WRITER = """
import itertools, sys
from catalog import Catalog

library = Catalog(sys.argv[1])
for n in itertools.count(int(sys.argv[2])):
    print("add", n, flush=True)
    library.add([{"id": f"{n}{c}", "title": f"Hive batch{n} {c}"} for c in "xyz"], source="s")
    print("remove", n, flush=True)
    library.remove(library.search(f"batch{n} x").hits[0].id)
    print("rename", n, flush=True)
    library.edits.rename(sys.argv[3], f"Name {n}")
    print("cluster", n, flush=True)
    library.cluster(topics=3)
"""


def assert_whole(library):
    """The snapshot that the store points to is sound as it is, and holds just its records."""
    library.close()
    snapshots = set(library.instance.snapshots.iterdir())
    with library.reading() as reader:
        assert reader.snapshot.folder in snapshots
        assert reader.db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        stored = [f"r{number}" for number in records.live_numbers(reader.db)]
        assert sorted(h.id for h in reader.search(Request(limit=1000)).hits) == sorted(stored)
    assert all(row["topic_path"] for row in library.export())


@pytest.mark.parametrize("trial", range(KILLS))
def test_a_kill_at_any_moment_loses_nothing_that_was_acknowledged(small, trial):
    violins = small.search("violins").topics[0].id
    victim = ("add", "remove", "cluster")[trial % 3]
    command = [sys.executable, "-c", WRITER, small.instance.folder, "0", violins]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
        # The second round shows how long the change takes, and the third is cut short.
        heard = [(writer.stdout.readline().split(), time.monotonic()) for _ in range(9)]
        at = [step for step, _ in heard].index([victim, "1"])
        steps = [step for step, _ in heard]
        while steps[-1] != [victim, "2"]:
            steps.append(writer.stdout.readline().split())
            assert steps[-1]
        time.sleep(random.Random(trial).random() * (heard[at + 1][1] - heard[at][1]))
        writer.kill()
        *acknowledged, _ = steps + [line.split() for line in writer.stdout]

    assert_whole(small)
    names = [edit.summary for edit in small.edits.history()]
    for action, n in acknowledged:
        held = small.search(f"batch{n}").total
        assert held in {"add": (2, 3)}.get(action, (2,))
        assert action != "rename" or f"Name {n}" in names[int(n)]
    assert small.search("batch2").total in (0, 2, 3)
    assert {t.id: t.label for t in small.topics()}[violins] == f"Name {len(names) - 1}"
    assert small.add(records_on("lighthouses", 1)).added == 1
    assert len(list(small.instance.snapshots.iterdir())) == 1


@pytest.mark.parametrize(("command", "room"), [("add", 40), ("add", 400), ("cluster", 40)])
def test_a_failed_write_is_one_line_and_leaves_the_catalog_as_it_was(
    small, tmp_path, command, room
):
    """The system refuses to let any file grow past `room` kilobytes."""
    resource = pytest.importorskip("resource")
    small.edits.rename("t1", "Mine")
    before = list(small.export()), small.topics()
    path = tmp_path / "more.json"
    path.write_text(json.dumps(records_on("lighthouses", 1500)))
    result = run(
        command,
        *([path] if command == "add" else []),
        instance=small.instance.folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room * 1000,) * 2),
    )
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("Error: Cannot")
    assert "Traceback" not in result.stderr
    assert_whole(small)
    assert (list(small.export()), small.topics()) == before


def test_eight_clients_see_only_whole_states_while_the_catalog_changes(small, tmp_path):
    is_over = threading.Event()
    small.backup(tmp_path / "saved.zip")

    def search(address):
        totals = set()
        while not is_over.is_set():
            with urlopen(f"{address}/api/search?q=bees+OR+lighthouses&limit=100") as response:
                answer = json.load(response)
            filed = sum(value["count"] for value in answer["facets"]["topic"])
            assert answer["total"] == len(answer["hits"]) == filed
            totals.add(answer["total"])
            urlopen(f"{address}/records/r1").close()
        return totals

    with (
        serving("serve", "--instance", small.instance.folder) as address,
        ThreadPoolExecutor(8) as pool,
    ):
        clients = [pool.submit(search, address) for _ in range(8)]
        try:
            for batch in range(4):
                small.add(records_on("lighthouses", 5, first=5 * batch), source="coast")
                small.cluster("kmeans", 3 + batch % 2)
            small.backup(tmp_path / "busy.zip")
            small.restore(tmp_path / "saved.zip")
        finally:
            is_over.set()
        seen = set().union(*(client.result() for client in clients))
    assert len(seen) > 2 and seen <= {12, 17, 22, 27, 32}
