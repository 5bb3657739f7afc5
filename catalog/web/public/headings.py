"""Routes for /authors and /subjects, the A to Z lists of headings."""

from flask import Blueprint, render_template, request

from catalog.web.context import reader
from catalog.web.search_state import SearchState

PAGE_SIZE = 90
_MAX_START_LENGTH = 500

blueprint = Blueprint("headings", __name__)


@blueprint.get("/<any(author, subject):facet>s")
def headings(facet: str) -> str:
    start = request.args.get("from", "a")[:_MAX_START_LENGTH]
    page = reader().headings(facet, start, PAGE_SIZE)
    return render_template("headings.html", facet=facet, page=page, state=SearchState())
