"""An import is a plan, and then a logged change that can be undone."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection
from tempfile import TemporaryDirectory

from catalog.errors import QuestionError, UnreadableError
from catalog.formats.walking import Walker
from catalog.ingest import history, undoing
from catalog.ingest.duplicates import likely_duplicates
from catalog.ingest.importer import Importer, Options
from catalog.ingest.inputs import Input
from catalog.instance import Instance
from catalog.progress import Progress
from catalog.reports import Import, ImportReport, Question
from catalog.store import withdrawals
from catalog.store.database import Database
from catalog.writing.editor import Editor
from catalog.writing.transaction import alone

_ERRORS_SHOWN = 3


def add(editor: Editor, inputs: Sequence[Input], walker: Walker, options: Options) -> ImportReport:
    """If no file can be read, or one raises a question, nothing changes."""
    report, changed = _stored(editor, inputs, walker, options)
    follow(editor, changed)
    duplicates = likely_duplicates(editor.db, changed) if changed else []
    return replace(report, duplicates=tuple(duplicates))


def _stored(
    editor: Editor, inputs: Sequence[Input], walker: Walker, options: Options
) -> tuple[ImportReport, set[int]]:
    """The report, and the records that changed. What matching held is freed before indexing."""
    importer = Importer(editor.db, editor.settings.public, walker, options)
    files = importer.run(inputs)
    errors = [file.error for file in files if file.error]
    if inputs and len(errors) == len(files):
        more = f" {len(errors):,} files failed in all." if len(errors) > _ERRORS_SHOWN else ""
        raise UnreadableError(" ".join(errors[:_ERRORS_SHOWN]) + more or "Found no file to import.")
    for file in files:
        if file.question:
            raise _asking(file.question, importer.paths.get(file.name), walker.columns)
    report = ImportReport(tuple(f.as_report() for f in files), number=importer.changeset.number)
    importer.changeset.finish(history.summary(report))
    return report, importer.changeset.changed()


@contextmanager
def trial(
    instance: Instance, database: Database, progress: Progress, patience: float | None
) -> Iterator[Connection]:
    """A transaction that is rolled back, so that a preview can be the very import."""
    with ExitStack() as stack:
        if instance.store.exists():
            stack.enter_context(alone(instance, progress, patience))
        else:
            database = Database(Path(stack.enter_context(TemporaryDirectory()), "trial.sqlite"))
        db = stack.enter_context(database.writing())
        yield db
        db.rollback()


def undo(editor: Editor, number: int | None, force: bool) -> Import:
    undone, changed = undoing.undo(editor.db, number, force)
    follow(editor, changed)
    return next(entry for entry in history.list_imports(editor.db) if entry.number == undone)


def follow(editor: Editor, changed: set[int]) -> None:
    """Bring the index and the tree into step with these records."""
    public, withdrawn = withdrawals.partition(editor.db, changed)
    index = editor.snapshot.index
    editor.reindex(put=public, drop=index.numbers[index.docs_of(withdrawn)].tolist())


def _asking(question: Question, path: Path | None, columns: Mapping[str, str]) -> QuestionError:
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
