"""Crosswalks, which declare the field that each column or tag fills, and their use on rows."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from string import digits
from typing import Any, NamedTuple

from catalog.formats.visibility import FLAGS, Flag, status_of
from catalog.model import cleaning, identifiers
from catalog.model.fields import Cleaner
from catalog.model.file_paths import has_path
from catalog.model.record import FIELDS, Record, RecordStatus
from catalog.model.reports import Notice, Reject

Entry = Record | Reject | Notice
"""What a reader yields: a record, a rejected record, or a notice for the owner."""


NO_CONTENT = "no title, abstract or text"
OAI_IDENTIFIER = "OAI identifier"
"""The column by which a deletion finds a harvested MARC record, whose source id is its 001."""
PRIVATE = "private"
TARGETS: dict[str, tuple[str, Cleaner]] = {
    **{name: (name, field.clean) for name, field in FIELDS.items()},
    "keywords": ("subjects", cleaning.keywords),
    "isbn": ("identifiers", identifiers.isbns),
    "issn": ("identifiers", identifiers.issns),
    "doi": ("identifiers", identifiers.dois),
    "pmid": ("identifiers", partial(identifiers.number, "pmid")),
    "lccn": ("identifiers", partial(identifiers.number, "lccn")),
    "oclc": ("identifiers", partial(identifiers.number, "oclc")),
}
"""What a column can be mapped to: the field that it then fills, and how it is cleaned."""

ACCUMULATING_FIELDS = tuple(name for name, field in FIELDS.items() if field.accumulates)
_CONTENT_FIELDS = frozenset({"title", "abstract", "text"})
_PATH_DROPPING_CLEANERS = (cleaning.id_or_shelf, cleaning.web_address, identifiers.with_schemes)


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """The key by which column names are compared.

    It ignores case, punctuation, a language as in `title[en]`, and a suffix such as `(2)`.
    """
    return re.sub(r"\[[\w-]*\]$| \(\d+\)$|[^\w#]|_", "", name.strip().casefold())


class MappingRule(NamedTuple):
    """How one column fills a field. Of several rules for a field, the lowest rank wins."""

    rank: int
    field: str
    clean: Cleaner
    accumulates: bool
    """Whether the column adds to a field that already has a value."""


@dataclass(frozen=True, eq=False)
class Crosswalk:
    """For each target, the column names or tags that fill it, best first.

    The first of them that has a value wins, and the others are kept as private columns. Subjects,
    identifiers and names marked `+` accumulate instead.
    """

    names: Mapping[str, str]
    cleaners: Mapping[str, Cleaner] = field(default_factory=dict)
    """Cleaners by column name, to use instead of the target's."""
    base: "Crosswalk | None" = None
    """Covers the names that this one does not list, at a lower rank."""
    normalise: Callable[[str], str] = column_key

    @cached_property
    def rules(self) -> dict[str, MappingRule | None]:
        cleaners = {column_key(name): clean for name, clean in self.cleaners.items()}
        rules: dict[str, MappingRule | None] = {}
        for target, names in self.names.items():
            for name in names.split(","):
                rule = None
                if target != PRIVATE:
                    field, clean = TARGETS[target]
                    accumulates = field in ACCUMULATING_FIELDS or "+" in name
                    rule = MappingRule(
                        len(rules), field, cleaners.get(column_key(name), clean), accumulates
                    )
                rules[column_key(name)] = rule
        for name, rule in self.base.rules.items() if self.base else ():
            rules.setdefault(name, rule and rule._replace(rank=len(rules)))
        return rules

    def rule(self, name: str) -> MappingRule | None:
        """The rule for a column, if any. A numbered one, "Author 2", is read as "Author"."""
        key = self.normalise(name)
        if key in self.rules:
            return self.rules[key]
        rule = self.rules.get(key.rstrip(digits))
        return rule if rule and rule.field in ("authors", *ACCUMULATING_FIELDS) else None

    def column_mapping(
        self, header: Sequence[str], overrides: Mapping[str, str] | None = None
    ) -> "ColumnMapping":
        """Resolve a header. `overrides` maps column keys to targets, and outranks the rules."""
        ranked = []
        for position, name in enumerate(header):
            target = overrides.get(column_key(name)) if overrides else None
            if rule := self.rule(name) if target is None else _override_rule(target):
                ranked.append((rule, position))
        ranked.sort(key=lambda pair: pair[0].rank)
        fields, accumulating, seen = {}, set(), set()
        for rule, position in ranked:
            fields[position] = rule.field, rule.clean
            is_further_author = rule.field == "authors" and (rule.rank, rule.field) in seen
            if rule.accumulates or is_further_author:
                accumulating.add(position)
            seen.add((rule.rank, rule.field))
        unmapped = tuple(position for position in range(len(header)) if position not in fields)
        flags = {
            position: flag
            for position in unmapped
            if (flag := FLAGS.get(column_key(header[position])))
        }
        displaced = {
            position: rule.field for position in unmapped if (rule := self.rule(header[position]))
        }
        return ColumnMapping(
            _unique_names(header), fields, frozenset(accumulating), unmapped, displaced, flags
        )


@dataclass(frozen=True)
class ColumnMapping:
    """A crosswalk resolved against one header: the field and cleaner for each position of a row."""

    names: tuple[str, ...]
    fields: Mapping[int, tuple[str, Cleaner]]
    """The field and cleaner of each mapped position, in order of rank."""
    accumulating: frozenset[int]
    unmapped: tuple[int, ...]
    displaced: Mapping[int, str]
    """The positions that the owner mapped to private, with the field each would have filled."""
    flags: Mapping[int, Flag]
    """The unmapped positions that can mark the record as deleted or suppressed."""

    @cached_property
    def has_content(self) -> bool:
        return any(target in _CONTENT_FIELDS for target, _ in self.fields.values())

    @cached_property
    def lists_deletions(self) -> bool:
        """Whether the only columns are ids and visibility flags."""
        targets = {target for target, _ in self.fields.values()}
        return targets == {"source_id"} and 0 < len(self.flags) == len(self.unmapped)

    @cached_property
    def _lossy(self) -> frozenset[int]:
        """The positions whose cleaner may drop part of the cell, which is then kept as a column."""
        return frozenset(
            position
            for position, (target, clean) in self.fields.items()
            if target == "year" or clean in _PATH_DROPPING_CLEANERS
        )

    def status(self, cells: Sequence[object]) -> RecordStatus:
        statuses = {
            status_of(flag, cleaning.line(cells[position])) for position, flag in self.flags.items()
        }
        return (
            "deleted" if "deleted" in statuses else "suppressed" if "suppressed" in statuses else ""
        )

    @property
    def no_content_message(self) -> str:
        found = ", ".join(repr(name[:30]) for name in self.names[:12]) or "none"
        return (
            f"no column is called title, abstract or text (found {found});"
            " say which is which, as in --map 'COLUMN=title'"
        )

    def read(self, cells: Sequence[object], place: str, original: str) -> Record | Reject:
        """Make a record of one cell per column. A cell that fills no field is kept as a column."""
        found: dict[str, Any] = {}
        kept, lossy = list(self.unmapped), self._lossy
        for position, (target, clean) in self.fields.items():
            cell = cells[position]
            if cell is None or (isinstance(cell, (str, list)) and not cell):
                continue
            if self.displaced and any(
                name == target and cells[position] == cell
                for position, name in self.displaced.items()
            ):
                kept.append(position)  # RIS often has the abstract under two tags.
            elif target not in found and (value := clean(cell)):
                found[target] = value
                if position in lossy and value != cell and _loses_information(cell, target):
                    kept.append(position)
            elif position in self.accumulating and (value := clean(cell)):
                found[target] = cleaning.deduplicated(found[target] + value)
                if position in lossy and _loses_information(cell, target):
                    kept.append(position)
            else:
                kept.append(position)
        if self.flags:
            found["status"] = self.status(cells)
        if _CONTENT_FIELDS.isdisjoint(found):
            if found.get("status") and "source_id" in found:
                return Record(source_id=found["source_id"], status="deleted")
            return Reject(place, NO_CONTENT)
        if not kept:
            return Record(**found, original=original)
        texts = cleaning.prose_of_each([cells[position] for position in kept])
        columns = {
            self.names[position]: text for position, text in zip(kept, texts, strict=True) if text
        }
        return Record(**found, columns=columns, original=original)


def _loses_information(cell: object, target: str) -> bool:
    """Whether cleaning drops part of the cell: the rest of a date, or a file path."""
    text = cleaning.prose(cell)
    return len(text.removesuffix(".0")) > 4 if target == "year" else has_path(text)


def _override_rule(target: str) -> MappingRule | None:
    """The rule for a `--map` target, which outranks every crosswalk rule. `PRIVATE` has none."""
    if target not in TARGETS:
        return None
    field, clean = TARGETS[target]
    return MappingRule(-1, field, clean, field in ACCUMULATING_FIELDS)


def _unique_names(header: Sequence[str]) -> tuple[str, ...]:
    """Make the column names unique: a second "Note" becomes "Note (2)"."""
    names = [cleaning.line(given) or f"Column {n}" for n, given in enumerate(header, 1)]
    while len(set(names)) < len(names):
        seen: Counter[str] = Counter()
        for position, name in enumerate(names):
            seen[name] += 1
            names[position] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return tuple(names)
