"""Tests atomic changes and withdrawals, concurrent readers and writers, and snapshot rebuilds."""

import logging
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from catalog import Catalog, CatalogError
from catalog.search.request import Request
from support import found, records_on, run, titled, topic_paths


def state(library):
    return list(library.export()), library.topics(), library.search("honey OR ice", limit=50)


def test_reading_creates_nothing(library):
    assert (len(library), library.topics(), library.search("bees").total) == (0, [], 0)
    assert not library.instance.folder.exists()


def test_a_reader_is_not_disturbed_by_a_writer(small):
    with small.reading() as before:
        small.add(records_on("lighthouses"))
        small.remove(*(hit.id for hit in small.search("bees", limit=12).hits))
        assert before.search(Request("lighthouses")).total == 0
        assert "bees" in before.record(before.search(Request("bees")).hits[0].id).title
    assert (small.search("lighthouses").total, small.search("bees").total) == (12, 0)


def test_another_process_s_change_is_seen_at_once(small):
    hit = small.search("bees").hits[0]
    assert run("remove", hit.id, instance=small.instance.folder).returncode == 0
    assert small.search("bees").total == 11


@pytest.mark.parametrize("stage", ["Indexing", "Filing under topics", "Saving"])
def test_an_interrupted_change_leaves_no_trace(small, stage):
    def interrupt(now, done):
        if now == stage:
            raise KeyboardInterrupt

    before = state(small)
    with pytest.raises(KeyboardInterrupt):
        Catalog(small.instance.folder, interrupt).add(records_on("bees", first=50))
    assert state(small) == before
    assert len(list(small.instance.snapshots.iterdir())) == 1


@pytest.mark.parametrize("pattern", ["*.segment", "*.profiles", "tree.arrays", "*.toc", None])
def test_a_damaged_snapshot_is_made_again_from_the_store(small, pattern):
    before, folder = state(small), Path(small.status().index)
    small.close()
    if pattern:
        path = next(folder.glob(pattern))
        path.write_bytes(path.read_bytes()[:100])
    else:
        shutil.rmtree(folder.parent)
    assert state(small) == before
    assert small.status().index != str(folder)


def test_rebuilding_an_unusable_snapshot_is_logged(small, caplog):
    folder = Path(small.status().index)
    small.close()
    shutil.rmtree(folder)
    with caplog.at_level(logging.INFO, "catalog.writing.snapshot_writer"):
        small.remove("r1")
    assert f"Rebuilding snapshot {folder.name}" in caplog.text


def test_writers_take_turns_while_readers_carry_on(small):
    def write(number):
        small.add(records_on("lighthouses", 2, first=2 * number), source="coast")

    def read(_):
        with small.reading() as reader:
            sizes = sum(topic.size for topic in reader.topics())
            return sizes == len(reader) == reader.search(Request()).total

    with ThreadPoolExecutor(6) as pool:
        writes = [pool.submit(write, number) for number in range(4)]
        assert all(pool.map(read, range(300)))
        assert [write.result() for write in writes] == [None] * 4
    assert small.search("lighthouses").total == 8


def test_a_withdrawn_record_leaves_every_view_and_can_come_back(small):
    before, hit = topic_paths(small), small.search("bees").hits[0]
    assert small.remove(hit.id) == 1
    assert hit.source_id not in topic_paths(small)
    assert sorted(topic.size for topic in small.topics()) == [11, 12, 12]
    with pytest.raises(CatalogError, match="no record"):
        small.record(hit.id)
    assert small.reinstate(hit.id) == 1
    assert topic_paths(small) == before


def test_one_unknown_id_withdraws_nothing(small):
    with pytest.raises(CatalogError, match="no record r999"):
        small.remove("r1", "r999")
    assert len(small) == 36


def test_a_catalog_can_be_emptied_and_filled_again(small):
    small.remove(*(row["id"] for row in small.export()))
    assert (len(small), small.topics(), found(small, "bees")) == (0, [], [])
    small.add(titled("Bees again"))
    assert found(small, "bees") == ["Bees again"]
    assert sum(topic.size for topic in small.topics()) == 1
