"""The `search` and `show` commands: print search results, or one whole record."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from catalog.cli.options import (
    instance_option,
    json_option,
    open_catalog,
)
from catalog.cli.output import counted, echo, echo_json
from catalog.errors import QueryError

if TYPE_CHECKING:
    from catalog.search.results import Group, Hit, Results

_HITS_PER_GROUP = 3


# Unknown options are words of the query, so that `-peace` needs no quotes.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@click.option("--limit", type=int, default=10, metavar="N", help="Records to show.")
@click.option("--offset", type=int, default=0, metavar="N", help="Records to skip.")
@click.option("--topic", metavar="ID", help="Search inside this topic.")
@click.option("--any", "any_word", is_flag=True, help="Match any of the words, not all.")
@click.option("--scan", type=float, metavar="F", help="Score only the best topics: 0.1 is a tenth.")
@click.option("--sort", default="relevance", help="relevance, year, oldest, title or author.")
@click.option(
    "--filter", "pairs", multiple=True, metavar="FACET=VALUE", help="Such as year=1850-1899."
)
@click.option("--regroup", is_flag=True, help="Sort the results into fresh topics.")
@json_option
@instance_option
def search(
    words: tuple[str, ...],
    limit: int,
    offset: int,
    topic: str | None,
    any_word: bool,
    scan: float | None,
    sort: str,
    pairs: tuple[str, ...],
    regroup: bool,
    as_json: bool,
) -> None:
    """Find the best topics, and then the best records."""
    from catalog.search.request import Request

    if mistyped := [word for word in words if word.startswith("--") and " " not in word]:
        raise QueryError(f"search has no option {mistyped[0]}.")
    if not all("=" in pair for pair in pairs):
        raise QueryError("--filter takes a facet and a value, as in language=fr.")
    filters = tuple((facet, value) for facet, _, value in (pair.partition("=") for pair in pairs))
    request = Request(" ".join(words), limit, offset, topic, any_word, scan, filters, sort)
    with open_catalog() as library, library.reading() as reader:
        if regroup:
            _show_groups(reader.regroup(request), as_json)
        else:
            _show_results(reader.search(request), as_json)


@click.command("show")
@click.argument("id")
@json_option
@instance_option
def show_record(id: str, as_json: bool) -> None:
    """Show a whole record, where it is filed and why, and records like it."""
    from catalog.model.record import opening

    with open_catalog() as library:
        record = library.record(id)
        placements, similar = library.placements(id), library.similar(id)
    if as_json:
        related = {
            "placements": list(map(asdict, placements)),
            "similar": list(map(asdict, similar)),
        }
        echo_json(asdict(record) | related)
        return
    fields = asdict(record) | {"text": opening(record.text, 500), "original": "", "columns": ""}
    for name, value in [*fields.items(), *record.columns.items()]:
        if value:
            echo(f"{name:<12} {'; '.join(value) if isinstance(value, tuple) else value}")
    for placement in placements:
        echo(f"\nFiled under {' > '.join(topic.label for topic in placement.trail)}")
        if placement.words:
            echo(f"for its words {', '.join(placement.words)}")
    _show_hits("\nSimilar records", similar)


def _show_results(results: "Results", as_json: bool) -> None:
    if as_json:
        echo_json(results.as_json())
        return
    if results.did_you_mean:
        echo(f"Did you mean: {results.did_you_mean}\n")
    if results.topics:
        echo("Topics")
        for found in results.topics:
            echo(f"{found.id:>9} {found.count:>7,}  {' > '.join([*found.path, found.label])}")
        echo()
    partly = f" among the {results.scanned:,} of the best topics, out of {results.in_scope:,}"
    echo(counted(results.total, "record") + (partly if results.scanned < results.in_scope else ""))
    _show_hits(None, results.hits)
    _show_hits("\nNear misses, with only some of the words", results.near_misses)


def _show_groups(groups: Sequence["Group"], as_json: bool) -> None:
    if as_json:
        echo_json([group.as_json() for group in groups])
        return
    for group in groups:
        _show_hits(f"{group.label} ({len(group.hits):,})", group.hits[:_HITS_PER_GROUP])
    if not groups:
        echo("0 records")


def _show_hits(heading: str | None, hits: Sequence["Hit"]) -> None:
    if heading and hits:
        echo(heading)
    for hit in hits:
        echo(f"{hit.id:>9} {hit.score:>7.2f}  {hit.title}")
