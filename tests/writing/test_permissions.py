"""Tests the file permissions of the store, snapshots and backups after writes and restores."""

import os
import stat

import pytest

from support import titled

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs Unix permissions")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_what_is_private_is_made_for_its_owner_alone(small, tmp_path):
    small.backup(tmp_path / "saved.zip")
    kept = small.restore(tmp_path / "saved.zip")
    small.status()
    files = [*small.instance.folder.glob("catalog.sqlite*"), kept, tmp_path / "saved.zip"]
    assert list(map(mode, files)) == [0o600] * 5
    assert mode(small.instance.snapshots) == 0o700


@pytest.mark.parametrize(
    ("folder", "before", "after", "jobs"),
    [
        (0o755, 0o644, 0o600, 0o700),
        (0o775, 0o664, 0o660, 0o770),  # A server in the group can work here, and still can.
        (0o777, 0o644, 0o644, 0o775),
        (0o755, 0o640, 0o640, 0o770),  # The owner chose this.
    ],
)
def test_a_write_closes_the_store_to_those_who_cannot_be_serving_it(
    small, folder, before, after, jobs
):
    instance = small.instance
    small.status()
    instance.folder.chmod(folder)
    instance.jobs.mkdir()
    instance.jobs.chmod(0o775)
    files = list(instance.folder.glob("catalog.sqlite*"))
    for file in files:
        file.chmod(before)
    small.add(titled("Moss"))
    assert (list(map(mode, files)), mode(instance.jobs)) == ([after] * 3, jobs)


def test_a_restore_keeps_the_permissions_of_a_store_that_it_replaces(small, tmp_path):
    small.backup(tmp_path / "saved.zip")
    small.close()
    small.instance.store.write_bytes(b"")
    small.instance.store.chmod(0o660)
    small.restore(tmp_path / "saved.zip")
    assert mode(small.instance.store) == 0o660
