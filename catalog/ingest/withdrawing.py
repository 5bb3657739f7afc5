"""Withdraws and reinstates records for staff, by the catalog's ids or by a source's."""

from collections.abc import Iterable
from sqlite3 import Connection

from catalog.errors import CatalogError, NotFoundError
from catalog.model.ids import RECORD_IDS
from catalog.store import records, sources, withdrawals


def withdraw(db: Connection, numbers: Iterable[int]) -> list[int]:
    """Returns the records that were public. No import brings any of them back."""
    public, _ = withdrawals.partition(db, numbers := list(numbers))
    for number in numbers:
        withdrawals.add(db, number, "staff")
    return public


def reinstate(db: Connection, numbers: Iterable[int]) -> list[int]:
    """Drop every cause of withdrawal. Returns the records that had one."""
    _, withdrawn = withdrawals.partition(db, numbers)
    for number in withdrawn:
        for cause in withdrawals.causes(db, number):
            withdrawals.drop(db, number, cause)
    return withdrawn


def resolve_ids(db: Connection, ids: Iterable[str], source: str | None) -> list[int]:
    """Resolve ids to record numbers. `r12` is the catalog's id, unless `source` has it too."""
    names = {row.number: row.name for row in sources.listed(db)}
    if source is not None:
        if not (named := sources.by_name(db, source)):
            raise NotFoundError(f"There is no source called {source!r}.")
        names = {named.number: named.name}
    return [_number(db, str(id), names, source) for id in ids]


def _number(db: Connection, id: str, names: dict[int, str], source: str | None) -> int:
    found = [
        (record_source, n)
        for _, record_source, n in records.with_source_ids(db, [id])
        if record_source in names
    ]
    if RECORD_IDS.is_valid(id) and not (found and source):
        number = RECORD_IDS.number(id)
        found = [
            (record_source, number)
            for record_source in [records.source_of(db, number)]
            if record_source in names
        ]
    elif not (found or source):
        raise NotFoundError(f"{id!r} is not a record id, such as r12, nor one that a source gave.")
    if not found:
        raise NotFoundError(
            f"{f'The source {source!r}' if source else 'This catalog'} has no record {id}."
        )
    if len(found) > 1:
        choices = ", ".join(
            f"{RECORD_IDS.of(n)} in {names[record_source]!r}" for record_source, n in found[:5]
        )
        raise CatalogError(f"Several records have the id {id}: {choices}. Name one of them.")
    return found[0][1]
