"""`create_app`: builds the Flask app, with its templates, static files and security headers.

The views are in `public` and `staff`. They only translate between HTTP and `Catalog` or its
readers.
"""

import os
from functools import cache
from pathlib import Path
from zlib import crc32

from flask import Flask, Response, url_for
from jinja2 import ChoiceLoader, FileSystemLoader, PrefixLoader

from catalog.library import Catalog
from catalog.model.record import FACETS, FIELDS
from catalog.reader import preload_regrouping
from catalog.web import context, errors, formatting, public, regrouping, staff
from catalog.web.advice import for_browser
from catalog.web.base_url import BaseUrlMiddleware

_SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self';"
    " img-src 'self'; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none';"
    " frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_MAX_PUBLIC_BODY = 65_536
_YEAR_SECONDS = 365 * 24 * 3600


def create_app(instance: str | os.PathLike[str] | None = None) -> Flask:
    """Make the WSGI app that serves a catalog. Call it once in each server process.

    It migrates an older store and starts any rebuild that is due, and waits up to ten seconds for
    them. It raises no error for a catalog that cannot be opened: requests get a 503 instead.

    Args:
        instance: The instance folder. By default `$CATALOG_INSTANCE`, else `./instance`.

    Returns:
        The Flask app. A view that takes uploads must raise its `request.max_content_length`, and
        also `config["LARGEST_BODY"]`, the most of a body that `catalog serve` keeps.
    """
    library = Catalog(instance)
    app = Flask(__name__, instance_path=str(library.instance.folder))
    app.config.update(MAX_CONTENT_LENGTH=_MAX_PUBLIC_BODY, LARGEST_BODY=_MAX_PUBLIC_BODY)
    app.wsgi_app = BaseUrlMiddleware(app.wsgi_app, library)  # type: ignore[method-assign]
    _install_templates(app, library.instance.templates)
    _install_assets(app)
    context.install(app, library)
    errors.install(app)
    regrouping.install(app)
    staff.install(app)
    public.install(app)
    app.after_request(_add_security_headers)
    return app


def warm_up(app: Flask) -> None:
    """Load the templates and what searching needs, so that no visitor waits for it."""
    for path in ("/", "/search?q=warm"):
        app.test_client().get(path)
    preload_regrouping()


def _install_templates(app: Flask, overrides: Path) -> None:
    """The owner's templates override the shipped ones, and can extend them as `shipped/NAME`."""
    package = Path(__file__).parents[1]
    # Inside the package once it is installed, and beside it in a checkout.
    parent = package if (package / "templates").is_dir() else package.parent
    shipped = FileSystemLoader(parent / "templates")
    app.jinja_loader = ChoiceLoader(
        [FileSystemLoader(overrides), shipped, PrefixLoader({"shipped": shipped})]
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(formatting.FILTERS, for_browser=for_browser)
    app.jinja_env.globals.update(
        record_fields=FIELDS,
        facets=FACETS,
        facet_labels=formatting.FACET_LABELS,
        sort_labels=formatting.SORT_LABELS,
        sort_fields=formatting.SORT_FIELDS,
    )


def _install_assets(app: Flask) -> None:
    """A static file's URL changes with its content, so browsers can keep it."""
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = _YEAR_SECONDS

    @app.template_global()
    def asset(name: str) -> str:
        return url_for("static", filename=name, v=_fingerprint(name))


@cache
def _fingerprint(name: str) -> str:
    return f"{crc32((Path(__file__).with_name('static') / name).read_bytes()):x}"


def _add_security_headers(response: Response) -> Response:
    """A view may have set a policy of its own."""
    for name, value in _SECURITY_HEADERS.items():
        response.headers.setdefault(name, value)
    return response
