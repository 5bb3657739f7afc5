"""The `evaluate` and `compare` commands: score the live tree, searches or other algorithms."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from catalog.cli.options import (
    instance_option,
    json_option,
    open_catalog,
    read_settings,
    recipe_options,
)
from catalog.cli.output import counted, echo, echo_err, echo_json, plugins_print_to_stderr
from catalog.errors import CatalogError

if TYPE_CHECKING:
    from catalog.evaluation.results import Agreement, Evaluation, Retrieval, Trial

_SAMPLE_LABELS = 6

against_option = click.option(
    "--against", metavar="COLUMN", help="A column of your records that holds their true classes."
)


@click.command()
@against_option
@click.option(
    "--queries", metavar="FILE", help="Score searches instead: TREC topics or JSON Lines."
)
@click.option("--qrels", metavar="FILE", help="The judgements for --queries, in TREC form.")
@click.option("--scan", "scans", type=float, multiple=True, metavar="F", help="A share to try.")
@json_option
@instance_option
def evaluate(
    against: str | None,
    queries: str | None,
    qrels: str | None,
    scans: tuple[float, ...],
    as_json: bool,
) -> None:
    """Score the live tree and its names, or the searches that go through it."""
    if queries and qrels and not against:
        with open_catalog() as library:
            _show_retrieval(library.evaluate_search(queries, qrels, scans), as_json)
        return
    if queries or qrels or scans:
        raise CatalogError("To score searches give both --queries and --qrels, and no --against.")
    with open_catalog() as library:
        scores = library.evaluate(against)
    if as_json:
        echo_json(scores.as_json())
        return
    echo(f"{'Records':>9}  {'Covered':>7}  Top topic")
    for topic in scores.top_topics:
        echo(f"{topic.size:>9,}  {topic.coverage:>7.0%}  {topic.label}")
    echo(
        f"\n{counted(scores.records, 'record')}, {scores.unsorted:,} of them unsorted, in"
        f" {counted(len(scores.top_topics), 'top topic')} and {scores.topics:,} at all levels"
    )
    echo(f"  Overall similarity  {scores.overall_similarity:.3f}")
    echo(
        f"  Name coverage       {scores.top_name_coverage:.0%} at the top,"
        f" {scores.name_coverage:.0%} at all levels"
    )
    if scores.against:
        echo(f"\n{_heading(scores.against)}")
        for name, figure in _agreement(scores.against).items():
            echo(f"  {name:<20}{figure}")


@click.command()
@click.argument("algorithms", nargs=-1, metavar="[ALGORITHM]...")
@against_option
@recipe_options
@json_option
@instance_option
def compare(
    algorithms: tuple[str, ...],
    against: str | None,
    count: int | None,
    depth: int | None,
    pairs: tuple[str, ...],
    seed: int,
    as_json: bool,
) -> None:
    """Try algorithms side by side. The live tree stays as it is.

    Name none to try all that are installed. A setting goes to each one that takes it.
    """
    settings = read_settings(pairs)
    with plugins_print_to_stderr(), open_catalog() as library:
        trials = library.compare(
            algorithms, count, against=against, depth=depth, settings=settings, seed=seed
        )
    if as_json:
        echo_json([trial.as_json() for trial in trials])
    else:
        _show_trials(trials)
    for trial in trials:
        if trial.error:
            echo_err(f"Error: {trial.error}")
    if all(trial.error for trial in trials):
        raise SystemExit(1)


def _show_retrieval(rows: Sequence["Retrieval"], as_json: bool) -> None:
    if as_json:
        echo_json([row.as_json() for row in rows])
        return
    echo(f"Judged queries: {rows[0].queries:,}")
    _show_table(
        [
            {
                "Scan": f"{row.scan:g}",
                "Scanned": f"{row.scanned:.1%}",
                "nDCG@10": f"{row.ndcg_at_10:.3f}",
                "Precision@10": f"{row.precision_at_10:.3f}",
                "Recall@100": f"{row.recall_at_100:.3f}",
            }
            for row in rows
        ]
    )


def _show_trials(trials: Sequence["Trial"]) -> None:
    scored = [(trial, trial.evaluation) for trial in trials if trial.evaluation]
    if not scored:
        return
    if against := scored[0][1].against:
        echo(f"{_heading(against)}\n")
    _show_table([_row(trial, scores) for trial, scores in scored])
    for trial, scores in scored:
        echo(f"\n{trial.algorithm}")
        for topic in sorted(scores.top_topics, key=lambda topic: -topic.size)[:_SAMPLE_LABELS]:
            echo(f"{topic.size:>9,}  {topic.label}")


def _row(trial: "Trial", scores: "Evaluation") -> dict[str, str]:
    return {
        "Algorithm": trial.algorithm,
        "Seconds": f"{trial.seconds:.1f}",
        "Topics": f"{len(scores.top_topics)}",
        "Unsorted": f"{scores.unsorted / scores.records:.0%}",
        "Similarity": f"{scores.overall_similarity:.3f}",
        "Covered": f"{scores.top_name_coverage:.0%}",
    } | (_agreement(scores.against) if scores.against else {})


def _heading(against: "Agreement") -> str:
    records = counted(against.records, "record")
    return f"Against {against.column}: {counted(against.classes, 'value')} in {records}"


def _agreement(against: "Agreement") -> dict[str, str]:
    figures = {
        "NMI": against.nmi,
        "Adj. Rand": against.adjusted_rand,
        "Purity": against.purity,
        "Entropy": against.entropy,
        "F-measure": against.f_measure,
    }
    return {name: f"{figure:.3f}" for name, figure in figures.items()}


def _show_table(rows: Sequence[dict[str, str]]) -> None:
    """The first column is aligned left, and the figures right."""
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    for name, *figures in lines:
        echo("  ".join([name.ljust(first), *map(str.rjust, figures, widths)]))
