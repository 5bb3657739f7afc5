"""The search command."""

import click

from catalog.cli.common import counted, instance_option, json_option, open_catalog, show, show_json


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=int, default=10, metavar="N", help="Records to show.")
@click.option("--offset", type=int, default=0, metavar="N", help="Records to skip.")
@click.option("--topic", metavar="ID", help="Search inside this topic.")
@click.option("--any", "any_word", is_flag=True, help="Match any of the words, not all.")
@click.option("--scan", type=float, metavar="F", help="Score only the best topics: 0.1 is a tenth.")
@json_option
@instance_option
def search(
    query: tuple[str, ...],
    limit: int,
    offset: int,
    topic: str | None,
    any_word: bool,
    scan: float | None,
    as_json: bool,
) -> None:
    """Find the best topics, and then the best records."""
    with open_catalog() as library:
        results = library.search(
            " ".join(query), limit, offset=offset, topic=topic, any=any_word, scan=scan
        )
    if as_json:
        show_json(results.as_json())
        return
    if results.topics:
        show("Topics")
        for found in results.topics:
            show(f"{found.id:>9} {found.count:>7,}  {' > '.join([*found.path, found.label])}")
        show()
    partly = f" among the {results.scanned:,} of the best topics, out of {results.in_scope:,}"
    show(counted(results.total, "record") + (partly if results.scanned < results.in_scope else ""))
    for hit in results.hits:
        show(f"{hit.id:>9} {hit.score:>7.2f}  {hit.title}")
