"""Tests that a full disk or closed output fails cleanly, and that readers see no partial write."""

import errno
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE
from urllib.request import urlopen

import pytest

from catalog import Catalog, CatalogError
from catalog.support.progress import silent
from catalog.writing.transaction import write_lock
from crashes import assert_consistent, files_limited_to, state, with_a_backup
from support import records_on, run, serving


@pytest.mark.parametrize(("command", "room"), [("add", 40), ("add", 400), ("cluster", 40)])
def test_a_failed_write_is_one_line_and_leaves_the_catalog_as_it_was(
    small, tmp_path, command, room
):
    """The system refuses to let any file grow past `room` kilobytes."""
    small.edits.rename("t1", "Mine")
    before = list(small.export()), small.topics()
    path = tmp_path / "more.json"
    path.write_text(json.dumps(records_on("lighthouses", 1500)))
    result = run(
        command,
        *([path] if command == "add" else []),
        instance=small.instance.folder,
        preexec_fn=files_limited_to(room * 1000),
    )
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("Error: Cannot")
    assert "too large" in result.stderr
    assert "Traceback" not in result.stderr
    assert_consistent(small)
    assert (list(small.export()), small.topics()) == before


@pytest.mark.parametrize("room", [20, 100, 250])
def test_a_restore_without_room_changes_nothing(small, room):
    backup, before = with_a_backup(small), state(small)
    limit = files_limited_to(room * 1000)
    result = run("restore", backup, instance=small.instance.folder, preexec_fn=limit)
    assert (result.returncode, "too large" in result.stderr) == (1, True)
    assert state(small) == before
    assert_consistent(small)


def test_a_restore_whose_commit_fails_changes_nothing(small):
    resource = pytest.importorskip("resource")
    backup, before = with_a_backup(small), state(small)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill_the_disk(stage, done):
        if stage == "Saving":
            resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))

    try:
        with pytest.raises(CatalogError, match="too large"):
            Catalog(small.instance.folder, fill_the_disk).restore(backup)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert_consistent(small)
    assert state(small) == before
    assert not list(small.instance.folder.glob("before-restore-*"))


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (OSError(errno.ENOENT, "No such file", "/a/b.csv"), "^Cannot use /a/b.csv: No such file.$"),
        (OSError(errno.ENOSPC, "", "/a/b"), "^Cannot write to /a/b: the disk is full"),
        (OSError(errno.EROFS, ""), "^Cannot write to .*instance.*read-only"),
        (TimeoutError("the worker is silent"), "^Cannot go on: the worker is silent.$"),
    ],
)
def test_an_error_during_a_change_names_its_own_file_and_cause(library, error, message):
    with pytest.raises(CatalogError, match=message), write_lock(library.instance, silent):
        raise error


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="there is no /dev/full")
@pytest.mark.parametrize("command", ["export", "status", "--help", "search bees --json"])
def test_output_that_cannot_be_written_is_one_line(small, command):
    options = {"instance": small.instance.folder, "capture_output": False, "stderr": PIPE}
    with Path("/dev/full").open("w") as full:
        result = run(*command.split(), stdout=full, **options)
    assert result.returncode == 1
    assert result.stderr.startswith("Error: Cannot write to the output: the disk is full")
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize("command", ["export", "status"])
def test_a_closed_pipe_ends_quietly(small, command):
    reading, writing = os.pipe()
    os.close(reading)
    options = {"instance": small.instance.folder, "capture_output": False, "stderr": PIPE}
    result = run(command, stdout=writing, **options)
    os.close(writing)
    assert (result.returncode, result.stderr) == (1, "")


@pytest.mark.skipif(os.name != "posix", reason="needs preexec_fn")
def test_a_closed_stdout_is_one_line(small):
    result = run("export", instance=small.instance.folder, preexec_fn=lambda: os.close(1))
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)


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
