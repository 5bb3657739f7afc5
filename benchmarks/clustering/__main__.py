"""Measure the clustering algorithms, and print the tables of docs/algorithms.md."""

import argparse
import re
from pathlib import Path

from benchmarks.clustering import dattola, quality, scale
from benchmarks.clustering.study import Study
from benchmarks.corpora import add_data_option

DOCS = Path(__file__).parents[2] / "docs"

EXPERIMENTS = {
    "scale": scale.whole_trees,
    "peers": quality.against_peers,
    "hard": quality.hard_cases,
    "semantic": quality.semantic,
    "forms": quality.published_forms,
    "reductions": quality.reductions,
    "weights": quality.preparations,
    "dattola": dattola.findings,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.clustering", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=EXPERIMENTS, default=list(EXPERIMENTS))
    parser.add_argument("--seeds", type=int, default=5, help="runs of each (default: 5)")
    parser.add_argument("--write", action="store_true", help="update the page and its plot")
    add_data_option(parser)
    options = parser.parse_args()

    with Study(options.data, options.seeds, DOCS / "images" if options.write else None) as study:
        for name in filter(options.only.__contains__, EXPERIMENTS):
            table = EXPERIMENTS[name](study)
            print(f"## {name}\n\n{table}\n", flush=True)
            if options.write:
                replace_table(DOCS / "algorithms.md", name, table)


def replace_table(page: Path, name: str, table: str) -> None:
    """On the page, a table stands between `<!-- name -->` and `<!-- end -->`."""
    slot = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    text, found = slot.subn(lambda _: f"{table}\n", page.read_text(encoding="utf-8"), count=1)
    if not found:
        raise SystemExit(f"{page} has no place for the table {name!r}.")
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
