"""Runs one import: finds each file's source, and has its records matched and stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from sqlite3 import Connection

from catalog.errors import CatalogError, UnreadableError
from catalog.formats.crosswalk import PRIVATE
from catalog.formats.detecting import DOCUMENTS
from catalog.formats.walking import Failure, Reading, Walker
from catalog.ingest import (
    choosing,
    documents,
    mappings,
    matching,
    private_columns,
    syncing,
    upgrading,
)
from catalog.ingest.applying import FileImport
from catalog.ingest.changeset import Changeset
from catalog.ingest.export_file import ExportFile
from catalog.ingest.inputs import File, Input, location, readings
from catalog.ingest.matches import MatchResult
from catalog.ingest.outcomes import Outcomes
from catalog.ingest.stamps import Returned
from catalog.model.privacy import PublicFields
from catalog.model.reports import Notice, Preview, Question
from catalog.store import sources
from catalog.store.database import savepoint
from catalog.store.sources import SourceRow


@dataclass(frozen=True)
class Options:
    """What the owner has said of the files. `Catalog.add` describes each."""

    source: str | None = None
    new_source: bool = False
    sync: bool = False
    force: bool = False


@dataclass
class _Destination:
    """A source that this import writes to, as it was before, and what has gone into it."""

    source: SourceRow
    is_new: bool
    files: list[Outcomes] = field(default_factory=list)
    present: set[int] = field(default_factory=set)


class Importer:
    """Writes into the caller's transaction. A file that cannot be read is left out whole."""

    def __init__(self, db: Connection, public: PublicFields, walker: Walker, options: Options):
        upgrading.complete_sources(db)
        self.db, self.public, self.options = db, public, options
        self.changeset = Changeset(db)
        self.paths: dict[str, Path | None] = {}
        """Where each file that raises a question is."""
        self._given = walker.columns
        self._name = " ".join((options.source or "").split())
        named = self._named()
        if named and options.new_source:
            raise CatalogError(f"There is already a source called {named.name!r}.")
        remembered = named.profile.mapping if named else {}
        self._walker = replace(walker, columns=mappings.combined(remembered, self._given))
        self._is_told = bool(self._name or options.new_source)
        self._targets: dict[str, _Destination] = {}
        self._results: list[Outcomes | Preview] = []
        self._unread: list[str] = []
        self._returned: set[int] = set()

    def run(self, inputs: Sequence[Input]) -> list[Preview]:
        """Each export is stored by itself, and the documents together."""
        has_mappings = sources.has_mappings(self.db)
        with documents.DocumentFiles(self._walker.columns) as gathered:
            for found, path in readings(inputs, self._walker, has_mappings):
                try:
                    if isinstance(found, Failure):
                        raise UnreadableError(found.error)
                    if found.format.family == DOCUMENTS:
                        gathered.read(found, location(path))
                    else:
                        self._take(found, path, is_alone=len(inputs) == 1 and "/" not in found.name)
                except UnreadableError as error:
                    was_named = "/" not in found.name
                    self._results.append(Preview(found.name, error=str(error), was_named=was_named))
                    self._unread.append(location(path))
            if gathered.paths:
                self._take_documents(gathered)
        return self._finish()

    def _take(self, reading: Reading, path: Path | None, is_alone: bool) -> None:
        """`is_alone` says that the import has no other file."""
        db, source = self.db, self._named()
        with savepoint(db), ExportFile(db, self.public, reading, self._walker.columns) as export:
            if source:
                self._update(export, source, is_whole=self.options.sync and is_alone)
            elif self._is_told or not sources.listed(db):
                self._create(export, path, is_held=False)
            elif not (claim := choosing.choose(db, export, self._given, self._made_now())):
                self._create(export, path, is_held=True)
            elif claim.is_certain:
                self._update(claim.export, claim.source, claim.matches)
            else:
                question = Question("source", claim.source.name, claim.seen)
                self._results.append(Outcomes(claim.export.file, question=question))
                self.paths[reading.name] = path

    def _create(self, export: ExportFile, path: Path | None, is_held: bool) -> None:
        """`is_held` says that the file has been read, to be compared with the sources."""
        # All dicts go by one name, so theirs says nothing of where they come from.
        name = self._name or (export.file.name if path else self._unused(export.file.name))
        private = private_columns.inherited(self.db, name)
        if (mapping := mappings.combined(private, self._given)) != export.file.mapping:
            export, is_held = export.again(mapping), False
        run = self._begin(export.file, None)
        run.add_all(export.rows if is_held else export.stream())
        export.file.notices += private_columns.private_elsewhere(self.db, export.file)
        self._end(run, export.returned)

    def _update(
        self,
        export: ExportFile,
        source: SourceRow,
        matches: MatchResult | None = None,
        is_whole: bool = False,
    ) -> None:
        rows = export.rows
        if renamed := private_columns.renamed_private(export.file, source.profile):
            export = export.again({**export.file.mapping, **dict.fromkeys(renamed, PRIVATE)})
            rows, matches = export.rows, None
            cause = "it seems to be a private column under a new name, so it was kept private"
            export.file.notices += [Notice(f"column {name!r}", cause) for name in renamed]
        if matches is None:
            among, header = matching.candidates(self.db, rows)[source.number], export.file.header
            taken = self._targets[source.name].present if source.name in self._targets else ()
            matches = matching.match(self.db, rows, header, source, among, is_whole, taken)
        self._walker.progress("Storing the changes", None)
        run = self._begin(export.file, source)
        run.apply(rows, matches)
        self._end(run, export.returned)

    def _take_documents(self, gathered: documents.DocumentFiles) -> None:
        """Without a named source, each goes to the one that has it."""
        named, file = self._named(), gathered.file
        by_number = {source.number: source for source in sources.listed(self.db)}
        among = [named.number] if named else [] if self._is_told else list(by_number)
        matches, groups = documents.match(self.db, gathered, among, bool(named), self.options.sync)
        for number, positions in groups.items():
            run = self._begin(replace(file, count=len(positions)), named or by_number.get(number))
            run.apply_documents(gathered, positions, gathered.paths, matches)
            self._end(run, None)
            file = replace(file, rejected=0, rejects=[], notices=[])

    def _begin(self, file: File, source: SourceRow | None) -> FileImport:
        is_new = source is None
        if source is None:
            source = sources.add(self.db, self._name or self._unused(file.name), file.family)
        file.mapping = mappings.combined(source.profile.mapping, file.mapping)
        return FileImport(self.changeset, source, Outcomes(file, source.name, is_new))

    def _end(self, run: FileImport, returned: Returned | None) -> None:
        run.finish()
        outcomes = run.outcomes
        if returned:
            returned.apply(self.changeset, outcomes)
            self._returned.update(returned.edits)
        self._results.append(outcomes)
        if outcomes.is_new_source and not run.present:
            sources.drop_empty(self.db)
            outcomes.source, outcomes.is_new_source = None, False
            return
        target = _Destination(run.source, outcomes.is_new_source)
        target = self._targets.setdefault(run.source.name, target)
        target.files.append(outcomes)
        target.present |= run.present

    def _finish(self) -> list[Preview]:
        read = [result for result in self._results if isinstance(result, Outcomes)]
        mappings.require_met(self._given, (name for own in read for name in own.file.columns))
        for source in sources.listed(self.db):
            if not (target := self._targets.get(source.name)):
                continue
            rejected = len(self._unread) + sum(own.file.rejected for own in target.files)
            self.changeset.remember(source, replace(source.profile, rejected=rejected))
            if self.options.sync and not target.is_new:
                present = target.present | self._returned
                syncing.sync(self.changeset, target.source, target.files, present, self._unread)
                if self.options.force:
                    target.files[-1].question = None
        return [r.preview(self.public) if isinstance(r, Outcomes) else r for r in self._results]

    def _named(self) -> SourceRow | None:
        return sources.called(self.db, self._name) if self._name else None

    def _made_now(self) -> list[str]:
        return [name for name, target in self._targets.items() if target.is_new]

    def _unused(self, wanted: str) -> str:
        names = (wanted if n == 1 else f"{wanted} ({n})" for n in count(1))
        return next(name for name in names if not sources.called(self.db, name))
