"""`SearchState`: parses a search's URL parameters, and builds the links that change one of them."""

from dataclasses import dataclass, replace
from typing import Any

from flask import request, url_for

from catalog.errors import QueryError
from catalog.search.request import FILTERS, Request

PAGE_SIZE = 20
MAX_PAGE = 500
MAX_LIMIT = 1000
VIEWS = ("list", "topics", "regrouped")


@dataclass(frozen=True)
class SearchState:
    q: str = ""
    topic: str | None = None
    any: bool = False
    scan: float | None = None
    filters: tuple[tuple[str, str], ...] = ()
    sort: str = "relevance"
    view: str = "list"
    page: int = 1

    @staticmethod
    def from_url() -> "SearchState":
        args = request.args
        try:
            scan = float(args["scan"]) if args.get("scan") else None
        except ValueError:
            raise QueryError("scan must be a number, such as 0.1.") from None
        if (view := args.get("view") or "list") not in VIEWS:
            raise QueryError(f"view must be one of {', '.join(VIEWS)}.")
        filters = {(facet, value) for facet in FILTERS for value in args.getlist(facet) if value}
        # The form for a range of years has two boxes.
        if (years := f"{args.get('since', '').strip()}-{args.get('until', '').strip()}") != "-":
            filters.add(("year", years))
        query = args.get("q", "").strip()
        return SearchState(
            q=query,
            topic=args.get("topic") or None,
            any=args.get("any", "").lower() in ("1", "true", "on", "yes"),
            scan=scan,
            filters=tuple(sorted(filters)),
            sort=args.get("sort") or "relevance",
            view=view if query else "list",
            page=int_parameter("page", 1, 1, MAX_PAGE),
        )

    def request(self, limit: int = PAGE_SIZE) -> Request:
        offset = (self.page - 1) * limit
        return Request(
            self.q, limit, offset, self.topic, self.any, self.scan, self.filters, self.sort
        )

    def last_page(self, total: int) -> int:
        return min(MAX_PAGE, max(1, -(-total // PAGE_SIZE)))

    def arguments(self) -> dict[str, Any]:
        """The URL parameters that are not defaults, in a fixed order, so a state has one URL."""
        filtered = dict(self.filters)
        arguments = {
            "q": self.q,
            "topic": self.topic,
            "any": int(self.any) if self.q else None,
            "scan": self.scan if self.q else None,
            **{
                facet: [v for f, v in self.filters if f == facet]
                for facet in FILTERS
                if facet in filtered
            },
            "sort": self.sort if self.sort != "relevance" else None,
            "view": self.view if self.view != "list" else None,
            "page": self.page if self.page > 1 else None,
        }
        return {name: value for name, value in arguments.items() if value}

    def url(self, page: int = 1, **changes: Any) -> str:
        """The URL of this search with some changes. It leads to page 1 unless `page` is given."""
        arguments = replace(self, page=page, **changes).arguments()
        if "topic" in arguments and "q" not in arguments:
            return url_for("pages.topic", id=arguments.pop("topic"), **arguments)
        return url_for("pages.search", **arguments)

    def toggled(self, facet: str, value: str) -> str:
        """The URL with this filter switched on or off. A year filter replaces any other."""
        filters = set(self.filters) ^ {(facet, value)}
        if facet == "year":
            filters = {pair for pair in filters if pair[0] != "year" or pair[1] == value}
        return self.url(filters=tuple(sorted(filters)))

    def download(self, format: str) -> str:
        return url_for(
            "downloads.search", format=format, **replace(self, page=1, view="list").arguments()
        )


def int_parameter(name: str, default: int, low: int, high: int) -> int:
    """A URL parameter's value, which must be a whole number from `low` to `high`."""
    given = request.args.get(name) or str(default)
    if not (given.isdecimal() and len(given) < 10 and low <= int(given) <= high):
        raise QueryError(f"{name} must be a whole number from {low} to {high}.")
    return int(given)
