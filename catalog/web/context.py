"""Gives views the app's `Catalog`, and one `Reader` that lasts until their request ends."""

from contextlib import AbstractContextManager, ExitStack, suppress
from typing import cast

from flask import Flask, current_app, g, request

from catalog.errors import CatalogError, RebuildingError
from catalog.library import Catalog
from catalog.reader import Reader
from catalog.settings import Settings

_GRACE_SECONDS = 0.5
_GRACE_SECONDS_AT_START = 10


def install(app: Flask, catalog: Catalog) -> None:
    """`config["REBUILD_GRACE"]` is how many seconds a request may wait for a rebuild."""
    app.extensions["catalog"] = catalog
    app.config["REBUILD_GRACE"] = _GRACE_SECONDS
    # Requests report a catalog that cannot be opened, and it may be repaired while the app runs.
    with suppress(CatalogError, RebuildingError), catalog.reading(max_wait=_GRACE_SECONDS_AT_START):
        pass
    app.before_request(_check_settings_if_unrouted)
    app.teardown_request(_close_reader)
    app.context_processor(lambda: {"site": _site_settings(catalog)})


def library() -> Catalog:
    """Reading records through it could wait for the write lock, so views use `reader` for that."""
    return cast(Catalog, current_app.extensions["catalog"])


def reader() -> Reader:
    """The request's reader, which is opened on first use."""
    if "reader" not in g:
        g.reader_stack = ExitStack()
        g.reader = g.reader_stack.enter_context(new_reader())
    return cast(Reader, g.reader)


def new_reader() -> AbstractContextManager[Reader]:
    """A reader that may outlive the request."""
    return library().reading(max_wait=current_app.config["REBUILD_GRACE"])


def _check_settings_if_unrouted() -> None:
    """Invalid settings may hide the site's prefix, and a 404 would then hide the real fault."""
    if not request.endpoint:
        library().settings()


def _close_reader(error: BaseException | None) -> None:
    g.pop("reader", None)
    g.pop("reader_stack", ExitStack()).close()


def _site_settings(catalog: Catalog) -> Settings:
    """An error page must render even if the catalog or its settings cannot be read."""
    try:
        return reader().settings if "reader" in g else catalog.settings()
    except CatalogError:
        return Settings()
