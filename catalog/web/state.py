"""A search as a URL spells it. Every link on a page is this state with one thing changed."""

from dataclasses import dataclass, replace
from typing import Any

from flask import request, url_for

from catalog.errors import QueryError
from catalog.search.request import FILTERS, Request

PAGE_SIZE = 20
MAX_PAGE = 500
MAX_LIMIT = 1000


@dataclass(frozen=True)
class State:
    q: str = ""
    topic: str | None = None
    any: bool = False
    scan: float | None = None
    filters: tuple[tuple[str, str], ...] = ()
    page: int = 1

    @staticmethod
    def from_url() -> "State":
        args = request.args
        try:
            scan = float(args["scan"]) if args.get("scan") else None
        except ValueError:
            raise QueryError("scan must be a number, such as 0.1.") from None
        return State(
            q=args.get("q", "").strip(),
            topic=args.get("topic") or None,
            any=args.get("any", "").lower() in ("1", "true", "on", "yes"),
            scan=scan,
            filters=tuple(sorted({(f, v) for f in FILTERS for v in args.getlist(f) if v})),
            page=whole_number("page", 1, 1, MAX_PAGE),
        )

    def request(self, limit: int = PAGE_SIZE) -> Request:
        offset = (self.page - 1) * limit
        return Request(self.q, limit, offset, self.topic, self.any, self.scan, self.filters)

    def last_page(self, total: int) -> int:
        return min(MAX_PAGE, max(1, -(-total // PAGE_SIZE)))

    def url(self, **changes: Any) -> str:
        """Any change but of page goes back to the first. One state has one URL."""
        state = replace(replace(self, page=1), **changes)
        args: dict[str, Any] = {
            "q": state.q or None,
            "any": 1 if state.any and state.q else None,
            "scan": state.scan if state.q else None,
            **{facet: [v for f, v in state.filters if f == facet] for facet in FILTERS},
            "page": state.page if state.page > 1 else None,
        }
        if state.topic and not state.q:
            return url_for("pages.topic", id=state.topic, **args)
        return url_for("pages.search", topic=state.topic, **args)

    def toggled(self, facet: str, value: str) -> str:
        """The URL with this filter added, or taken away if it is there."""
        return self.url(filters=tuple(sorted(set(self.filters) ^ {(facet, value)})))


def whole_number(name: str, default: int, low: int, high: int) -> int:
    given = request.args.get(name) or str(default)
    if not (given.isdecimal() and len(given) < 10 and low <= int(given) <= high):
        raise QueryError(f"{name} must be a whole number from {low} to {high}.")
    return int(given)
