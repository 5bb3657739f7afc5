"""Gives each request one view of the catalog, from its first use to its last."""

from contextlib import ExitStack
from typing import cast

from flask import Flask, current_app, g, request

from catalog.errors import CatalogError
from catalog.library import Catalog
from catalog.reader import Reader
from catalog.settings import Settings, SettingsFile


def install(app: Flask, catalog: Catalog, settings: SettingsFile) -> None:
    app.extensions["catalog"] = catalog
    app.before_request(lambda: _check_if_unrouted(settings))
    app.teardown_request(_release)
    app.context_processor(lambda: {"site": _site(settings)})


def library() -> Catalog:
    return cast(Catalog, current_app.extensions["catalog"])


def reader() -> Reader:
    if "reader" not in g:
        g.held = ExitStack()
        g.reader = g.held.enter_context(library().reading())
    return cast(Reader, g.reader)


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
