"""`Catalog`, the one object that the web app, the command line and Python callers use."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any, Self

from catalog.errors import CatalogError, NoRecordsError
from catalog.evaluation.results import Evaluation, Retrieval, Trial
from catalog.exports import format_called
from catalog.model.record import Record
from catalog.model.reports import Duplicate, Import, ImportReport, Preview, Source, Version
from catalog.reader import Reader, Status
from catalog.reader_manager import ReaderManager
from catalog.search.request import Request
from catalog.search.results import Group, Hit, Results
from catalog.search.suggestions import Suggestion
from catalog.settings import SettingsFile
from catalog.staff_reader import StaffReader
from catalog.store import records, sources
from catalog.store.database import Database
from catalog.support.instance import Instance
from catalog.support.progress import Progress, silent
from catalog.topics.views import Placement, Topic

# Writing needs SciPy and the file readers, which a search should not wait to import.
if TYPE_CHECKING:
    from catalog.evaluation.comparison import Comparer
    from catalog.formats.walking import Walker
    from catalog.ingest.inputs import Input
    from catalog.writing.edits import Edits
    from catalog.writing.snapshot_writer import SnapshotWriter
    from catalog.writing.trees import Trees


class Catalog:
    """The catalog in an instance folder. Threads and processes may share it.

    Nothing is created until the first change. Every call sees the latest published state.
    A change waits for another to finish, for at most `timeout` seconds if that is given.
    """

    def __init__(
        self,
        instance: str | os.PathLike[str] | None = None,
        progress: Progress = silent,
        timeout: float | None = None,
    ) -> None:
        self.instance = Instance.at(instance)
        self.progress, self.timeout = progress, timeout
        self._database = Database(self.instance.store)
        self._settings = SettingsFile(self.instance.settings)
        self._readers = ReaderManager(
            self.instance, self._database, self._settings, self._transaction
        )

    def add(
        self,
        *inputs: "Input",
        source: str | None = None,
        new_source: bool = False,
        sync: bool = False,
        force: bool = False,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
        cluster: bool = True,
    ) -> ImportReport:
        """Import files, folders or iterables of dicts. Build the first tree, or file into it.

        Args:
            source: The name of the source that they belong to, which is made if it is new.
            new_source: They belong to none of the present sources. Without either of these,
                a file that may or may not repeat a source raises `QuestionError`.
            sync: They are all of the source, so its other records are withdrawn.
            force: Sync even if that withdraws suspiciously many.
            encoding: That of the text files, if it is not to be detected.
            columns: The field of each column that is not recognised, as in `{"Werk": "title"}`,
                or "private". The source remembers them.
            cluster: Whether to build a tree if there is none.
        """
        from catalog.ingest.importer import Options
        from catalog.ingest.inputs import with_callers_errors
        from catalog.writing import imports

        walker = self._walker(inputs, encoding, columns)
        with with_callers_errors(), self._transaction() as writer:
            was_empty = not len(writer.snapshot.index)
            report = imports.add(writer, inputs, walker, Options(source, new_source, sync, force))
            needs_tree = writer.needs_tree() or (was_empty and report.added > 0)
        if cluster and needs_tree:
            self.cluster()
        return report

    def preview(
        self,
        *inputs: "Input",
        source: str | None = None,
        new_source: bool = False,
        sync: bool = False,
        force: bool = False,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> list[Preview]:
        """How each file reads, and what `add` would do with it. Nothing is stored."""
        from catalog.ingest.importer import Importer, Options
        from catalog.ingest.inputs import with_callers_errors
        from catalog.writing import imports

        walker, public = self._walker(inputs, encoding, columns), self._settings.current().public
        options = Options(source, new_source, sync, force)
        trial = imports.trial(self.instance, self._database, self.progress, self.timeout)
        with with_callers_errors(), trial as db:
            return Importer(db, public, walker, options).run(inputs)

    def sources(self) -> list[Source]:
        """The sources, in the order in which they were made."""
        with self._staff_reading() as reader:
            return reader.sources()

    def imports(self) -> list[Import]:
        """The log of imports, oldest first. It includes those that were undone."""
        with self._staff_reading() as reader:
            return reader.imports()

    def undo_import(self, number: int | None = None, *, force: bool = False) -> Import:
        """Take back the latest import, or any other that no later one has built on.

        One that made a column private needs `force`, since the column becomes public again.
        """
        from catalog.writing import imports

        with self._transaction() as writer:
            return imports.undo(writer, number, force)

    def duplicates(self) -> list[Duplicate]:
        """Records from several sources that seem to be one work, and pairs left in doubt."""
        from catalog.ingest.duplicates import likely_duplicates

        with self.reading() as reader:
            return likely_duplicates(reader.db)

    def remove(self, *ids: str, source: str | None = None) -> int:
        """Withdraw records, which stay in the store. Returns how many were not yet withdrawn.

        An id is the catalog's own, or one that a source gave. `source` says which source.
        """
        from catalog.ingest.withdrawing import numbers_of, withdraw

        with self._transaction() as writer:
            changed = withdraw(writer.db, numbers_of(writer.db, ids, source))
            writer.reindex(put=(), drop=changed)
        return len(changed)

    def reinstate(self, *ids: str, source: str | None = None) -> int:
        """Make withdrawn records public again. Returns how many were withdrawn."""
        from catalog.ingest.withdrawing import numbers_of, reinstate

        with self._transaction() as writer:
            changed = reinstate(writer.db, numbers_of(writer.db, ids, source))
            writer.reindex(put=changed)
        return len(changed)

    def correct(self, id: str, fields: Mapping[str, object] | None) -> None:
        """Set standard fields, on top of later imports too. None takes all corrections back."""
        from catalog.ingest.corrections import correct

        with self._changing(id) as (db, number):
            correct(db, number, fields)

    def versions(self, id: str) -> list[Version]:
        """The record after each import and correction, oldest first."""
        with self._staff_reading() as reader:
            return reader.versions(id)

    def restore_version(self, id: str, version: int) -> None:
        """Correct the record back to one of its `versions`."""
        from catalog.ingest.reverting import restore_version

        with self._changing(id) as (db, number):
            restore_version(db, number, version)

    def backup(self, file: str | os.PathLike[str]) -> None:
        """Write all that cannot be made again to a new zip file."""
        from catalog.writing.backups import write_backup

        write_backup(self.instance, self._database, Path(file))

    def restore(self, file: str | os.PathLike[str]) -> Path | None:
        """Put a backup in place of the catalog. Returns where what it replaced is kept."""
        from catalog.writing.backups import restore

        return restore(self.instance, self._database, Path(file), self.progress)

    def cluster(
        self,
        algorithm: str | None = None,
        topics: int | None = None,
        *,
        depth: int | None = None,
        settings: Mapping[str, object] | None = None,
        seed: int = 0,
        preview: bool = False,
    ) -> list[Topic]:
        """Build a tree with `topics` top topics, and publish it unless this is a preview."""
        from catalog.plugin.registry import DEFAULT_ALGORITHM
        from catalog.topics.building.builder import Recipe

        recipe = Recipe(algorithm or DEFAULT_ALGORITHM, topics, depth, dict(settings or {}), seed)
        return self.trees.build(recipe, preview).topics

    @property
    def trees(self) -> "Trees":
        """List, compare, publish and roll back trees."""
        from catalog.writing.trees import Trees

        return Trees(self.reading, self._transaction)

    @property
    def edits(self) -> "Edits":
        """Rename, merge, split and hide topics, move records, and undo."""
        from catalog.writing.edits import Edits

        return Edits(self.reading, self._transaction)

    def evaluate(self, against: str | None = None) -> Evaluation:
        """Score the live tree. `against` is any column of the records, public or not."""
        with self.reading() as reader:
            if not reader.topics(depth=1):
                raise CatalogError("There are no topics to score. Find them with: catalog cluster")
            with self._comparer(reader, against) as bench:
                self.progress("Scoring", None)
                return bench.scorer.score(reader.snapshot.tree, reader.snapshot.index)

    def evaluate_search(
        self,
        queries: str | os.PathLike[str],
        qrels: str | os.PathLike[str],
        scans: Sequence[float] = (),
    ) -> list[Retrieval]:
        """Score searches against judgements in TREC form, at each share of the records scanned."""
        from catalog.evaluation import retrieval, trec

        asked, judged = trec.read_queries(Path(queries)), trec.read_judgements(Path(qrels))
        with self.reading() as reader:
            return retrieval.score_searches(
                reader.snapshot, asked, judged, scans or retrieval.SCANS
            )

    def compare(
        self,
        algorithms: str | Sequence[str] = (),
        topics: int | None = None,
        *,
        against: str | None = None,
        depth: int | None = None,
        settings: Mapping[str, object] | None = None,
        seed: int = 0,
    ) -> list[Trial]:
        """Score the tree that `cluster` would build with each algorithm, or with all installed.

        Nothing is stored, and an algorithm that fails does not stop the others.
        """
        names = [algorithms] if isinstance(algorithms, str) else algorithms
        with self.reading() as reader:
            if not len(reader):
                raise NoRecordsError
            with self._comparer(reader, against) as bench:
                return bench.compare(names, topics, depth, settings or {}, seed)

    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        offset: int = 0,
        topic: str | None = None,
        any: bool = False,
        scan: float | None = None,
        filters: Mapping[str, str] | None = None,
        sort: str = "relevance",
    ) -> Results:
        """Two levels: the best topics with their counts, and the best records."""
        pairs = tuple((filters or {}).items())
        with self.reading() as reader:
            return reader.search(Request(query, limit, offset, topic, any, scan, pairs, sort))

    def regroup(self, query: str, *, topic: str | None = None, any: bool = False) -> list[Group]:
        """The best thousand results of a search, sorted into fresh topics."""
        with self.reading() as reader:
            return reader.regroup(Request(query, topic=topic, any=any))

    def suggest(self, typed: str) -> list[Suggestion]:
        """Topics, authors and titles for a query that is still being typed."""
        with self.reading() as reader:
            return reader.suggest(typed)

    def similar(self, id: str, limit: int = 5) -> list[Hit]:
        with self.reading() as reader:
            return reader.similar(id, limit)

    def placements(self, id: str) -> list[Placement]:
        """The topics that a record is in, and the words that put it there."""
        with self.reading() as reader:
            return reader.placements(id)

    def topics(self, hidden: bool = False) -> list[Topic]:
        """The top topics, each with all its subtopics. `hidden` includes those that staff hid."""
        with self.reading() as reader:
            return reader.topics(hidden=hidden)

    def record(self, id: str) -> Record:
        """With its private columns and its original."""
        with self.reading() as reader:
            return reader.whole_record(id)

    def export(
        self, query: str = "", *, topic: str | None = None, public: bool = False
    ) -> Iterator[dict[str, Any]]:
        """Every record as a dict, or those of a search or topic. `public` drops what is private."""
        with self.reading() as reader:
            for item in reader.select(Request(query, topic=topic), public):
                yield item.as_json()

    def export_text(
        self, format: str, query: str = "", *, topic: str | None = None, public: bool = False
    ) -> Iterator[str]:
        """The same records as the text of a file in one of `catalog.exports.FORMATS`, in pieces."""
        with self.reading() as reader:
            yield from format_called(format).write(
                reader.select(Request(query, topic=topic), public)
            )

    def status(self) -> Status:
        return self._readers.status()

    def settings_problems(self) -> list[str]:
        """The settings that name a file, a folder or a column that is not there."""
        with self.reading() as reader:
            return reader.settings.problems(self.instance.folder, sources.column_names(reader.db))

    def __len__(self) -> int:
        with self.reading() as reader:
            return len(reader)

    def close(self) -> None:
        """Let go of the open files. The next call opens them again."""
        self._readers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def reading(self) -> AbstractContextManager[Reader]:
        """A view that no writer disturbs. A damaged or outdated snapshot is rebuilt first."""
        return self._readers.reading()

    def _comparer(self, reader: Reader, against: str | None) -> AbstractContextManager["Comparer"]:
        from catalog.evaluation.comparison import open_comparer

        index, cache = reader.snapshot.index, self.instance.cache
        return open_comparer(reader.db, index, reader.settings, cache, against, self.progress)

    def _walker(
        self, inputs: Sequence["Input"], encoding: str | None, columns: Mapping[str, str] | None
    ) -> "Walker":
        from catalog.ingest.inputs import walker_for

        return walker_for(inputs, encoding, columns or {}, self.progress, self.instance.folder)

    @contextmanager
    def _staff_reading(self) -> Iterator[StaffReader]:
        with self._database.reading() as db:
            yield StaffReader(db, self._settings.current().public)

    @contextmanager
    def _changing(self, id: str) -> Iterator[tuple[Connection, int]]:
        """The store and the record's number, for a change that the index then follows."""
        from catalog.writing.imports import follow

        with self._transaction() as writer:
            number = records.number_of(writer.db, id)
            yield writer.db, number
            follow(writer, {number})

    def _transaction(self) -> AbstractContextManager["SnapshotWriter"]:
        from catalog.writing.transaction import write_transaction

        return write_transaction(
            self.instance, self._database, self._settings, self.progress, self.timeout
        )
