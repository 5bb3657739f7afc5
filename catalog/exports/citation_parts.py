"""Derives a citation's parts from a record: author names, identifiers, volume, issue, pages."""

import re
from dataclasses import dataclass

from catalog.formats.crosswalk import column_key
from catalog.model.record import Record

_QUALIFIED = re.compile(r"([^,()]+, [^,()\d]+?)(?: \([^()]*\))?(?:, [^,]*\d{3}[^,]*)?")
_INITIALS_LAST = re.compile(r"([^,]*[a-z]) ((?:[A-Z]\.?-?){1,3})")
_CORPORATE_NAME = re.compile(
    r"(?i)\b(?:and|of|for|the|university|institute|society|committee)\b|[&()\d]"
)
_LOCATOR_COLUMNS = {
    "volume": ("volume", "vl", "vi"),
    "issue": ("issue", "issuenumber", "is", "ip", "number"),
    "pages": ("pages", "page"),
    "first page": ("sp", "bp", "pagestart", "firstpage", "startpage"),
    "last page": ("ep", "pageend", "lastpage", "endpage"),
}


def citation_name(name: str) -> str:
    """A name as it is cited: "Austen, Jane" without her dates, and "Yang, Z." for "Yang Z."."""
    if found := _QUALIFIED.fullmatch(name):
        return found[1]
    found = None if _CORPORATE_NAME.search(name) else _INITIALS_LAST.fullmatch(name)
    return f"{found[1]}, {found[2]}" if found else name


def is_corporate_name(name: str) -> bool:
    """Whether the name looks like an organisation's, which must not be inverted or split."""
    return bool(_CORPORATE_NAME.search(name)) or name.count(",") > 1


def identifiers_of(record: Record, scheme: str) -> list[str]:
    """The record's identifiers in one scheme."""
    pairs = (identifier.partition(":") for identifier in record.identifiers)
    return [value for given, _, value in pairs if given == scheme]


@dataclass(frozen=True)
class Locator:
    """A work's volume, issue and pages in its journal or book. Unknown parts are empty."""

    volume: str
    issue: str
    pages: str

    @property
    def first_page(self) -> str:
        return self.pages.partition("-")[0]

    @property
    def last_page(self) -> str:
        return self.pages.partition("-")[2]


def locator_of(record: Record) -> Locator:
    """Read the locator from the record's columns, where an import leaves it."""
    columns = {column_key(name): " ".join(cell.split()) for name, cell in record.columns.items()}
    volume, issue, pages, *ends = (
        next(filter(None, map(columns.get, names)), "") for names in _LOCATOR_COLUMNS.values()
    )
    return Locator(volume, issue, pages.replace("–", "-") or "-".join(filter(None, ends)))
