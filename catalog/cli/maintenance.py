"""Commands that report on the catalog, back it up, and open it to staff."""

from contextlib import closing
from pathlib import Path

import click

from catalog.cli.options import (
    chosen_instance,
    instance_option,
    json_option,
    open_catalog,
    tell_of_settings,
)
from catalog.cli.output import counted, show, show_json, tell


@click.command()
@json_option
@instance_option
def status(as_json: bool) -> None:
    """Say what the catalog holds."""
    with open_catalog() as library:
        now = library.status()
        tell_of_settings(library)
    if as_json:
        show_json(now.as_json())
        return
    show(f"Folder    {library.instance.folder}")
    show(f"Records   {now.records:,}, and {now.withdrawn:,} withdrawn")
    show(f"Sources   {', '.join(now.sources) or 'none'}")
    show(f"Index     {now.index or 'none'}")
    built = f", found by {now.algorithm} at {now.clustered} UTC" if now.algorithm else ""
    show(f"Topics    {now.topics:,}{built}")
    show(f"Unsorted  {counted(now.unsorted, 'record')}")
    show(f"Drift     {now.drift:.0%} of the records added or withdrawn since the topics were found")
    if now.should_cluster:
        show("The topics are missing or out of date. To find them: catalog cluster")


@click.command()
@click.argument("file")
@instance_option
def backup(file: str) -> None:
    """Write all that cannot be made again to a new zip file, and verify it."""
    with open_catalog() as library:
        library.backup(file)
    tell(f"Backed up to {file}.")


@click.command()
@click.argument("file")
@instance_option
def restore(file: str) -> None:
    """Put a backup in place of the catalog. What it replaces is kept."""
    from catalog.store.database import Database
    from catalog.writing.restoring import restore_backup

    with open_catalog() as library, closing(Database(library.instance.store)) as database:
        report = restore_backup(library.instance, database, Path(file), library.progress)
    tell(f"Restored {counted(report.records, 'record')}.")
    if report.reinstated is None:
        tell("The store was damaged, so what was withdrawn or hidden since the backup may be back.")
    if report.reinstated:
        tell(f"This brings back {counted(report.reinstated, 'withdrawn record')}.")
    if report.unhidden:
        tell(f"This brings back {counted(report.unhidden, 'hidden topic')}.")
    if report.kept_private:
        tell(f"Public in the backup, but kept private: {', '.join(report.kept_private)}.")
    if report.has_faulty_settings:
        tell("The backup's settings have a mistake, so they replace none that were here.")
    if report.replaced:
        tell(f"What was here before is in {report.replaced}")


@click.command()
@click.option("--off", is_flag=True, help="Remove the password, and with it the staff pages.")
@instance_option
def passwd(off: bool) -> None:
    """Set the password of the staff pages. Everyone is logged out."""
    from catalog.admin.login import Access
    from catalog.support.instance import Instance

    access = Access(Instance.at(chosen_instance()))
    if off:
        access.remove_password()
        tell("The staff pages are off.")
        return
    access.set_password(
        click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    )
    tell("The staff pages are at /staff/")
