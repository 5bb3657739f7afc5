"""Which column holds which field."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

from catalog.formats import cleaning
from catalog.record import Record
from catalog.reports import Reject

Entry = Record | Reject
"""What a reader yields for each record of a file: the record, or why there is none."""

Cleaner = Callable[[Any], object]

# Names are compared in lower case without punctuation. Of two columns for one field the
# earlier name here wins, except that subjects and identifiers are gathered from all.
_NAMES = {
    "source_id": "source id, id, record id, identifier, key, book id, accession number",
    "title": "title, article title, document title, book title, headline",
    "authors": "authors, author, author(s), creators, creator, author names, primary author",
    "year": "year, publication year, year published, publication date, published, pubdate,"
    " date published, date issued, issued, date",
    "subjects": "subjects, subject, subject headings, keywords, author keywords, tags",
    "abstract": "abstract, abstract note, summary, description, synopsis",
    "text": "text, full text, body, content",
    "languages": "language, languages, lang",
    "type": "type, item type, document type, publication type, material type",
    "publisher": "venue, journal, publication title, source title, publisher",
    "identifiers": "identifiers, isbn, isbn13, isbn10, issn, doi, pmid, lccn",
    "call_number": "call number, call no, shelfmark, classmark",
    "location": "location, shelf location",
    "url": "url, link",
}
_GATHERED = ("subjects", "identifiers")
_CONTENT = ("title", "abstract", "text")

_CLEANERS: dict[str, Cleaner] = {
    "authors": cleaning.values,
    "year": cleaning.year,
    "subjects": cleaning.values,
    "abstract": cleaning.prose,
    "text": cleaning.prose,
    "languages": cleaning.languages,
}


@dataclass(frozen=True)
class Dialect:
    """Where one program's export departs from the usual meaning of column names."""

    signature: frozenset[str]
    fields: Mapping[str, str | None]
    cleaners: Mapping[str, Cleaner] = field(default_factory=dict)


_DIALECTS = [
    # Project Gutenberg. "Issued" is the day the ebook came out, not the year of the book.
    Dialect(
        frozenset({"text#", "issued"}),
        {"text#": "source_id", "issued": None, "locc": "call_number"},
        {"title": cleaning.title_in_lines},
    ),
]


def _plain(name: str) -> str:
    return re.sub(r"[^\w#]|_", "", name.casefold())


_USUAL = {_plain(name): target for target, names in _NAMES.items() for name in names.split(",")}


@dataclass(frozen=True)
class Layout:
    """What each position of a row means."""

    names: tuple[str, ...]
    fields: Mapping[int, tuple[str, Cleaner]]

    @property
    def has_content(self) -> bool:
        return any(target in _CONTENT for target, _ in self.fields.values())

    @property
    def complaint(self) -> str:
        found = ", ".join(repr(name[:30]) for name in self.names[:12]) or "none"
        return f"no column is called title, abstract or text (found {found}); rename one"

    def read(self, cells: Sequence[object], place: str, original: str) -> Entry:
        found: dict[str, Any] = {}
        columns = {}
        for position, cell in enumerate(cells[: len(self.names)]):
            if position in self.fields:
                target, clean = self.fields[position]
                value = clean(cell)
                if target in _GATHERED and target in found:
                    value = tuple(dict.fromkeys(found[target] + value))
                found[target] = value
            elif text := cleaning.prose(cell):
                columns[self.names[position]] = text
        if not any(map(found.get, _CONTENT)):
            cause = "no title, abstract or text" if self.has_content else self.complaint
            return Reject(place, cause)
        return Record(**found, columns=columns, original=cleaning.unicode(original))


@lru_cache(maxsize=256)
def layout_of(header: tuple[str, ...]) -> Layout:
    plain = [_plain(name) for name in header]
    dialect = next((d for d in _DIALECTS if d.signature <= set(plain)), Dialect(frozenset(), {}))
    fields: dict[int, tuple[str, Cleaner]] = {}
    taken = set()
    for name, target in (_USUAL | dict(dialect.fields)).items():
        for position in (i for i, column in enumerate(plain) if column == name):
            if target and (target in _GATHERED or target not in taken):
                taken.add(target)
                fields[position] = target, dialect.cleaners.get(target) or _cleaner(target, name)
    return Layout(_distinct(header), fields)


def _cleaner(target: str, column: str) -> Cleaner:
    if target == "identifiers":
        return partial(cleaning.identifiers, scheme=re.sub(r"identifiers|\d", "", column))
    if column.endswith(("keywords", "tags")):
        return cleaning.keywords
    return _CLEANERS.get(target, cleaning.line)


def _distinct(header: Sequence[str]) -> tuple[str, ...]:
    """Names under which no column hides another: a second "Note" is "Note (2)"."""
    seen: Counter[str] = Counter()
    names = []
    for position, given in enumerate(header, 1):
        name = cleaning.line(given) or f"Column {position}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return tuple(names)
