"""`StaffReader`: private look-ups of sources, imports, record versions and withdrawals."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from sqlite3 import Connection

from catalog.errors import NotFoundError
from catalog.ingest import history
from catalog.model.ids import RECORD_IDS
from catalog.model.privacy import PublicFields
from catalog.model.record import Record
from catalog.model.reports import Import, Source, Version
from catalog.store import corrections, records, sources, versions, withdrawals


@dataclass(frozen=True)
class StaffReader:
    """Needs no index. Its records include their private fields, and may be withdrawn."""

    db: Connection
    public: PublicFields

    def sources(self) -> list[Source]:
        return history.list_sources(self.db, self.public)

    def imports(self) -> list[Import]:
        return history.list_imports(self.db)

    def records(self, ids: Sequence[str]) -> list[Record]:
        return list(records.fetch(self.db, map(self._number, ids)))

    def resolve_id(self, id: str) -> list[str]:
        """The ids of the records whose catalog id or source id is this."""
        numbers = [number for _, _, number in records.with_source_ids(self.db, [id])]
        with suppress(NotFoundError):
            numbers.insert(0, self._number(id.lower()))
        return list(map(RECORD_IDS.of, dict.fromkeys(numbers)))

    def source_of(self, id: str) -> str:
        return sources.by_number(self.db, records.source_of(self.db, self._number(id))).name

    def versions(self, id: str) -> list[Version]:
        return versions.history(self.db, self._number(id))

    def corrected_fields(self, id: str) -> list[str]:
        return list(corrections.of(self.db, self._number(id)))

    def withdrawal_causes(self, id: str) -> list[withdrawals.Cause]:
        """Why the record is withdrawn. Empty if it is public."""
        return withdrawals.causes(self.db, self._number(id))

    def withdrawn(self, query: str = "") -> list[str]:
        """Withdrawn records' ids, latest first. A query is matched to ids, titles and authors."""
        numbers, wanted = withdrawals.numbers(self.db), query.casefold().split()
        if not wanted:
            return list(map(RECORD_IDS.of, numbers))
        return [r.id for r in records.fetch(self.db, numbers) if _has_all_words(r, wanted)]

    def _number(self, id: str) -> int:
        return records.number_of(self.db, id)


def _has_all_words(record: Record, words: Sequence[str]) -> bool:
    ids = record.id, record.source_id.casefold()
    text = " ".join([record.display_title, *record.authors]).casefold()
    return all(word in ids or word in text for word in words)
