"""The Flask app. Its views are in `public` and `staff`, and the other modules serve them.

Views only translate; the logic is behind `Catalog`.
"""

import os
from functools import cache
from pathlib import Path
from zlib import crc32

from flask import Flask, Response, url_for
from jinja2 import ChoiceLoader, FileSystemLoader, PrefixLoader

from catalog.library import Catalog
from catalog.model.record import FACETS, FIELDS
from catalog.settings import SettingsFile
from catalog.web import errors, formatting, public, reading, regrouping, staff
from catalog.web.advice import for_browser
from catalog.web.mounting import Mounted

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self';"
    " img-src 'self'; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none';"
    " frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_SMALL_BODY = 65_536
_A_YEAR = 365 * 24 * 3600


def create_app(instance: str | os.PathLike[str] | None = None) -> Flask:
    """A WSGI app for the catalog in this instance folder.

    A view that takes uploads raises its own `request.max_content_length`, and with it
    `config["LARGEST_BODY"]`, which is the most that `catalog serve` will keep.
    """
    library = Catalog(instance)
    settings = SettingsFile(library.instance.settings)
    app = Flask(__name__, instance_path=str(library.instance.folder))
    app.config.update(MAX_CONTENT_LENGTH=_SMALL_BODY, LARGEST_BODY=_SMALL_BODY)
    app.wsgi_app = Mounted(app.wsgi_app, settings)  # type: ignore[method-assign]
    _install_templates(app, library.instance.templates)
    _install_assets(app)
    reading.install(app, library, settings)
    errors.install(app)
    regrouping.install(app)
    staff.install(app)
    public.install(app)
    app.after_request(_secured)
    return app


def warm_up(app: Flask) -> None:
    """Load the templates and what searching needs, so that no visitor waits for it."""
    for path in ("/", "/search?q=warm"):
        app.test_client().get(path)
    regrouping.warm_up()


def _install_templates(app: Flask, own: Path) -> None:
    """The owner's come first. Theirs can extend ours, as `shipped/base.html`."""
    package = Path(__file__).parents[1]
    # Inside the package once it is installed, and beside it in a checkout.
    home = package if (package / "templates").is_dir() else package.parent
    shipped = FileSystemLoader(home / "templates")
    app.jinja_loader = ChoiceLoader(
        [FileSystemLoader(own), shipped, PrefixLoader({"shipped": shipped})]
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(formatting.FILTERS, for_browser=for_browser)
    app.jinja_env.globals.update(
        record_fields=FIELDS,
        facets=FACETS,
        sort_labels=formatting.SORT_LABELS,
        sort_fields=formatting.SORT_FIELDS,
    )


def _install_assets(app: Flask) -> None:
    """A static file's URL changes with its content, so browsers can keep it."""
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = _A_YEAR

    @app.template_global()
    def asset(name: str) -> str:
        return url_for("static", filename=name, v=_fingerprint(name))


@cache
def _fingerprint(name: str) -> str:
    return f"{crc32((Path(__file__).with_name('static') / name).read_bytes()):x}"


def _secured(response: Response) -> Response:
    """A view may have set a policy of its own."""
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response
