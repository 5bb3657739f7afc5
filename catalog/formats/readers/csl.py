"""Recognises and reads CSL-JSON items, as Zotero, Pandoc and Crossref write them."""

from collections.abc import Mapping
from typing import Any

from catalog.formats import round_trip
from catalog.formats.column_names import COMMON_COLUMNS
from catalog.formats.crosswalk import Crosswalk
from catalog.formats.mapper import Mapper
from catalog.formats.work_types import type_name
from catalog.model import cleaning
from catalog.model.record import Record
from catalog.model.reports import Reject

_CSL_ONLY_KEYS = frozenset({"container-title", "publisher-place", "title-short", "citation-key"})


def _year(date: object) -> int | None:
    match date:
        case {"date-parts": [[year, *_], *_]}:
            return cleaning.year(year)
    return cleaning.year(date)


_CSL = Crosswalk(
    {
        "title": "title",
        "authors": "author, editor",
        "year": "issued",
        "abstract": "abstract",
        "type": "type",
        "publisher": "container-title, publisher",
    },
    {
        "title": cleaning.marked_up_title,
        "container-title": cleaning.marked_up_title,
        "issued": _year,
        "abstract": cleaning.without_markup,
        "type": type_name,
    },
    base=COMMON_COLUMNS,
)


def is_item(item: Mapping[str, Any]) -> bool:
    if "type" not in item and "issued" not in item:
        return False
    people = item.get("author") or item.get("editor")
    is_structured = isinstance(item.get("issued"), dict) or isinstance(people, list)
    return is_structured or bool(_note(item)) or not _CSL_ONLY_KEYS.isdisjoint(item)


def from_item(
    item: Mapping[str, Any], place: str, original: str, mapper: Mapper
) -> Record | Reject:
    if note := _note(item):
        item = {name: value for name, value in item.items() if name != "custom"}
    return mapper.read(item, _CSL, place, original, note)


def _note(item: Mapping[str, Any]) -> object:
    custom = item.get("custom")
    return custom.get(round_trip.NOTE_NAME) if isinstance(custom, dict) else None
