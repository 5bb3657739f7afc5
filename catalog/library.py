"""`Catalog`: the Python API, through which the web app and the command line do everything."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from sqlite3 import Connection
from threading import Lock
from typing import TYPE_CHECKING, Any, Self

from catalog.errors import CatalogError, NoRecordsError
from catalog.exports import export_format
from catalog.model.record import Record
from catalog.reader import Reader, Status
from catalog.reader_manager import ReaderManager
from catalog.search.request import Request
from catalog.search.results import Group, Hit, Results
from catalog.settings import Settings, SettingsFile
from catalog.snapshot import SnapshotCache
from catalog.store import records
from catalog.store.database import Database
from catalog.support.instance import Instance
from catalog.support.progress import Progress, silent
from catalog.topics.views import Placement, Topic

# What a search does not need, such as SciPy and the file readers, is imported on first use.
if TYPE_CHECKING:
    from catalog.evaluation.comparison import Comparer
    from catalog.evaluation.results import Evaluation, Retrieval, Trial
    from catalog.formats.walker import Walker
    from catalog.ingest.inputs import Input
    from catalog.model.reports import Duplicate, Import, ImportReport, Preview, Source, Version
    from catalog.nonblocking_readers import NonblockingReaderManager
    from catalog.plugin.parameters import Parameter
    from catalog.plugin.registry import Plugin
    from catalog.search.suggestions import Suggestion
    from catalog.staff_reader import StaffReader
    from catalog.writing.edits import Edits
    from catalog.writing.restoring import RestoreReport
    from catalog.writing.snapshot_writer import SnapshotWriter
    from catalog.writing.trees import Trees


class Catalog:
    """The catalog in an instance folder. Threads and processes may share it.

    Nothing is created until the first change, and every call sees the latest published state.

    Besides the errors that it lists, any method raises `CatalogError` if the settings are
    invalid, the store cannot be read or written, or `timeout` passes.

    Args:
        instance: The folder. By default `$CATALOG_INSTANCE`, else `./instance`.
        progress: Called during long work with the name of the stage and the share of it that is
            done, or None if that is unknown.
        timeout: The most seconds that a change waits for the write lock. None waits for ever.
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
        self._snapshots = SnapshotCache(self.instance.snapshots)
        self._readers = ReaderManager(
            self.instance, self._database, self._settings, self._snapshots, self._transaction
        )
        self._nonblocking: NonblockingReaderManager | None = None
        self._nonblocking_lock = Lock()

    def add(
        self,
        *inputs: Input,
        source: str | None = None,
        new_source: bool = False,
        sync: bool = False,
        force: bool = False,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
        cluster: bool = True,
    ) -> ImportReport:
        """Import records. Build the first tree, or file them into the live one.

        Args:
            inputs: Paths of files and folders, or iterables of dicts.
            source: The name of the source that they belong to, which is made if it is new.
            new_source: They belong to none of the present sources.
            sync: They are all of the source, so its other records are withdrawn.
            force: Sync even if that withdraws suspiciously many.
            encoding: The encoding of text files. By default it is detected.
            columns: The field of each column that is not recognised, as in `{"Werk": "title"}`,
                or "private". The source remembers them.
            cluster: Whether to build a tree if there is none.

        Returns:
            The counts, rejects and any error of each file. One bad file does not stop the others.

        Raises:
            UnreadableError: No input can be read.
            QuestionError: A file may or may not repeat a source, and neither `source` nor
                `new_source` is given. Or a sync needs `force`.
        """
        from catalog.ingest.importer import ImportOptions
        from catalog.ingest.inputs import reraising_iterable_errors
        from catalog.writing import imports

        walker = self._walker(inputs, encoding, columns)
        with reraising_iterable_errors(), self._transaction() as writer:
            was_empty = not len(writer.snapshot.index)
            report = imports.add(
                writer, inputs, walker, ImportOptions(source, new_source, sync, force)
            )
            needs_tree = writer.needs_tree() or (was_empty and report.added > 0)
        if cluster and needs_tree:
            self.cluster()
        return report

    def preview(
        self,
        *inputs: Input,
        source: str | None = None,
        new_source: bool = False,
        sync: bool = False,
        force: bool = False,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> list[Preview]:
        """Show what `add` would do with the same arguments. Nothing is stored.

        Returns:
            For each file, how it is read and the plan, with any error or question that `add`
            would raise.
        """
        from catalog.ingest.importer import Importer, ImportOptions
        from catalog.ingest.inputs import reraising_iterable_errors
        from catalog.writing import imports

        walker, public = self._walker(inputs, encoding, columns), self._settings.current().public
        options = ImportOptions(source, new_source, sync, force)
        dry_run = imports.dry_run(self.instance, self._database, self.progress, self.timeout)
        with reraising_iterable_errors(), dry_run as db:
            return Importer(db, public, walker, options).run(inputs)

    def sources(self) -> list[Source]:
        """The sources, oldest first."""
        with self._staff_reading() as reader:
            return reader.sources()

    def imports(self) -> list[Import]:
        """The log of imports, oldest first, including imports that were undone."""
        with self._staff_reading() as reader:
            return reader.imports()

    def undo_import(self, number: int | None = None, *, force: bool = False) -> Import:
        """Undo an import.

        Args:
            number: Its number in `imports`. By default the latest.
            force: Go ahead even if a column that it made private becomes public again.

        Returns:
            Its entry in the log.

        Raises:
            NotFoundError: There is no such import, or it is already undone.
            QuestionError: It needs `force`.
            CatalogError: A later import depends on it.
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
        """Withdraw records from the public catalog. They stay in the store.

        Args:
            ids: Catalog ids such as "r12", or ids that a source gave.
            source: The name of the source that gave them.

        Returns:
            How many were not already withdrawn.

        Raises:
            NotFoundError: An id or the source is unknown.
            CatalogError: An id names several records.
        """
        from catalog.ingest.withdrawing import resolve_ids, withdraw

        with self._transaction() as writer:
            changed = withdraw(writer.db, resolve_ids(writer.db, ids, source))
            writer.reindex(put=(), drop=changed)
        return len(changed)

    def reinstate(self, *ids: str, source: str | None = None) -> int:
        """Make withdrawn records public again. The arguments and errors are those of `remove`.

        Returns:
            How many had been withdrawn.
        """
        from catalog.ingest.withdrawing import reinstate, resolve_ids

        with self._transaction() as writer:
            changed = reinstate(writer.db, resolve_ids(writer.db, ids, source))
            writer.reindex(put=changed)
        return len(changed)

    def correct(self, id: str, fields: Mapping[str, object] | None) -> None:
        """Correct a record. Corrections also override later imports.

        Args:
            id: The record's catalog id.
            fields: New values of standard fields, by name. None removes all its corrections.

        Raises:
            NotFoundError: The record is unknown.
            CatalogError: A name is not a standard field, or a value does not suit its field.
        """
        from catalog.ingest.corrections import correct

        with self._changing_record(id) as (db, number):
            correct(db, number, fields)

    def versions(self, id: str) -> list[Version]:
        """The record as it was after each import and correction, oldest first.

        Raises:
            NotFoundError: The record is unknown.
        """
        with self._staff_reading() as reader:
            return reader.versions(id)

    def restore_version(self, id: str, version: int) -> None:
        """Correct a record back to an earlier version.

        Args:
            id: The record's catalog id.
            version: The number of one of its `versions`, from 1.

        Raises:
            NotFoundError: The record or the version is unknown.
            CatalogError: The record already equals that version.
        """
        from catalog.ingest.version_restore import restore_version

        with self._changing_record(id) as (db, number):
            restore_version(db, number, version)

    def backup(self, file: str | os.PathLike[str]) -> None:
        """Write the store and the owner's files to a zip file, and verify it.

        Args:
            file: The path of the new file.

        Raises:
            DamagedStoreError: The store is damaged, so no backup is written.
            CatalogError: The file exists or cannot be written, or there is no catalog yet.
        """
        from catalog.writing.backups import write_backup

        write_backup(self.instance, self._database, Path(file))

    def restore(self, file: str | os.PathLike[str]) -> Path | None:
        """Replace the catalog with a backup.

        Args:
            file: A file that `backup` wrote.

        Returns:
            Where the replaced catalog is kept, or None if there was nothing to keep.

        Raises:
            CatalogError: The file is not a sound backup.
        """
        return self.restore_with_report(file).replaced

    def restore_with_report(self, file: str | os.PathLike[str]) -> RestoreReport:
        """Do what `restore` does, with the same argument and errors.

        Returns:
            Where the replaced catalog is kept, and what became public again or stayed private.
        """
        from catalog.writing.restoring import restore_backup

        return restore_backup(
            self.instance, self._database, Path(file), self.progress, self.timeout
        )

    def algorithms(self) -> list[Plugin]:
        """The installed clustering algorithms, by name. One that is broken has an `error`."""
        from catalog.plugin.registry import plugins

        return plugins()

    def common_parameters(self) -> list[Parameter]:
        """The `settings` of `cluster` that every algorithm takes besides its own."""
        from catalog.plugin.parameters import parameters_of
        from catalog.plugin.preparation import Preparation

        return list(parameters_of(Preparation).values())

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
        """Build a topic tree from all records, and publish it.

        Args:
            algorithm: The name of one of `algorithms`, if not the default.
            topics: The number of top topics. By default it is chosen from the records.
            depth: The most levels. By default as many as are needed.
            settings: Values for the algorithm's parameters, by name.
            seed: The random seed. The same seed and records give the same tree.
            preview: Keep the tree for `trees.publish`, and leave the live one as it is.

        Returns:
            The top topics, each with its subtopics.

        Raises:
            NoRecordsError: The catalog has no live records.
            PluginError: The algorithm is unknown or fails, or a setting is invalid.
        """
        from catalog.plugin.registry import DEFAULT_ALGORITHM
        from catalog.topics.building.builder import Recipe

        recipe = Recipe(algorithm or DEFAULT_ALGORITHM, topics, depth, dict(settings or {}), seed)
        return self.trees.build(recipe, preview).topics

    @property
    def trees(self) -> Trees:
        """List, compare, publish and roll back trees."""
        from catalog.writing.trees import Trees

        return Trees(self._database, self.reading, self._transaction)

    @property
    def edits(self) -> Edits:
        """Rename, merge, split and hide topics, move records, and undo."""
        from catalog.writing.edits import Edits

        return Edits(self._database, self._transaction)

    def evaluate(self, against: str | None = None) -> Evaluation:
        """Score the live tree and its labels.

        Args:
            against: A column, public or not, that holds the records' true classes.

        Returns:
            Similarity and label coverage, and the agreement with that column if one is given.

        Raises:
            CatalogError: There are no topics, or no record has a value in the column.
        """
        with self.reading() as reader:
            if not reader.topics(depth=1):
                raise CatalogError("There are no topics to score. Find them with: catalog cluster")
            with self._comparer(reader, against) as comparer:
                self.progress("Scoring", None)
                return comparer.scorer.score(reader.snapshot.tree, reader.snapshot.index)

    def evaluate_search(
        self,
        queries: str | os.PathLike[str],
        qrels: str | os.PathLike[str],
        scans: Sequence[float] = (),
    ) -> list[Retrieval]:
        """Score searches against relevance judgements.

        Args:
            queries: A file of TREC topics or JSON Lines.
            qrels: A file of TREC judgements, whose document ids are the records' source ids.
            scans: The values of `search`'s `scan` to try, if not the default ones.

        Returns:
            The scores at each value of `scan`.

        Raises:
            CatalogError: A file cannot be read, or the judgements fit no query or no record.
        """
        from catalog.evaluation import retrieval, trec

        texts, judgements = trec.read_queries(Path(queries)), trec.read_judgements(Path(qrels))
        with self.reading() as reader:
            return retrieval.score_searches(
                reader.snapshot, texts, judgements, scans or retrieval.SCANS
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
        """Score the tree that `cluster` would build with each algorithm. Nothing is stored.

        Args:
            algorithms: Their names. By default all that are installed.
            topics: As for `cluster`, like `depth` and `seed`.
            against: As for `evaluate`.
            settings: Each goes to every algorithm that takes it.

        Returns:
            A trial for each algorithm. One that fails has an `error`, and stops no other.

        Raises:
            NoRecordsError: The catalog has no live records.
            PluginError: None of the algorithms takes one of the settings.
        """
        names = [algorithms] if isinstance(algorithms, str) else algorithms
        with self.reading() as reader:
            if not len(reader):
                raise NoRecordsError
            with self._comparer(reader, against) as comparer:
                return comparer.compare(names, topics, depth, settings or {}, seed)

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
        """Find the best topics and the best records.

        Args:
            query: In the language of docs/searching.md. A blank one matches every record.
            limit: The most hits to return.
            offset: How many hits to skip.
            topic: The id of a topic to search inside.
            any: Match any of the words, instead of all.
            scan: Score only the records of the best topics, up to this share of the collection.
            filters: The value that each facet must have, as in `{"year": "1850-1899"}`.
            sort: "relevance", "year" (newest first), "oldest", "title" or "author".

        Returns:
            The topics with their counts, the hits, the total and the facets.

        Raises:
            QueryError: An argument is invalid or exceeds a limit.
            NotFoundError: The topic is unknown or hidden.
        """
        pairs = tuple((filters or {}).items())
        with self.reading() as reader:
            return reader.search(Request(query, limit, offset, topic, any, scan, pairs, sort))

    def regroup(self, query: str, *, topic: str | None = None, any: bool = False) -> list[Group]:
        """Cluster a search's best thousand hits. The arguments and errors are those of `search`.

        Returns:
            New groups, largest first, each with a label and its hits.
        """
        with self.reading() as reader:
            return reader.regroup(Request(query, topic=topic, any=any))

    def suggest(self, typed: str) -> list[Suggestion]:
        """Topics, authors and titles that complete `typed`, an unfinished query."""
        with self.reading() as reader:
            return reader.suggest(typed)

    def similar(self, id: str, limit: int = 5) -> list[Hit]:
        """At most `limit` records that are most like this one, best first.

        Raises:
            NotFoundError: The record is unknown or withdrawn.
        """
        with self.reading() as reader:
            return reader.similar(id, limit)

    def placements(self, id: str) -> list[Placement]:
        """The topics that a record is in, its primary leaf first, and the words that put it there.

        Raises:
            NotFoundError: The record is unknown or withdrawn.
        """
        with self.reading() as reader:
            return reader.placements(id)

    def topics(self, hidden: bool = False) -> list[Topic]:
        """The top topics, each with all its subtopics. `hidden` includes hidden topics."""
        with self.reading() as reader:
            return reader.topics(hidden=hidden)

    def record(self, id: str) -> Record:
        """One record, with its private columns and its original.

        Raises:
            NotFoundError: The record is unknown or withdrawn.
        """
        with self.reading() as reader:
            return reader.whole_record(id)

    def export(
        self, query: str = "", *, topic: str | None = None, public: bool = False
    ) -> Iterator[dict[str, Any]]:
        """Export every live record, or the matches of a search.

        Args:
            query: As for `search`.
            topic: The id of a topic whose records to export.
            public: Leave out what is private.

        Yields:
            A dict for each record, with its topic.

        Raises:
            QueryError: The query is invalid.
            NotFoundError: The topic is unknown or hidden.
        """
        with self.reading() as reader:
            for item in reader.select(Request(query, topic=topic), public):
                yield item.as_json()

    def export_text(
        self, format: str, query: str = "", *, topic: str | None = None, public: bool = False
    ) -> Iterator[str]:
        """Export the records that `export` gives as a file.

        Args:
            format: A key of `catalog.exports.FORMATS`. The other arguments are those of `export`.

        Yields:
            The file's text, in pieces.

        Raises:
            QueryError: The format is unknown, or the query is invalid.
            NotFoundError: The topic is unknown or hidden.
        """
        with self.reading() as reader:
            yield from export_format(format).write(
                reader.select(Request(query, topic=topic), public)
            )

    def status(self) -> Status:
        """Counts of records and topics, and whether to cluster again.

        It verifies the index's checksums, and rebuilds the index if they are wrong.
        """
        with self._readers.reading(verify=True) as reader:
            return reader.status()

    def settings(self) -> Settings:
        """The present contents of `settings.toml`, or the defaults. It does not open the store."""
        return self._settings.current()

    def settings_problems(self) -> list[str]:
        """A message for each setting that names a missing file, folder or column."""
        from catalog.store import sources

        with self.reading() as reader:
            return reader.settings.problems(self.instance.folder, sources.column_names(reader.db))

    def __len__(self) -> int:
        """The number of live records."""
        with self.reading() as reader:
            return len(reader)

    def close(self) -> None:
        """Close the open files. The next call opens them again."""
        self._database.close()
        self._snapshots.clear()
        if self._nonblocking:
            self._nonblocking.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def reading(self, *, max_wait: float | None = None) -> AbstractContextManager[Reader]:
        """Open a `Reader`, for several calls on one state of the catalog.

        Args:
            max_wait: What to do if the index is missing or outdated. By default this call
                rebuilds it, after waiting for the write lock. Given seconds, a background thread
                does, and the call waits at most that long. The reader may then lack newly public
                fields or have no index: see `Reader.has_index`.

        Returns:
            A context manager that gives the reader.

        Raises:
            RebuildingError: With `max_wait`, the store is still being opened or migrated.
        """
        if max_wait is None:
            return self._readers.reading()
        return (self._nonblocking or self._start_nonblocking()).reading(max_wait)

    def _start_nonblocking(self) -> NonblockingReaderManager:
        from catalog.nonblocking_readers import NonblockingReaderManager

        with self._nonblocking_lock:
            self._nonblocking = self._nonblocking or NonblockingReaderManager(
                self.instance, self._database, self._settings, self._snapshots
            )
            return self._nonblocking

    def _comparer(self, reader: Reader, against: str | None) -> AbstractContextManager[Comparer]:
        from catalog.evaluation.comparison import open_comparer

        index, cache = reader.snapshot.index, self.instance.cache
        return open_comparer(reader.db, index, reader.settings, cache, against, self.progress)

    def _walker(
        self, inputs: Sequence[Input], encoding: str | None, columns: Mapping[str, str] | None
    ) -> Walker:
        from catalog.ingest.inputs import walker_for

        return walker_for(inputs, encoding, columns or {}, self.progress, self.instance.folder)

    @contextmanager
    def _staff_reading(self) -> Iterator[StaffReader]:
        from catalog.staff_reader import StaffReader

        with self._database.reading() as db:
            yield StaffReader(db, self._settings.current().public)

    @contextmanager
    def _changing_record(self, id: str) -> Iterator[tuple[Connection, int]]:
        """Yields a write transaction and the record's number, and then reindexes the record."""
        from catalog.writing.imports import reindex_changed

        with self._transaction() as writer:
            number = records.number_of(writer.db, id)
            yield writer.db, number
            reindex_changed(writer, {number})

    def _transaction(self) -> AbstractContextManager[SnapshotWriter]:
        from catalog.writing.transaction import write_transaction

        return write_transaction(
            self.instance, self._database, self._settings, self.progress, self.timeout
        )
