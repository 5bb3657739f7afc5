"""`StoreReader`: a fallback `Reader` that serves records from SQLite while the index is rebuilt."""

from collections.abc import Sequence
from sqlite3 import Connection

from catalog.errors import RebuildingError
from catalog.exports.selection import ExportSelection
from catalog.model.ids import RECORD_IDS
from catalog.reader import Reader
from catalog.search.results import Hit
from catalog.settings import Settings
from catalog.snapshot import Snapshot
from catalog.store import records
from catalog.topics.hierarchy import ROOT
from catalog.topics.views import Placement


class StoreReader(Reader):
    """Gives records without their topics. Any method that uses `snapshot` raises `RebuildingError`.

    An index that holds a private field cannot be masked instead: postings are summed over fields,
    so matches, scores, spelling corrections and topic labels would all reveal the field.
    """

    def __init__(self, db: Connection, settings: Settings) -> None:
        vars(self).update(db=db, settings=settings)

    @property
    def snapshot(self) -> Snapshot:
        raise RebuildingError

    @property
    def has_index(self) -> bool:
        return False

    def __len__(self) -> int:
        return records.live_count(self.db)

    def similar(self, id: str, limit: int = 5) -> list[Hit]:
        return []

    def placements(self, id: str, hidden: bool = False) -> list[Placement]:
        return []

    def redirect_target(self, id: str) -> str | None:
        return None

    def _live_numbers(self) -> Sequence[int]:
        return records.live_numbers(self.db)

    def _selection(self, numbers: Sequence[int], public: bool) -> ExportSelection:
        empty = Snapshot.empty(self.settings.public)
        return _SelectionWithoutTopics(self.db, empty, self.settings, numbers, public)

    def _require_live(self, id: str) -> None:
        if not records.is_live(self.db, RECORD_IDS.number(id)):
            raise RECORD_IDS.not_found(id)


class _SelectionWithoutTopics(ExportSelection):
    def _leaves(self) -> list[int]:
        return [ROOT] * len(self.numbers)
