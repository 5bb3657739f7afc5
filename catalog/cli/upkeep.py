"""Commands that correct records, back the catalog up, and open it to staff."""

import click

from catalog.cli.common import chosen_instance, counted, instance_option, open_catalog, tell


@click.command()
@click.argument("id")
@click.argument("pairs", nargs=-1, metavar="FIELD=VALUE...")
@click.option("--undo", is_flag=True, help="Go back to the record as it was imported.")
@instance_option
def correct(id: str, pairs: tuple[str, ...], undo: bool) -> None:
    """Correct a record, on top of later imports too. Repeat a field to make a list."""
    if undo == bool(pairs) or not all("=" in pair for pair in pairs):
        raise click.UsageError("Give either FIELD=VALUE, as in year=1851, or --undo.")
    fields: dict[str, list[str]] = {}
    for name, _, value in (pair.partition("=") for pair in pairs):
        fields.setdefault(name, []).append(value)
    with open_catalog() as library:
        library.correct(id, None if undo else fields)
    tell(f"{id} is as it was imported." if undo else f"Corrected {id}.")


@click.command()
@click.argument("file")
@instance_option
def backup(file: str) -> None:
    """Write all that cannot be made again to a new zip file."""
    with open_catalog() as library:
        library.backup(file)
    tell(f"Backed up to {file}.")


@click.command()
@click.argument("file")
@instance_option
def restore(file: str) -> None:
    """Put a backup in place of the catalog. What it replaces is kept."""
    with open_catalog() as library:
        kept, count = library.restore(file), len(library)
    tell(f"Restored {counted(count, 'record')}.")
    if kept:
        tell(f"What was here before is in {kept}")


@click.command()
@click.option("--off", is_flag=True, help="Remove the password, and with it the staff pages.")
@instance_option
def passwd(off: bool) -> None:
    """Set the password of the staff pages. Everyone is logged out."""
    from catalog.instance import Instance
    from catalog.staff.access import Access

    access = Access(Instance.at(chosen_instance()))
    if off:
        access.remove_password()
        tell("The staff pages are off.")
        return
    access.set_password(
        click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    )
    tell("The staff pages are at /staff/")
