"""Errors as pages, or as JSON under /api."""

from flask import Flask, current_app, jsonify, make_response, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.http import HTTP_STATUS_CODES

from catalog.errors import CatalogError, NotFoundError, QueryError
from catalog.web.forwarding import to_heir


def install(app: Flask) -> None:
    app.register_error_handler(NotFoundError, lambda error: to_heir() or _answer(404, str(error)))
    app.register_error_handler(QueryError, lambda error: _answer(400, str(error)))
    app.register_error_handler(CatalogError, _unavailable)
    app.register_error_handler(HTTPException, _refused)


def _refused(error: HTTPException) -> ResponseReturnValue:
    """Headers such as Allow and Retry-After are kept."""
    is_unrouted = error.code == 404 and not request.endpoint
    message = "There is no page at this address." if is_unrouted else error.description
    response = make_response(_answer(error.code or 500, message or ""))
    response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
    return response


def _unavailable(error: CatalogError) -> ResponseReturnValue:
    """The cause may name a path on the server, so it goes to the log alone."""
    current_app.logger.error("%s", error)
    return _answer(503, "The catalog cannot be opened just now. The server's log says why.")


def _answer(status: int, message: str) -> ResponseReturnValue:
    if request.path.startswith("/api/"):
        return jsonify(error=message), status
    return render_template("error.html", title=HTTP_STATUS_CODES[status], message=message), status
