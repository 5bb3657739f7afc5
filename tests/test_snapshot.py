"""Tests that damage to a snapshot is detected by checksum and repaired from the store."""

import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog import Catalog
from catalog.model.privacy import PublicFields
from catalog.snapshot import Snapshot, is_intact
from support import records_on

FILES = ["*.segment", "*.profiles", "tree.arrays", "deleted.arrays", "*.toc", "*.json"]


def flip(path, offset=None):
    """Change one byte in place, and keep the file's size and times."""
    stat = path.stat()
    offset = stat.st_size // 3 if offset is None else offset % stat.st_size
    with path.open("r+b") as file:
        file.seek(offset)
        byte = file.read(1)[0]
        file.seek(offset)
        file.write(bytes([byte ^ 0xFF]))
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def test_a_change_to_any_byte_of_any_file_is_noticed(small):
    folder = Path(small.status().index)

    @given(st.sampled_from(sorted(folder.iterdir())), st.integers(-20, 10**6))
    def check(path, offset):
        flip(path, offset)
        noticed = Snapshot.for_writing(folder, PublicFields()) is None
        flip(path, offset)
        assert noticed and is_intact(folder)

    check()


@pytest.mark.parametrize("pattern", FILES)
@pytest.mark.parametrize("action", [Catalog.status, lambda library: library.remove("r36")])
def test_status_and_the_next_write_rebuild_a_damaged_snapshot(small, pattern, action):
    before = {hit.id for hit in small.search("honey", limit=50).hits}
    flip(next(Path(small.status().index).glob(pattern)))
    action(small)
    (folder,) = small.instance.snapshots.iterdir()
    assert is_intact(folder)
    assert {hit.id for hit in small.search("honey", limit=50).hits} == before


def test_a_sound_snapshot_is_kept_and_a_search_does_not_verify(small):
    folder = Path(small.status().index)
    (folder / ".DS_Store").write_text("stray")
    assert small.status().index == str(folder)
    flip(next(folder.glob("*.toc")))
    with Catalog(small.instance.folder) as cold:
        assert cold.search("bees").total == 12
    assert list(small.instance.snapshots.iterdir()) == [folder]


def test_a_file_that_is_damaged_during_a_write_keeps_its_old_checksum(small):
    segment = next(Path(small.status().index).glob("*.segment"))

    def damage(stage, done):
        if stage == "Filing under topics":
            flip(segment, 0)

    Catalog(small.instance.folder, damage).add(records_on("bees", 1, first=50))
    (folder,) = small.instance.snapshots.iterdir()
    assert (folder / segment.name).exists() and not is_intact(folder)
    assert small.status().index != str(folder)
