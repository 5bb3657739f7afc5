"""Tests what the server logs about rebuilds, logins and jobs, and that it logs no secret."""

import json
import logging
import os
import shutil
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from catalog import Catalog
from catalog.admin.jobs import Jobs
from catalog.admin.login import Authenticator
from catalog.admin.throttle import ThrottledError
from catalog.support.progress import silent
from catalog.writing.transaction import write_lock
from support import configure, eventually


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "catalog")
    return caplog


def change_manifest(folder, **changes):
    manifest = json.loads((folder / "snapshot.json").read_text())
    manifest["summary"] |= changes
    (folder / "snapshot.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (shutil.rmtree, "it is missing"),
        (lambda folder: os.truncate(next(folder.glob("*.segment")), 9), "it is damaged"),
        (lambda folder: (folder / "snapshot.json").write_text("{"), "it is damaged"),
        (lambda folder: change_manifest(folder, format=0), "it has another format"),
        (lambda folder: change_manifest(folder, schema=""), "it has another index schema"),
    ],
)
def test_the_reason_for_replacing_a_snapshot_is_logged_once(small, log, spoil, reason):
    folder = Path(small.status().index)
    small.close()
    spoil(folder)
    with Catalog(small.instance.folder) as reopened:
        assert len(reopened) == 36
    assert log.messages.count(f"Cannot use the snapshot {folder}: {reason}.") == 1


def test_a_background_rebuild_logs_its_start_reason_and_end(small, client, log):
    client.get("/")
    assert "background" not in log.text
    configure(small, 'private_fields = ["year"]')
    client.get("/")
    eventually(lambda: "The background rebuild ended after" in log.text)
    assert log.text.count("in the background, since it was made from other public fields") == 1


def test_logins_wrong_passwords_and_lock_outs_are_logged_without_secrets(library, log):
    authenticator = Authenticator(library.instance)
    authenticator.set_password("long enough")
    token = authenticator.log_in("long enough", "127.0.0.1")
    for _ in range(8):
        with suppress(ThrottledError):
            authenticator.log_in("long enuff", "127.0.0.2")
    *attempts, lock_out = log.messages
    assert attempts[0] == "Staff logged in from 127.0.0.1."
    assert attempts[1:] == ["Wrong staff password from 127.0.0.2."] * 5
    assert lock_out.startswith("Locked out 127.0.0.2 for")
    assert token not in log.text and "long en" not in log.text


@pytest.mark.parametrize(("number", "ending"), [(1, "finished"), (99, "failed")])
def test_a_job_logs_its_start_and_end_but_not_its_title(small, log, number, ending):
    jobs = Jobs(small.instance)
    jobs.start(id := jobs.new(), "Zanzibar", "undo", number=number)
    assert f"Job {id} (undo) started" in log.text
    eventually(lambda: f"Job {id} (undo) {ending}." in log.text)
    assert "Zanzibar" not in log.text


def test_a_job_that_crashes_is_logged_with_its_output_file(small, log):
    jobs = Jobs(small.instance)
    with write_lock(small.instance, silent):
        jobs.start(id := jobs.new(), "Undo", "undo")
        os.kill(jobs.get(id).process, signal.SIGKILL)
    eventually(lambda: f"Job {id} (undo) crashed with status -9" in log.text)
    assert str(small.instance.jobs / id / "log.txt") in log.text
