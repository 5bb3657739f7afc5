"""Tests that a process pool, a caller's executor and Dask give the same tree as one process."""

import json
import os
import pickle
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from distributed import Client, LocalCluster

from catalog import Catalog, parallel
from catalog.plugin import clusters_of
from catalog.plugin.corpus import Collection, Corpus
from catalog.store import records
from catalog.support import spool
from catalog.support.progress import silent
from catalog.topics import filing
from catalog.topics.building.grower import Grower
from catalog.topics.features import sentences, term_counts
from catalog.topics.labels import topic_terms
from matrices import corpus_of, rng
from support import VOCABULARY, records_on, run, topic_paths

RECORDS = [record for subject in VOCABULARY for record in records_on(subject, 250)]


def built(folder, progress=silent):
    with Catalog(folder, progress) as library:
        library.add(RECORDS)
        return (
            [t.as_json() for t in library.topics()],
            topic_paths(library),
            library.search("ice", 50),
        )


@pytest.fixture(scope="module")
def serial_result(tmp_path_factory):
    """The topics, assignments and search results from one process and one shard."""
    return built(tmp_path_factory.mktemp("serial"))


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(records, "_BATCH_RECORDS", 70)


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster


def test_the_local_pool(serial_result, small_shards, monkeypatch, tmp_path):
    monkeypatch.setattr(parallel, "MIN_RECORDS_FOR_POOL", 1)
    assert built(tmp_path) == serial_result


def test_work_done_in_small_blocks_and_kept_on_disk(
    serial_result, small_shards, monkeypatch, tmp_path
):
    monkeypatch.setattr(spool, "_IN_MEMORY", 1)
    monkeypatch.setattr(term_counts, "_DOCS_AT_ONCE", 100)
    monkeypatch.setattr(sentences, "_POSITIONS_AT_ONCE", 500)
    monkeypatch.setattr(topic_terms, "_ENTRIES_AT_ONCE", 50)
    monkeypatch.setattr(filing, "_POSTINGS_AT_ONCE", 500)
    assert built(tmp_path) == serial_result


def test_an_executor_of_the_callers_own_gets_no_private_column(library):
    sent = []

    class Recording(ThreadPoolExecutor):
        def submit(self, step, task):
            sent.append(pickle.dumps(task))
            return super().submit(step, task)

    with Recording() as executor, parallel.using(executor):
        library.add([{"title": "Salt roads", "Lending Patron": "card 4417"}], cluster=False)
    assert b"Salt roads" in b"".join(sent)
    assert b"4417" not in b"".join(sent)


def test_dask_by_the_command_line(serial_result, cluster, tmp_path):
    (tmp_path / "records.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    scheduler = "--scheduler", cluster.scheduler_address
    before = cluster.scheduler.n_tasks
    added = run(
        "add", tmp_path / "records.jsonl", "--no-cluster", *scheduler, instance=tmp_path / "i"
    )
    assert added.returncode == 0, added.stderr
    assert (
        json.loads(run("cluster", "--json", *scheduler, instance=tmp_path / "i").stdout)
        == serial_result[0]
    )
    assert cluster.scheduler.n_tasks >= before + 1 + len(VOCABULARY)


def test_dask_when_a_worker_dies(serial_result, cluster, small_shards, tmp_path):
    with Client(cluster) as client:
        victims = list(client.run(os.getpid).values())[:1]

    def kill_one(stage, done):
        if stage == "Finding topics" and done and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    with parallel.using_dask(cluster.scheduler_address):
        assert built(tmp_path, kill_one) == serial_result
    assert not victims


def test_a_scheduler_that_is_not_there_is_one_clear_line(small):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
    result = run("cluster", "--scheduler", address, instance=small.instance.folder)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "Cannot reach" in result.stderr


def test_an_algorithm_that_reads_texts_grows_its_subtrees_in_the_main_process(cluster):
    def by_text(corpus, k, rng):
        numbers = np.array(list(map(int, corpus.texts())))
        return clusters_of((numbers >= np.median(numbers)).astype(int))

    counts = corpus_of(rng().integers(2, size=(200, 10))).collection.counts
    collection = Collection(counts, "abcdefghij", lambda rows: map(str, rows), None)
    with parallel.using_dask(cluster.scheduler_address):
        root = Grower(Corpus(collection, np.arange(200)), by_text, 8, 0, silent).grow(2)
    leaves = sorted(node.rows.tolist() for node in root.walk() if len(node.rows) == 25)
    assert leaves == np.arange(200).reshape(8, 25).tolist()
