"""Staff routes to rename, merge, split and hide topics, move records, and undo an edit."""

from typing import TYPE_CHECKING, Any

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from catalog.topics.curation.hiding import HidingError
from catalog.web.context import library, reader
from catalog.web.staff.common import (
    flash_and_redirect,
    form_number,
    jobs,
    render_page,
    start_job,
    writable_catalog,
)

if TYPE_CHECKING:
    from catalog.writing.edits import EditOutcome

blueprint = Blueprint("topics", __name__, url_prefix="/topics")


@blueprint.get("/")
def overview() -> str:
    topics = reader().topics(depth=1, hidden=True)
    return render_page("topics", topics=topics, history=library().edits.history())


@blueprint.get("/<id>")
def topic(id: str) -> ResponseReturnValue:
    if (target := reader().redirect_target(id)) not in (None, id):
        return flash_and_redirect(
            f"{id} is gone from the tree. This topic took its place.", ".topic", id=target
        )
    *above, _ = reader().trail(id, hidden=True)
    tops = reader().topics(depth=1, hidden=True)
    siblings = reader().topic(above[-1].id, 1, hidden=True).children if above else []
    shown = reader().topic(id, 1, hidden=True)
    return render_page("topic", topic=shown, above=above, others=siblings + tops)


@blueprint.post("/<id>/rename")
def rename(id: str) -> ResponseReturnValue:
    with writable_catalog() as catalog:
        return _report(catalog.edits.rename(id, request.form["name"]), ".topic", id=id)


@blueprint.post("/<id>/hide")
def hide(id: str) -> ResponseReturnValue:
    with writable_catalog() as catalog:
        return _report(catalog.edits.hide(id), ".topic", id=id)


@blueprint.post("/<id>/unhide")
def unhide(id: str) -> ResponseReturnValue:
    with writable_catalog() as catalog:
        return _report(catalog.edits.unhide(id), ".topic", id=id)


@blueprint.post("/<id>/merge")
def merge(id: str) -> ResponseReturnValue:
    try:
        with writable_catalog() as catalog:
            outcome = catalog.edits.merge(request.form["topic"], id, force="force" in request.form)
    except HidingError as error:
        return _confirmation(error, "Merge", url_for(".topic", id=id))
    return _report(outcome, ".topic", id=outcome.topic)


@blueprint.post("/<id>/split")
def split(id: str) -> ResponseReturnValue:
    title = f"Split {reader().topic(id, 0, hidden=True).label}"
    parts = form_number("parts")
    return start_job(jobs().new(), title, "split", id=id, parts=2 if parts is None else parts)


@blueprint.post("/move/<record>")
def move(record: str) -> ResponseReturnValue:
    to = request.form["topic"]
    try:
        with writable_catalog() as catalog:
            outcome = catalog.edits.move(to, record, force="force" in request.form)
    except HidingError as error:
        return _confirmation(error, "Move", url_for("staff.records.record", id=record))
    return _report(outcome, "staff.records.record", id=record)


@blueprint.post("/undo/<int:edit>")
def undo(edit: int) -> ResponseReturnValue:
    with writable_catalog() as catalog:
        return _report(catalog.edits.undo(edit), ".overview")


def _confirmation(error: HidingError, verb: str, back: str) -> ResponseReturnValue:
    return render_page("confirm", warning=error.warning, verb=verb, back=back), 409


def _report(outcome: "EditOutcome", endpoint: str, **values: Any) -> ResponseReturnValue:
    inapplicable = (
        f" Edits that lost their effect by it: {len(outcome.lapsed)}." if outcome.lapsed else ""
    )
    return flash_and_redirect(f"{outcome.summary}.{inapplicable}", endpoint, **values)
