"""JSON for programs."""

from flask import Blueprint, Response, jsonify

from catalog.web.reading import reader
from catalog.web.state import MAX_LIMIT, State, whole_number

blueprint = Blueprint("api", __name__, url_prefix="/api")


@blueprint.get("/search")
def search() -> Response:
    """What `catalog search --json` prints."""
    limit = whole_number("limit", 10, 0, MAX_LIMIT)
    return jsonify(reader().search(State.from_url().request(limit)).as_json())
