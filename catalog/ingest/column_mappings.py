"""Combines and checks column mappings: the owner's `--map`, and the one a source remembers."""

from collections.abc import Iterable, Mapping

from catalog.errors import CatalogError
from catalog.formats.crosswalk import PRIVATE, TARGETS, column_key
from catalog.model.record import LIST_FIELDS


def combined(remembered: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
    """A given entry replaces a remembered one for the same column or single-valued field."""
    names = set(map(column_key, given))
    taken = {t for t in given.values() if t != PRIVATE and TARGETS[t][0] not in LIST_FIELDS}
    kept = {n: t for n, t in remembered.items() if column_key(n) not in names and t not in taken}
    return kept | dict(given)


def private_names(mapping: Mapping[str, str]) -> set[str]:
    return set(map(column_key, private_entries(mapping)))


def private_entries(mapping: Mapping[str, str]) -> dict[str, str]:
    return {name: target for name, target in mapping.items() if target == PRIVATE}


def require_mapped_columns(given: Mapping[str, str], columns: Iterable[str]) -> None:
    """Refuse to map a column that no file has: the typing error could leave one public."""
    found = list(dict.fromkeys(columns))
    spellings = set(map(column_key, found))
    if found and (missing := [name for name in given if column_key(name) not in spellings]):
        names = ", ".join(map(repr, found[:40]))
        raise CatalogError(f"Cannot map {missing[0]!r}: there is no such column (found {names}).")
