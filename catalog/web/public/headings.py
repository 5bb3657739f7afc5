"""The A to Z lists of authors and subjects."""

from flask import Blueprint, render_template, request

from catalog.search.heading_browse import browse_headings
from catalog.web.reading import reader
from catalog.web.state import State

PAGE_SIZE = 90
_LONGEST_START = 500

blueprint = Blueprint("headings", __name__)


@blueprint.get("/<any(author, subject):facet>s")
def headings(facet: str) -> str:
    start = request.args.get("from", "a")[:_LONGEST_START]
    page = browse_headings(reader().snapshot.index, facet, start, PAGE_SIZE)
    return render_template("headings.html", facet=facet, page=page, state=State())
