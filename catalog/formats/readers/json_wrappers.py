"""Finds the records nested in a JSON wrapper object, such as `{"books": [...]}`."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from catalog.formats.column_names import column_mapping_of
from catalog.formats.crosswalk import column_key
from catalog.formats.mapper import Mapper
from catalog.formats.visibility import FLAGS

Items = list[tuple[str, Any]]
"""Pairs of a path in the wrapper and the value there."""

LEFT_OUT = object()
"""Replaces what is skipped: untitled objects, or a lone titled one that may describe the file."""

_METADATA_KEYS = frozenset(
    {"meta", "links", "facets", "aggregations", "errors", "warnings", "schema"}
)
"""Keys under which APIs send metadata, sometimes with titles, beside their records."""


def items_in(wrapper: Mapping[str, Any], mapper: Mapper, path: str = "") -> Items:
    """The items of every array of records, and of every object of records by id, at any depth."""
    if _is_records_by_id(wrapper, mapper) and not any(
        is_named_wrapper(v, mapper) for v in wrapper.values()
    ):
        return [(f"{path}record {key}", {"key": key} | value) for key, value in wrapper.items()]
    found: Items = []
    for name, value in wrapper.items():
        if column_key(str(name)) in _METADATA_KEYS:
            continue
        items: Items = []
        is_flag = "true" in FLAGS.get(column_key(str(name)), ())  # As in {"deleted": [...]}.
        if isinstance(value, list) and (is_flag or has_records(value, mapper)):
            items = numbered(value, f"{path}{name}, ")
        elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
            items = [(f"{path}{name}", LEFT_OUT)]
        elif isinstance(value, dict):
            items = items_in(value, mapper, f"{path}{name}, ")
            if _is_record(value, mapper) and not is_named_wrapper(value, mapper):
                items.insert(0, (f"{path}{name}", LEFT_OUT))
        if is_flag:
            items = [
                (item_path, v | {name: True} if isinstance(v, dict) else v)
                for item_path, v in items
            ]
        found += items
    return found


def numbered(items: list[Any], path: str = "") -> Items:
    return [(f"{path}record {number}", item) for number, item in enumerate(items, 1)]


def is_named_wrapper(item: Mapping[str, Any], mapper: Mapper) -> bool:
    """Whether it has records under "records" or "items", and so is a wrapper even if titled."""
    if "records" not in item and "items" not in item:
        return False
    lists = (
        value for value in map(item.get, ("records", "items")) if isinstance(value, list | dict)
    )
    inner = chain.from_iterable(v.values() if isinstance(v, dict) else v for v in lists)
    return any(_is_record(value, mapper) for value in inner)


def has_readable(items: Items) -> bool:
    return any(value is not LEFT_OUT for _, value in items)


def has_records(value: object, mapper: Mapper) -> bool:
    """Whether the value is an array that contains a record, at any depth."""
    return isinstance(value, list) and any(
        _is_record(item, mapper)
        or has_records(item, mapper)
        or (isinstance(item, dict) and has_readable(items_in(item, mapper)))
        for item in value
    )


def _is_records_by_id(item: Mapping[str, Any], mapper: Mapper) -> bool:
    """Whether every value is a record, as in an object keyed by id."""
    return bool(item) and all(_is_record(value, mapper) for value in item.values())


def _is_record(value: object, mapper: Mapper) -> bool:
    if not isinstance(value, dict):
        return False
    mapping = column_mapping_of(tuple(map(str, value)), mapper.overrides)
    return "leader" in value or mapping.has_content or bool(mapping.status(list(value.values())))
