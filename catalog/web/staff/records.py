"""Staff routes to find, correct, withdraw and reinstate records, and to restore a version."""

from hashlib import blake2b

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from catalog.errors import CatalogError
from catalog.model.record import CORRECTABLE_FIELDS, LIST_FIELDS, Record
from catalog.model.reports import changes_between
from catalog.search.request import Request
from catalog.web.context import reader
from catalog.web.staff.common import (
    PAGE_SIZE,
    Paged,
    flash_and_redirect,
    page_number,
    render_page,
    staff_reader,
    writable_catalog,
)

blueprint = Blueprint("records", __name__, url_prefix="/records")


@blueprint.get("/")
def find() -> str:
    """Search by words, catalog id or source id. Withdrawn records are listed apart."""
    query, number = request.args.get("q", "").strip(), page_number()
    results = (
        reader().search(Request(query, PAGE_SIZE, (number - 1) * PAGE_SIZE)) if query else None
    )
    return render_page(
        "records",
        query=query,
        named=staff_reader().records(staff_reader().resolve_id(query)),
        hits=results and Paged(results.hits, number, results.total),
        withdrawn=len(staff_reader().withdrawn(query)),
    )


@blueprint.get("/withdrawn")
def withdrawn() -> str:
    query = request.args.get("q", "").strip()
    ids = Paged.of(staff_reader().withdrawn(query))
    rows = [
        (record, staff_reader().withdrawal_causes(record.id))
        for record in staff_reader().records(ids.items)
    ]
    return render_page("withdrawn", query=query, paged=ids, rows=rows)


@blueprint.get("/<id>")
def record(id: str) -> str:
    versions, causes = staff_reader().versions(id), staff_reader().withdrawal_causes(id)
    (whole,) = staff_reader().records([id])
    earlier = [None, *(version.record for version in versions)]
    fields = _form_values(whole)
    return render_page(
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
    """Saves only the fields edited in the form, and refuses any that changed after it was shown."""
    changed = {}
    for name, value in _form_values(staff_reader().versions(id)[-1].record).items():
        current, typed = _fingerprint(name, value), request.form.get(name, value)
        shown = request.form.get(f"shown.{name}", current)
        if _fingerprint(name, typed) in (shown, current):
            continue
        if shown != current:
            raise CatalogError(
                f"Since you opened the record, its {name.replace('_', ' ')} has been changed to"
                f" “{value[:200]}”. Open the record again to correct that."
            )
        changed[name] = typed
    if not changed:
        return flash_and_redirect("Nothing was changed.", ".record", id=id)
    with writable_catalog() as catalog:
        catalog.correct(id, changed)
    return flash_and_redirect(f"Corrected: {', '.join(changed)}.", ".record", id=id)


@blueprint.post("/<id>/revert")
def revert(id: str) -> ResponseReturnValue:
    _require_unchanged(id)
    with writable_catalog() as catalog:
        catalog.correct(id, None)
    return flash_and_redirect("The record is as it was imported.", ".record", id=id)


@blueprint.post("/<id>/versions/<int:number>")
def restore(id: str, number: int) -> ResponseReturnValue:
    _require_unchanged(id)
    with writable_catalog() as catalog:
        catalog.restore_version(id, number)
    return flash_and_redirect(f"The record is as it was in version {number}.", ".record", id=id)


@blueprint.post("/<id>/withdraw")
def withdraw(id: str) -> ResponseReturnValue:
    with writable_catalog() as catalog:
        count = catalog.remove(id)
    return flash_and_redirect(
        f"Withdrew {id}." if count else f"{id} was withdrawn already.", ".record", id=id
    )


@blueprint.post("/<id>/reinstate")
def reinstate(id: str) -> ResponseReturnValue:
    with writable_catalog() as catalog:
        count = catalog.reinstate(id)
    return flash_and_redirect(
        f"Reinstated {id}." if count else f"{id} was public already.", ".record", id=id
    )


def _require_unchanged(id: str) -> None:
    """Refuse if the record has a newer version than the page showed, which would be lost too."""
    if request.args.get("seen", type=int) not in (None, len(staff_reader().versions(id))):
        raise CatalogError("The record has changed since you opened it. Open it again to see how.")


def _fingerprint(name: str, text: str) -> str:
    """Browsers rewrite line ends, so white space counts only where it separates a list's values."""
    parts = text.strip().splitlines() if name in LIST_FIELDS else text.split()
    return blake2b("\n".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


def _form_values(record: Record) -> dict[str, str]:
    """The record as the form's text. Full text is left out: it is corrected in its file."""
    values = {name: getattr(record, name) for name in CORRECTABLE_FIELDS if name != "text"}
    return {n: "\n".join(v) if n in LIST_FIELDS else str(v or "") for n, v in values.items()}
