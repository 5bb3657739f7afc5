"""Sends the URLs of a topic that is gone to the topic that took its place."""

from urllib.parse import urlencode

from flask import redirect, request, url_for
from werkzeug import Response

from catalog.errors import NotFoundError
from catalog.web.reading import reader

_NAMING_A_TOPIC = ("topic", "zoom")


def to_redirect_target() -> Response | None:
    """A permanent redirect, if the request names a topic that has an heir."""
    endpoint, values = request.endpoint or "", request.view_args or {}
    moved = values | {"id": _present(values["id"])} if endpoint.endswith(".topic") else values
    asked = list(request.args.items(multi=True))
    query = [(key, _present(value) if key in _NAMING_A_TOPIC else value) for key, value in asked]
    if (moved, query) == (values, asked):
        return None
    response = redirect(f"{url_for(endpoint, **moved)}?{urlencode(query)}".removesuffix("?"), 301)
    # Browsers keep a 301 for ever, but an undo or a rollback can bring the topic back.
    response.cache_control.no_cache = True
    return response


def _present(id: str) -> str:
    try:
        return reader().redirect_target(id) or id
    except NotFoundError:
        return id
