"""Tests that a change killed at any moment is atomic. CATALOG_TEST_KILLS=300 makes a long run."""

import itertools
import os
import random
import shutil
from collections import Counter
from pathlib import Path
from tempfile import mkdtemp

import pytest

from catalog import Catalog
from catalog.errors import DamagedStoreError
from crashes import (
    CHANGES,
    assert_consistent,
    assert_next_change_cleans_up,
    in_a_process,
    state,
    with_a_backup,
)

KILLS = int(os.environ.get("CATALOG_TEST_KILLS", 2 * len(CHANGES)))

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


@pytest.fixture
def copy_of(tmp_path_factory):
    """Gives the instance folder in a fresh copy of a catalog's folder and what lies beside it."""
    root = tmp_path_factory.mktemp("copies")

    def copy(library):
        library.close()
        shutil.copytree(library.instance.folder.parent, to := Path(mkdtemp(dir=root), "copy"))
        return to / library.instance.folder.name

    yield copy
    shutil.rmtree(root)


def state_in(folder):
    with Catalog(folder) as library:
        return state(library)


@pytest.mark.parametrize("change", CHANGES)
def test_a_kill_leaves_the_state_before_or_the_state_after(small, copy_of, change, capsys):
    """Four kills in five are aimed at the commit, and the rest land anywhere.

    The aim moves later after a kill that came before the commit, and earlier after any other.
    """
    with_a_backup(small)
    seconds = in_a_process(change, finished := copy_of(small))
    before, after = state(small), state_in(finished)
    assert before != after
    rng, outcomes, aim = random.Random(change), Counter(), seconds["Saving"] / 2
    while outcomes["committed"] + outcomes["not committed"] < -(-KILLS // len(CHANGES)):
        stage = "Saving" if rng.random() < 0.8 else "Start"
        delay = aim * rng.uniform(0.7, 1.3) if stage == "Saving" else seconds[stage] * rng.random()
        ended = in_a_process(change, folder := copy_of(small), after=stage, delay=delay)
        with Catalog(folder) as library:
            assert_consistent(library)
            now = state(library)
            assert now in ([after] if ended else [before, after])
            assert_next_change_cleans_up(library)
        outcomes["too late" if ended else "committed" if now == after else "not committed"] += 1
        if stage == "Saving":
            aim *= 1.4 if now == before else 1 / 1.4
    if "CATALOG_TEST_KILLS" in os.environ:
        with capsys.disabled():
            print(f"\nKills of {change}: {dict(sorted(outcomes.items()))}")


def killed_at_each_step(task, library, copy_of):
    """The catalog after a kill before the first operation on a file, the second, and so on."""
    for step in itertools.count():
        if in_a_process(task, folder := copy_of(library), at_operation=step):
            assert step > 3
            return
        yield folder


@pytest.mark.parametrize("store", ["sound", "emptied"])
def test_a_restore_killed_at_any_step_is_all_or_nothing(small, copy_of, store):
    with_a_backup(small)
    before = state(small)
    if store == "emptied":
        small.close()
        small.instance.store.write_bytes(b"")
    in_a_process("restore", finished := copy_of(small))
    after, outcomes = state_in(finished), set()
    for folder in killed_at_each_step("restore", small, copy_of):
        settings = (folder / "settings.toml").read_text()
        assert '"year"' in settings and "true" not in settings
        with Catalog(folder) as library:
            try:
                now = state(library)
                assert now in (before, after)
                outcomes.add(now == after)
            except DamagedStoreError:
                assert store == "emptied" and "Now" in settings
                outcomes.add(False)
                CHANGES["restore"](library)
            assert_next_change_cleans_up(library)
    assert outcomes == {False, True}


@pytest.mark.parametrize("task", ["add", "restore"])
def test_a_killed_first_change_is_no_damage(small, copy_of, task):
    with_a_backup(small)
    small.close()
    shutil.rmtree(small.instance.folder)
    for folder in killed_at_each_step(task, small, copy_of):
        with Catalog(folder) as library:
            count, has_settings = len(library), library.instance.settings.exists()
            assert (count, has_settings) in {(0, False), (12, False), (36, True)}
            assert_next_change_cleans_up(library)


def test_a_killed_backup_is_cleared_away_by_the_next_change(small, copy_of):
    for folder in killed_at_each_step("backup", small, copy_of):
        with Catalog(folder) as library:
            assert_next_change_cleans_up(library)
            if (folder.parent / "new.zip").exists():
                library.restore(folder.parent / "new.zip")
