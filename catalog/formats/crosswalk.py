"""Tables that say which column or tag fills which field, and the one way to apply them."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from string import digits
from typing import Any, NamedTuple

from catalog.formats.visibility import FLAGS, Flag, Status, status_of
from catalog.model import cleaning, identifiers
from catalog.model.fields import Cleaner
from catalog.model.file_paths import has_path
from catalog.model.record import FIELDS, Record
from catalog.model.reports import Notice, Reject

Entry = Record | Reject | Notice
"""What a reader yields: a record, why there is none, or something that the owner should know."""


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

GATHERED = tuple(name for name, field in FIELDS.items() if field.accumulates)
_CONTENT = frozenset({"title", "abstract", "text"})
_DROPPING_PATHS = (cleaning.label, cleaning.web_address, identifiers.with_schemes)


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """Names are compared without case, punctuation, a language as in `title[en]`, or `(2)`."""
    return re.sub(r"\[[\w-]*\]$| \(\d+\)$|[^\w#]|_", "", name.strip().casefold())


class Rule(NamedTuple):
    rank: int
    field: str
    clean: Cleaner
    gathers: bool
    """Whether it adds to a field that already has a value."""


@dataclass(frozen=True, eq=False)
class Crosswalk:
    """For each target, the names that fill it, best first.

    The first of them that has a value wins, and the others are kept as private columns.
    Subjects, identifiers and names marked `+` add to what is there instead.
    """

    names: Mapping[str, str]
    cleaners: Mapping[str, Cleaner] = field(default_factory=dict)
    """By name, where the target's own cleaner will not do."""
    base: "Crosswalk | None" = None
    """Covers the names that this one does not list, at a lower rank."""
    spell: Callable[[str], str] = plain

    @cached_property
    def rules(self) -> dict[str, Rule | None]:
        special = {plain(name): clean for name, clean in self.cleaners.items()}
        rules: dict[str, Rule | None] = {}
        for target, names in self.names.items():
            for name in names.split(","):
                rule = None
                if target != PRIVATE:
                    field, clean = TARGETS[target]
                    gathers = field in GATHERED or "+" in name
                    rule = Rule(len(rules), field, special.get(plain(name), clean), gathers)
                rules[plain(name)] = rule
        for name, rule in self.base.rules.items() if self.base else ():
            rules.setdefault(name, rule and rule._replace(rank=len(rules)))
        return rules

    def rule(self, name: str) -> Rule | None:
        """A numbered column, such as "Author 2", is read as the plain one is."""
        spelling = self.spell(name)
        if spelling in self.rules:
            return self.rules[spelling]
        rule = self.rules.get(spelling.rstrip(digits))
        return rule if rule and rule.field in ("authors", *GATHERED) else None

    def layout(
        self, header: Sequence[str], chosen: Mapping[str, str] | None = None
    ) -> "ColumnMapping":
        """`chosen` maps plain names to targets, and outranks the table."""
        ranked = []
        for position, name in enumerate(header):
            target = chosen.get(plain(name)) if chosen else None
            if rule := self.rule(name) if target is None else _chosen_rule(target):
                ranked.append((rule, position))
        ranked.sort(key=lambda pair: pair[0].rank)
        fields, gathering, seen = {}, set(), set()
        for rule, position in ranked:
            fields[position] = rule.field, rule.clean
            is_further_author = rule.field == "authors" and (rule.rank, rule.field) in seen
            if rule.gathers or is_further_author:
                gathering.add(position)
            seen.add((rule.rank, rule.field))
        others = tuple(position for position in range(len(header)) if position not in fields)
        flags = {at: flag for at in others if (flag := FLAGS.get(plain(header[at])))}
        withheld = [(at, rule.field) for at in others if (rule := self.rule(header[at]))]
        return ColumnMapping(
            _distinct(header), fields, frozenset(gathering), others, withheld, flags
        )


@dataclass(frozen=True)
class ColumnMapping:
    """What each position of a row means."""

    names: tuple[str, ...]
    fields: Mapping[int, tuple[str, Cleaner]]
    """In order of rank."""
    gathering: frozenset[int]
    others: tuple[int, ...]
    withheld: Sequence[tuple[int, str]]
    """The columns that were mapped to private, each with the field that it would have filled."""
    flags: Mapping[int, Flag]
    """Those of the others that can say that the record is not public."""

    @cached_property
    def has_content(self) -> bool:
        return any(target in _CONTENT for target, _ in self.fields.values())

    @cached_property
    def lists_deletions(self) -> bool:
        """Whether it has nothing but ids and flags."""
        targets = {target for target, _ in self.fields.values()}
        return targets == {"source_id"} and 0 < len(self.flags) == len(self.others)

    @cached_property
    def _lossy(self) -> frozenset[int]:
        """The cells that may fill their field and still have to be kept."""
        return frozenset(
            position
            for position, (target, clean) in self.fields.items()
            if target == "year" or clean in _DROPPING_PATHS
        )

    def status(self, cells: Sequence[object]) -> Status:
        said = {status_of(flag, cleaning.line(cells[at])) for at, flag in self.flags.items()}
        return "deleted" if "deleted" in said else "suppressed" if "suppressed" in said else ""

    @property
    def complaint(self) -> str:
        found = ", ".join(repr(name[:30]) for name in self.names[:12]) or "none"
        return (
            f"no column is called title, abstract or text (found {found});"
            " say which is which, as in --map 'COLUMN=title'"
        )

    def read(self, cells: Sequence[object], place: str, original: str) -> Record | Reject:
        """There is a cell for each name. Any that gives its field nothing is kept as a column."""
        found: dict[str, Any] = {}
        kept, lossy = list(self.others), self._lossy
        for position, (target, clean) in self.fields.items():
            cell = cells[position]
            if cell is None or (isinstance(cell, (str, list)) and not cell):
                continue
            if self.withheld and any(
                own == target and cells[at] == cell for at, own in self.withheld
            ):
                kept.append(position)  # RIS often has the abstract under two tags.
            elif target not in found and (value := clean(cell)):
                found[target] = value
                if position in lossy and value != cell and _says_more(cell, target):
                    kept.append(position)
            elif position in self.gathering and (value := clean(cell)):
                found[target] = cleaning.distinct(found[target] + value)
                if position in lossy and _says_more(cell, target):
                    kept.append(position)
            else:
                kept.append(position)
        if self.flags:
            found["status"] = self.status(cells)
        if _CONTENT.isdisjoint(found):
            if found.get("status") and "source_id" in found:
                return Record(source_id=found["source_id"], status="deleted")
            return Reject(place, NO_CONTENT)
        if not kept:
            return Record(**found, original=original)
        texts = cleaning.prose_of_each([cells[position] for position in kept])
        columns = {self.names[at]: text for at, text in zip(kept, texts, strict=True) if text}
        return Record(**found, columns=columns, original=original)


def _says_more(cell: object, target: str) -> bool:
    """A date says more than its year, and a file path is left out of any public field."""
    text = cleaning.prose(cell)
    return len(text.removesuffix(".0")) > 4 if target == "year" else has_path(text)


def _chosen_rule(target: str) -> Rule | None:
    """It outranks every rule of a crosswalk. `PRIVATE` has none."""
    if target not in TARGETS:
        return None
    field, clean = TARGETS[target]
    return Rule(-1, field, clean, field in GATHERED)


def _distinct(header: Sequence[str]) -> tuple[str, ...]:
    """Names under which no column hides another: a second "Note" is "Note (2)"."""
    names = [cleaning.line(given) or f"Column {n}" for n, given in enumerate(header, 1)]
    while len(set(names)) < len(names):
        seen: Counter[str] = Counter()
        for position, name in enumerate(names):
            seen[name] += 1
            names[position] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return tuple(names)
