"""Withdrawals by staff, who may name a record by the catalog's id or by its source's."""

from collections.abc import Iterable
from sqlite3 import Connection

from catalog.errors import CatalogError, NotFoundError
from catalog.model.ids import RECORD_IDS
from catalog.store import records, sources, withdrawals


def withdraw(db: Connection, numbers: Iterable[int]) -> list[int]:
    """Returns those that were public. No import brings any of them back."""
    public, _ = withdrawals.partition(db, numbers := list(numbers))
    for number in numbers:
        withdrawals.add(db, number, "staff")
    return public


def reinstate(db: Connection, numbers: Iterable[int]) -> list[int]:
    """Returns those that were withdrawn, for whatever cause."""
    _, withdrawn = withdrawals.partition(db, numbers)
    for number in withdrawn:
        for cause in withdrawals.causes(db, number):
            withdrawals.drop(db, number, cause)
    return withdrawn


def numbers_of(db: Connection, ids: Iterable[str], source: str | None) -> list[int]:
    """An id such as `r12` is the catalog's own, unless a source is named that has it."""
    names = {row.number: row.name for row in sources.listed(db)}
    if source is not None:
        if not (named := sources.called(db, source)):
            raise NotFoundError(f"There is no source called {source!r}.")
        names = {named.number: named.name}
    return [_number(db, str(id), names, source) for id in ids]


def _number(db: Connection, id: str, names: dict[int, str], source: str | None) -> int:
    found = [(own, n) for _, own, n in records.with_keys(db, [id]) if own in names]
    if RECORD_IDS.is_one(id) and not (found and source):
        number = RECORD_IDS.number(id)
        found = [(own, number) for own in [records.source_of(db, number)] if own in names]
    elif not (found or source):
        raise NotFoundError(f"{id!r} is not a record id, such as r12, nor one that a source gave.")
    if not found:
        raise NotFoundError(
            f"{f'The source {source!r}' if source else 'This catalog'} has no record {id}."
        )
    if len(found) > 1:
        choices = ", ".join(f"{RECORD_IDS.of(n)} in {names[own]!r}" for own, n in found[:5])
        raise CatalogError(f"Several records have the id {id}: {choices}. Name one of them.")
    return found[0][1]
