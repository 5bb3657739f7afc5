"""Tests serving during a background rebuild: no request blocks, and nothing private shows."""

import shutil
import sqlite3
import threading
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from filelock import FileLock

from catalog import Catalog
from catalog.store import database
from catalog.web import create_app
from catalog.writing.snapshot_writer import SnapshotWriter
from support import configure, eventually, records_on, serving, three_subjects

SECRET = "quokka"
PRIVATE = 'private_fields = ["subjects"]'
FROM_THE_STORE = "/ /records/r1 /api/records/r1 /download/records/r1.ris /download/search.csv"
FROM_THE_INDEX = """
    /search?q=bees /search?q=quokkas+ice /api/search /api/suggest?q=quo /api/topics /topics/t1
    /subjects /api/regroup?q=bees /download/topics/t1.csv /download/search.csv?q=bees /sitemap.xml
"""


@pytest.fixture
def with_secret(library):
    """The bees have a secret subject, which names their topic. r36 is withdrawn."""
    rows = [row | {"shelf": "attic"} for row in three_subjects()]
    for row in rows[:12]:
        row["subjects"] = SECRET
    library.add(rows, cluster=False)
    library.cluster(topics=3)
    library.remove("r36")
    assert SECRET in str(library.topics()).lower()
    return library


@pytest.fixture
def rebuilds(monkeypatch, library):
    """The thread of each rebuild of this catalog. An earlier test's may still be running."""
    threads, rebuild = [], SnapshotWriter.rebuild

    def recording(writer):
        if writer.instance == library.instance:
            threads.append(threading.current_thread())
        rebuild(writer)

    monkeypatch.setattr(SnapshotWriter, "rebuild", recording)
    return threads


@contextmanager
def importing(library):
    """A real import, stopped just before its commit, holding the write lock and SQLite's."""
    has_stopped, may_finish = threading.Event(), threading.Event()

    def stop(stage, done):
        if stage == "Saving":
            has_stopped.set()
            may_finish.wait()

    writer = Catalog(library.instance.folder, stop)
    thread = threading.Thread(target=writer.add, args=[records_on("lighthouses")])
    thread.start()
    try:
        assert has_stopped.wait(60)
        yield
    finally:
        may_finish.set()
        thread.join()


def another_process_rebuilding(library):
    return FileLock(library.instance.folder / "rebuild.lock")


def get(url):
    try:
        with urlopen(url, timeout=20) as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        return error.code, error.read().decode()


def shows_secret(path, text):
    return SECRET in text.lower().replace("quokkas", "" if "quokkas" in path else "quokkas")


def test_a_real_server_searches_the_new_public_fields_during_an_import(with_secret):
    with serving("serve", "--instance", with_secret.instance.folder) as address:

        def finds(query, total):
            status, text = get(f"{address}/api/search?q={query}")
            return status == 200 and f'"total":{total}}}' in text

        assert finds(SECRET, 12)
        with importing(with_secret):
            configure(with_secret, PRIVATE)
            assert not finds(SECRET, 12)
            eventually(lambda: finds(SECRET, 0))
            for path in (FROM_THE_STORE + FROM_THE_INDEX).split():
                status, text = get(address + path)
                assert (status, shows_secret(path, text)) == (200, False), path
            assert finds("bees", 12) and finds("lighthouses", 0)
        # The import had read the old settings, so what it published is outdated too.
        assert not finds(SECRET, 12)
        eventually(lambda: finds("lighthouses", 12) and finds(SECRET, 0))
        eventually(lambda: len(list(with_secret.instance.snapshots.iterdir())) == 1)


def test_a_server_starts_during_an_import_though_its_index_is_outdated(with_secret):
    with importing(with_secret):
        configure(with_secret, PRIVATE)
        with serving("serve", "--instance", with_secret.instance.folder) as address:
            eventually(lambda: get(f"{address}/search?q=bees")[0] == 200)


@pytest.mark.parametrize("cause", ["private", "missing"])
def test_until_there_is_a_safe_index_records_come_from_the_store(with_secret, client, cause):
    client.application.config["REBUILD_GRACE"] = 0
    configure(with_secret, PRIVATE)
    if cause == "missing":
        shutil.rmtree(with_secret.instance.snapshots)
    with another_process_rebuilding(with_secret):
        for path in FROM_THE_STORE.split():
            answer = client.get(path)
            assert (answer.status_code, shows_secret(path, answer.text)) == (200, False), path
        for path in FROM_THE_INDEX.split():
            answer = client.get(path)
            assert (answer.status_code, answer.headers["Retry-After"]) == (503, "5"), path
            assert "being updated" in answer.text
        assert "bees" in client.get("/api/records/r1").json["title"]
        assert len(client.get("/download/search.csv").text.splitlines()) == 1 + 35
        for path in ("/records/r36", "/download/records/r36.ris", "/api/records/r99"):
            assert client.get(path).status_code == 404
    eventually(lambda: client.get("/search?q=bees").status_code == 200)


def test_the_old_index_serves_while_fields_only_become_public(with_secret, client, rebuilds):
    with importing(with_secret):
        configure(with_secret, 'public_columns = ["shelf"]')
        assert client.get("/api/search?q=bees").json["total"] == 12
        assert "attic" in client.get("/records/r1").text
        assert rebuilds == []
    eventually(lambda: client.get("/api/search?q=attic").json["total"] == 35)


def test_a_column_that_is_swapped_for_another_is_not_searched(with_secret, client):
    configure(with_secret, 'public_columns = ["shelf"]')
    assert client.get("/api/search?q=attic").json["total"] == 35
    client.application.config["REBUILD_GRACE"] = 0
    with another_process_rebuilding(with_secret):
        configure(with_secret, 'public_columns = ["donor", "room"]')
        assert client.get("/api/search?q=attic").status_code == 503


def test_several_apps_rebuild_once_and_in_the_background(with_secret, rebuilds):
    apps = [create_app(with_secret.instance.folder) for _ in range(4)]
    configure(with_secret, PRIVATE)
    totals = []

    def ask(app):
        app.config["REBUILD_GRACE"] = 60
        totals.append(app.test_client().get(f"/api/search?q={SECRET}").json["total"])

    visitors = [threading.Thread(target=ask, args=[app]) for app in apps * 2]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, visitors))
    assert totals == [0] * 8
    assert len(rebuilds) == 1 and rebuilds[0] not in visitors


def test_a_rebuild_that_fails_is_not_tried_again_at_once(with_secret, client, caplog, monkeypatch):
    monkeypatch.setattr("catalog.writing.rebuilding._BACKOFF_SECONDS", 600)
    shutil.rmtree(with_secret.instance.snapshots)
    with_secret.instance.snapshots.touch()
    configure(with_secret, PRIVATE)
    client.get("/records/r1")
    logged = len(caplog.records)
    assert {client.get("/search?q=bees").status_code for _ in range(30)} == {503}
    assert client.get("/records/r1").status_code == 200
    assert 0 < logged == len(caplog.records) and "Cannot rebuild" in caplog.text


def test_a_failed_rebuild_is_tried_again_later(with_secret, client, monkeypatch):
    monkeypatch.setattr("catalog.writing.rebuilding._BACKOFF_SECONDS", 0)
    shutil.rmtree(with_secret.instance.snapshots)
    with_secret.instance.snapshots.touch()
    configure(with_secret, PRIVATE)
    assert client.get("/search?q=bees").status_code == 503
    with_secret.instance.snapshots.unlink()
    eventually(lambda: client.get("/search?q=bees").status_code == 200)


def test_a_running_download_outlasts_a_rebuild(with_secret, client, monkeypatch):
    monkeypatch.setattr("catalog.web.public.downloads._PIECES_AT_ONCE", 1)
    whole = client.get("/download/search.ris").data
    pieces = iter(client.get("/download/search.ris").response)
    first, old = next(pieces), Path(with_secret.status().index)
    configure(with_secret, 'public_columns = ["shelf"]')
    assert client.get("/api/search?q=attic").json["total"] == 35
    eventually(lambda: not old.exists())
    assert len(first) < len(whole) and first + b"".join(pieces) == whole


def test_a_server_moves_to_the_snapshot_that_status_repairs(with_secret, client):
    before = client.get("/api/search?q=bees").json
    segment = next(Path(with_secret.status().index).glob("*.segment"))
    titles = segment.read_bytes().index(before["hits"][0]["title"].encode())
    with segment.open("r+b") as file:
        file.seek(titles)
        file.write(bytes(8))
    assert client.get("/api/search?q=bees").json["hits"] != before["hits"]
    with_secret.status()
    titles = {hit["title"] for hit in client.get("/api/search?q=bees&limit=20").json["hits"]}
    assert before["hits"][0]["title"] in titles


def test_a_request_does_not_migrate_a_store_that_appears_later(with_secret, tmp_path, monkeypatch):
    with_secret.close()
    client = create_app(tmp_path / "later").test_client()
    shutil.copytree(with_secret.instance.folder, tmp_path / "later")
    newer = [*database.MIGRATIONS, "CREATE TABLE added (a)"]
    monkeypatch.setattr(database, "MIGRATIONS", newer)
    with closing(sqlite3.connect(tmp_path / "later/catalog.sqlite")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert "being updated" in client.get("/records/r1").text
    eventually(lambda: client.get("/records/r1").status_code == 200)


def test_groups_are_not_remembered_past_a_change_of_the_public_fields(with_secret, client):
    configure(with_secret, PRIVATE)
    assert client.get("/api/topics").status_code == 200
    client.application.config["REBUILD_GRACE"] = 0
    with another_process_rebuilding(with_secret):
        configure(with_secret, "")
        assert SECRET in client.get("/api/regroup?q=the").text.lower()
        configure(with_secret, PRIVATE)
        assert SECRET not in client.get("/api/regroup?q=the").text.lower()


def test_requests_and_direct_calls_share_one_open_snapshot(small):
    with small.reading() as blocking, small.reading(max_wait=60) as nonblocking:
        assert blocking.snapshot is nonblocking.snapshot


def test_the_copy_that_a_killed_server_left_is_deleted_at_the_next_start(with_secret):
    (staging := with_secret.instance.snapshots / "staging").mkdir()
    shutil.copy(with_secret.instance.store, staging)
    create_app(with_secret.instance.folder)
    eventually(lambda: not staging.exists())
