"""The first page, and watching a job."""

from flask import Blueprint

from catalog.web.reading import reader
from catalog.web.staff.common import jobs, page, staff_reader
from catalog.web.staff.imports import LARGEST_UPLOAD

blueprint = Blueprint("jobs", __name__)


@blueprint.get("/")
def desk() -> str:
    recent = [job for job in jobs().recent() if "log" not in job.result or jobs().is_waiting(job)]
    return page("desk", status=reader().status(), jobs=recent, limit=LARGEST_UPLOAD)


@blueprint.get("/jobs/<id>")
def job(id: str) -> str:
    found = jobs().get(id)
    if found.task == "add" and found.has_ended:
        undone = [entry.number for entry in staff_reader().imports() if entry.undone]
        is_waiting, sources = jobs().is_waiting(found), [s.name for s in staff_reader().sources()]
        return page("upload", job=found, is_waiting=is_waiting, sources=sources, undone=undone)
    return page("job", job=found)
