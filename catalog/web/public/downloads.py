"""Routes under /download: public exports of a record, topic or search, and document files."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from flask import Blueprint, Response, send_file

from catalog.errors import NotFoundError, QueryError
from catalog.exports import FORMATS
from catalog.exports.selection import ExportSelection
from catalog.reader import Reader
from catalog.web import context
from catalog.web.search_state import SearchState

MAX_RECORDS = 10_000
_PIECES_AT_ONCE = 200

blueprint = Blueprint("downloads", __name__, url_prefix="/download")


@blueprint.get("/records/<id>.<format>")
def record(id: str, format: str) -> Response:
    return _download(id, format, lambda reader: reader.select_one(id, public=True))


@blueprint.get("/topics/<id>.<format>")
def topic(id: str, format: str) -> Response:
    return _download_matches(id, format, replace(SearchState.from_url(), topic=id, q=""))


@blueprint.get("/search.<format>")
def search(format: str) -> Response:
    return _download_matches("search", format, SearchState.from_url())


@blueprint.get("/files/<id>")
def document(id: str) -> Response:
    """Always an attachment, so that an imported HTML file is never a page of this site."""
    if not (path := document_file(id)):
        raise NotFoundError("This record has no file to download.")
    # A document's source id is its file's name.
    name = context.reader().record(id).source_id or f"{id}{path.suffix}"
    return send_file(path, "application/octet-stream", True, download_name=name, max_age=0)


def document_file(id: str) -> Path | None:
    """The record's file, if it has one and the owner offers it."""
    return context.reader().document_file(id, context.library().instance.folder)


def _download_matches(name: str, format: str, state: SearchState) -> Response:
    request = state.request()

    def select(reader: Reader) -> ExportSelection:
        if (total := reader.count(request)) > MAX_RECORDS:
            raise QueryError(
                f"A download can have at most {MAX_RECORDS:,} records, and this one has {total:,}."
                " Narrow the search, or choose a subtopic."
            )
        return reader.select(request, public=True)

    return _download(name, format, select)


def _download(name: str, format: str, select: Callable[[Reader], ExportSelection]) -> Response:
    """The stream outlives the request, so it opens a reader of its own."""
    if format not in FORMATS:
        raise NotFoundError(f"A download is in one of these formats: {', '.join(FORMATS)}.")
    chosen = FORMATS[format]

    def pieces() -> Iterator[str]:
        with context.new_reader() as reader:
            selection = select(reader)
            yield ""
            # The server wakes its loop for each piece, which costs more than writing a record.
            written = iter(chosen.write(selection))
            while batch := list(islice(written, _PIECES_AT_ONCE)):
                yield "".join(batch)

    stream = pieces()
    next(stream)  # An error must come out now, while it can still be a page.
    response = Response(stream, content_type=f"{chosen.media_type}; charset=utf-8")
    response.headers.set("Content-Disposition", "attachment", filename=f"{name}.{chosen.suffix}")
    response.headers["X-Robots-Tag"] = "noindex"
    return response
