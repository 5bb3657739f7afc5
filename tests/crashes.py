"""Test helpers that run a change in a subprocess, kill it, and check the catalog afterwards."""

import itertools
import multiprocessing
import os
import signal
import sys
import time
from pathlib import Path

import pytest

from catalog import Catalog
from catalog.search.request import Request
from catalog.store import records
from support import configure, records_on

CHANGES = {
    "add": lambda library: library.add(records_on("lighthouses"), source="coast", cluster=False),
    "sync": lambda library: library.add(
        [*records_on("bees", 3, first=50)[1:], *records_on("bees", 1, first=60)],
        source="hives",
        sync=True,
        cluster=False,
    ),
    "undo": lambda library: library.undo_import(),
    "remove": lambda library: library.remove("r3", "r20"),
    "rename": lambda library: library.edits.rename("t2", "Renamed"),
    "cluster": lambda library: library.cluster("kmeans", 2),
    "restore": lambda library: library.restore(library.instance.folder.parent / "saved.zip"),
}
"""Each is one transaction, on a catalog that `with_a_backup` has prepared."""

_TASKS = CHANGES | {
    "backup": lambda library: library.backup(library.instance.folder.parent / "new.zip")
}
_SITE_FILES = "settings.toml", "mark.svg", "templates/home.html", "static/own.css"
_FILE_EVENTS = "os.rename", "os.remove", "os.mkdir", "os.symlink", "sqlite3.connect"


def with_a_backup(library):
    """Writes `saved.zip` beside the instance folder, and then changes something of every kind."""

    def write_site_files(word, settings):
        for name in _SITE_FILES:
            (library.instance.folder / name).parent.mkdir(exist_ok=True)
            (library.instance.folder / name).write_text(word)
        configure(library, f'name = "{word}"\nlogo = "mark.svg"\n{settings}')

    write_site_files("Then", "show_full_text = true")
    library.backup(backup := library.instance.folder.parent / "saved.zip")
    write_site_files("Now", 'private_fields = ["year"]')
    library.remove("r1")
    library.edits.rename("t1", "Mine")
    library.add(records_on("bees", 3, first=50), source="hives")
    return backup


def state(library):
    """All that the owner and the public can see, but for times."""
    seen = [list(library.export(public=public)) for public in (False, True)]
    paths = (library.instance.folder / name for name in _SITE_FILES)
    files = {path.name: path.read_text() for path in paths if path.is_file()}
    return seen, library.topics(hidden=True), [e.summary for e in library.edits.history()], files


def assert_consistent(library):
    """The store's snapshot is usable without a rebuild, and holds exactly its live records."""
    library.close()
    snapshots = set(library.instance.snapshots.iterdir())
    with library.reading() as reader:
        assert reader.snapshot.folder in snapshots
        assert reader.db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        stored = [f"r{number}" for number in records.live_numbers(reader.db)]
        assert sorted(h.id for h in reader.search(Request(limit=1000)).hits) == sorted(stored)
    assert all(row["topic_path"] for row in library.export())


def assert_next_change_cleans_up(library):
    assert library.add([{"title": "Mead"}], source="cellar", cluster=False).added == 1
    assert len(list(library.instance.snapshots.iterdir())) == 1
    assert list(library.instance.folder.parent.rglob(".*")) == []
    assert not library.instance.restore_journal.exists()


def files_limited_to(size):
    """A `preexec_fn` after which the system lets no file grow past `size` bytes."""
    resource = pytest.importorskip("resource")
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def in_a_process(task, folder, **kill):
    """Returns the seconds from "Start" and from "Saving" to the end, or None if it was killed.

    The process is forked from one that has done the imports, so a trial takes a moment.
    """
    context = multiprocessing.get_context("forkserver")
    heavy = "catalog.writing.backups", "catalog.formats.walker", "catalog_plugins.kmeans"
    context.set_forkserver_preload(["pytest", "catalog.library", *heavy])
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_run_task, args=(task, folder, sender), kwargs=kill)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL, -signal.SIGALRM)
    return receiver.recv() if receiver.poll() else None


def _run_task(task, folder, sender, after=None, delay=0, at_operation=None):
    """Dies `delay` seconds after the stage `after`, or just before its nth operation on a file.

    Unhandled, SIGALRM ends a process as SIGKILL does, and the kernel times it.
    """
    times, operations = {}, itertools.count()

    def progress(stage, done):
        times[stage] = time.perf_counter()
        if stage == after:
            signal.setitimer(signal.ITIMER_REAL, max(delay, 1e-6))

    def audit(event, arguments):
        is_ours = event in _FILE_EVENTS and Path(arguments[0]).is_relative_to(folder.parent)
        if is_ours and next(operations) == at_operation:
            os.kill(os.getpid(), signal.SIGKILL)

    if at_operation is not None:
        sys.addaudithook(audit)
    progress("Start", None)
    _TASKS[task](Catalog(folder, progress))
    sender.send({stage: time.perf_counter() - started for stage, started in times.items()})
