"""The `status`, `backup`, `restore` and `passwd` commands."""

import click

from catalog.cli.options import (
    chosen_instance,
    instance_option,
    json_option,
    open_catalog,
    report_settings_problems,
)
from catalog.cli.output import counted, echo, echo_err, echo_json


@click.command()
@json_option
@instance_option
def status(as_json: bool) -> None:
    """Say what the catalog holds."""
    with open_catalog() as library:
        stats = library.status()
        report_settings_problems(library)
    if as_json:
        echo_json(stats.as_json())
        return
    echo(f"Folder    {library.instance.folder}")
    echo(f"Records   {stats.records:,}, and {stats.withdrawn:,} withdrawn")
    echo(f"Sources   {', '.join(stats.sources) or 'none'}")
    echo(f"Index     {stats.index or 'none'}")
    built = f", found by {stats.algorithm} at {stats.clustered} UTC" if stats.algorithm else ""
    echo(f"Topics    {stats.topics:,}{built}")
    echo(f"Unsorted  {counted(stats.unsorted, 'record')}")
    echo(
        f"Drift     {stats.drift:.0%} of the records added or withdrawn since the topics were found"
    )
    if stats.should_cluster:
        echo("The topics are missing or out of date. To find them: catalog cluster")


@click.command()
@click.argument("file")
@instance_option
def backup(file: str) -> None:
    """Write all that cannot be made again to a new zip file, and verify it."""
    with open_catalog() as library:
        library.backup(file)
    echo_err(f"Backed up to {file}.")


@click.command()
@click.argument("file")
@instance_option
def restore(file: str) -> None:
    """Put a backup in place of the catalog. What it replaces is kept."""
    with open_catalog() as library:
        report = library.restore_with_report(file)
    echo_err(f"Restored {counted(report.records, 'record')}.")
    if report.reinstated is None:
        echo_err(
            "The store was damaged, so what was withdrawn or hidden since the backup may be back."
        )
    if report.reinstated:
        echo_err(f"This brings back {counted(report.reinstated, 'withdrawn record')}.")
    if report.unhidden:
        echo_err(f"This brings back {counted(report.unhidden, 'hidden topic')}.")
    if report.kept_private:
        echo_err(f"Public in the backup, but kept private: {', '.join(report.kept_private)}.")
    if report.has_faulty_settings:
        echo_err("The backup's settings have a mistake, so they replace none that were here.")
    if report.replaced:
        echo_err(f"What was here before is in {report.replaced}")


@click.command()
@click.option("--off", is_flag=True, help="Remove the password, and with it the staff pages.")
@instance_option
def passwd(off: bool) -> None:
    """Set the password of the staff pages. Everyone is logged out."""
    from catalog.admin.login import Authenticator
    from catalog.support.instance import Instance

    authenticator = Authenticator(Instance.at(chosen_instance()))
    if off:
        authenticator.remove_password()
        echo_err("The staff pages are off.")
        return
    authenticator.set_password(
        click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    )
    echo_err("The staff pages are at /staff/")
