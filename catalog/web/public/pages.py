"""Routes for the public HTML pages: home, topic, record and search results."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from catalog.exports import FORMATS
from catalog.model.record import Record
from catalog.reader import MAX_REGROUPED
from catalog.search.results import Hit
from catalog.web import errors
from catalog.web.context import reader
from catalog.web.public import downloads
from catalog.web.regrouping import regrouped
from catalog.web.search_state import PAGE_SIZE, SearchState

blueprint = Blueprint("pages", __name__)


@blueprint.context_processor
def _helpers() -> dict[str, Any]:
    return {"formats": FORMATS, "most_downloaded": downloads.MAX_RECORDS, "records_of": _records_of}


@blueprint.get("/")
def home() -> ResponseReturnValue:
    """`zoom` names the topic that fills the treemap."""
    if not reader().has_index:
        # A proxy that checks this page must not take the record pages out of service.
        return errors.rebuilding_response(200)
    topics, zoom = reader().topics(depth=2), request.args.get("zoom")
    zoomed = reader().topic(zoom, depth=2) if zoom else None
    return render_template(
        "home.html",
        size=len(reader()),
        topics=topics,
        mapped=(zoomed.children or [zoomed]) if zoomed else topics,
        trail=reader().trail(zoom) if zoom else [],
    )


@blueprint.get("/topics/<id>")
def topic(id: str) -> str:
    listing = _listing(replace(SearchState.from_url(), topic=id, q="", view="list"))
    found, above = reader().topic(id, depth=1), listing["trail"][:-1]
    return render_template(
        "topic.html",
        topic=found,
        siblings=reader().topic(above[-1].id, depth=1).children if above else reader().topics(1),
        see_also=[reader().trail(other) for other in found.see_also],
        **listing,
    )


@blueprint.get("/records/<id>")
def record(id: str) -> str:
    return render_template(
        "record.html",
        record=reader().record(id),
        placements=reader().placements(id),
        similar=_records_of(reader().similar(id)),
        file=downloads.document_file(id),
        state=SearchState(),
    )


@blueprint.get("/search")
def search() -> ResponseReturnValue:
    state = SearchState.from_url()
    if state.topic and not state.q:
        return redirect(state.url(page=state.page))
    listing = _listing(state)
    wants_groups = state.view == "regrouped" and listing["results"].total
    groups = regrouped(state.request()) if wants_groups else []
    return render_template("search.html", groups=groups, most_regrouped=MAX_REGROUPED, **listing)


def _listing(state: SearchState) -> dict[str, Any]:
    """The template variables for one page of hits."""
    results = reader().search(state.request())
    if state.page > state.last_page(results.total):
        abort(404, "The results end before this page.")
    return {
        "state": state,
        "results": results,
        "highlighter": reader().highlighter(state.q),
        "first": (state.page - 1) * PAGE_SIZE + 1,
        "trail": reader().trail(state.topic) if state.topic else [],
    }


def _records_of(hits: Iterable[Hit]) -> list[Record]:
    return reader().records([hit.id for hit in hits])
