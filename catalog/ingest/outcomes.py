"""Accounts for every record of a file."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field

from catalog.ingest.inputs import LISTED, File
from catalog.model.ids import RECORD_IDS
from catalog.model.privacy import PublicFields
from catalog.model.record import Record, opening
from catalog.model.reports import DoubtfulPair, Example, Outcome, Preview, Question, changes_between

_EXAMPLES = {"added": 5, "updated": 5, "unchanged": 0, "withdrawn": LISTED, "reinstated": 5}
_WIDTH = 120


@dataclass
class Outcomes:
    file: File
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

    def note(
        self,
        outcome: Outcome,
        number: int,
        record: Record,
        was: Record | None = None,
        corrected: Container[str] = (),
    ) -> None:
        """An update is also an example if it is the first to change some field."""
        changes = changes_between(was, record) if was and outcome != "unchanged" else {}
        is_novel = bool(changes) and len(self.examples) < LISTED and changes.keys() - self.changed
        if self.counts[outcome] < _EXAMPLES[outcome] or is_novel:
            shown = {n: (opening(a, _WIDTH), opening(b, _WIDTH)) for n, (a, b) in changes.items()}
            title, standing = (
                opening(record.display_title, _WIDTH),
                (n for n in changes if n in corrected),
            )
            self.examples.append(
                Example(outcome, RECORD_IDS.of(number), title, shown, tuple(standing))
            )
        if changes:
            self.changed.update(changes.keys())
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
            changed=dict(self.changed.most_common()),
            made_private=tuple(self.made_private),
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
