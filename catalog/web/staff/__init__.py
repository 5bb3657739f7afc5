"""Registers the staff pages under /staff, behind a login. They are off until a password is set."""

from flask import Blueprint, Flask, Response, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from catalog.errors import CatalogError, NotFoundError
from catalog.web.staff import idempotency, imports, jobs, login, records, topics, trees


def install(app: Flask) -> None:
    """Every page is under one blueprint, so none can be added without the login check."""
    staff = Blueprint("staff", __name__, url_prefix="/staff")
    staff.before_request(login.require_login)
    login.install(app, staff)
    idempotency.install(staff)
    for part in (jobs, imports, records, topics, trees):
        staff.register_blueprint(part.blueprint)
    staff.register_error_handler(CatalogError, _show_error)
    staff.register_error_handler(RequestEntityTooLarge, _too_large)
    staff.after_request(_forbid_shared_caching)
    app.register_blueprint(staff)
    app.config["LARGEST_BODY"] = imports.MAX_UPLOAD_BYTES + 2**20


def _show_error(error: CatalogError) -> ResponseReturnValue:
    """Staff are told the cause, and the browser's Back button still has what they typed."""
    status = 404 if isinstance(error, NotFoundError) else 400
    return render_template("staff/refused.html", message=str(error)), status


def _too_large(error: RequestEntityTooLarge) -> ResponseReturnValue:
    limit, parts = request.max_content_length, request.max_form_parts
    return render_template("staff/too_large.html", limit=limit, parts=parts), 413


def _forbid_shared_caching(response: Response) -> Response:
    response.headers["Cache-Control"] = "private, no-cache"
    return response
