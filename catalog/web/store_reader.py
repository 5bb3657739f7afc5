"""What can be read while there is no snapshot that is safe to show."""

from collections.abc import Sequence
from sqlite3 import Connection

from catalog.exports.selection import Selection
from catalog.model.ids import RECORD_IDS
from catalog.reader import Reader
from catalog.search.request import Request
from catalog.search.results import Hit
from catalog.settings import Settings
from catalog.snapshot import Snapshot
from catalog.store import records
from catalog.topics.hierarchy import ROOT
from catalog.topics.views import Placement


class RebuildingError(Exception):
    """The answer needs the index or the tree, and they are being rebuilt."""


class StoreReader(Reader):
    """Gives records, without their topics. Whatever asks for `snapshot` gets `RebuildingError`.

    An index that holds a private field cannot be masked: postings are summed over fields, so
    matches, scores, respellings and topic names would all tell of it.
    """

    def __init__(self, db: Connection, settings: Settings) -> None:
        vars(self).update(db=db, settings=settings)

    @property
    def snapshot(self) -> Snapshot:
        raise RebuildingError

    def __len__(self) -> int:
        query = "SELECT (SELECT count(*) FROM records) - count(DISTINCT record) FROM withdrawals"
        return int(self.db.execute(query).fetchone()[0])

    def similar(self, id: str, limit: int = 5) -> list[Hit]:
        return []

    def placements(self, id: str, hidden: bool = False) -> list[Placement]:
        return []

    def redirect_target(self, id: str) -> str | None:
        return None

    def select(self, request: Request, public: bool) -> Selection:
        if request.query.strip() or request.topic or request.filters:
            raise RebuildingError
        return self._selection(records.live_numbers(self.db), public)

    def select_one(self, id: str, public: bool) -> Selection:
        self._doc(id)
        return self._selection([RECORD_IDS.number(id)], public)

    def _selection(self, numbers: Sequence[int], public: bool) -> Selection:
        empty = Snapshot.empty(self.settings.public)
        return _Unfiled(self.db, empty, self.settings, numbers, public)

    def _doc(self, id: str) -> int:
        """Only checks that the record is live, since there are no docs."""
        query = """
            SELECT 1 FROM records WHERE number = :number
            AND NOT EXISTS (SELECT 1 FROM withdrawals WHERE record = :number)
        """
        if not self.db.execute(query, {"number": RECORD_IDS.number(id)}).fetchone():
            raise RECORD_IDS.missing(id)
        return -1


class _Unfiled(Selection):
    def _homes(self) -> list[int]:
        return [ROOT] * len(self.numbers)
