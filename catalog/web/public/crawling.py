"""Routes for robots.txt, the XML sitemaps and the OpenSearch description."""

from flask import Blueprint, Response, abort, render_template, request, url_for

from catalog.search.request import FILTERS
from catalog.web.context import reader

blueprint = Blueprint("crawling", __name__)


@blueprint.get("/robots.txt")
def robots() -> Response:
    """Allows topics and records, but not searches and filters, whose URLs are endless."""
    options = *FILTERS, "sort", "zoom", "from"
    with_options = [f"/*{separator}{option}=" for option in options for separator in "?&"]
    disallowed = "/search", "/api/", "/download/", *with_options
    lines = [
        "User-agent: *",
        *(f"Disallow: {request.script_root}{path}" for path in disallowed),
        f"Sitemap: {url_for('.sitemaps', _external=True)}",
    ]
    return Response("\n".join(lines) + "\n", mimetype="text/plain")


@blueprint.get("/sitemap.xml")
def sitemaps() -> Response:
    addresses = [
        url_for(".sitemap", kind=kind, page=page, _external=True)
        for kind, page in reader().sitemap_pages()
    ]
    return _xml("sitemaps.xml", addresses=addresses)


@blueprint.get("/sitemap-<any(topic, record):kind>s-<int(max=999999):page>.xml")
def sitemap(kind: str, page: int) -> Response:
    if not (ids := reader().sitemap_ids(kind, page)):
        abort(404)
    # One URL is built, not ten thousand: they differ only in the id at the end.
    prefix = url_for(f"pages.{kind}", id=ids[0], _external=True).removesuffix(ids[0])
    return _xml("sitemap.xml", stem=prefix, ids=ids)


@blueprint.get("/opensearch.xml")
def opensearch() -> Response:
    name = reader().settings.name
    return _xml("opensearch.xml", "application/opensearchdescription+xml", name=name)


def _xml(template: str, mimetype: str = "application/xml", **context: object) -> Response:
    return Response(render_template(template, **context), mimetype=mimetype)
