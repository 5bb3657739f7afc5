"""Edits a backup's settings before a restore, so that nothing now private becomes public."""

from pathlib import Path

import tomlkit

from catalog.settings import Settings


def keep_settings_private(path: Path, restored: Settings, present: Settings) -> list[str]:
    """Edit the file that `restored` was read from, keeping its comments.

    Returns the fields, columns and settings that were public in it but are private in `present`.
    """
    fields = [name for name in present.private_fields if name not in restored.private_fields]
    columns = [
        name
        for name in restored.public_columns
        if name.strip().lower() not in present.public.columns
    ]
    changes: dict[str, object] = {}
    switches: dict[str, object] = {}
    if fields:
        changes["private_fields"] = [*restored.private_fields, *fields]
    if columns:
        changes["public_columns"] = [c for c in restored.public_columns if c not in columns]
    if restored.show_full_text and not present.show_full_text:
        switches["show_full_text"] = False
    if restored.documents_folder not in ("", present.documents_folder):
        switches["documents_folder"] = present.documents_folder
    if changes or switches:
        document = tomlkit.parse(path.read_bytes().decode("utf-8-sig"))
        document.update(changes | switches)
        path.write_bytes(document.as_string().encode())
    return [*fields, *columns, *switches]
