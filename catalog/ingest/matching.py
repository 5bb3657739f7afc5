"""Which stored record is each row? Without an id, nothing is overwritten on a guess."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from sqlite3 import Connection

from catalog.ingest.by_id import match_by_id
from catalog.ingest.features import TITLE, Features, SharedColumns
from catalog.ingest.matches import Doubt, MatchInput, MatchResult
from catalog.ingest.overlay import Header
from catalog.ingest.pairing import Neighbours, Pairing, blocks
from catalog.ingest.rows import Rows
from catalog.ingest.thresholds import HANDFUL, is_few, is_many
from catalog.store import imports, match_keys, records, withdrawals
from catalog.store.sources import SourceRow


def candidates(db: Connection, rows: Rows) -> defaultdict[int, MatchInput]:
    """By source."""
    found: defaultdict[int, MatchInput] = defaultdict(MatchInput)
    for id, source, number in records.with_keys(db, set(rows.ids)):
        found[source].by_id[id].append(number)
    for title, source, number in match_keys.with_titles(db, set(rows.titles)):
        found[source].by_title[title].append(number)
    return found


def match(
    db: Connection,
    rows: Rows,
    header: Header,
    source: SourceRow,
    among: MatchInput,
    is_whole: bool = False,
    taken: Collection[int] = (),
) -> MatchResult:
    """`is_whole` is the owner's word that the file is all of the source.

    `taken` are records that another file of the same import has, and that no guess may change.
    """
    matches = MatchResult(known_ids=among.by_id)
    for at, (id, digest) in enumerate(zip(rows.ids, rows.digests, strict=True)):
        may_be_stored = at not in rows.repeats and (not id or id in among.by_id)
        if may_be_stored and (number := records.with_digest(db, source.number, id, digest)):
            matches.records[at] = number
    matches.identical = set(matches.records)
    ids_hold = match_by_id(db, rows, among, source, matches)
    matches.same_items = sum(not rows.ids[at] or not ids_hold for at in matches.identical)
    shared = SharedColumns.of(header, source.profile.known_columns, with_ids=ids_hold)
    _ByContent(db, rows, source.number, shared, matches, is_whole, taken).match(among)
    return matches


@dataclass
class _ByContent:
    """Matches the rows that their ids have not."""

    db: Connection
    rows: Rows
    source: int
    shared: SharedColumns
    matches: MatchResult
    is_whole: bool
    taken: Collection[int]

    def match(self, among: MatchInput) -> None:
        if not (left := self._unmatched()):
            return
        titles = {self.rows.titles[at] for at in left}
        namesakes = {number for title in titles for number in among.by_title.get(title, ())}
        self._match_equal(left, self._unclaimed(namesakes), among)
        if not (rows := [self.shared.features(at, self.rows[at]) for at in self._unmatched()]):
            return
        stored = self._features(self._unclaimed(namesakes))
        self._match_copies(rows, stored)

        claimed = set(self.matches.records.values())
        pairing = Pairing(
            [row for row in rows if row.number not in self.matches.records],
            [record for record in stored if record.number not in claimed],
            self.shared.distinguishing,
            # Where no id is known, the source may have been given new ones throughout.
            self.shared.decisive | ({"source_id"} if among.by_id else set()),
            len(self.rows) - len(self.rows.repeats),
        )
        pairing.pair_same_titles()
        # A row with a new id of its own is no respelling of a record with another title.
        are_all_new = "source_id" in pairing.decisive and all("source_id" in r.cells for r in rows)
        others = set() if are_all_new else self._touched(pairing) - namesakes
        more = self._features(self._unclaimed(others))
        pairing.pair_respelt(more)
        whole = self._repeated_whole(pairing).difference(self.taken)
        accepted = whole if self.is_whole else whole - self._reissued(pairing)
        for proposal in pairing.proposals:
            if proposal.stored.number in accepted:
                self.matches.records[proposal.row.number] = proposal.stored.number
                self.matches.doubts.pop(proposal.row.number, None)
            if proposal.stored.number in accepted and proposal.is_same_item:
                self.matches.same_items += 1
            else:
                self.matches.proposed += 1
        self._note_doubts(pairing, rows, [*stored, *more], whole)

    def _match_equal(self, left: list[int], stored: list[int], among: MatchInput) -> None:
        """Rows that say what a record says, in every column that both have."""
        digest = self.shared.digest
        new = [(digest(self.rows[at]), at) for at in left if self.rows.titles[at] in among.by_title]
        old = zip(map(digest, records.fetch_imported(self.db, stored)), stored, strict=True)
        for rows, found in blocks(new, old, lambda pair: pair[0]):
            for (_, at), (_, number) in zip(rows, found, strict=False):
                self._take(at, number)

    def _match_copies(self, rows: Sequence[Features], stored: Sequence[Features]) -> None:
        """A barcode is as good as an id."""
        name = min(self.shared.copy_numbers, default="")
        numbered = (row for row in rows if name in row.cells)
        for (row, *others), (record, *rivals) in blocks(
            numbered, stored, lambda f: f.cells.get(name)
        ):
            if not (others or rivals) and TITLE not in row.conflicts(record, frozenset()):
                self._take(row.number, record.number)

    def _take(self, at: int, number: int) -> None:
        self.matches.records[at] = number
        self.matches.doubts.pop(at, None)
        self.matches.same_items += 1

    def _touched(self, pairing: Pairing) -> set[int]:
        """The records of every part that the file has more than a chance overlap with."""
        found = {*self.matches.records.values(), *(p.stored.number for p in pairing.proposals)}
        if self.is_whole:
            return self._parts[0]
        parts = self._parts if found else []
        return set().union(*(p for p in parts if len(p & found) * HANDFUL >= len(p)))

    def _repeated_whole(self, pairing: Pairing) -> set[int]:
        """The records of every part that the file evidently is again.

        Over half are there as the same items. Or nearly all, and more than a handful, pair off.
        """
        if self.is_whole:
            return {*self._parts[0], *self._withdrawn}
        same = {*self.matches.records.values()}
        same |= {p.stored.number for p in pairing.proposals if p.is_same_item}
        paired = same | {p.stored.number for p in pairing.proposals}

        def is_repeated(part: set[int]) -> bool:
            is_restyled = len(part) >= HANDFUL and is_few(len(part - paired), len(part))
            return is_restyled or 2 * len(part & same) > len(part)

        if paired and is_repeated(self._parts[0]):
            return self._parts[0] | self._absent
        return set().union(*filter(is_repeated, self._parts if paired else []))

    def _reissued(self, pairing: Pairing) -> set[int]:
        """Where many rows have another year, they are next year's issues and no corrections."""
        year = frozenset({"year"})
        found = {
            p.stored.number for p in pairing.proposals if "year" in p.row.conflicts(p.stored, year)
        }
        return found if is_many(len(found), len(self.rows)) else set()

    def _note_doubts(
        self, pairing: Pairing, rows: list[Features], stored: list[Features], whole: set[int]
    ) -> None:
        """A row that may be a withdrawn record is compared with that before any other."""
        hidden = self._withdrawn.keys() - self._absent
        others = self._features(self._unclaimed(hidden - {record.number for record in stored}))
        claimed = set(self.matches.records.values())
        free = [record for record in (*stored, *others) if record.number not in claimed]
        groups = [
            Neighbours(record for record in free if record.number in hidden),
            Neighbours(r for r in free if r.number not in self._withdrawn),
        ]
        for row in (row for row in rows if row.number not in self.matches.records):
            for record in (record for group in groups for record in group.of(row)):
                if pairing.may_be_one_item(row, record, record.number in whole):
                    by = "author" if TITLE in row.conflicts(record, frozenset()) else "title"
                    self.matches.doubts[row.number] = Doubt(record.number, by)
                    break

    @cached_property
    def _withdrawn(self) -> dict[int, set[withdrawals.Cause]]:
        return withdrawals.of_source(self.db, self.source)

    @cached_property
    def _absent(self) -> set[int]:
        """Those that are withdrawn only because the source no longer had them."""
        return {number for number, causes in self._withdrawn.items() if causes == {"absent"}}

    @cached_property
    def _parts(self) -> list[set[int]]:
        """What a file may be the whole of: the source, or the records that one file added."""
        everything = set(records.of_source(self.db, self.source)) - self._absent
        files = imports.files_of(self.db, self.source)
        return [everything, *(everything.intersection(added) for added in files)]

    def _unmatched(self) -> list[int]:
        done = self.matches.records.keys() | self.rows.repeats
        return [at for at in range(len(self.rows)) if at not in done]

    def _unclaimed(self, numbers: Collection[int]) -> list[int]:
        return sorted(set(numbers).difference(self.matches.records.values()))

    def _features(self, numbers: Sequence[int]) -> list[Features]:
        return list(map(self.shared.features, numbers, records.fetch_imported(self.db, numbers)))
