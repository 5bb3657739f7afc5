"""Tests of flushing files and folders to disk."""

import os

import pytest

from catalog.support.filesystem import sync_folder, sync_paths


def test_each_file_and_folder_is_flushed(tmp_path, monkeypatch):
    paths, flushed = [tmp_path / "file", tmp_path], []
    paths[0].touch()
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.append(os.fstat(descriptor).st_ino))
    sync_paths(paths)
    assert flushed == [path.stat().st_ino for path in paths]


def test_only_sync_folder_ignores_a_failure(tmp_path):
    sync_folder(tmp_path / "missing")
    with pytest.raises(FileNotFoundError):
        sync_paths([tmp_path / "missing"])
