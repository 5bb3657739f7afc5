"""The Flask app. Views only translate; the logic is behind `Catalog`."""

import os
from pathlib import Path

from flask import Flask, Response
from jinja2 import ChoiceLoader, FileSystemLoader

from catalog.library import Catalog
from catalog.web import api, downloads, errors, formatting, pages, reading

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self';"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def create_app(instance: str | os.PathLike[str] | None = None) -> Flask:
    """A WSGI app for the catalog in this instance folder."""
    library = Catalog(instance)
    app = Flask(__name__, instance_path=str(library.instance.folder))
    folders = library.instance.templates, _shipped_templates()
    app.jinja_loader = ChoiceLoader([FileSystemLoader(folder) for folder in folders])
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(formatting.FILTERS)
    reading.install(app, library)
    errors.install(app)
    app.register_blueprint(pages.blueprint)
    app.register_blueprint(api.blueprint)
    app.register_blueprint(downloads.blueprint)
    app.after_request(_secured)
    return app


def _shipped_templates() -> Path:
    """Inside the package once it is installed, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return (
        package / "templates" if (package / "templates").is_dir() else package.parent / "templates"
    )


def _secured(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
