"""Who may use the staff pages: the password, the session, CSRF tokens and a limit on guesses."""

from datetime import timedelta

from flask import (
    Blueprint,
    Flask,
    Request,
    abort,
    current_app,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user
from flask_wtf.csrf import CSRFProtect

from catalog.staff.access import Access
from catalog.web.reading import library
from catalog.web.staff.jobs import LARGEST_UPLOAD

_WRONG_GUESSES = "5 per minute; 30 per hour"


class _Staff(UserMixin):  # type: ignore[misc]
    id = "staff"


class _Sessions(SecureCookieSessionInterface):
    """Only staff pages have a session, signed by the key that came with the present password."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        if not request.path.startswith("/staff"):
            return None
        app.secret_key = Access(library().instance).secret_key()
        return super().open_session(app, request)

    def get_cookie_path(self, app: Flask) -> str:
        return f"{request.script_root}/staff"

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def install(app: Flask, staff: Blueprint) -> None:
    app.session_interface = _Sessions()
    app.config.update(
        SESSION_COOKIE_NAME="catalog_staff",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=timedelta(hours=12),
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_TIME_LIMIT=None,
    )
    CSRFProtect(app)
    LoginManager(app, add_context_processor=False).user_loader(lambda id: _Staff())
    limiter = app.extensions["login_limiter"] = Limiter(
        get_remote_address, app=app, storage_uri="memory://"
    )
    limited = limiter.limit(
        _WRONG_GUESSES,
        methods=["POST"],
        deduct_when=lambda response: response.status_code == 403,
        error_message="Too many wrong passwords. Wait a while, and try again.",
    )
    staff.add_url_rule("/login", "login", limited(_login), methods=["GET", "POST"])
    staff.add_url_rule("/logout", "logout", _logout, methods=["POST"])


def keep() -> ResponseReturnValue | None:
    """Runs before every staff page. A visitor's upload is never parsed."""
    if not current_app.secret_key:
        abort(404, "The staff pages are off. `catalog passwd` turns them on.")
    if current_user.is_authenticated:
        request.max_content_length = request.max_form_memory_size = LARGEST_UPLOAD
    elif request.endpoint != "staff.login":
        if request.method == "POST":
            abort(403, "Log in to the staff pages first.")
        return redirect(url_for("staff.login"))
    current_app.extensions["csrf"].protect()
    return None


def _login() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("staff/login.html")
    if not Access(library().instance).admits(request.form.get("password", "")):
        return render_template("staff/login.html", is_wrong=True), 403
    login_user(_Staff())
    return redirect(url_for("staff.jobs.desk"), 303)


def _logout() -> ResponseReturnValue:
    logout_user()
    return redirect(url_for("staff.login"), 303)
