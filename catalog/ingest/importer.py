"""Runs one import: reads each input file, picks its source, links its rows and applies them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from sqlite3 import Connection

from catalog.errors import CatalogError, UnreadableError
from catalog.formats.crosswalk import PRIVATE
from catalog.formats.detection import DOCUMENTS
from catalog.formats.walker import RecordStream, UnreadableFile, Walker
from catalog.ingest import column_mappings, private_columns, syncing
from catalog.ingest.changeset import Changeset
from catalog.ingest.document_rows import DocumentRows
from catalog.ingest.edited_exports import EditedExport
from catalog.ingest.file_import import FileImport
from catalog.ingest.file_info import FileInfo
from catalog.ingest.inputs import Input, real_path, record_streams
from catalog.ingest.linkage.by_path import link_documents
from catalog.ingest.linkage.linker import find_candidates, link_rows
from catalog.ingest.linkage.links import Links
from catalog.ingest.record_file import RecordFile
from catalog.ingest.report_builder import ReportBuilder
from catalog.ingest.source_detection import detect_source
from catalog.ingest.upgrading import upgrade_store
from catalog.model.privacy import PublicFields
from catalog.model.reports import Notice, Preview, Question
from catalog.store import sources
from catalog.store.database import savepoint
from catalog.store.sources import SourceRow


@dataclass(frozen=True)
class ImportOptions:
    """The options of an import. `Catalog.add` describes each."""

    source: str | None = None
    new_source: bool = False
    sync: bool = False
    force: bool = False


@dataclass
class _Destination:
    """A source that this import writes to: its row before the import, and what went into it."""

    source: SourceRow
    is_new: bool
    reports: list[ReportBuilder] = field(default_factory=list)
    present: set[int] = field(default_factory=set)


class Importer:
    """Writes into the caller's transaction. A file that cannot be read is left out whole."""

    def __init__(
        self, db: Connection, public: PublicFields, walker: Walker, options: ImportOptions
    ):
        upgrade_store(db)
        self.db, self.public, self.options = db, public, options
        self.changeset = Changeset(db)
        self.paths: dict[str, Path | None] = {}
        """The path of each file that raised a question, by name."""
        self._given = walker.columns
        """The mapping that the owner gave with this import."""
        self._name = " ".join((options.source or "").split())
        named = self._named_source()
        if named and options.new_source:
            raise CatalogError(f"There is already a source called {named.name!r}.")
        remembered = named.profile.mapping if named else {}
        self._walker = replace(walker, columns=column_mappings.combined(remembered, self._given))
        self._has_source_option = bool(self._name or options.new_source)
        self._destinations: dict[str, _Destination] = {}
        self._results: list[ReportBuilder | Preview] = []
        self._unreadable_paths: list[str] = []
        self._edited_records: set[int] = set()

    def run(self, inputs: Sequence[Input]) -> list[Preview]:
        """Import each file of records by itself, and then all documents together."""
        has_mappings = sources.has_mappings(self.db)
        with DocumentRows(self._walker.columns) as documents:
            for reading, path in record_streams(inputs, self._walker, has_mappings):
                was_named = "/" not in reading.name
                try:
                    if isinstance(reading, UnreadableFile):
                        raise UnreadableError(reading.error)
                    if reading.format.family == DOCUMENTS:
                        documents.read(reading, real_path(path))
                    else:
                        self._import_file(reading, path, len(inputs) == 1 and was_named)
                except UnreadableError as error:
                    failed = Preview(reading.name, error=str(error), was_named=was_named)
                    self._results.append(failed)
                    self._unreadable_paths.append(real_path(path))
            if documents.paths:
                self._import_documents(documents)
        return self._finish()

    def _import_file(self, reading: RecordStream, path: Path | None, is_only_file: bool) -> None:
        db, source = self.db, self._named_source()
        with savepoint(db), RecordFile(db, self.public, reading, self._walker.columns) as file:
            if source:
                self._update_source(file, source, is_complete=self.options.sync and is_only_file)
            elif self._has_source_option or not sources.listed(db):
                self._create_source(file, path, is_buffered=False)
            elif not (guess := detect_source(db, file, self._given, self._new_source_names())):
                self._create_source(file, path, is_buffered=True)
            elif guess.is_certain:
                self._update_source(guess.file, guess.source, guess.links)
            else:
                question = Question("source", guess.source.name, guess.evidence)
                self._results.append(ReportBuilder(guess.file.info, question=question))
                self.paths[reading.name] = path

    def _create_source(self, file: RecordFile, path: Path | None, is_buffered: bool) -> None:
        """`is_buffered` says that source detection has already read the file into `rows`."""
        # All iterables have the same name, so it must not select an earlier source.
        name = self._name or (file.info.name if path else self._unused_name(file.info.name))
        private = private_columns.inherited_mapping(self.db, name)
        if (mapping := column_mappings.combined(private, self._given)) != file.info.mapping:
            file, is_buffered = file.remapped(mapping), False
        run = self._begin(file.info, None)
        run.add_all(file.rows if is_buffered else file.stream())
        file.info.notices += private_columns.private_elsewhere(self.db, file.info)
        self._end(run, file.edited_export)

    def _update_source(
        self,
        file: RecordFile,
        source: SourceRow,
        links: Links | None = None,
        is_complete: bool = False,
    ) -> None:
        rows = file.rows
        if renamed := private_columns.renamed_private(file.info, source.profile):
            file = file.remapped({**file.info.mapping, **dict.fromkeys(renamed, PRIVATE)})
            rows, links = file.rows, None
            cause = "it seems to be a private column under a new name, so it was kept private"
            file.info.notices += [Notice(f"column {name!r}", cause) for name in renamed]
        if links is None:
            candidates = find_candidates(self.db, rows)[source.number]
            columns, earlier = file.info.effective_columns, self._destinations.get(source.name)
            reserved = earlier.present if earlier else ()
            links = link_rows(self.db, rows, columns, source, candidates, is_complete, reserved)
        self._walker.progress("Storing the changes", None)
        run = self._begin(file.info, source)
        run.apply(rows, links)
        self._end(run, file.edited_export)

    def _import_documents(self, documents: DocumentRows) -> None:
        """Without a named source, each document goes to the source that already has it."""
        named, info = self._named_source(), documents.file
        by_number = {source.number: source for source in sources.listed(self.db)}
        allowed = [named.number] if named else [] if self._has_source_option else list(by_number)
        links, groups = link_documents(
            self.db, documents, documents.paths, allowed, bool(named), self.options.sync
        )
        for number, positions in groups.items():
            run = self._begin(replace(info, count=len(positions)), named or by_number.get(number))
            run.apply_documents(documents, positions, documents.paths, links)
            self._end(run, None)
            info = replace(info, rejected=0, rejects=[], notices=[])

    def _begin(self, info: FileInfo, source: SourceRow | None) -> FileImport:
        is_new = source is None
        if source is None:
            source = sources.add(self.db, self._name or self._unused_name(info.name), info.family)
        info.mapping = column_mappings.combined(source.profile.mapping, info.mapping)
        return FileImport(self.changeset, source, ReportBuilder(info, source.name, is_new))

    def _end(self, run: FileImport, edited_export: EditedExport | None) -> None:
        run.finish()
        report = run.report
        if edited_export:
            edited_export.apply(self.changeset, report)
            self._edited_records.update(edited_export.edits)
        self._results.append(report)
        if report.is_new_source and not run.present:
            sources.drop_empty(self.db)
            report.source, report.is_new_source = None, False
            return
        destination = _Destination(run.source, report.is_new_source)
        destination = self._destinations.setdefault(run.source.name, destination)
        destination.reports.append(report)
        destination.present |= run.present

    def _finish(self) -> list[Preview]:
        read = [result for result in self._results if isinstance(result, ReportBuilder)]
        columns = (name for report in read for name in report.file.columns)
        column_mappings.require_mapped_columns(self._given, columns)
        for source in sources.listed(self.db):
            if not (destination := self._destinations.get(source.name)):
                continue
            reports, unreadable = destination.reports, self._unreadable_paths
            rejected = len(unreadable) + sum(report.file.rejected for report in reports)
            self.changeset.set_profile(source, replace(source.profile, rejected=rejected))
            if self.options.sync and not destination.is_new:
                present = destination.present | self._edited_records
                syncing.sync(self.changeset, destination.source, reports, present, unreadable)
                if self.options.force:
                    reports[-1].question = None
        return [
            r.preview(self.public) if isinstance(r, ReportBuilder) else r for r in self._results
        ]

    def _named_source(self) -> SourceRow | None:
        return sources.by_name(self.db, self._name) if self._name else None

    def _new_source_names(self) -> list[str]:
        return [name for name, destination in self._destinations.items() if destination.is_new]

    def _unused_name(self, wanted: str) -> str:
        names = (wanted if n == 1 else f"{wanted} ({n})" for n in count(1))
        return next(name for name in names if not sources.by_name(self.db, name))
