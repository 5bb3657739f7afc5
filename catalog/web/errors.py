"""Flask error handlers: turn exceptions into error pages, or into JSON under /api."""

from flask import Flask, Response, current_app, jsonify, make_response, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.http import HTTP_STATUS_CODES

from catalog.errors import CatalogError, NotFoundError, QueryError, RebuildingError
from catalog.web.redirects import redirect_replaced_topic

_RETRY_SECONDS = 5


def install(app: Flask) -> None:
    app.register_error_handler(
        NotFoundError, lambda error: redirect_replaced_topic() or _error_response(404, str(error))
    )
    app.register_error_handler(QueryError, lambda error: _error_response(400, str(error)))
    app.register_error_handler(CatalogError, _unavailable)
    app.register_error_handler(RebuildingError, lambda error: rebuilding_response())
    app.register_error_handler(HTTPException, _http_error)


def rebuilding_response(status: int = 503) -> Response:
    message = (
        "The catalog is being updated. Searching and topics will be back shortly,"
        " and links to records work as usual."
    )
    response = make_response(_error_response(status, message, "Back shortly"))
    response.headers.update({"Retry-After": str(_RETRY_SECONDS), "Cache-Control": "no-store"})
    return response


def _http_error(error: HTTPException) -> ResponseReturnValue:
    """Headers such as Allow and Retry-After are kept."""
    is_unrouted = error.code == 404 and not request.endpoint
    message = "There is no page at this address." if is_unrouted else error.description
    response = make_response(_error_response(error.code or 500, message or ""))
    response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
    return response


def _unavailable(error: CatalogError) -> ResponseReturnValue:
    """The cause may name a path on the server, so it goes to the log alone."""
    current_app.logger.error("%s", error)
    return _error_response(503, "The catalog cannot be opened just now. The server's log says why.")


def _error_response(status: int, message: str, title: str = "") -> ResponseReturnValue:
    if request.path.startswith("/api/"):
        return jsonify(error=message), status
    title = title or HTTP_STATUS_CODES[status]
    return render_template("error.html", title=title, message=message), status
