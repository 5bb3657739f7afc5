"""The public pages."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, abort, render_template, request

from catalog.search.request import FILTERS
from catalog.web.reading import reader
from catalog.web.state import PAGE_SIZE, State

blueprint = Blueprint("pages", __name__)


@blueprint.get("/")
def home() -> str:
    return render_template("home.html", size=len(reader()), topics=reader().topics(depth=2))


@blueprint.get("/topics/<id>")
def topic(id: str) -> str:
    listing = _listing(replace(State.from_url(), topic=id, q=""))
    return render_template("topic.html", topic=reader().topic(id, depth=2), **listing)


@blueprint.get("/records/<id>")
def record(id: str) -> str:
    found = reader().record(id)
    return render_template(
        "record.html",
        record=found,
        trails=[p.trail for p in reader().placements(id)],
        state=State(),
    )


@blueprint.get("/search")
def search() -> str:
    return render_template("search.html", **_listing(State.from_url()))


@blueprint.get("/robots.txt")
def robots() -> Response:
    """Topics and records are for crawlers. Searches and filters, which have no end, are not."""
    closed = "/search", "/api/", *(f"/*{mark}{facet}=" for facet in FILTERS for mark in "?&")
    lines = ["User-agent: *", *(f"Disallow: {request.script_root}{path}" for path in closed)]
    return Response("\n".join(lines) + "\n", mimetype="text/plain")


def _listing(state: State) -> dict[str, Any]:
    """What a page needs to show one page of records."""
    results = reader().search(state.request())
    if state.page > state.last_page(results.total):
        abort(404, "The results end before this page.")
    return {
        "state": state,
        "results": results,
        "records": reader().records([hit.id for hit in results.hits]),
        "first": (state.page - 1) * PAGE_SIZE + 1,
        "trail": reader().trail(state.topic) if state.topic else [],
    }
