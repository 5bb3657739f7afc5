"""The `catalog` command's entry point, which registers every subcommand.

Commands only translate between the terminal and `Catalog`. They import the rest of the package
inside their functions, so that `--help` starts quickly.
"""

import click

from catalog.cli import (
    adding,
    algorithms,
    evaluating,
    imports,
    maintenance,
    records,
    searching,
    serving,
    topics,
    trees,
)
from catalog.cli.options import instance_option
from catalog.cli.output import CatalogGroup
from catalog.parallel import tune_process


@click.group(cls=CatalogGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cluster-catalog")
@instance_option
def main() -> None:
    """A library catalog that sorts its own records into a topic tree.

    To start: `catalog add FILE`, then `catalog serve`. Or try `catalog demo`.
    """
    tune_process()


for command in (
    serving.demo,
    adding.add,
    imports.sources,
    imports.imports,
    adding.duplicates,
    records.correct,
    records.versions,
    records.remove,
    topics.cluster,
    topics.topics,
    trees.trees,
    trees.publish,
    trees.rollback,
    searching.search,
    searching.show_record,
    records.export,
    evaluating.evaluate,
    evaluating.compare,
    algorithms.algorithms,
    algorithms.install,
    algorithms.uninstall,
    maintenance.status,
    maintenance.backup,
    maintenance.restore,
    maintenance.passwd,
    serving.serve,
):
    main.add_command(command)
