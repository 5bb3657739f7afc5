"""The owner's `--map`, which a source remembers."""

from collections.abc import Iterable, Mapping

from catalog.errors import CatalogError
from catalog.formats.crosswalk import PRIVATE, TARGETS, plain
from catalog.model.record import LIST_FIELDS


def combined(remembered: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
    """What is given now replaces what was said of the same column, or of a field with one value."""
    names = set(map(plain, given))
    taken = {t for t in given.values() if t != PRIVATE and TARGETS[t][0] not in LIST_FIELDS}
    kept = {n: t for n, t in remembered.items() if plain(n) not in names and t not in taken}
    return kept | dict(given)


def private_names(mapping: Mapping[str, str]) -> set[str]:
    return set(map(plain, private_part(mapping)))


def private_part(mapping: Mapping[str, str]) -> dict[str, str]:
    return {name: target for name, target in mapping.items() if target == PRIVATE}


def require_met(given: Mapping[str, str], columns: Iterable[str]) -> None:
    """A mapped column that no file has is a typing error, which could leave it public."""
    met = list(dict.fromkeys(columns))
    spellings = set(map(plain, met))
    if met and (unmet := [name for name in given if plain(name) not in spellings]):
        names = ", ".join(map(repr, met[:40]))
        raise CatalogError(f"Cannot map {unmet[0]!r}: there is no such column (found {names}).")
