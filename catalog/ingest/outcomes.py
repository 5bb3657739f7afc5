"""Accounts for every record of a file."""

from collections import Counter
from dataclasses import dataclass, field

from catalog.ids import RECORD_IDS
from catalog.ingest.inputs import LISTED, File
from catalog.privacy import PublicFields
from catalog.record import Record, opening
from catalog.reports import DoubtfulPair, Example, Outcome, Preview, Question, changes_between

_EXAMPLES = 5
_WIDTH = 120


@dataclass
class Outcomes:
    file: File
    source: str | None = None
    is_new_source: bool = False
    counts: Counter[Outcome] = field(default_factory=Counter)
    examples: list[Example] = field(default_factory=list)
    shared_ids: int = 0
    doubtful: int = 0
    pairs: list[DoubtfulPair] = field(default_factory=list)
    question: Question | None = None

    def note(
        self, outcome: Outcome, number: int, record: Record, was: Record | None = None
    ) -> None:
        if self.counts[outcome] < _EXAMPLES and outcome != "unchanged":
            changes = changes_between(was, record) if was else {}
            shown = {n: (opening(a, _WIDTH), opening(b, _WIDTH)) for n, (a, b) in changes.items()}
            title = opening(record.display_title, _WIDTH)
            self.examples.append(Example(outcome, RECORD_IDS.of(number), title, shown))
        self.counts[outcome] += 1

    def note_pair(self, number: int, row: Record, other: Record, by: str, is_held: bool) -> None:
        self.doubtful += 1
        if len(self.pairs) < LISTED:
            own, others = _described(row), _described(other)
            self.pairs.append(
                DoubtfulPair(RECORD_IDS.of(number), own, other.id, others, by, is_held)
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
            rejects=tuple(file.rejects),
            notices=tuple(file.notices),
            private_columns=tuple(n for n in file.kept_columns if n.lower() not in public.columns),
            columns=file.columns,
            count=file.count,
            records=tuple(file.first),
            question=self.question,
        )


def _described(record: Record) -> str:
    """The two of a pair often have one title."""
    details = ", ".join(filter(None, (*record.authors[:1], str(record.year or ""))))
    return opening(record.display_title, _WIDTH) + (f" ({details})" if details else "")
