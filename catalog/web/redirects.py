"""Redirects the URLs of a merged or replaced topic to the topic that took its place."""

from urllib.parse import urlencode

from flask import redirect, request, url_for
from werkzeug import Response

from catalog.errors import NotFoundError
from catalog.web.context import reader

_TOPIC_PARAMETERS = ("topic", "zoom")


def redirect_replaced_topic() -> Response | None:
    """A permanent redirect, if the request names a topic that another has replaced."""
    endpoint, values = request.endpoint or "", request.view_args or {}
    moved = values | {"id": _current_id(values["id"])} if endpoint.endswith(".topic") else values
    given = list(request.args.items(multi=True))
    query = [
        (key, _current_id(value) if key in _TOPIC_PARAMETERS else value) for key, value in given
    ]
    if (moved, query) == (values, given):
        return None
    response = redirect(f"{url_for(endpoint, **moved)}?{urlencode(query)}".removesuffix("?"), 301)
    # Browsers keep a 301 for ever, but an undo or a rollback can bring the topic back.
    response.cache_control.no_cache = True
    return response


def _current_id(id: str) -> str:
    try:
        return reader().redirect_target(id) or id
    except NotFoundError:
        return id
