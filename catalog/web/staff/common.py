"""Helpers for the staff views: paging, rendering, redirecting, making changes and starting jobs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from catalog.admin.jobs import Jobs
from catalog.errors import CatalogError
from catalog.library import Catalog
from catalog.staff_reader import StaffReader
from catalog.web.context import library, reader
from catalog.web.search_state import int_parameter

T = TypeVar("T")

PAGE_SIZE = 50
_LOCK_TIMEOUT = 3


@dataclass(frozen=True)
class Paged(Generic[T]):
    """One page of a list."""

    items: Sequence[T]
    number: int
    total: int

    @staticmethod
    def of(items: Sequence[T]) -> "Paged[T]":
        """The page that the request asks for."""
        first = (page_number() - 1) * PAGE_SIZE
        return Paged(items[first : first + PAGE_SIZE], page_number(), len(items))

    @property
    def last(self) -> int:
        return max(1, -(-self.total // PAGE_SIZE))


def page_number() -> int:
    return int_parameter("page", 1, 1, 10**6)


def staff_reader() -> StaffReader:
    return reader().for_staff()


def render_page(name: str, **context: Any) -> str:
    return render_template(f"staff/{name}.html", **context)


@contextmanager
def writable_catalog() -> Iterator[Catalog]:
    """A `Catalog` whose changes time out while a job is writing, so as not to block the thread."""
    with Catalog(library().instance.folder, timeout=_LOCK_TIMEOUT) as catalog:
        yield catalog


def flash_and_redirect(message: str, endpoint: str, **values: Any) -> ResponseReturnValue:
    flash(message)
    return redirect(url_for(endpoint, **values), 303)


def jobs() -> Jobs:
    return Jobs(library().instance)


def start_job(job: str, title: str, task: str, /, **arguments: object) -> ResponseReturnValue:
    jobs().start(job, title, task, **arguments)
    return redirect(url_for("staff.jobs.job", id=job), 303)


def form_number(name: str) -> int | None:
    """The whole number in a form's field, or None if that is blank."""
    text = request.form.get(name, "").strip()
    try:
        return int(text) if text else None
    except ValueError:
        raise CatalogError(f"{name} must be a whole number, not {text[:30]!r}.") from None
