"""Runs an import, its dry run or its undo in a transaction, and reindexes what changed."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection
from tempfile import TemporaryDirectory

from catalog.errors import QuestionError, UnreadableError
from catalog.formats.walker import Walker
from catalog.ingest import history, import_undo
from catalog.ingest.duplicates import likely_duplicates
from catalog.ingest.importer import Importer, ImportOptions
from catalog.ingest.inputs import Input
from catalog.model.reports import Import, ImportReport, Question
from catalog.store import withdrawals
from catalog.store.database import Database
from catalog.support.instance import Instance
from catalog.support.progress import Progress
from catalog.writing.snapshot_writer import SnapshotWriter
from catalog.writing.transaction import write_lock

_ERRORS_SHOWN = 3


def add(
    writer: SnapshotWriter, inputs: Sequence[Input], walker: Walker, options: ImportOptions
) -> ImportReport:
    """Import the inputs. If no file can be read, or one raises a question, nothing changes."""
    report, changed = _store_files(writer, inputs, walker, options)
    reindex_changed(writer, changed)
    duplicates = likely_duplicates(writer.db, changed) if changed else []
    return replace(report, duplicates=tuple(duplicates))


def _store_files(
    writer: SnapshotWriter, inputs: Sequence[Input], walker: Walker, options: ImportOptions
) -> tuple[ImportReport, set[int]]:
    """Returns the report and the changed records. The importer's memory is freed on return."""
    importer = Importer(writer.db, writer.settings.public, walker, options)
    files = importer.run(inputs)
    errors = [file.error for file in files if file.error]
    if inputs and len(errors) == len(files):
        more = f" {len(errors):,} files failed in all." if len(errors) > _ERRORS_SHOWN else ""
        raise UnreadableError(" ".join(errors[:_ERRORS_SHOWN]) + more or "Found no file to import.")
    for file in files:
        if file.question:
            raise _question_error(file.question, importer.paths.get(file.name), walker.columns)
    report = ImportReport(tuple(f.as_report() for f in files), number=importer.changeset.number)
    importer.changeset.finish(history.summary(report))
    return report, importer.changeset.changed()


@contextmanager
def dry_run(
    instance: Instance, database: Database, progress: Progress, timeout: float | None
) -> Iterator[Connection]:
    """A transaction that is always rolled back, so that a preview can run the real import."""
    with ExitStack() as stack:
        if instance.store.exists():
            stack.enter_context(write_lock(instance, progress, timeout))
        else:
            database = Database(Path(stack.enter_context(TemporaryDirectory()), "trial.sqlite"))
        db = stack.enter_context(database.writing())
        yield db
        db.rollback()


def undo(writer: SnapshotWriter, number: int | None, force: bool) -> Import:
    undone, changed = import_undo.undo(writer.db, number, force)
    reindex_changed(writer, changed)
    return next(entry for entry in history.list_imports(writer.db) if entry.number == undone)


def reindex_changed(writer: SnapshotWriter, changed: set[int]) -> None:
    """Update the index and the tree for these changed records."""
    public, withdrawn = withdrawals.partition(writer.db, changed)
    index = writer.snapshot.index
    writer.reindex(put=public, drop=index.numbers[index.docs_of(withdrawn)].tolist())


def _question_error(
    question: Question, path: Path | None, columns: Mapping[str, str]
) -> QuestionError:
    if question.about == "sync":
        advice = "If that is meant, add --force."
    elif path is None:
        advice = f"To update that source, give source={question.source!r}, or else new_source=True."
    else:
        command = ["catalog", "add", str(path), *(f"--map={c}={t}" for c, t in columns.items())]
        advice = (
            f"To update that source: {shlex.join([*command, '--source', question.source])}"
            f" ; to keep the two apart: {shlex.join([*command, '--new-source'])}"
        )
    return QuestionError(f"{question.seen} Nothing was changed. {advice}")
