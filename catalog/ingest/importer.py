"""Runs one import: finds each file's source, and has its records matched and stored."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from sqlite3 import Connection

from catalog.errors import CatalogError, UnreadableError
from catalog.formats import cleaning
from catalog.formats.crosswalk import plain
from catalog.formats.detecting import DOCUMENTS
from catalog.formats.walking import Failure, Reading, Walker
from catalog.ingest import choosing, documents, mappings, matching, syncing, upgrading
from catalog.ingest.applying import FileImport
from catalog.ingest.changeset import Changeset
from catalog.ingest.inputs import File, Input, readings
from catalog.ingest.outcomes import Outcomes
from catalog.ingest.private_columns import made_private
from catalog.ingest.rows import Rows
from catalog.ingest.stamps import Returned
from catalog.privacy import PublicFields
from catalog.record import SOURCE_FIELDS, Record
from catalog.reports import Preview, Question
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
class _Target:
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
        named = sources.called(db, self._name) if self._name else None
        if named and options.new_source:
            raise CatalogError(f"There is already a source called {named.name!r}.")
        remembered = named.profile.mapping if named else {}
        self._walker = replace(walker, columns=mappings.combined(remembered, self._given))
        self._is_told = bool(self._name or options.new_source)
        self._targets: dict[str, _Target] = {}
        self._results: list[Outcomes | Preview] = []
        self._unread: list[str] = []
        self._returned: set[int] = set()

    def run(self, inputs: Sequence[Input]) -> list[Preview]:
        has_mappings = any(source.profile.mapping for source in sources.listed(self.db))
        is_one = len(inputs) == 1
        with Rows() as held:
            file, paths = File(DOCUMENTS, DOCUMENTS, DOCUMENTS, self._walker.columns), []
            for found, path in readings(inputs, self._walker, has_mappings and not self._is_told):
                try:
                    if isinstance(found, Failure):
                        raise UnreadableError(found.error)
                    if found.format.family != DOCUMENTS:
                        with savepoint(self.db):
                            self._take(found, path, is_one and "/" not in found.name)
                        continue
                    for row in file.rows(found):
                        held.put(row)
                        paths.append(_location(path))
                        origin = found.name.partition("/")[0]
                        file.name = origin if len(held) == 1 or file.name == origin else DOCUMENTS
                except UnreadableError as error:
                    was_named = "/" not in found.name
                    self._results.append(Preview(found.name, error=str(error), was_named=was_named))
                    self._unread.append(_location(path))
            if paths:
                self._take_documents(file, held, paths)
        return self._finish()

    def _take(self, reading: Reading, path: Path | None, is_alone: bool) -> None:
        """`is_alone` says that the import has no other file."""
        source = sources.called(self.db, self._name) if self._name else None
        file, returned = File.of(reading, self._walker.columns), Returned(self.db, self.public)
        if not source and (self._is_told or not sources.listed(self.db)):
            run = self._begin(file, None)
            run.add_all(self._rows(file, reading, returned))
            self._end(run, returned)
            return
        with ExitStack() as stack:
            if source:
                rows = self._held(stack, self._rows(file, reading, returned))
                among = matching.candidates(self.db, rows)[source.number]
                is_whole = self.options.sync and is_alone
                matches = matching.match(self.db, rows, file.header, source, among, is_whole)
                (run := self._begin(file, source)).apply(rows, matches)
                self._end(run, returned)
            else:
                self._take_unnamed(stack, file, reading, returned, path)

    def _take_unnamed(
        self, stack: ExitStack, file: File, reading: Reading, returned: Returned, path: Path | None
    ) -> None:
        rows, failure = None, None
        try:
            rows = self._held(stack, self._rows(file, reading, returned))
        except UnreadableError as error:
            failure = error
        claims = list(self._claims(stack, file, reading, rows))
        # The owner could not name a source that this very import has made.
        claim = choosing.best(claims, unnameable=[n for n, t in self._targets.items() if t.is_new])
        if claim and claim.is_certain:
            (run := self._begin(claim.file, claim.source)).apply(claim.rows, claim.matches)
        elif claim:
            question = Question("source", claim.source.name, claim.seen)
            self._results.append(Outcomes(claim.file, question=question))
            self.paths[file.name] = path
            return
        elif rows is not None:
            (run := self._begin(file, None)).add_all(map(rows.__getitem__, range(len(rows))))
        else:
            assert failure
            raise failure
        self._end(run, returned)

    def _claims(
        self, stack: ExitStack, file: File, reading: Reading, rows: Rows | None
    ) -> Iterator[choosing.Claim]:
        """The file is read again for each remembered mapping that would change how it reads."""
        names = set(map(plain, file.columns))
        by_mapping: defaultdict[tuple[tuple[str, str], ...], list[SourceRow]] = defaultdict(list)
        for source in sources.listed(self.db):
            mapping = mappings.combined(source.profile.mapping, self._given)
            matters = any(plain(name) in names for name in mapping.keys() - self._given.keys())
            by_mapping[tuple(mapping.items()) if matters or rows is None else ()].append(source)
        for pairs, among in by_mapping.items():
            if rows is not None and not pairs:
                yield from choosing.claims(self.db, file, rows, among)
                continue
            with suppress(UnreadableError), ExitStack() as opened:
                found = reading.again(dict(pairs))
                again = next(opened.enter_context(closing(found)))
                if isinstance(again, Reading):
                    other = File.of(again, dict(pairs))
                    read = self._rows(other, again, Returned(self.db, self.public))
                    yield from choosing.claims(self.db, other, self._held(stack, read), among)

    def _take_documents(self, file: File, rows: Rows, paths: Sequence[str]) -> None:
        """Without a named source, each goes to the one that has it."""
        named = sources.called(self.db, self._name) if self._name else None
        only = named.number if named else -1 if self._is_told else None
        is_whole = self.options.sync and named is not None
        matches, sources_of = documents.match_documents(self.db, rows, paths, only, is_whole)
        groups = documents.by_source(self.db, matches, sources_of, len(rows))
        by_number = {source.number: source for source in sources.listed(self.db)}
        for number, positions in groups.items():
            run = self._begin(replace(file, count=len(positions)), named or by_number.get(number))
            run.apply_documents(rows, positions, paths, matches)
            self._end(run, None)
            file = replace(file, rejected=0, rejects=[], notices=[])

    def _rows(self, file: File, reading: Reading, returned: Returned) -> Iterator[Record]:
        """Another catalog's export needs no mapping, but its fields can be made private."""
        private = mappings.private_names(file.mapping)
        fields = {name: name for name in SOURCE_FIELDS if plain(name) in private}
        rows = returned.others(file.rows(reading))
        return (made_private(row, fields) if row.stamp else row for row in rows) if fields else rows

    def _held(self, stack: ExitStack, records: Iterator[Record]) -> Rows:
        rows = stack.enter_context(Rows())
        for record in records:
            rows.put(record)
        self._walker.progress("Matching records", None)
        return rows

    def _begin(self, file: File, source: SourceRow | None) -> FileImport:
        is_new = source is None
        if source is None:
            source = sources.add(self.db, self._name or self._unused(file.name), file.family)
        file.mapping = mappings.combined(source.profile.mapping, self._given)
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
        target = _Target(run.source, outcomes.is_new_source)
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

    def _unused(self, wanted: str) -> str:
        names = (wanted if n == 1 else f"{wanted} ({n})" for n in count(1))
        return next(name for name in names if not sources.called(self.db, name))


def _location(path: Path | None) -> str:
    return cleaning.unicode(os.path.realpath(path)) if path else ""
