"""Links the rows that ids could not, by their content, and never overwrites a record on a guess."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from sqlite3 import Connection

from catalog.ingest.linkage.blocking import BlockIndex, shared_blocks
from catalog.ingest.linkage.features import TITLE, Features, SharedColumns
from catalog.ingest.linkage.links import LinkCandidates, Links, PossibleLink
from catalog.ingest.linkage.one_to_one import OneToOnePairing
from catalog.ingest.linkage.rows import Rows
from catalog.ingest.linkage.thresholds import MIN_EVIDENCE, is_few, is_many
from catalog.store import imports, records, withdrawals


@dataclass
class ContentLinker:
    """Adds to `links`. `linker.link_rows` describes `is_complete` and `reserved`."""

    db: Connection
    rows: Rows
    source: int
    shared: SharedColumns
    links: Links
    is_complete: bool
    reserved: Collection[int]

    def run(self, candidates: LinkCandidates) -> None:
        if not (unlinked := self._unlinked_rows()):
            return
        titles = {self.rows.title_keys[i] for i in unlinked}
        same_title = {number for title in titles for number in candidates.by_title.get(title, ())}
        self._link_equal(unlinked, self._unlinked_records(same_title), candidates)
        if not (rows := [self.shared.features(i, self.rows[i]) for i in self._unlinked_rows()]):
            return
        stored = self._features(self._unlinked_records(same_title))
        self._link_by_copy_number(rows, stored)

        linked = set(self.links.records.values())
        pairing = OneToOnePairing(
            [row for row in rows if row.number not in self.links.records],
            [record for record in stored if record.number not in linked],
            self.shared.distinguishing,
            # Where no id is known, the source may have been given new ones throughout.
            self.shared.decisive | ({"source_id"} if candidates.by_id else set()),
            len(self.rows) - len(self.rows.repeats),
        )
        pairing.pair_same_titles()
        # A row with a new id of its own is no spelling variant of a record with another title.
        are_all_new = "source_id" in pairing.decisive and all("source_id" in r.hashes for r in rows)
        others = set() if are_all_new else self._overlapped_records(pairing) - same_title
        extra = self._features(self._unlinked_records(others))
        pairing.pair_spelling_variants(extra)
        covered = self._covered_records(pairing).difference(self.reserved)
        accepted = covered if self.is_complete else covered - self._reissued_records(pairing)
        for proposal in pairing.proposals:
            if proposal.stored.number in accepted:
                self.links.records[proposal.row.number] = proposal.stored.number
                self.links.possible.pop(proposal.row.number, None)
            if proposal.stored.number in accepted and proposal.is_same_item:
                self.links.same_item_count += 1
            else:
                self.links.proposal_count += 1
        self._add_possible_links(pairing, rows, [*stored, *extra], covered)

    def _link_equal(
        self, unlinked: list[int], stored: list[int], candidates: LinkCandidates
    ) -> None:
        """Link the rows that equal a record in every shared column."""
        digest = self.shared.digest
        new = [
            (digest(self.rows[i]), i)
            for i in unlinked
            if self.rows.title_keys[i] in candidates.by_title
        ]
        old = zip(map(digest, records.fetch_imported(self.db, stored)), stored, strict=True)
        for rows, found in shared_blocks(new, old, lambda pair: pair[0]):
            for (_, i), (_, number) in zip(rows, found, strict=False):
                self._link(i, number)

    def _link_by_copy_number(self, rows: Sequence[Features], stored: Sequence[Features]) -> None:
        """A barcode that one row and one record have links them, unless their titles differ."""
        name = min(self.shared.copy_numbers, default="")
        numbered = (row for row in rows if name in row.hashes)
        for (row, *other_rows), (record, *other_records) in shared_blocks(
            numbered, stored, lambda f: f.hashes.get(name)
        ):
            is_unique = not (other_rows or other_records)
            if is_unique and TITLE not in row.conflicts(record, frozenset()):
                self._link(row.number, record.number)

    def _link(self, position: int, number: int) -> None:
        self.links.records[position] = number
        self.links.possible.pop(position, None)
        self.links.same_item_count += 1

    def _overlapped_records(self, pairing: OneToOnePairing) -> set[int]:
        """The records of each subset of which the file has at least a tenth."""
        found = {*self.links.records.values(), *(p.stored.number for p in pairing.proposals)}
        if self.is_complete:
            return self._subsets[0]
        subsets = self._subsets if found else []
        return set().union(*(p for p in subsets if len(p & found) * MIN_EVIDENCE >= len(p)))

    def _covered_records(self, pairing: OneToOnePairing) -> set[int]:
        """The records of each subset of which the file is evidently a complete new export.

        Over half of it is in the file as the same items, or it has at least `MIN_EVIDENCE` records
        and nearly all of them pair off.
        """
        if self.is_complete:
            return {*self._subsets[0], *self._withdrawn}
        same = {*self.links.records.values()}
        same |= {p.stored.number for p in pairing.proposals if p.is_same_item}
        paired = same | {p.stored.number for p in pairing.proposals}

        def is_covered(subset: set[int]) -> bool:
            is_restyled = len(subset) >= MIN_EVIDENCE and is_few(len(subset - paired), len(subset))
            return is_restyled or 2 * len(subset & same) > len(subset)

        if paired and is_covered(self._subsets[0]):
            return self._subsets[0] | self._absent
        return set().union(*filter(is_covered, self._subsets if paired else []))

    def _reissued_records(self, pairing: OneToOnePairing) -> set[int]:
        """The records whose proposed rows have another year, if many do: those are new issues."""
        year = frozenset({"year"})
        found = {
            p.stored.number for p in pairing.proposals if "year" in p.row.conflicts(p.stored, year)
        }
        return found if is_many(len(found), len(self.rows)) else set()

    def _add_possible_links(
        self,
        pairing: OneToOnePairing,
        rows: list[Features],
        stored: list[Features],
        covered: set[int],
    ) -> None:
        """Find a possible link for each unlinked row, trying withdrawn records first."""
        suppressed = self._withdrawn.keys() - self._absent
        others = self._features(
            self._unlinked_records(suppressed - {record.number for record in stored})
        )
        linked = set(self.links.records.values())
        unlinked = [record for record in (*stored, *others) if record.number not in linked]
        indexes = [
            BlockIndex(record for record in unlinked if record.number in suppressed),
            BlockIndex(r for r in unlinked if r.number not in self._withdrawn),
        ]
        for row in (row for row in rows if row.number not in self.links.records):
            for record in (record for index in indexes for record in index.candidates(row)):
                if pairing.may_be_same_item(row, record, record.number in covered):
                    by = "author" if TITLE in row.conflicts(record, frozenset()) else "title"
                    self.links.possible[row.number] = PossibleLink(record.number, by)
                    break

    @cached_property
    def _withdrawn(self) -> dict[int, set[withdrawals.Cause]]:
        return withdrawals.of_source(self.db, self.source)

    @cached_property
    def _absent(self) -> set[int]:
        """The records that are withdrawn only because a sync found them gone."""
        return {number for number, causes in self._withdrawn.items() if causes == {"absent"}}

    @cached_property
    def _subsets(self) -> list[set[int]]:
        """What a file may be a complete export of: the source, then each earlier file's records."""
        everything = set(records.of_source(self.db, self.source)) - self._absent
        files = imports.ranges_added_to(self.db, self.source)
        return [everything, *(everything.intersection(added) for added in files)]

    def _unlinked_rows(self) -> list[int]:
        done = self.links.records.keys() | self.rows.repeats
        return [position for position in range(len(self.rows)) if position not in done]

    def _unlinked_records(self, numbers: Collection[int]) -> list[int]:
        return sorted(set(numbers).difference(self.links.records.values()))

    def _features(self, numbers: Sequence[int]) -> list[Features]:
        return list(map(self.shared.features, numbers, records.fetch_imported(self.db, numbers)))
