"""Counts what an import did with each record of a file, and builds the file's report."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field

from catalog.ingest.file_info import MAX_LISTED, FileInfo
from catalog.model.ids import RECORD_IDS
from catalog.model.privacy import PublicFields
from catalog.model.record import Record, opening
from catalog.model.reports import DoubtfulPair, Example, Outcome, Preview, Question, changes_between

_MAX_EXAMPLES = {"added": 5, "updated": 5, "unchanged": 0, "withdrawn": MAX_LISTED, "reinstated": 5}
_WIDTH = 120


@dataclass
class ReportBuilder:
    file: FileInfo
    source: str | None = None
    is_new_source: bool = False
    counts: Counter[Outcome] = field(default_factory=Counter)
    examples: list[Example] = field(default_factory=list)
    changed: Counter[str] = field(default_factory=Counter)
    made_private: list[str] = field(default_factory=list)
    shared_ids: int = 0
    doubtful: int = 0
    pairs: list[DoubtfulPair] = field(default_factory=list)
    question: Question | None = None

    def count(
        self,
        outcome: Outcome,
        number: int,
        record: Record,
        before: Record | None = None,
        corrected: Container[str] = (),
    ) -> None:
        """Count one outcome. The first few are examples, as is the first to change each field."""
        changes = changes_between(before, record) if before and outcome != "unchanged" else {}
        changes_new_field = (
            bool(changes) and len(self.examples) < MAX_LISTED and changes.keys() - self.changed
        )
        if self.counts[outcome] < _MAX_EXAMPLES[outcome] or changes_new_field:
            shown = {n: (opening(a, _WIDTH), opening(b, _WIDTH)) for n, (a, b) in changes.items()}
            title = opening(record.display_title, _WIDTH)
            overridden = tuple(name for name in changes if name in corrected)
            self.examples.append(Example(outcome, RECORD_IDS.of(number), title, shown, overridden))
        if changes:
            self.changed.update(changes.keys())
        self.counts[outcome] += 1

    def add_pair(self, number: int, row: Record, other: Record, by: str, is_held: bool) -> None:
        self.doubtful += 1
        if len(self.pairs) < MAX_LISTED:
            citation, other_citation = _short_citation(row), _short_citation(other)
            self.pairs.append(
                DoubtfulPair(RECORD_IDS.of(number), citation, other.id, other_citation, by, is_held)
            )

    def preview(self, public: PublicFields) -> Preview:
        file = self.file
        return Preview(
            name=file.name,
            format=file.format,
            source=self.source,
            is_new_source=self.is_new_source,
            added=self.counts["added"],
            updated=self.counts["updated"],
            unchanged=self.counts["unchanged"],
            withdrawn=self.counts["withdrawn"],
            reinstated=self.counts["reinstated"],
            rejected=file.rejected,
            shared_ids=self.shared_ids,
            doubtful=self.doubtful,
            pairs=tuple(self.pairs),
            examples=tuple(self.examples),
            changed=dict(self.changed.most_common()),
            made_private=tuple(self.made_private),
            rejects=tuple(file.rejects),
            notices=tuple(file.notices),
            private_columns=tuple(
                n for n in file.unmapped_columns if n.lower() not in public.columns
            ),
            columns=file.columns,
            count=file.count,
            records=tuple(file.first_records),
            question=self.question,
        )


def _short_citation(record: Record) -> str:
    """Title, first author and year, since the two records of a pair often share a title."""
    details = ", ".join(filter(None, (*record.authors[:1], str(record.year or ""))))
    return opening(record.display_title, _WIDTH) + (f" ({details})" if details else "")
