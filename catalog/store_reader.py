"""`StoreReader`: a fallback `Reader` that serves records from SQLite while the index is rebuilt."""

from collections.abc import Sequence
from sqlite3 import Connection

from catalog.errors import RebuildingError
from catalog.exports.selection import Selection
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
        query = "SELECT (SELECT count(*) FROM records) - count(DISTINCT record) FROM withdrawals"
        return int(self.db.execute(query).fetchone()[0])

    def similar(self, id: str, limit: int = 5) -> list[Hit]:
        return []

    def placements(self, id: str, hidden: bool = False) -> list[Placement]:
        return []

    def redirect_target(self, id: str) -> str | None:
        return None

    def _live_numbers(self) -> Sequence[int]:
        return records.live_numbers(self.db)

    def _selection(self, numbers: Sequence[int], public: bool) -> Selection:
        empty = Snapshot.empty(self.settings.public)
        return _SelectionWithoutTopics(self.db, empty, self.settings, numbers, public)

    def _require_live(self, id: str) -> None:
        query = """
            SELECT 1 FROM records WHERE number = :number
            AND NOT EXISTS (SELECT 1 FROM withdrawals WHERE record = :number)
        """
        if not self.db.execute(query, {"number": RECORD_IDS.number(id)}).fetchone():
            raise RECORD_IDS.missing(id)


class _SelectionWithoutTopics(Selection):
    def _homes(self) -> list[int]:
        return [ROOT] * len(self.numbers)
