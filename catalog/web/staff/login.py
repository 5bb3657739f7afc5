"""Staff routes to log in and out, and the session cookie and CSRF checks on every staff page."""

from flask import (
    Blueprint,
    Flask,
    Request,
    abort,
    current_app,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, CSRFProtect

from catalog.admin.login import SESSION_LIFETIME, Authenticator
from catalog.admin.throttle import ThrottledError
from catalog.errors import CatalogError
from catalog.web.context import library
from catalog.web.staff.imports import MAX_UPLOAD_BYTES


class _StaffSessionInterface(SecureCookieSessionInterface):
    """Only staff pages have a session, signed by the key that came with the present password."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        if not request.path.startswith("/staff"):
            return None
        app.secret_key = _authenticator().secret_key()
        return super().open_session(app, request)

    def get_cookie_path(self, app: Flask) -> str:
        return f"{request.script_root}/staff"

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def install(app: Flask, staff: Blueprint) -> None:
    app.session_interface = _StaffSessionInterface()
    app.config.update(
        SESSION_COOKIE_NAME="catalog_staff",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=SESSION_LIFETIME,
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_TIME_LIMIT=None,
    )
    CSRFProtect(app)
    staff.register_error_handler(CSRFError, _csrf_failed)
    staff.add_url_rule("/login", "login", _login, methods=["GET", "POST"])
    staff.add_url_rule("/logout", "logout", _logout, methods=["POST"])


def require_login() -> ResponseReturnValue | None:
    """Runs before every staff page. A visitor's upload is never parsed."""
    if not current_app.secret_key:
        abort(404, "The staff pages are off. `catalog passwd` turns them on.")
    if _authenticator().is_logged_in(session.get("token", "")):
        request.max_content_length = request.max_form_memory_size = MAX_UPLOAD_BYTES
    elif request.endpoint != "staff.login":
        if request.method == "POST":
            return _logged_out_page("You are not logged in, or your session has ended."), 403
        return redirect(url_for("staff.login"))
    current_app.extensions["csrf"].protect()
    return None


def _login() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("staff/login.html")
    try:
        token = _authenticator().log_in(request.form.get("password", ""), request.remote_addr or "")
    except ThrottledError as error:
        page = render_template("staff/login.html", problem=str(error))
        return page, 429, {"Retry-After": str(error.seconds)}
    except CatalogError as error:
        # Anyone can get here, and the cause names a path on the server.
        current_app.logger.error("Cannot check a password: %s", error)
        problem = "Nobody can log in just now. The server’s log says why."
        return render_template("staff/login.html", problem=problem), 503
    if token is None:
        return render_template("staff/login.html", problem="That is not the password."), 403
    _authenticator().log_out(session.get("token", ""))
    session["token"] = token
    return redirect(url_for("staff.jobs.desk"), 303)


def _logout() -> ResponseReturnValue:
    _authenticator().log_out(session.pop("token", ""))
    return redirect(url_for("staff.login"), 303)


def _csrf_failed(error: CSRFError) -> ResponseReturnValue:
    return _logged_out_page(f"This form is from another session. {error.description}"), 400


def _logged_out_page(cause: str) -> str:
    return render_template("staff/logged_out.html", cause=cause)


def _authenticator() -> Authenticator:
    return Authenticator(library().instance)
