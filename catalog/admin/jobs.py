"""Long changes, each run by a process of its own, so that its crash cannot harm the server.

A job is a folder. Its process holds a lock there for as long as it lives, so a job that is
neither ended nor locked has crashed.
"""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import threading
import time
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from catalog.errors import CatalogError, NotFoundError
from catalog.support.filesystem import describe
from catalog.support.instance import Instance
from catalog.support.progress import Progress

_KEPT = 20
_SECONDS_BETWEEN_REPORTS = 0.3
_CRASHED = (
    "The job stopped unexpectedly. What it had not finished was undone, so it can be run again."
)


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

    def new(self, taking_over: str | None = None) -> str:
        """The id of a job to be. Its input files go in `uploads`, or are those of another job."""
        id = f"{time.time_ns():x}{secrets.token_hex(2)}"
        try:
            self.uploads(id).parent.mkdir(0o700, parents=True)
            if taking_over:
                self.uploads(taking_over).rename(self.uploads(id))
            self.uploads(id).mkdir(exist_ok=True)
        except OSError as error:
            raise CatalogError(describe(error, self.instance.jobs)) from error
        for old in self.recent()[_KEPT:]:
            if old.has_ended:
                shutil.rmtree(self.instance.jobs / old.id, ignore_errors=True)
        return id

    def is_waiting(self, job: Job) -> bool:
        """Whether it is an upload that has been planned or has failed, and still has its files."""
        return job.has_ended and "options" in job.arguments and self.uploads(job.id).exists()

    def uploads(self, id: str) -> Path:
        return self.instance.jobs / id / "uploads"

    def start(self, id: str, title: str, task: str, /, **arguments: object) -> None:
        """Returns when the process has its lock."""
        job = Job(id, title, task, arguments, f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}")
        command = [sys.executable, "-P", "-m", "catalog.admin.jobs", str(self.instance.folder)]
        with (self.instance.jobs / id / "log.txt").open("w") as log:
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True
            )
        assert process.stdin and process.stdout
        with process.stdin:
            json.dump(asdict(job), process.stdin)
        with process.stdout:
            if not process.stdout.readline():
                self._save(job)
        threading.Thread(target=process.wait, daemon=True).start()

    def get(self, id: str) -> Job:
        path = self.instance.jobs / id / "job.json"
        if not (re.fullmatch("[0-9a-f]{1,30}", id) and path.exists()):
            raise NotFoundError("There is no such job.")
        is_alive = self._is_alive(id)
        job = Job(**json.loads(path.read_bytes()))
        return job if is_alive or job.has_ended else replace(job, error=_CRASHED)

    def recent(self) -> list[Job]:
        """Newest first."""
        paths = sorted(self.instance.jobs.glob("*/job.json"), reverse=True)
        return [self.get(path.parent.name) for path in paths]

    def run(self, job: Job) -> None:
        """The life of the job's own process."""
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
                result = _carry_out(job, self, progress)
                job = replace(job, result=result)
            except CatalogError as error:
                job = replace(job, error=str(error))
            if job.result and "log" not in job.result:  # A plan's files wait for its approval.
                shutil.rmtree(self.uploads(job.id), ignore_errors=True)
            self._save(job)

    def _lock(self, id: str) -> FileLock:
        return FileLock(self.instance.jobs / id / "alive.lock")

    def _is_alive(self, id: str) -> bool:
        try:
            with self._lock(id).acquire(timeout=0):
                return False
        except Timeout:
            return True

    def _save(self, job: Job) -> None:
        draft = self.instance.jobs / job.id / "job.draft"
        draft.write_text(json.dumps(asdict(job)))
        draft.replace(draft.with_suffix(".json"))


def _carry_out(job: Job, jobs: Jobs, progress: Progress) -> dict[str, Any]:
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
