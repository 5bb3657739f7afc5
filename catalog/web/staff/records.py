"""Finding, correcting, withdrawing and reinstating records, and going back to a version."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from catalog.errors import CatalogError
from catalog.model.record import CORRECTABLE_FIELDS, LIST_FIELDS, Record
from catalog.model.reports import changes_between
from catalog.search.request import Request
from catalog.store.records import hashed
from catalog.web.reading import reader
from catalog.web.staff.common import PAGE_SIZE, Paged, done, page, page_number, staff_reader, writer

blueprint = Blueprint("records", __name__, url_prefix="/records")


@blueprint.get("/")
def find() -> str:
    """By words, or by the catalog's id or a source's. Withdrawn records are listed apart."""
    query, number = request.args.get("q", "").strip(), page_number()
    results = (
        reader().search(Request(query, PAGE_SIZE, (number - 1) * PAGE_SIZE)) if query else None
    )
    return page(
        "records",
        query=query,
        named=staff_reader().records(staff_reader().ids_named(query)),
        hits=results and Paged(results.hits, number, results.total),
        withdrawn=len(staff_reader().withdrawn(query)),
    )


@blueprint.get("/withdrawn")
def withdrawn() -> str:
    query = request.args.get("q", "").strip()
    ids = Paged.of(staff_reader().withdrawn(query))
    rows = [
        (record, staff_reader().causes(record.id)) for record in staff_reader().records(ids.items)
    ]
    return page("withdrawn", query=query, paged=ids, rows=rows)


@blueprint.get("/<id>")
def record(id: str) -> str:
    versions, causes = staff_reader().versions(id), staff_reader().causes(id)
    (whole,) = staff_reader().records([id])
    earlier = [None, *(version.record for version in versions)]
    fields = _as_typed(whole)
    return page(
        "record",
        record=whole,
        fields=fields,
        shown={name: _fingerprint(name, value) for name, value in fields.items()},
        corrected=staff_reader().corrected_fields(id),
        causes=causes,
        source=staff_reader().source_of(id),
        versions=[
            (v, was and changes_between(was, v.record))
            for v, was in zip(versions, earlier, strict=False)
        ],
        placements=[] if causes else reader().placements(id, hidden=True),
        topics=reader().topics(depth=2, hidden=True),
    )


@blueprint.post("/<id>/correct")
def correct(id: str) -> ResponseReturnValue:
    """Only what was changed in the form is a correction, whatever else has changed since."""
    changed = {}
    for name, value in _as_typed(staff_reader().versions(id)[-1].record).items():
        now, typed = _fingerprint(name, value), request.form.get(name, value)
        shown = request.form.get(f"shown.{name}", now)
        if _fingerprint(name, typed) in (shown, now):
            continue
        if shown != now:
            raise CatalogError(
                f"Since you opened the record, its {name.replace('_', ' ')} has been changed to"
                f" “{value[:200]}”. Open the record again to correct that."
            )
        changed[name] = typed
    if not changed:
        return done("Nothing was changed.", ".record", id=id)
    with writer() as catalog:
        catalog.correct(id, changed)
    return done(f"Corrected: {', '.join(changed)}.", ".record", id=id)


@blueprint.post("/<id>/revert")
def revert(id: str) -> ResponseReturnValue:
    _require_as_seen(id)
    with writer() as catalog:
        catalog.correct(id, None)
    return done("The record is as it was imported.", ".record", id=id)


@blueprint.post("/<id>/versions/<int:number>")
def restore(id: str, number: int) -> ResponseReturnValue:
    _require_as_seen(id)
    with writer() as catalog:
        catalog.restore_version(id, number)
    return done(f"The record is as it was in version {number}.", ".record", id=id)


@blueprint.post("/<id>/withdraw")
def withdraw(id: str) -> ResponseReturnValue:
    with writer() as catalog:
        count = catalog.remove(id)
    return done(f"Withdrew {id}." if count else f"{id} was withdrawn already.", ".record", id=id)


@blueprint.post("/<id>/reinstate")
def reinstate(id: str) -> ResponseReturnValue:
    with writer() as catalog:
        count = catalog.reinstate(id)
    return done(f"Reinstated {id}." if count else f"{id} was public already.", ".record", id=id)


def _require_as_seen(id: str) -> None:
    """Going back would also take back a change that the page did not show."""
    if request.args.get("seen", type=int) not in (None, len(staff_reader().versions(id))):
        raise CatalogError("The record has changed since you opened it. Open it again to see how.")


def _fingerprint(name: str, text: str) -> str:
    """Browsers rewrite line ends, so white space counts only where it parts a list's values."""
    parts = text.strip().splitlines() if name in LIST_FIELDS else text.split()
    return str(hashed("\n".join(parts).encode(errors="replace")))


def _as_typed(record: Record) -> dict[str, str]:
    """The fields of the form. A whole document is corrected in its file, not here."""
    values = {name: getattr(record, name) for name in CORRECTABLE_FIELDS if name != "text"}
    return {n: "\n".join(v) if n in LIST_FIELDS else str(v or "") for n, v in values.items()}
