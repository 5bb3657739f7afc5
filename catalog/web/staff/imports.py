"""Staff routes to upload files, approve or discard an import's plan, and undo an import."""

import re
import shutil
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from catalog.admin.jobs import Job
from catalog.errors import CatalogError, NotFoundError
from catalog.model.reports import Import
from catalog.web.staff.common import (
    Paged,
    flash_and_redirect,
    jobs,
    render_page,
    staff_reader,
    start_job,
)

MAX_UPLOAD_BYTES = 200_000_000

blueprint = Blueprint("imports", __name__)


@blueprint.get("/imports/")
def overview() -> str:
    log = Paged.of(staff_reader().imports()[::-1])
    return render_page("imports", sources=staff_reader().sources(), log=log)


@blueprint.post("/upload")
def upload() -> ResponseReturnValue:
    files = [file for file in request.files.getlist("files") if file.filename]
    if not files:
        raise CatalogError("Choose one or more files to upload.")
    options, id, names = _options(), jobs().new(), []
    for number, file in enumerate(files):
        # The name tells the format and the source, so it is kept, in a folder of its own.
        names.append(f"{number}/{_safe_name(file.filename or '')}")
        (path := jobs().uploads(id) / names[-1]).parent.mkdir()
        file.save(path)
    title = f"Import {names[0].partition('/')[2]}" + (
        f" and {len(names) - 1} more" if names[1:] else ""
    )
    return start_job(id, title, "add", files=names, options=options, approved=None)


@blueprint.post("/uploads/<id>/plan")
def plan(id: str) -> ResponseReturnValue:
    """Plan an upload again, with other options."""
    return _resubmit(jobs().get(id), _options(), approved=None)


@blueprint.post("/uploads/<id>/approve")
def approve(id: str) -> ResponseReturnValue:
    job = jobs().get(id)
    if "log" not in job.result:
        raise CatalogError("This upload has no plan to approve.")
    options = job.arguments["options"] | {"force": "force" in request.form}
    return _resubmit(job, options, approved=job.result["log"])


@blueprint.post("/uploads/<id>/discard")
def discard(id: str) -> ResponseReturnValue:
    shutil.rmtree(jobs().uploads(_require_waiting(jobs().get(id)).id))
    return flash_and_redirect("The upload was discarded. Nothing was changed.", "staff.jobs.desk")


@blueprint.get("/imports/<int:number>/undo")
def confirm_undo(number: int) -> str:
    return render_page("undo_import", entry=_undoable_import(number))


@blueprint.post("/imports/<int:number>/undo")
def undo(number: int) -> ResponseReturnValue:
    _undoable_import(number)
    return start_job(
        jobs().new(), f"Undo import {number}", "undo", number=number, force="force" in request.form
    )


def _undoable_import(number: int) -> Import:
    for entry in staff_reader().imports():
        if entry.number == number and not entry.undone:
            return entry
    raise NotFoundError(f"There is no import {number} to undo.")


def _require_waiting(job: Job) -> Job:
    if not jobs().is_waiting(job):
        raise CatalogError(
            "This upload is no longer waiting. The Desk page lists what became of it."
        )
    return job


def _resubmit(job: Job, options: dict[str, Any], approved: str | None) -> ResponseReturnValue:
    """A new job takes over the files, so that no plan can be carried out twice."""
    id = jobs().new(uploads_from=_require_waiting(job).id)
    files = job.arguments["files"]
    return start_job(id, job.title, "add", files=files, options=options, approved=approved)


def _options() -> dict[str, Any]:
    """The form's options for `Catalog.add`. Columns come in lines such as `Werk=title`."""
    form = request.form
    pairs = [line.rpartition("=") for line in form.get("columns", "").splitlines() if line.strip()]
    if not all(column.strip() and field.strip() for column, _, field in pairs):
        raise CatalogError("Each line of Columns is a column and its field, as in Werk=title.")
    return {
        "source": form.get("source", "").strip() or None,
        "new_source": "new_source" in form,
        "sync": "sync" in form,
        "encoding": form.get("encoding", "").strip() or None,
        "columns": {column.strip(): field.strip() for column, _, field in pairs},
    }


def _safe_name(given: str) -> str:
    """Werkzeug's `secure_filename` would drop every letter beyond ASCII."""
    return re.sub(r"[^\w .()-]", "_", given)[-60:].strip(". ") or "upload"
