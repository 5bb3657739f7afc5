"""The A to Z lists of authors and subjects."""

from flask import Blueprint, Flask, current_app, render_template, request

from catalog.search.alphabet import FILING_KEYS, Alphabet
from catalog.web.reading import reader
from catalog.web.state import State

PAGE_SIZE = 90
_LONGEST_START = 500

blueprint = Blueprint("headings", __name__)


def install(app: Flask) -> None:
    app.extensions["alphabets"] = {facet: Alphabet(facet) for facet in FILING_KEYS}
    app.register_blueprint(blueprint)


@blueprint.get("/<any(author, subject):facet>s")
def headings(facet: str) -> str:
    alphabet: Alphabet = current_app.extensions["alphabets"][facet]
    start = request.args.get("from", "a")[:_LONGEST_START]
    page = alphabet.page(reader().snapshot.index, start, PAGE_SIZE)
    return render_template("headings.html", facet=facet, page=page, state=State())
