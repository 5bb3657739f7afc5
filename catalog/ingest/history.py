"""Lists the sources and the past imports, and summarises an import's report for the log."""

from sqlite3 import Connection

from catalog.model.privacy import PublicFields
from catalog.model.reports import COUNTS, Import, ImportReport, Source
from catalog.store import imports, sources, withdrawals


def summary(report: ImportReport) -> dict[str, object]:
    """The part of a report that the import log keeps."""
    read = [file for file in report.files if not file.error]
    return report.totals | {
        "files": list(dict.fromkeys(file.name.partition("/")[0] for file in read)),
        "made_private": sorted({name for file in read for name in file.made_private}),
        "sources": list(dict.fromkeys(file.source for file in read if file.source)),
    }


def list_imports(db: Connection) -> list[Import]:
    """All imports, oldest first."""
    return [
        Import(
            row.number,
            row.made,
            row.undone,
            files=tuple(row.report["files"]),
            sources=tuple(row.report["sources"]),
            made_private=tuple(row.report["made_private"]),
            **{name: row.report[name] for name in COUNTS},
        )
        for row in imports.listed(db)
    ]


def list_sources(db: Connection, public: PublicFields) -> list[Source]:
    latest = {name: i.made for i in list_imports(db) if not i.undone for name in i.sources}
    found = []
    for row in sources.listed(db):
        withdrawn = len(withdrawals.of_source(db, row.number))
        by_family = row.profile.columns.values()
        columns = {name: field for fields in by_family for name, field in fields.items()}
        private = (
            n for n, field in columns.items() if not field and n.lower() not in public.columns
        )
        size, mapping = sources.size(db, row.number) - withdrawn, row.profile.mapping
        found.append(
            Source(row.name, size, withdrawn, mapping, tuple(private), latest.get(row.name))
        )
    return found
