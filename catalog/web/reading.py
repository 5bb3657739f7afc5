"""Gives each request one view of the catalog, from its first use to its last."""

from contextlib import AbstractContextManager, ExitStack, suppress
from typing import cast

from flask import Flask, current_app, g, request

from catalog.errors import CatalogError
from catalog.library import Catalog
from catalog.reader import Reader
from catalog.settings import Settings, SettingsFile
from catalog.web.readers import Readers
from catalog.web.store_reader import RebuildingError

_GRACE_SECONDS = 0.5
_GRACE_SECONDS_AT_START = 10


def install(app: Flask, catalog: Catalog, settings: SettingsFile) -> None:
    app.extensions["catalog"] = catalog
    readers = app.extensions["readers"] = Readers(catalog.instance, settings)
    app.config["REBUILD_GRACE"] = _GRACE_SECONDS
    # Requests report a catalog that cannot be opened, and it may be mended while the app runs.
    with suppress(CatalogError, RebuildingError), readers.reading(_GRACE_SECONDS_AT_START):
        pass
    app.before_request(lambda: _check_if_unrouted(settings))
    app.teardown_request(_release)
    app.context_processor(lambda: {"site": _site(settings)})


def library() -> Catalog:
    """For its folders. Reading through it could wait for the writer, so views use `reader`."""
    return cast(Catalog, current_app.extensions["catalog"])


def reader() -> Reader:
    if "reader" not in g:
        g.held = ExitStack()
        g.reader = g.held.enter_context(new_reader())
    return cast(Reader, g.reader)


def new_reader() -> AbstractContextManager[Reader]:
    """A view that may outlive the request."""
    readers: Readers = current_app.extensions["readers"]
    return readers.reading(current_app.config["REBUILD_GRACE"])


def _check_if_unrouted(settings: SettingsFile) -> None:
    """Faulty settings may hide the site's prefix, and then "not found" would hide the fault."""
    if not request.endpoint:
        settings.current()


def _release(error: BaseException | None) -> None:
    g.pop("reader", None)
    g.pop("held", ExitStack()).close()


def _site(settings: SettingsFile) -> Settings:
    """An error page must render even if the catalog or its settings cannot be read."""
    try:
        return reader().settings if "reader" in g else settings.current()
    except CatalogError:
        return Settings()
