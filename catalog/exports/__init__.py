"""Exports records as JSON Lines, CSV, RIS, BibTeX, CSL-JSON or MARCXML; lists those formats.

`selection` fetches the records and drops what is private, and a format's writer streams them.
"""

import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from catalog.errors import QueryError

if TYPE_CHECKING:
    from catalog.exports.selection import ExportSelection


@dataclass(frozen=True)
class ExportFormat:
    label: str
    suffix: str
    media_type: str
    writer: str
    """The writing function, as `module:name`. It is imported on first use.
    """

    def write(self, selection: "ExportSelection") -> Iterator[str]:
        text: Iterator[str] = pkgutil.resolve_name(f"catalog.exports.{self.writer}")(selection)
        return text


FORMATS = {
    "jsonl": ExportFormat("JSON Lines", "jsonl", "application/x-ndjson", "tables:write_jsonl"),
    "csv": ExportFormat("CSV", "csv", "text/csv", "tables:write_csv"),
    "ris": ExportFormat(
        "RIS", "ris", "application/x-research-info-systems", "citation_formats:write_ris"
    ),
    "bibtex": ExportFormat(
        "BibTeX", "bib", "application/x-bibtex", "citation_formats:write_bibtex"
    ),
    "csl-json": ExportFormat(
        "CSL-JSON", "json", "application/vnd.citationstyles.csl+json", "citation_formats:write_csl"
    ),
    "marcxml": ExportFormat("MARCXML", "xml", "application/marcxml+xml", "marcxml:write"),
}


def export_format(name: str) -> ExportFormat:
    if name not in FORMATS:
        raise QueryError(f"{name!r} is not an export format. They are {', '.join(FORMATS)}.")
    return FORMATS[name]
