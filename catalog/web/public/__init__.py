"""Registers the blueprints of the routes that need no login."""

from flask import Flask

from catalog.web.public import api, branding, crawling, downloads, headings, pages


def install(app: Flask) -> None:
    for part in (pages, headings, api, downloads, crawling, branding):
        app.register_blueprint(part.blueprint)
