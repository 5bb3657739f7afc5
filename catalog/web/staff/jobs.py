"""Staff routes for the start page (the desk) and for a background job's progress and result."""

from flask import Blueprint

from catalog.web.context import reader
from catalog.web.staff.common import jobs, render_page, staff_reader
from catalog.web.staff.imports import MAX_UPLOAD_BYTES

blueprint = Blueprint("jobs", __name__)


@blueprint.get("/")
def desk() -> str:
    recent = [job for job in jobs().recent() if "log" not in job.result or jobs().is_waiting(job)]
    return render_page("desk", status=reader().status(), jobs=recent, limit=MAX_UPLOAD_BYTES)


@blueprint.get("/jobs/<id>")
def job(id: str) -> str:
    found = jobs().get(id)
    if found.task == "add" and found.has_ended:
        undone = [entry.number for entry in staff_reader().imports() if entry.undone]
        is_waiting, sources = jobs().is_waiting(found), [s.name for s in staff_reader().sources()]
        return render_page(
            "upload", job=found, is_waiting=is_waiting, sources=sources, undone=undone
        )
    return render_page("job", job=found)
