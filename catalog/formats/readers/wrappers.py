"""Finds the records inside a JSON object that only wraps them, as `{"books": [...]}` does."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from catalog.formats.columns import column_mapping_of
from catalog.formats.crosswalk import plain
from catalog.formats.mapper import Mapper
from catalog.formats.visibility import FLAGS

Items = list[tuple[str, Any]]
"""Values, each after its path in the wrapper."""

LEFT_OUT = object()
"""Stands for objects without titles, or for a lone titled one, which may describe the file."""

_ENVELOPE = frozenset({"meta", "links", "facets", "aggregations", "errors", "warnings", "schema"})
"""What an API sends beside its records, at times with titles."""


def items_in(wrapper: Mapping[str, Any], mapper: Mapper, path: str = "") -> Items:
    """The items of every array of records and every table by id, at any depth."""
    if _is_table(wrapper, mapper) and not any(has_list(v, mapper) for v in wrapper.values()):
        return [(f"{path}record {key}", {"key": key} | value) for key, value in wrapper.items()]
    found: Items = []
    for name, value in wrapper.items():
        if plain(str(name)) in _ENVELOPE:
            continue
        items: Items = []
        is_flag = "true" in FLAGS.get(plain(str(name)), ())  # As in {"deleted": [...]}.
        if isinstance(value, list) and (is_flag or has_records(value, mapper)):
            items = numbered(value, f"{path}{name}, ")
        elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
            items = [(f"{path}{name}", LEFT_OUT)]
        elif isinstance(value, dict):
            items = items_in(value, mapper, f"{path}{name}, ")
            if _is_record(value, mapper) and not has_list(value, mapper):
                items.insert(0, (f"{path}{name}", LEFT_OUT))
        if is_flag:
            items = [(at, v | {name: True} if isinstance(v, dict) else v) for at, v in items]
        found += items
    return found


def numbered(items: list[Any], path: str = "") -> Items:
    return [(f"{path}record {number}", item) for number, item in enumerate(items, 1)]


def has_list(item: Mapping[str, Any], mapper: Mapper) -> bool:
    """Whether it wraps records under a name so plain that a title of its own is the list's."""
    if "records" not in item and "items" not in item:
        return False
    lists = (
        value for value in map(item.get, ("records", "items")) if isinstance(value, list | dict)
    )
    inner = chain.from_iterable(v.values() if isinstance(v, dict) else v for v in lists)
    return any(_is_record(value, mapper) for value in inner)


def any_read(items: Items) -> bool:
    return any(value is not LEFT_OUT for _, value in items)


def has_records(value: object, mapper: Mapper) -> bool:
    """Whether it is an array with a record in it, at any depth."""
    return isinstance(value, list) and any(
        _is_record(item, mapper)
        or has_records(item, mapper)
        or (isinstance(item, dict) and any_read(items_in(item, mapper)))
        for item in value
    )


def _is_table(item: Mapping[str, Any], mapper: Mapper) -> bool:
    """Whether it holds records by their ids."""
    return bool(item) and all(_is_record(value, mapper) for value in item.values())


def _is_record(value: object, mapper: Mapper) -> bool:
    if not isinstance(value, dict):
        return False
    layout = column_mapping_of(tuple(map(str, value)), mapper.chosen)
    return "leader" in value or layout.has_content or bool(layout.status(list(value.values())))
