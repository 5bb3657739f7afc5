"""What crawlers and browsers ask for: robots.txt, sitemaps and the OpenSearch description."""

from flask import Blueprint, Response, abort, render_template, request, url_for

from catalog.search.request import FILTERS
from catalog.search.sitemap import SITEMAPS
from catalog.web.reading import reader

blueprint = Blueprint("crawling", __name__)


@blueprint.get("/robots.txt")
def robots() -> Response:
    """Topics and records are for crawlers. Searches and filters, which have no end, are not."""
    options = *FILTERS, "sort", "zoom", "from"
    with_options = [f"/*{mark}{option}=" for option in options for mark in "?&"]
    closed = "/search", "/api/", "/download/", *with_options
    lines = [
        "User-agent: *",
        *(f"Disallow: {request.script_root}{path}" for path in closed),
        f"Sitemap: {url_for('.sitemaps', _external=True)}",
    ]
    return Response("\n".join(lines) + "\n", mimetype="text/plain")


@blueprint.get("/sitemap.xml")
def sitemaps() -> Response:
    addresses = [
        url_for(".sitemap", kind=kind, sheet=sheet, _external=True)
        for kind, inventory in SITEMAPS.items()
        for sheet in inventory.sheets(reader().snapshot)
    ]
    return _xml("sitemaps.xml", addresses=addresses)


@blueprint.get("/sitemap-<any(topic, record):kind>s-<int(max=999999):sheet>.xml")
def sitemap(kind: str, sheet: int) -> Response:
    if not (ids := SITEMAPS[kind].sheet(reader().snapshot, sheet)):
        abort(404)
    # One URL is built, not ten thousand: they differ only in the id at the end.
    stem = url_for(f"pages.{kind}", id=ids[0], _external=True).removesuffix(ids[0])
    return _xml("sitemap.xml", stem=stem, ids=ids)


@blueprint.get("/opensearch.xml")
def opensearch() -> Response:
    name = reader().settings.name
    return _xml("opensearch.xml", "application/opensearchdescription+xml", name=name)


def _xml(template: str, mimetype: str = "application/xml", **context: object) -> Response:
    return Response(render_template(template, **context), mimetype=mimetype)
