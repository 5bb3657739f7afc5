"""Finding, correcting, withdrawing and reinstating records."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from catalog.record import LIST_FIELDS, STANDARD_FIELDS, Record
from catalog.search.request import Request
from catalog.web.reading import reader
from catalog.web.staff.common import done, page, writer

_LISTED = 50

blueprint = Blueprint("records", __name__, url_prefix="/records")


@blueprint.get("/")
def find() -> str:
    query = request.args.get("q", "")
    results = reader().search(Request(query, _LISTED)) if query.strip() else None
    return page("records", query=query, results=results, withdrawn=reader().withdrawn(_LISTED))


@blueprint.get("/<id>")
def record(id: str) -> str:
    whole = reader().whole_record(id)
    return page(
        "record",
        record=whole,
        fields=_as_typed(whole),
        lists=LIST_FIELDS,
        corrected=reader().corrected_fields(id),
        placements=reader().placements(id, hidden=True),
        topics=reader().topics(depth=2, hidden=True),
    )


@blueprint.post("/<id>/correct")
def correct(id: str) -> ResponseReturnValue:
    """Only what was changed is a correction, so later imports still update the rest."""
    changed = {
        name: request.form[name]
        for name, was in _as_typed(reader().whole_record(id)).items()
        if _differs(name, request.form.get(name, was), was)
    }
    if not changed:
        return done("Nothing was changed.", ".record", id=id)
    with writer() as catalog:
        catalog.correct(id, changed)
    return done(f"Corrected: {', '.join(changed)}.", ".record", id=id)


@blueprint.post("/<id>/revert")
def revert(id: str) -> ResponseReturnValue:
    with writer() as catalog:
        catalog.correct(id, None)
    return done("The record is as it was imported.", ".record", id=id)


@blueprint.post("/<id>/withdraw")
def withdraw(id: str) -> ResponseReturnValue:
    with writer() as catalog:
        catalog.remove(id)
    return done(f"Withdrew {id}.", ".find")


@blueprint.post("/<id>/reinstate")
def reinstate(id: str) -> ResponseReturnValue:
    with writer() as catalog:
        catalog.reinstate(id)
    return done(f"Reinstated {id}.", ".record", id=id)


def _differs(name: str, typed: str, was: str) -> bool:
    """Browsers rewrite line ends, so white space counts only where it parts a list's values."""
    parts = str.splitlines if name in LIST_FIELDS else str.split
    return parts(typed) != parts(was)


def _as_typed(record: Record) -> dict[str, str]:
    """The fields of the form. A whole document is corrected in its file, not here."""
    values = {name: getattr(record, name) for name in STANDARD_FIELDS if name != "text"}
    return {n: "\n".join(v) if n in LIST_FIELDS else str(v or "") for n, v in values.items()}
