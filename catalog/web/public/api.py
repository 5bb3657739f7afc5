"""Routes of the read-only JSON API under /api, which openapi.yaml describes."""

from collections.abc import Iterable
from dataclasses import asdict

from flask import Blueprint, Response, jsonify, request, url_for

from catalog.search.suggestions import Suggestion
from catalog.topics.views import Topic
from catalog.web.context import reader
from catalog.web.public import openapi
from catalog.web.regrouping import regrouped
from catalog.web.search_state import MAX_LIMIT, SearchState, int_parameter

MAX_LEVELS = 2

blueprint = Blueprint("api", __name__, url_prefix="/api")


@blueprint.get("/search")
def search() -> Response:
    """What `catalog search --json` prints."""
    limit = int_parameter("limit", 10, 0, MAX_LIMIT)
    return jsonify(reader().search(SearchState.from_url().request(limit)).as_json())


@blueprint.get("/regroup")
def regroup() -> Response:
    return jsonify([group.as_json() for group in regrouped(SearchState.from_url().request())])


@blueprint.get("/suggest")
def suggest() -> Response:
    found = reader().suggest(request.args.get("q", ""))
    return jsonify([asdict(suggestion) | {"url": _url_of(suggestion)} for suggestion in found])


@blueprint.get("/topics")
def topics() -> Response:
    return jsonify([topic.as_json() for topic in reader().topics(_depth())])


@blueprint.get("/topics/<id>")
def topic(id: str) -> Response:
    path = _path(reader().trail(id))
    return jsonify(reader().topic(id, _depth()).as_json() | {"path": path})


@blueprint.get("/records/<id>")
def record(id: str) -> Response:
    (item,) = reader().select_one(id, public=True)
    placements = [
        {"path": _path(found.trail), "words": found.words} for found in reader().placements(id)
    ]
    similar = list(map(asdict, reader().similar(id)))
    return jsonify(item.as_json() | {"placements": placements, "similar": similar})


@blueprint.get("/openapi.json")
def description() -> Response:
    return jsonify(openapi.description() | {"servers": [{"url": f"{request.script_root}/api"}]})


def _depth() -> int:
    """The whole tree of a large catalog is megabytes, so it is given a few levels at a time."""
    return int_parameter("depth", 1, 1, MAX_LEVELS)


def _path(trail: Iterable[Topic]) -> list[dict[str, str]]:
    return [{"id": topic.id, "label": topic.label} for topic in trail]


def _url_of(suggestion: Suggestion) -> str:
    if suggestion.kind == "author":
        return SearchState().toggled("author", suggestion.text)
    return url_for(
        "pages.topic" if suggestion.kind == "topic" else "pages.record", id=suggestion.id
    )
