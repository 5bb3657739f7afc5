"""What the writers of citations and of MARC all take from a record."""

import json
import re
from typing import Any

from catalog.exports.selection import Item
from catalog.formats import own
from catalog.formats.crosswalk import plain
from catalog.record import Record
from catalog.reports import Reject

_QUALIFIED = re.compile(r"([^,()]+, [^,()\d]+?)(?: \([^()]*\))?(?:, [^,]*\d{3}[^,]*)?")
_INITIALS_LAST = re.compile(r"([^,]*[a-z]) ((?:[A-Z]\.?-?){1,3})")
_BODY = re.compile(r"(?i)\b(?:and|of|for|the|university|institute|society|committee)\b|[&()\d]")
_DETAILS = {
    "volume": ("volume", "vl", "vi"),
    "issue": ("issue", "issuenumber", "is", "ip", "number"),
    "pages": ("pages", "page"),
    "first page": ("sp", "bp", "pagestart", "firstpage", "startpage"),
    "last page": ("ep", "pageend", "lastpage", "endpage"),
}


def note(item: Item, read_back: Record | Reject) -> dict[str, Any]:
    """`read_back` is what our own reader makes of the entry without its note."""
    return item.about() | own.remainder(item.record, read_back)


def note_text(item: Item, read_back: Record | Reject) -> str:
    return json.dumps(note(item, read_back), ensure_ascii=False)


def cited(name: str) -> str:
    """ "Austen, Jane" for "Austen, Jane, 1775-1817", and "Yang, Z." for "Yang Z."."""
    if found := _QUALIFIED.fullmatch(name):
        return found[1]
    found = None if _BODY.search(name) else _INITIALS_LAST.fullmatch(name)
    return f"{found[1]}, {found[2]}" if found else name


def is_body(name: str) -> bool:
    """Whether the name seems an organisation's, which must not be turned round or split."""
    return bool(_BODY.search(name)) or name.count(",") > 1


def numbers(record: Record, scheme: str) -> list[str]:
    """The record's identifiers in one scheme."""
    pairs = (identifier.partition(":") for identifier in record.identifiers)
    return [value for given, _, value in pairs if given == scheme]


def details(record: Record) -> tuple[str, str, str]:
    """Volume, issue and pages, which an import keeps among the columns."""
    columns = {plain(name): " ".join(cell.split()) for name, cell in record.columns.items()}
    volume, issue, pages, *ends = (
        next(filter(None, map(columns.get, names)), "") for names in _DETAILS.values()
    )
    return volume, issue, pages.replace("–", "-") or "-".join(filter(None, ends))
