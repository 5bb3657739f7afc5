"""The job behind a staff upload: previews the import, or runs it once its plan is approved."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from catalog.library import Catalog
from catalog.model.reports import ImportReport


def plan_or_import(
    library: Catalog, paths: Sequence[Path], options: Mapping[str, Any], approved: str | None
) -> dict[str, Any]:
    """Return the import's report or its plan, as JSON.

    A plan's `log` identifies the state of the import log, and `approved` is that value from the
    plan that staff have seen. If an import has been made or undone since, it is planned again.
    """
    imports = library.imports()
    log = f"{imports[-1].number if imports else 0}-{sum(bool(entry.undone) for entry in imports)}"
    if approved == log:
        report = library.add(*paths, **options).as_json()
        return report | {"should_cluster": library.status().should_cluster}
    previews = [replace(file, records=()) for file in library.preview(*paths, **options)]
    questions = [asdict(file.question) for file in previews if file.question]
    plan = ImportReport(tuple(previews)).as_json()
    return plan | {"log": log, "questions": questions, "was_outdated": approved is not None}
