"""The first page, uploads, and watching a job."""

import re

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from catalog.errors import CatalogError
from catalog.web.reading import reader
from catalog.web.staff.common import jobs, page, start

LARGEST_UPLOAD = 200_000_000

blueprint = Blueprint("jobs", __name__)


@blueprint.get("/")
def desk() -> str:
    return page("desk", status=reader().status(), jobs=jobs().recent(), limit=LARGEST_UPLOAD)


@blueprint.post("/upload")
def upload() -> ResponseReturnValue:
    files = [file for file in request.files.getlist("files") if file.filename]
    if not files:
        raise CatalogError("Choose one or more files to upload.")
    columns = _columns(request.form.get("columns", ""))
    id, paths = jobs().new(), []
    for number, file in enumerate(files):
        # The name tells the format and the source, so it is kept, in a folder of its own.
        paths.append(path := jobs().uploads(id) / str(number) / _safe_name(file.filename or ""))
        path.parent.mkdir()
        file.save(path)
    title = f"Import {paths[0].name}" + (f" and {len(paths) - 1} more" if paths[1:] else "")
    source = request.form.get("source", "").strip() or None
    return start(id, title, "add", paths=list(map(str, paths)), source=source, columns=columns)


@blueprint.get("/jobs/<id>")
def job(id: str) -> str:
    return page("job", job=jobs().get(id))


def _columns(typed: str) -> dict[str, str]:
    """From lines such as `Werk=title`."""
    pairs = (line.rpartition("=") for line in typed.splitlines() if line.strip())
    return {column.strip(): field.strip() for column, _, field in pairs}


def _safe_name(given: str) -> str:
    """Werkzeug's `secure_filename` would drop every letter beyond ASCII."""
    return re.sub(r"[^\w .()-]", "_", given)[-60:].strip(". ") or "upload"
