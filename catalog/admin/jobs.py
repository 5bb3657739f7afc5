"""Runs long staff tasks, such as imports and clustering, in subprocesses, and tracks them.

A crash in a subprocess cannot harm the server. Each job has a folder, in which its process holds a
lock for as long as it lives, so a job that has neither ended nor is locked has crashed.
"""

import json
import logging
import os
import re
import secrets
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from catalog.errors import CatalogError, NotFoundError
from catalog.support.filesystem import describe
from catalog.support.instance import Instance
from catalog.support.progress import Progress

_JOBS_KEPT = 20
_SECONDS_BETWEEN_REPORTS = 0.3
_CRASH_MESSAGE = (
    "The job stopped unexpectedly. What it had not finished was undone, so it can be run again."
)

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    id: str
    title: str
    task: str
    arguments: dict[str, Any]
    started: str
    stage: str = "Starting"
    done: float | None = None
    process: int | None = None
    result: dict[str, Any] = field(default_factory=dict)
    error: str | None = None

    @property
    def has_ended(self) -> bool:
        return bool(self.result or self.error)


@dataclass(frozen=True)
class Jobs:
    instance: Instance

    def new(self, uploads_from: str | None = None) -> str:
        """Make a job's folder and return its id. It may take over another job's uploaded files."""
        id = f"{time.time_ns():x}{secrets.token_hex(2)}"
        try:
            self.uploads(id).parent.mkdir(0o700, parents=True)
            if uploads_from:
                self.uploads(uploads_from).rename(self.uploads(id))
            self.uploads(id).mkdir(exist_ok=True)
        except OSError as error:
            raise CatalogError(describe(error, self.instance.jobs)) from error
        for old in self.recent()[_JOBS_KEPT:]:
            if old.has_ended:
                shutil.rmtree(self.instance.jobs / old.id, ignore_errors=True)
        return id

    def is_waiting(self, job: Job) -> bool:
        """Whether it is an upload that has been planned or has failed, and still has its files."""
        return job.has_ended and "options" in job.arguments and self.uploads(job.id).exists()

    def uploads(self, id: str) -> Path:
        return self.instance.jobs / id / "uploads"

    def start(self, id: str, title: str, task: str, /, **arguments: object) -> None:
        """Start the job's process, and return once it holds its lock."""
        job = Job(id, title, task, arguments, f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}")
        command = [sys.executable, "-P", "-m", "catalog.admin.jobs", str(self.instance.folder)]
        with self._output_file(id).open("w") as log:
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True
            )
        assert process.stdin and process.stdout
        with process.stdin:
            json.dump(asdict(job), process.stdin)
        with process.stdout:
            if not process.stdout.readline():
                self._save(job)
        _log.info("Job %s (%s) started as process %d.", id, task, process.pid)
        threading.Thread(target=self._log_exit, args=(job, process), daemon=True).start()

    def get(self, id: str) -> Job:
        if not (re.fullmatch("[0-9a-f]{1,30}", id) and self._state_file(id).exists()):
            raise NotFoundError("There is no such job.")
        is_alive = self._is_alive(id)
        job = self._load(id)
        return job if is_alive or job.has_ended else replace(job, error=_CRASH_MESSAGE)

    def recent(self) -> list[Job]:
        """Newest first."""
        paths = sorted(self.instance.jobs.glob("*/job.json"), reverse=True)
        return [self.get(path.parent.name) for path in paths]

    def run(self, job: Job) -> None:
        """The main function of the job's process."""
        next_report = 0.0

        def progress(stage: str, done: float | None) -> None:
            nonlocal job, next_report
            if stage != job.stage or time.monotonic() > next_report:
                next_report = time.monotonic() + _SECONDS_BETWEEN_REPORTS
                self._save(job := replace(job, stage=stage, done=done))

        with self._lock(job.id):
            self._save(job := replace(job, process=os.getpid()))
            print("started", flush=True)
            os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
            try:
                result = _run_task(job, self, progress)
                job = replace(job, result=result)
            except CatalogError as error:
                job = replace(job, error=str(error))
            if job.result and "log" not in job.result:  # A plan's files wait for its approval.
                shutil.rmtree(self.uploads(job.id), ignore_errors=True)
            self._save(job)

    def _log_exit(self, job: Job, process: subprocess.Popen[str]) -> None:
        """Wait for the process. A job's title and error may quote records, so neither is logged."""
        status = process.wait()
        with suppress(OSError):
            job = self._load(job.id)
        if job.has_ended:
            _log.info("Job %s (%s) %s.", job.id, job.task, "failed" if job.error else "finished")
        else:
            output = self._output_file(job.id)
            _log.error(
                "Job %s (%s) crashed with status %d. See %s", job.id, job.task, status, output
            )

    def _state_file(self, id: str) -> Path:
        return self.instance.jobs / id / "job.json"

    def _output_file(self, id: str) -> Path:
        return self.instance.jobs / id / "log.txt"

    def _lock(self, id: str) -> FileLock:
        return FileLock(self.instance.jobs / id / "alive.lock")

    def _is_alive(self, id: str) -> bool:
        try:
            with self._lock(id).acquire(timeout=0):
                return False
        except Timeout:
            return True

    def _load(self, id: str) -> Job:
        return Job(**json.loads(self._state_file(id).read_bytes()))

    def _save(self, job: Job) -> None:
        draft = self._state_file(job.id).with_suffix(".draft")
        draft.write_text(json.dumps(asdict(job)))
        draft.replace(self._state_file(job.id))


def _run_task(job: Job, jobs: Jobs, progress: Progress) -> dict[str, Any]:
    from catalog.admin.uploads import plan_or_import
    from catalog.library import Catalog
    from catalog.topics.building.builder import Recipe

    given = dict(job.arguments)
    with Catalog(jobs.instance.folder, progress) as library:
        match job.task:
            case "add":
                paths = [jobs.uploads(job.id) / name for name in given.pop("files")]
                return plan_or_import(library, paths, **given)
            case "undo":
                return asdict(library.undo_import(**given))
            case "preview":
                return {"tree": library.trees.build(Recipe(**given), preview=True).tree}
            case "publish":
                return {"lapsed": library.trees.publish(**given).as_json()["lapsed"]}
            case "split":
                return library.edits.split(**given).as_json()
    raise CatalogError(f"There is no task called {job.task!r}.")


if __name__ == "__main__":
    Jobs(Instance.at(sys.argv[1])).run(Job(**json.load(sys.stdin)))
